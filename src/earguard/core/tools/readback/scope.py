"""Whether a reply proposes the whole of a call, for its own thing, and no other amount, time or direction."""

from earguard.core.text.tokens import key_words
from earguard.core.tools.readback.figures import Measure
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.reading import PLAIN, Reading
from earguard.core.tools.readback.reply import Reply
from earguard.core.tools.readback.sentence import TARGET
from earguard.core.tools.readback.values import Sort


class Scope(Reply):
    def is_the_calls(self) -> bool:
        directed = [value for value in self._call.values if value.role]
        return (
            self._names_its_object()
            and not self._lists_only_some_parts()
            and not self._narrows()
            and not self._has_other_figure()
            and not self._has_other_schedule()
            and self._proposal.keeps_roles()
            and all(each.keeps_roles(directed) for each in self._offer.context if directed)
        )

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

    @property
    def _telling_nouns(self) -> list[str]:
        nouns, vocabulary = self._call.action.nouns, self._call.vocabulary
        return [noun for noun in nouns if not is_kind(noun, "PAPERWORK", vocabulary)][-1:] or nouns[-1:]

    def _names_a_part(self) -> bool:
        """ "The booking from Boston" is the booking, but "the booking's flight" isn't."""
        words = {word for field in self._call.parts for word in key_words(field.key)}
        proposal = self._proposal
        return bool(naming(proposal.sentence, words) - proposal.nouns - proposal.sentence.glue)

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

    def _lists_only_some_parts(self) -> bool:
        """Whether the reply lists one item of an order, and the call acts on them all."""
        call = self._call
        if any(value.item or value.sort is Sort.MONEY for value in call.values):
            return False
        parts = [field for field in call.parts if self._names_parts(field.key)]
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

    def _narrows(self) -> bool:
        """Whether a remark may confine the action to a part of its thing: "Only the return is affected"."""
        call = self._call
        for each in self._offer.context:
            sentence = each.sentence
            marks = sentence.listed("readback.NARROWING") - each.notices
            if not call.is_change:
                marks |= sentence.listed("readback.STAYING")
            if marks:
                said = call.describing(sentence, call.parts) | sentence.listed("readback.PARTS") | each.values
                is_elsewhere = any(map(each.naming_rival, call.rivals))
                if not is_elsewhere and any(
                    clause & marks and clause & said for clause in sentence.clauses()
                ):
                    return True
        return False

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


def _acts_on_its_own(remark: Reading) -> bool:
    """Whether each mention of the action has the call's thing for its object: not "cancel the insurance"."""
    sentence = remark.sentence
    unknown = remark.unexplained(f"{PLAIN} readback.TERMS") - sentence.figure_places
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
