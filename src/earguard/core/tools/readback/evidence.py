"""Whether a reply gives each value of a call, or may leave it unsaid, and contradicts none."""

from earguard.core.text.tokens import key_words
from earguard.core.tools.readback.figures import HALF_DAYS, Measure
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.reading import PLAIN, Reading
from earguard.core.tools.readback.reply import Reply
from earguard.core.tools.readback.sentence import Sentence
from earguard.core.tools.readback.values import Sort, Value


class Evidence(Reply):
    def is_enough(self) -> bool:
        return all(map(self._is_accounted_for, self._values))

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
        sentence, unknown = remark.sentence, remark.unexplained(PLAIN)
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
