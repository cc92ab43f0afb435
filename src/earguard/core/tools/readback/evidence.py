"""Whether a proposal gives each value of a call, or may leave it unsaid, and contradicts none."""

from functools import cached_property

from earguard.core.text.tokens import key_words
from earguard.core.tools.permission.clauses import affirmed
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.figures import HALF_DAYS, Measure
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.proposal import FRAMES, Offer
from earguard.core.tools.readback.reading import Reading
from earguard.core.tools.readback.sentence import SOURCE, TARGET, Sentence, with_codes
from earguard.core.tools.readback.values import Sort, Value

_PLAIN = f"readback.DETAILS readback.LEADS {FRAMES}"


class Evidence:
    def __init__(self, offer: Offer, call: Call, unspoken: tuple[str, ...]) -> None:
        self._offer, self._call, self._proposal = offer, call, offer.reading
        self._values = [each for each in call.values if each.key not in unspoken or each.sort is Sort.MONEY]
        self._whole = [offer.reading, *offer.context]
        # The other sentences that are about this call and nothing else.
        self._details = [each for each in offer.context if not each.unexplained(_PLAIN)]

    def is_enough(self) -> bool:
        return (
            self._names_its_object()
            and not self._lists_only_some_parts()
            and not self._has_other_figure()
            and not self._has_other_schedule()
            and all(each.keeps_roles() for each in (self._proposal, *self._details))
            and all(map(self._is_accounted_for, self._values))
        )

    @property
    def repeatable(self) -> list[str]:
        """The details that a yes may repeat. Not a list's items, since to repeat one may be to choose it."""
        whole = [value for value in self._call.values if not value.item]
        parts = [field for field in self._call.fields if field.is_part and field.key in self._part_names]
        return [
            each.sentence.text
            for each in self._details
            if any(map(each.given, whole)) or self._call.describing(each.sentence, self._call.means)
            if not self._call.describing(each.sentence, parts) and SOURCE not in each.sentence.roles.values()
        ]

    @property
    def _part_names(self) -> frozenset[str]:
        return frozenset(self._call.vocabulary.words("readback.PART_NAMES"))

    def _names_its_object(self) -> bool:
        """Whether the action is on the call's thing, and not on a part of it or on some other "it"."""
        proposal, call, sentence = self._proposal, self._call, self._proposal.sentence
        said = (proposal.values | proposal.descriptions) - sentence.glue
        is_named = all(naming(sentence, [noun]) for noun in self._telling_nouns)
        if (
            call.action.needs_noun
            and not is_named
            and not (proposal.nouns - proposal.verb_places and proposal.values)
        ):
            return False
        if self._values and not call.ids and not any(map(self._is_read_back, self._values)):
            return False
        if not said and not proposal.nouns - proposal.verb_places:
            return self._has_antecedent()
        if any(value.sort is Sort.MONEY or value.item for value in call.values):
            return True
        whole = proposal.nouns | {at for value in call.ids for at in value.fitting(sentence)}
        parts = said - proposal.values - call.describing(sentence, [f for f in call.fields if not f.is_part])
        if parts and (min(proposal.nouns, default=len(sentence.terms)) > min(parts) or self._names_a_part()):
            return False
        links = sentence.terms.spans("readback.PART_OF")
        said -= {at for value in call.values if value.sort is Sort.COUNT for at in value.given(sentence)}
        return not any(end in whole and min(said - whole, default=start) < start for start, end in links)

    def _names_a_part(self) -> bool:
        """ "The booking from Boston" is the booking, but "the booking's flight" isn't."""
        words = {word for field in self._call.fields if field.is_part for word in key_words(field.key)}
        proposal = self._proposal
        return bool(naming(proposal.sentence, words) - proposal.nouns - proposal.sentence.glue)

    def _lists_only_some_parts(self) -> bool:
        """Whether the reply lists one item of an order, and the call acts on them all."""
        call = self._call
        if any(value.item or value.sort is Sort.MONEY for value in call.values):
            return False
        keys = self._part_names
        names = {str(field.value) for field in call.fields if field.is_part and field.key in keys}
        said = {name for name in names for each in self._whole if each.sentence.saying(call.terms(name))}
        return bool(said) and said != names

    @property
    def _telling_nouns(self) -> list[str]:
        nouns, vocabulary = self._call.action.nouns, self._call.vocabulary
        return [noun for noun in nouns if not is_kind(noun, "PAPERWORK", vocabulary)][-1:] or nouns[-1:]

    def _has_antecedent(self) -> bool:
        context, previous = self._offer.context, self._offer.previous
        for reading in context:
            unknown = reading.unexplained(f"{_PLAIN} readback.TERMS") - reading.sentence.figure_places
            if any(chunk & reading.verb_places and chunk & unknown for chunk in reading.sentence.chunks()):
                return False
        has_pronoun = self._proposal.sentence.terms.has("readback.PRONOUNS")
        if previous and has_pronoun and previous not in self._details and not previous.verbs:
            return False
        return not context or any(each.nouns or each.values or each.descriptions for each in context)

    def _has_other_figure(self) -> bool:
        """A record's own figure may stand beside an argument only as what is being left: "from 3 pm"."""
        proposal, call = self._proposal, self._call
        for figure in proposal.strays:
            role = proposal.sentence.roles.get(min(figure.places))
            for value in (value for value in self._values if figure.measure in value.measures):
                is_money = figure.measure is Measure.MONEY
                if (
                    is_money
                    or not proposal.given(value)
                    or (role == TARGET and figure.measure is not Measure.NUMBER)
                ):
                    return True
        said = {figure.currency for each in (proposal, *self._details) for figure in each.sentence.figures}
        spoken = next(pack for pack in call.vocabulary.packs if pack.code == call.talk.code)
        return not said - {""} <= (call.currencies or set(spoken["readback.USUAL_CURRENCIES"]))

    def _has_other_schedule(self) -> bool:
        """A payment that the reply puts on some day, or makes regular, isn't one that is made now."""
        if not any(value.sort is Sort.MONEY for value in self._values):
            return False
        for reading in self._offer.context:
            days = {at for each in reading.strays if each.measure is Measure.DAY for at in each.places}
            days |= reading.sentence.listed("readback.REGULARLY readback.WAITS") - reading.sentence.waits
            if days - reading.known:
                return True
        return False

    def _is_accounted_for(self, value: Value) -> bool:
        if value.sort is Sort.ID:
            return self._is_read_back(value) or self._goes_without_saying(value)
        if value.sort is Sort.NOTHING:
            return self._asks_for_nothing(value)
        if value.sort is Sort.TIME and not self._is_in_its_half_day(value):
            return False
        if self._proposal.binds(value):
            return True
        if self._is_contested(value):
            return False
        if self._is_read_back(value):
            return True
        if value.sort is Sort.MONEY or is_kind(value.key, "PARTIES", self._call.vocabulary):
            return False
        return self._is_unchanged(value) or self._is_callers(value)

    def _is_read_back(self, value: Value) -> bool:
        if self._proposal.binds(value):
            return True
        if value.sort is not Sort.ID:
            return any(each.binds(value) and self._is_its_sum(value, each) for each in self._details)
        context = self._offer.context
        rivals = [rival for rival in value.rivals if rival in self._call.rivals]
        named = [each for each in context if any(map(each.naming_rival, rivals))]
        is_list = self._proposal.sentence.terms.has("readback.SEVERAL")
        if named and (not is_list or any(each.sentence.doubts for each in context)):
            return False
        about = (
            each for each in context if each in self._details or (each.verbs and not each.sentence.doubts)
        )
        return any(each.binds(value) and each.keeps_roles() and self._may_add(value, each) for each in about)

    def _may_add(self, value: Value, detail: Reading) -> bool:
        """Whether an id that only another sentence gives is part of what is proposed."""
        call, sentence = self._call, detail.sentence
        if any(each.key == value.key and self._proposal.given(each) for each in call.ids):
            return sentence.is_listed
        # When the means of payment is what changes, the refund goes to the old one.
        is_about_means = any(is_kind(noun, "MEANS", call.vocabulary) for noun in call.action.nouns)
        return not (is_about_means and sentence.roots.has("readback.VERBS.refund"))

    def _is_its_sum(self, value: Value, detail: Reading) -> bool:
        """An amount outside the proposal must be given as the call's, since a balance is one too."""
        if value.sort is not Sort.MONEY or value.item:
            return True
        sentence = detail.sentence
        return bool(detail.verbs or sentence.terms.has("readback.SUMS") or naming(sentence, value.name))

    def _goes_without_saying(self, value: Value) -> bool:
        """It is the only one that has come up, or the one that the record acted on already has."""
        call = self._call
        has_number = any(figure.measure is Measure.NUMBER for each in self._whole for figure in each.strays)
        if has_number and not (value.thing and value.thing.records):
            return False
        if not value.rivals:
            return call.has_come_up(value) or any(each.given(value) for each in self._callers)
        holders = [other.thing for other in call.ids if other.thing and self._is_read_back(other)]
        held = {str(f.value) for thing in holders for f in thing.fields(set()) if f.key == value.key}
        heard = self._offer.uncut, *self._whole
        is_disputed = any(each.naming_rival(rival) for each in heard for rival in value.rivals)
        return held == {str(value.raw)} and not is_disputed

    def _asks_for_nothing(self, value: Value) -> bool:
        """False may have a cost, as in keep_number, unless it is the default or declines an extra."""
        if value.raw == "" and self._goes_with_old_street(value):
            return True
        is_harmless = value.raw is not False or is_kind(value.key, "EXTRAS", self._call.vocabulary)
        for sentence in (each.sentence for each in self._whole):
            for chunk in sentence.chunks():
                is_named = all(chunk & naming(sentence, [word]) for word in value.name)
                if is_named and not sentence.terms.has("readback.NOTHING"):
                    return False
        if value.schema.get("default", value.raw) != value.raw:
            return False
        held = [field.value for field in self._call.fields if field.key == value.key]
        return not any(each and each != value.raw for each in held) and (
            is_harmless or "default" in value.schema
        )

    def _goes_with_old_street(self, value: Value) -> bool:
        """An address may lose its second line, if the reply gives a new first one and nothing besides."""
        vocabulary = self._call.vocabulary
        streets = [each for each in self._values if each.raw and is_kind(each.key, "STREETS", vocabulary)]
        is_plain = len(self._details) == len(self._offer.context) and not any(
            each.sentence.saying(self._call.terms(str(field.value)))
            for field in self._call.fields
            for each in self._whole
            if field.key == value.key
        )
        is_new = not all(map(self._is_unchanged, streets))
        return is_kind(value.key, "ADDRESS_EXTRAS", vocabulary) and is_new and is_plain

    def _is_in_its_half_day(self, value: Value) -> bool:
        """ "At 7:30" is in the evening, if that is what the call has been about."""
        for reading in (self._proposal, *reversed(self._callers)):
            if said := [figure for figure in reading.sentence.figures if figure.terms.has(HALF_DAYS)]:
                return any(value.fits(figure.half_day()) for figure in said)
        return True

    def _is_contested(self, value: Value) -> bool:
        """Whether the reply may have given another value for it."""
        is_detail = any(each.given(value) for each in self._details)
        remarks = [each for each in self._offer.context if each not in self._details]
        for reading in remarks if is_detail else self._offer.context:
            if any(figure.measure in value.measures for figure in reading.strays):
                return True
        choices = [
            self._call.terms(str(choice)) for choice in value.schema.get("enum", ()) if choice != value.raw
        ]
        if any(each.sentence.saying(choice) - each.values for each in self._whole for choice in choices):
            return True
        is_open = value.sort in (Sort.TEXT, Sort.FLAG) and not choices
        if is_open and remarks and not is_detail:
            return True
        # The reply gives what the record has now.
        old = [field for field in self._call.fields if field.key == value.key and field.value != value.raw]
        return any(self._call.describing(each.sentence, old) for each in self._whole if not each.given(value))

    def _is_unchanged(self, value: Value) -> bool:
        if (
            value.sort is Sort.COUNT
            and value.raw == 1
            and is_kind(value.key, "QUANTITIES", self._call.vocabulary)
        ):
            return not any(Measure.NUMBER is f.measure for each in self._callers for f in each.strays)
        fields = [field for field in self._call.fields if key_words(field.key) == key_words(value.key)]
        held = {str(field.value) for field in fields}
        return str(value.raw) in held and (len(held) == 1 or bool(value.item))

    def _is_callers(self, value: Value) -> bool:
        """Whether the caller gave it, and has neither corrected it nor named another since."""
        for reading in reversed(self._callers):
            sentence = reading.sentence
            if any(figure.measure in value.measures for figure in reading.strays):
                return False
            corrected = max(sentence.terms.places("readback.CORRECTIONS"), default=-1)
            if reading.binds(value):
                has_choice = sentence.terms.has("readback.ALTERNATIVES")
                return max(reading.given(value)) > corrected and reading.keeps_roles() and not has_choice
            if corrected >= 0 and value.sort is Sort.TEXT:
                return False
        return False

    @cached_property
    def _callers(self) -> list[Reading]:
        call = self._call
        texts = (call.aloud(each.caller) for each in call.talk.exchanges if each.caller)
        return [Reading(Sentence(affirmed(with_codes(text), call.vocabulary)), call) for text in texts]
