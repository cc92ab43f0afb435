"""Which of a call's values a reply gives, in its proposal or in the sentences around it."""

from functools import cached_property

from earguard.core.text.tokens import key_words
from earguard.core.tools.permission.clauses import affirmed
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.proposal import Offer
from earguard.core.tools.readback.reading import PLAIN, Reading
from earguard.core.tools.readback.sentence import SOURCE, Places, Sentence, with_codes
from earguard.core.tools.readback.values import Sort, Value


class Reply:
    def __init__(self, offer: Offer, call: Call, unspoken: tuple[str, ...]) -> None:
        self._offer, self._call, self._proposal = offer, call, offer.reading
        self._values = [each for each in call.values if each.key not in unspoken or each.sort is Sort.MONEY]
        self._whole = [offer.reading, *offer.context]
        # The other sentences that are about this call and nothing else.
        self._details = [each for each in offer.context if not each.unexplained(PLAIN)]

    def _is_read_back(self, value: Value) -> bool:
        if self._proposal.binds(value):
            return True
        stating = self._stating(value)
        if value.sort is not Sort.ID:
            return any(self._is_its_sum(value, each) for each in stating)
        if any(each.given(value) & each.set_aside for each in self._offer.context) and not value.item:
            return False
        if named := [each for each in self._whole if self._rivals_in(each, value) - each.set_aside]:
            is_list = any(each.sentence.terms.has("readback.SEVERAL") for each in self._whole)
            is_firm = all(each.firm >= set(each.sentence.words) for each in named)
            if value.item or not (is_list and is_firm):
                return False
        return any(self._may_add(value, each) for each in stating) and not self._has_other_name(
            value, stating
        )

    def _stating(self, value: Value) -> list[Reading]:
        """The other sentences that plainly give a value, in its own role."""
        return [
            each
            for each in self._offer.context
            if each.given(value) & each.stated and each.binds(value) and each.keeps_roles([value])
        ]

    def _has_other_name(self, value: Value, stating: list[Reading]) -> bool:
        """A slot that is only described isn't Dr. Lee's if the reply gives it as Dr. Wong's."""
        if not value.thing or any(value.given(each.sentence) for each in self._whole):
            return False
        keys = {word for field in self._call.fields_of(value.thing) for word in key_words(field.key)}
        for each in self._offer.context:
            sentence = each.sentence
            is_its_line = not each.descriptions and sentence.label and sentence.label & naming(sentence, keys)
            clauses = [
                clause
                for clause in sentence.clauses()
                if is_its_line or (each in stating and not sentence.is_listed and clause & each.given(value))
            ]
            if any(clause & sentence.proper & each.unexplained(PLAIN) for clause in clauses):
                return True
        return False

    def _rivals_in(self, reading: Reading, value: Value) -> Places:
        """Where a sentence names another of its kind. Beside an id, a chance likeness names nothing."""
        call, sentence = self._call, reading.sentence
        # What a change leaves behind is disputed only by the record's other parts.
        rivals = [
            each for each in call.rivals_of(value) if value.role != SOURCE or value.item or call.is_held(each)
        ]
        said = {at for each in rivals for at in sentence.saying(call.terms(each.id))} - reading.left_behind
        is_spelled = any(value.given(each.sentence) for each in self._whole)
        if is_spelled and not value.item:
            return said
        described = {at for each in rivals for at in reading.naming_rival(each)}
        is_firm = is_spelled or (value.item and call.is_change and call.is_held(value.thing))
        return said | (described - sentence.figure_places if is_firm else described)

    def _may_add(self, value: Value, detail: Reading) -> bool:
        """Whether an id that only another sentence gives is part of what is proposed."""
        call, sentence = self._call, detail.sentence
        if any(each.key == value.key and self._proposal.given(each) for each in call.ids):
            return sentence.is_listed or (call.is_change and call.is_held(value.thing))
        # When the means of payment is what changes, the refund goes to the old one.
        is_about_means = any(is_kind(noun, "MEANS", call.vocabulary) for noun in call.action.nouns)
        return not (is_about_means and sentence.roots.has("readback.VERBS.refund"))

    def _is_its_sum(self, value: Value, detail: Reading) -> bool:
        """An amount outside the proposal must be given as the call's, since a balance is one too."""
        if value.sort is not Sort.MONEY or value.item:
            return True
        sentence = detail.sentence
        is_named = detail.verbs or detail.nouns or naming(sentence, value.name)
        return bool(is_named or sentence.terms.has("readback.SUMS")) and not sentence.terms.has(
            "readback.NOT_SUMS"
        )

    @cached_property
    def _callers(self) -> list[Reading]:
        call = self._call
        texts = (call.aloud(each.caller) for each in call.talk.exchanges if each.caller)
        return [Reading(Sentence(affirmed(with_codes(text), call.vocabulary)), call) for text in texts]
