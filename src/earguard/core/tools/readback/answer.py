"""A yes to a read-back that goes on: "Yes, please cancel it and refund my Visa. How long will it take?"

The model has read such an answer and made the call all the same. So what follows the yes may come in any
order, but each word must be the call's, the read-back's or listed small talk.
"""

import re
from functools import cached_property

from earguard.core.text.terms import TRAILING_OFF, Terms
from earguard.core.tools.consent.answers import is_consent
from earguard.core.tools.consent.restatement import alters_figures
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action, is_kind, naming
from earguard.core.tools.readback.proposal import Offer
from earguard.core.tools.readback.reading import Reading
from earguard.core.tools.readback.records import Thing
from earguard.core.tools.readback.sentence import Places, Sentence, read
from earguard.core.tools.readback.values import Sort

_CLAUSE_END = re.compile(r"(?<=[,.;!?])(?<!\b[A-Z][a-z]\.)\s+|(?<=[—，。；！？])")
_LONGEST_ANSWER, _MOST_CLAUSES = 500, 12
_REPEATING = (
    "readback.RESTATING readback.ORDERING consent.SLOTS.LET_US consent.SLOTS.FILLER consent.SLOTS.PARTICLE"
)
_SMALL_TALK = (
    "readback.SMALL_TALK readback.ASIDE_OPENERS readback.BESIDES readback.NOT_OBJECTIONS "
    "consent.REQUEST_OPENERS consent.ENQUIRING"
)


class Answer:
    def __init__(self, offer: Offer, proposal: str, call: Call, others: list[Action]) -> None:
        self._offer, self._proposal, self._call, self._others = offer, proposal, call, others
        self._whole = offer.uncut, *offer.context
        self._is_undoing = bool(call.action.rows & call.vocabulary.words("readback.UNDOING"))

    def agrees(self, text: str) -> bool:
        if len(text) > _LONGEST_ANSWER or not (clauses := self._clauses(text)) or self._spoils_it(text):
            return False
        # A recogniser may leave out the comma.
        yes, *rest = clauses if self._is_yes(clauses[0]) else [*clauses[0].split(maxsplit=1), *clauses[1:]]
        if len(rest) > _MOST_CLAUSES or not self._is_yes(yes):
            return False
        is_ordered = self._orders(self._reading(yes))
        while rest:
            clause = rest.pop(0)
            reading = self._reading(clause)
            if self._is_yes(yes, clause) or self._restates(reading, is_ordered=is_ordered):
                is_ordered = is_ordered or self._orders(reading)
            elif not (is_ordered and self._is_beside_the_point(reading)):
                # "Cancel it and tell me when" is two clauses.
                joints = [clause.find(f" {word} ", 1) for word in self._call.vocabulary.words("consent.AND")]
                if (joint := max(joints, default=-1)) < 0 or reading.sentence.terms.has("readback.INTENDING"):
                    return False
                rest[:0] = clause[:joint], clause[joint + 1 :]
        is_outright = self._reading(yes).sentence.terms.has("consent.SLOTS.OUTRIGHT")
        return is_ordered or (is_outright and not self._is_undoing)

    def _clauses(self, text: str) -> list[str]:
        """ "Also," goes with the clause after it, and an opening "I understand" says nothing yet."""
        clauses, lead = list[str](), ""
        for clause in filter(str.strip, _CLAUSE_END.split(text)):
            words = read(clause, self._call.vocabulary).bare()
            if not words.without("readback.BESIDES readback.NOT_OBJECTIONS"):
                lead += f"{clause.rstrip(',，')} "
            elif clauses or not words.is_in("consent.SLOTS.NOTED"):
                clauses.append(lead + clause)
                lead = ""
        return [] if lead else clauses

    def _spoils_it(self, text: str) -> bool:
        """Whether the answer as a whole breaks off, changes the currency, or chooses from a list."""
        answer, reply = self._reading(text), self._whole
        terms = answer.sentence.terms
        is_cut = TRAILING_OFF in terms[-1:] or terms.bare().ends_with("consent.UNFINISHED")
        heard = {figure.currency for each in reply for figure in each.sentence.figures}
        is_altered = not {figure.currency for figure in answer.sentence.figures} <= heard | {""}
        said = " ".join(each.sentence.text for each in reply)
        return (
            is_cut or is_altered or alters_figures(text, said, terms.vocabulary) or self._picks_some(answer)
        )

    def _reading(self, text: str) -> Reading:
        return Reading(Sentence(read(text, self._call.vocabulary), text), self._call)

    def _is_yes(self, *clauses: str) -> bool:
        return is_consent(
            " ".join(clauses).rstrip(",，—"), self._proposal, languages=self._call.talk.languages
        )

    def _orders(self, clause: Reading) -> bool:
        """Whether it tells the agent to act, and doesn't only agree that something is so."""
        terms = clause.sentence.terms
        return not terms.has("readback.OBSERVING") and bool(clause.verbs or terms.has("readback.ORDERING"))

    @cached_property
    def _heard(self) -> set[str]:
        """The roots of what the reply plainly said."""
        said = {
            each.sentence.roots[at] for each in self._offer.context for at in each.firm - each.left_behind
        }
        return said | set(self._offer.uncut.sentence.roots)

    @cached_property
    def _unlisted(self) -> list[Thing]:
        """The rivals that the reply doesn't propose the same for."""
        call, whole = self._call, self._whole
        is_spelled = any(value.given(each.sentence) for value in call.ids if value.rivals for each in whole)

        def is_listed(rival: Thing, each: Reading) -> bool:
            said = each.sentence.saying(call.terms(rival.id)) if is_spelled else each.naming_rival(rival)
            return bool(said - each.set_aside) and not call.is_held(rival)

        return [rival for rival in call.rivals if not any(is_listed(rival, each) for each in whole)]

    def _picks_some(self, answer: Reading) -> bool:
        """To repeat one of the things that were listed may be to choose it."""
        call, whole = self._call, self._whole
        listed = [rival for rival in call.rivals if rival not in self._unlisted]
        for key in {value.key for value in call.ids}:
            own = [
                value for value in call.ids if value.key == key and any(each.given(value) for each in whole)
            ]
            own = [value for value in own if not call.is_held(value.thing)] or own
            said = [bool(answer.given(value)) for value in own]
            said += [
                bool(answer.naming_rival(each))
                for each in listed
                if any(each.id == rival.id for value in own for rival in value.rivals)
            ]
            if any(said) and not all(said):
                return True
        return False

    def _new_words(self, clause: Reading) -> Places:
        sentence, call = clause.sentence, self._call
        heard = {at for at, root in enumerate(sentence.roots) if root in self._heard} - sentence.doubts
        # What is undone is paid back the way that it was paid, unless the call chooses another.
        means = (value for value in call.ids if is_kind(value.key, "MEANS", call.vocabulary))
        is_paid_back = self._is_undoing and all(call.is_held(value.thing) for value in means)
        lists = f"{_REPEATING} readback.WAYS_OF_PAYING_BACK" if is_paid_back else _REPEATING
        heard |= call.describing(sentence, call.means, with_names=True) if is_paid_back else set()
        lists += " readback.LABELS" if heard & sentence.figure_places else ""
        # A record's other parts and figures are news, though they describe it.
        parts = call.describing(sentence, call.parts)
        is_whole = not any(value.item for value in call.values) and self._is_undoing
        news = (
            (sentence.figure_places | (parts if is_whole else set())) - clause.values - heard - sentence.glue
        )
        news |= (
            sentence.listed("readback.PARTS readback.NEW_MARKS") - heard - clause.nouns - clause.verb_places
        )
        news |= sentence.listed("readback.INTENDING") - sentence.terms.places("readback.ACCEPTING")
        if not is_whole:
            news -= {at for value in call.ids if value.rivals for at in clause.given(value)} - sentence.priced
        if not any(value.sort is Sort.COUNT for value in call.values):
            news -= sentence.listed("readback.RESTATING")
        return clause.unknown(lists) - heard - self._other_actions(clause) | news

    def _other_actions(self, clause: Reading) -> Places:
        """Those that the reply proposed too."""
        heard = (other for other in self._others if any(other.verbs(each.sentence) for each in self._whole))
        return {at for other in heard for at in other.verb_places(clause.sentence)}

    def _restates(self, clause: Reading, *, is_ordered: bool) -> bool:
        sentence, call = clause.sentence, self._call
        if (
            sentence.is_question
            or self._new_words(clause)
            or not clause.keeps_roles()
            or clause.repeats_its_verb
        ):
            return False
        has_party = any(is_kind(value.key, "PARTIES", call.vocabulary) for value in call.values)
        if has_party and sentence.terms.has("readback.TURNING_ROUND"):
            return False
        is_about_it = clause.verbs or clause.values or clause.descriptions or self._orders(clause)
        is_choosing = any(clause.naming_rival(each) - clause.left_behind for each in self._unlisted)
        if is_choosing or not (is_about_it or is_ordered):
            return False
        if not all(
            clause.binds(value) for value in call.values if value.sort is Sort.MONEY and clause.given(value)
        ):
            return False
        # "I want the booking" and "the booking is fine" object to cancelling it.
        is_about_money = sentence.priced or sentence.terms.has("readback.ARRIVING readback.WAYS_OF_PAYING")
        return not self._is_undoing or bool(
            clause.verbs or is_about_money or sentence.terms.has("readback.SEVERAL")
        )

    def _is_beside_the_point(self, clause: Reading) -> bool:
        """Thanks, a reason, a question or a further wish, with no doubt and no part of the call in it."""
        sentence, call = clause.sentence, self._call
        terms = sentence.terms.without("readback.NOT_OBJECTIONS")
        if any(map(clause.naming_rival, call.rivals)) or terms.has("readback.OBJECTIONS readback.STEERING"):
            return False
        choices = (choice for value in call.values for choice in call.other_choices(value))
        measures = {measure for value in call.values for measure in value.measures}
        if any(map(clause.offering, choices)) or any(figure.measure in measures for figure in clause.strays):
            return False
        touched = (clause.nouns | clause.values) - sentence.glue | sentence.listed("readback.WAYS_OF_PAYING")
        unknown = clause.unknown(_SMALL_TALK) - sentence.roots.places("consent.FACTS")
        if self._is_for_another_tool(sentence):
            unknown -= sentence.proper | sentence.figure_places
            for other in self._others:
                unknown -= naming(sentence, other.words)
                unknown -= other.verb_places(sentence)
            return not (touched or unknown)
        touched |= (clause.verb_places | clause.descriptions) - sentence.glue
        touched |= sentence.listed("readback.PARTS readback.NARROWING")
        touched |= naming(sentence, {word for value in call.values for word in value.name})
        # A bare statement could be an objection in words that nobody listed: "I'll mail a check".
        is_enquiry = sentence.is_question or sentence.terms.has("consent.ENQUIRING")
        is_aside = _opens(sentence.terms, "readback.ASIDE_OPENERS") or (
            is_enquiry and sentence.terms.has("readback.BESIDES")
        )
        return is_aside and not (touched or unknown or clause.strays)

    def _is_for_another_tool(self, clause: Sentence) -> bool:
        call = self._call
        own = {*call.action.words, *(word for value in call.values for word in value.name)}
        nouns = {noun for other in self._others for noun in other.nouns} - own
        is_added = clause.terms.has("readback.BESIDES")
        return is_added and bool(naming(clause, nouns) - naming(clause, own))


def _opens(terms: Terms, lists: str) -> bool:
    return any(terms.ends(lists, at) for at in (0, *terms.ends("consent.SIDE_LEADS consent.AND")))
