"""Whether a proposal gives each value of a call, or may leave it unsaid, and contradicts none."""

from functools import cached_property

from earguard.core.text.tokens import key_words
from earguard.core.tools.permission.clauses import affirmed
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.figures import HALF_DAYS, Measure
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.proposal import Offer
from earguard.core.tools.readback.reading import FRAMES, Reading
from earguard.core.tools.readback.sentence import SOURCE, TARGET, Places, Sentence, with_codes
from earguard.core.tools.readback.values import Sort, Value

_PLAIN = f"readback.DETAILS readback.LEADS {FRAMES}"


def _acts_on_its_own(remark: Reading) -> bool:
    """Whether each mention of the action has the call's thing for its object: not "cancel the insurance"."""
    sentence = remark.sentence
    unknown = remark.unexplained(f"{_PLAIN} readback.TERMS") - sentence.figure_places
    said = (remark.nouns | remark.values | remark.descriptions) - remark.verb_places
    for start, end in () if sentence.terms.has("readback.AFTERWARDS") else remark.verbs:
        chunk = next((chunk for chunk in sentence.chunks() if start in chunk), set())
        if min((at for at in chunk & (unknown | said) if at >= end), default=None) in unknown:
            return False
        if (
            sentence.terms.ends_with("readback.BEFORE_PASSIVES", start)
            and min(chunk & unknown, default=end) < start
        ):
            return False
    return True


class Evidence:
    def __init__(self, offer: Offer, call: Call, unspoken: tuple[str, ...]) -> None:
        self._offer, self._call, self._proposal = offer, call, offer.reading
        self._values = [each for each in call.values if each.key not in unspoken or each.sort is Sort.MONEY]
        self._whole = [offer.reading, *offer.context]
        # The other sentences that are about this call and nothing else.
        self._details = [each for each in offer.context if not each.unexplained(_PLAIN)]

    def is_enough(self) -> bool:
        directed = [value for value in self._call.values if value.role]
        return (
            self._names_its_object()
            and not self._lists_only_some_parts()
            and not self._narrows()
            and not self._has_other_figure()
            and not self._has_other_schedule()
            and self._proposal.keeps_roles()
            and all(each.keeps_roles(directed) for each in self._offer.context if directed)
            and all(map(self._is_accounted_for, self._values))
        )

    def _narrows(self) -> bool:
        """Whether a remark may confine the action to a part of its thing: "Only the return is affected"."""
        call = self._call
        parts = [field for field in call.fields if field.is_part]
        for each in self._offer.context:
            sentence = each.sentence
            marks = sentence.listed("readback.NARROWING") - each.notices
            if not call.is_change:
                marks |= sentence.listed("readback.STAYING")
            if marks:
                said = call.describing(sentence, parts) | sentence.listed("readback.PARTS") | each.values
                is_elsewhere = any(map(each.naming_rival, call.rivals))
                if not is_elsewhere and any(
                    clause & marks and clause & said for clause in sentence.clauses()
                ):
                    return True
        return False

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
        parts = (
            said
            - proposal.values
            - call.describing(sentence, [f for f in call.fields if not f.is_part], with_names=True)
        )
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
        parts = [field for field in call.fields if field.is_part and self._names_parts(field.key)]
        for key in {field.key for field in parts}:
            own = [field for field in parts if field.key == key]
            said = [any(call.describing(each.sentence, [field]) for each in self._whole) for field in own]
            if any(said) and not all(said):
                return True
        return False

    def _names_parts(self, key: str) -> bool:
        vocabulary = self._call.vocabulary
        is_id = is_kind(key, "ID_NAMES", vocabulary) and not is_kind(key, "MEANS", vocabulary)
        return key in vocabulary.words("readback.PART_NAMES") or (is_id and not self._call.is_change)

    @property
    def _telling_nouns(self) -> list[str]:
        nouns, vocabulary = self._call.action.nouns, self._call.vocabulary
        return [noun for noun in nouns if not is_kind(noun, "PAPERWORK", vocabulary)][-1:] or nouns[-1:]

    def _has_antecedent(self) -> bool:
        context, previous = self._offer.context, self._offer.previous
        # A change is known by what it brings.
        brought = (each for each in self._values if each.item or each.role or each.sort is not Sort.ID)
        is_known = self._call.is_change and any(map(self._is_read_back, brought))
        if not is_known and not all(map(_acts_on_its_own, context)):
            return False
        pronouns = self._proposal.sentence.terms.places("readback.PRONOUNS")
        has_pronoun = max(pronouns, default=0) > self._proposal.verbs[0][0]
        if (
            previous
            and has_pronoun
            and not (
                previous.sentence.is_listed
                or previous.is_about_the_call
                or previous.sentence.terms.ends("readback.AFTERMATH")
            )
        ):
            return False
        return not context or any(each.is_about_the_call for each in context)

    def _has_other_figure(self) -> bool:
        """A record's own figure may stand beside an argument only as what is being left: "from 3 pm"."""
        proposal, call = self._proposal, self._call
        sums = (value for value in self._values if value.sort is Sort.MONEY and not value.item)
        if proposal.sentence.terms.has("readback.APIECE") and any(
            proposal.given(each) & proposal.prices for each in sums
        ):
            return True
        excused = proposal.left_behind | (proposal.prices if call.sets_price else set())
        for figure in (figure for figure in proposal.strays if not figure.places <= excused):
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
        """An action that the reply puts off, or a payment that it dates or repeats, isn't one made now."""
        for reading in self._offer.context:
            later = reading.sentence.listed("readback.LATER") - reading.known
            if (
                later
                and reading.sentence.terms.has("readback.OUTCOMES")
                and not reading.sentence.terms.has("readback.ARRIVING")
            ):
                return True
        if not any(value.sort is Sort.MONEY for value in self._values):
            return False
        for reading in self._offer.context:
            days = {at for each in reading.strays if each.measure is Measure.DAY for at in each.places}
            days |= reading.sentence.listed("readback.REGULARLY readback.WAITS") - reading.sentence.waits
            if days - reading.known:
                return True
        return False

    def _is_accounted_for(self, value: Value) -> bool:
        if value.sort is Sort.NOTHING:
            return self._asks_for_nothing(value)
        if value.sort is Sort.TIME and not self._is_in_its_half_day(value):
            return False
        if self._proposal.binds(value):
            return True
        if value.sort is Sort.ID:
            is_party = is_kind(value.key, "PARTIES", self._call.vocabulary)
            is_meant = self._is_read_back(value) or (not is_party and self._goes_without_saying(value))
            return is_meant and not self._names_other_means(value)
        if self._is_contested(value):
            return False
        if self._is_read_back(value):
            return True
        if value.sort is Sort.MONEY or is_kind(value.key, "PARTIES", self._call.vocabulary):
            return False
        return self._is_unchanged(value) or self._is_callers(value) or self._is_callers_reason(value)

    def _is_callers_reason(self, value: Value) -> bool:
        """A reason may be a denial, which no other value is: "I no longer need it"."""
        call = self._call
        return is_kind(value.key, "MOTIVES", call.vocabulary) and any(
            value.given(Sentence(call.terms(each.caller))) for each in call.talk.exchanges
        )

    def _names_other_means(self, value: Value) -> bool:
        """The reply may name a way of paying that no record has."""
        return is_kind(value.key, "MEANS", self._call.vocabulary) and any(
            each.sentence.listed("readback.WAYS_OF_PAYING") & each.unknown("readback.VAGUE") - each.set_aside
            for each in self._whole
        )

    def _stating(self, value: Value) -> list[Reading]:
        """The other sentences that plainly give a value, in its own role."""
        return [
            each
            for each in self._offer.context
            if each.given(value) & each.stated and each.binds(value) and each.keeps_roles([value])
        ]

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
            if any(clause & sentence.proper & each.unexplained(_PLAIN) for clause in clauses):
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

    def _goes_without_saying(self, value: Value) -> bool:
        """It is the only one that has come up, or the one that the record acted on already has."""
        call = self._call
        has_number = any(figure.measure is Measure.NUMBER for each in self._whole for figure in each.strays)
        if has_number and not (value.thing and value.thing.records):
            return False
        if not value.rivals:
            return call.has_come_up(value) or any(each.given(value) for each in self._callers)
        if any(self._rivals_in(each, value) for each in (self._offer.uncut, *self._whole)):
            return False
        owners = (
            each
            for each in call.ids
            if each is not value and not each.item and (not each.rivals or self._is_read_back(each))
        )
        fields = (field for each in owners if each.thing for field in each.thing.fields(set()))
        held = {str(field.value) for field in fields if field.key == value.key}
        own = {str(each.raw) for each in call.ids if each.key == value.key}
        is_swapped = any(
            self._is_read_back(each) for each in call.ids if each.item and str(each.raw) not in held
        )
        if str(value.raw) in held and (held == own or (value.item and is_swapped)):
            # "Return the items" must say which, though they be all that the order has.
            return not value.item or bool(call.action.rows & {"change", "rebook"})
        return is_kind(value.key, "MEANS", call.vocabulary) and self._is_callers_choice(value)

    def _is_callers_choice(self, value: Value) -> bool:
        """Whether it is the last card or account that the caller spoke of, and the reply speaks of none."""
        if any(each.sentence.terms.has("readback.WAYS_OF_PAYING") for each in self._whole):
            return False
        for reading in reversed(self._callers):
            if any(reading.naming_rival(rival) for rival in self._call.rivals_of(value)):
                return False
            if reading.given(value):
                return not reading.sentence.terms.has("readback.ALTERNATIVES")
        return False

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
        call, stating = self._call, self._stating(value)
        if any(self._has_rival_figure(value, each, bool(stating)) for each in self._offer.context):
            return True
        choices = call.other_choices(value)
        if any(each.offering(choice) for each in self._whole for choice in choices):
            return True
        if stating:
            return False
        is_open = value.sort in (Sort.TEXT, Sort.FLAG) and not choices
        if is_open and any(self._may_reword(value, each) for each in self._offer.context):
            return True
        # The reply gives what the record has now.
        old = [field for field in call.fields if field.key == value.key and field.value != value.raw]
        return not value.item and any(call.describing(each.sentence, old) for each in self._whole)

    def _has_rival_figure(self, value: Value, remark: Reading, is_stated: bool) -> bool:
        """Beside a value that is stated, another figure counts only if it is put in the value's place."""
        is_money, sentence = value.sort is Sort.MONEY, remark.sentence
        is_named = remark.verbs or remark.nouns or naming(sentence, value.name)
        is_in_place = is_named or (is_money and not sentence.terms.has("readback.NOT_SUMS"))
        if is_stated and (value.item or remark.given(value) or not is_in_place):
            return False
        strays = (figure for figure in remark.strays if figure.measure in value.measures)
        return any(is_money or not figure.places <= remark.known for figure in strays)

    def _may_reword(self, value: Value, remark: Reading) -> bool:
        """Whether a remark's unknown words may be another text for it: a name, or what follows its label."""
        sentence, unknown = remark.sentence, remark.unexplained(_PLAIN)
        if naming(sentence, value.name) - remark.nouns - remark.descriptions:
            return bool(unknown)
        if self._is_unchanged(value) or is_kind(value.key, "MOTIVES", self._call.vocabulary):
            return False
        return bool(unknown)

    def _is_unchanged(self, value: Value) -> bool:
        if (
            value.sort is Sort.COUNT
            and value.raw == 1
            and is_kind(value.key, "QUANTITIES", self._call.vocabulary)
        ):
            return not any(Measure.NUMBER is f.measure for each in self._callers for f in each.strays)
        fields = [field for field in self._call.fields if key_words(field.key) == key_words(value.key)]
        held = {str(field.value) for field in fields}
        return str(value.raw) in held and (len(held) == 1 or bool(value.item or value.role))

    def _was_so(self, value: Value) -> bool:
        return any(field[:2] == (value.key, value.raw) for field in self._call.current)

    def _is_callers(self, value: Value) -> bool:
        """Whether the caller gave it, and has neither corrected it nor named another since."""
        peers = (each for each in self._values if each.key == value.key and each.raw != value.raw)
        is_only_news = bool(value.item) and all(map(self._was_so, peers))
        choices = self._call.other_choices(value)
        for reading in reversed(self._callers):
            sentence = reading.sentence
            if any(figure.measure in value.measures for figure in reading.strays) or any(
                map(reading.offering, choices)
            ):
                return False
            # A listed choice can only be corrected to another.
            corrected = max(() if choices else sentence.terms.places("readback.CORRECTIONS"), default=-1)
            if reading.binds(value) or (is_only_news and reading.given(value)):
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
