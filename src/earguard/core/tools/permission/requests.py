"""Whether the caller has asked for an action, and still wants it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from earguard.core.envelope import Origin, ToolCall
from earguard.core.policy import ToolRule
from earguard.core.text.dates import is_day_name
from earguard.core.text.matching.chart import Span, tokens_per_word
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import QUESTION_MARK, STOP, Terms, terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import VERBS, action_of_tool
from earguard.core.tools.arguments import Arguments, decoded, leaves, parse_arguments
from earguard.core.tools.consent.answers import is_consent
from earguard.core.tools.denial import Objection
from earguard.core.tools.permission.clauses import denied_places, own_clauses
from earguard.core.tools.permission.exchanges import CallerTurn, Conversation
from earguard.core.tools.permission.values import is_given
from earguard.core.tools.questions.delivery import holds_question
from earguard.core.tools.status import status_of

_PRONOUN_GAP = 4
_BY_ACTION = "tools.ACTIONS", "tools.ACTION_HINTS", "asking.EVERYDAY"
_ACTING_ON = "tools.ACTIONS.cancel tools.ACTIONS.change tools.ACTIONS.delete"


def asking_words(tool: str, rule: ToolRule, vocabulary: Vocabulary) -> list[str]:
    """`asked_by`, or else the verb in the tool's name with its synonyms."""
    if rule.asked_by:
        with_noun = vocabulary.table("tools.ASKED_WITH_NOUN")
        return [*rule.asked_by, *phrases_of("\n".join(with_noun.get(verb, "") for verb in rule.asked_by))]
    if action := action_of_tool(tool, vocabulary):
        return phrases_of(vocabulary.lists(*(f"{table}.{action}" for table in _BY_ACTION)))
    return list(key_words(tool)[:1])


def _things_of(tool: str, action: str | None, vocabulary: Vocabulary) -> set[str]:
    """The roots of what a tool gives, since nobody asks to be "assigned" a seat or "issued" a voucher."""
    if action not in (None, "create"):
        return set()
    words = [word for word in key_words(tool)[1:] if word not in vocabulary.words("asking.NOT_THINGS")]
    names = [pack["tools.FIELD_NAMES"].get(word, word) for word in words for pack in vocabulary.packs]
    alike = [
        listed for listed in vocabulary.arrays("asking.SAME_THINGS") if set(words) & {*phrases_of(listed)}
    ]
    roots = (terms_of(name, vocabulary).stems() for name in (*names, *phrases_of("\n".join(alike))))
    return {root[0] for root in roots if len(root) == 1}


def _with_roots(text: str, vocabulary: Vocabulary) -> tuple[Terms, Terms]:
    terms = terms_of(text, vocabulary).bare()
    return terms, terms.stems()


def _listed_words(vocabulary: Vocabulary) -> dict[str, tuple[Terms, Terms]]:
    """The packs' own asking words, read once."""
    tables = map(vocabulary.keys_by_phrase, (*_BY_ACTION, "tools.ASKED_WITH_NOUN"))
    return {text: _with_roots(text, vocabulary) for table in tables for text in table}


class ActionRequest:
    """The request that would account for one call."""

    def __init__(self, tool: str, arguments: Arguments, talk: Conversation) -> None:
        self._tool, self._rule, self._arguments, self._talk = tool, talk.policy.tools[tool], arguments, talk
        words, listed = asking_words(tool, self._rule, talk.vocabulary), talk.vocabulary[_listed_words]
        phrases = (listed.get(text) or _with_roots(text, talk.vocabulary) for text in words)
        self._phrases = [(terms, roots) for terms, roots in phrases if terms]
        # The operator's `asked_by` is the whole list.
        self._action = None if self._rule.asked_by else action_of_tool(tool, talk.vocabulary)
        self._things = set() if self._rule.asked_by else _things_of(tool, self._action, talk.vocabulary)

    def stands(self, question: str) -> bool:
        """It does until it is withdrawn, or until all that it covers is done and the run of yeses ends."""
        talk, stands, met = self._talk, False, False
        # The words that made the request, and the arguments of the calls that have met it.
        asking, done = talk.terms(""), list[Arguments]()
        for exchange in talk.exchanges:
            text, agent, languages = exchange.caller, exchange.agent, talk.languages
            if met and text and not any(is_consent(text, to, languages=languages) for to in (agent, None)):
                stands, met = stands and self._is_left_over(asking, done), False
            if stands and _is_plain_refusal(talk.terms(text)):
                stands = not holds_question(agent, question, languages=languages)
            if text and self._is_offered(agent) and (exchange.takes_up_offer or self._supplies(exchange)):
                asking = asking.like([*(asking if stands else ()), STOP, *talk.terms(agent)])
                stands, met = True, False
            for clause in _with_lack_resolved(own_clauses(text, talk.vocabulary)):
                is_declined = clause.is_in("tools.DECLINES") and not self._is_other_offer(agent)
                stands = self._after(clause, stands and not is_declined)
                if self._after(clause, False):
                    asking = exchange.affirmed
            for call, status in self._outcomes(exchange):
                if status != "failed":
                    met = True
                    done.append(decoded(call.arguments))
        return stands

    def _supplies(self, exchange: CallerTurn) -> bool:
        """ "I can open a ticket. What's your number?" is taken up by giving the number."""
        values = (value for value in leaves(self._arguments) if value and isinstance(value, str))
        return exchange.just_answers and any(
            is_given(value, [exchange.affirmed], self._talk.now_ms) for value in values
        )

    def _is_left_over(self, asking: Terms, done: list[Arguments]) -> bool:
        """Whether this call is for another of the records that the request covers."""
        used = set(leaves(done))
        fresh = [value for value in leaves(self._arguments) if value not in used]
        is_named = (is_given(value, [asking], self._talk.now_ms) for value in fresh)
        return bool(fresh) and (asking.has("asking.SWEEPING") or any(is_named))

    def _is_offered(self, agent_text: str) -> bool:
        """Whether the agent has proposed this action, rather than reported it or ruled it out."""
        said = self._talk.terms(agent_text)
        ends = [at for at, term in enumerate(said) if term in (STOP, QUESTION_MARK)]
        for before, end in pairwise([-1, *ends, len(said)]):
            sentence = said.like(said[before + 1 : end + 1])
            if QUESTION_MARK in sentence or sentence.has("asking.OFFERING"):
                for clause in sentence.split():
                    if set(self._mentions(clause, is_wanted=True)) - denied_places(clause):
                        return True
        return False

    def _mentions(self, clause: Terms, *, is_wanted: bool = False) -> Iterator[int]:
        """Where a clause asks for the action: by its verb, a verb with an amount, or the thing wanted."""
        yield from _requests(self._phrases, clause)
        for start, end, action in clause.rows("asking.WITH_NUMBER") if self._action else ():
            if action == self._action and _has_amount(clause, end) and not _is_enquiry(clause):
                yield start
        if self._things and (is_wanted or clause.has("asking.WANTING")) and not _is_enquiry(clause):
            yield from (at for at, root in enumerate(clause.stems()) if root in self._things)

    def earlier_status(self) -> str | None:
        """What became of this very call, if the conversation shows that it ran."""
        for exchange in reversed(self._talk.exchanges):
            for call, status in reversed(list(self._outcomes(exchange))):
                with suppress(Objection):
                    if status and parse_arguments(call.arguments) == self._arguments:
                        return status
        return None

    def _outcomes(self, exchange: CallerTurn) -> Iterator[tuple[ToolCall, str | None]]:
        """Each call of the tool that was made, and its status if it has a result."""
        for reply in exchange.envelope.replies:
            results = {result.metadata.get("call_id"): result for result in reply.results}
            for call in (call for call in reply.calls if call.name == self._tool):
                # A result of any other origin is earguard's own note that the call wasn't made.
                if not (result := results.get(call.id)) or result.origin is Origin.TOOL_RESULT:
                    yield call, status_of(result.text, languages=self._talk.languages) if result else None

    def _is_other_offer(self, agent_text: str) -> bool:
        """Whether the agent has just asked something that doesn't mention this action."""
        offer = self._talk.terms(agent_text).stems()
        mentions = (span for _, roots in self._phrases for span in _occurrences(roots, offer))
        return QUESTION_MARK in offer and not any(mentions)

    def _after(self, clause: Terms, stood: bool) -> bool:
        denied = denied_places(clause)
        events = [(start, start not in denied) for start in self._mentions(clause)]
        events += [(start, False) for start in _withdrawals(clause) if start not in denied]
        if not events:
            return stood
        at, asks = max(events)
        # "Don't cancel thirteen" leaves the request to cancel twelve standing.
        rest = clause.like(clause[at:])
        mentions = (is_given(value, [rest], self._talk.now_ms) for value in leaves(self._arguments))
        return asks or (stood and any(map(is_number, rest)) and not any(mentions))


def _is_plain_refusal(answer: Terms) -> bool:
    """After "No, make it Thursday" the caller still wants the action."""
    amends = answer.has("asking.AMENDING") or any(is_number(term) or is_day_name(term) for term in answer)
    return bool(answer.ends("tools.REFUSALS")) and (not amends or answer.has("tools.KEEPING"))


def _is_enquiry(clause: Terms) -> bool:
    return bool(clause.ends("tools.ENQUIRIES")) and not clause.ends("tools.NOT_ENQUIRIES")


def _has_amount(clause: Terms, at: int) -> bool:
    """Whether a number comes next or nearly so, and isn't a thing's name as in "move booking 12"."""
    for place in range(at, min(at + _PRONOUN_GAP, len(clause))):
        if clause.ends("tools.THINGS", place):
            break
        if is_number(clause[place]):
            return True
    return False


def _requests(phrases: list[tuple[Terms, Terms]], clause: Terms) -> Iterator[int]:
    if _is_enquiry(clause):
        return
    roots = clause.stems()[: min((end for _, end in clause.spans("tools.REMINDERS")), default=len(clause))]
    if not (phrases := [each for each in phrases if each[1][0] in roots]):
        return
    objects_from = min((end for _, end in clause.spans(_ACTING_ON)), default=len(clause))
    for phrase, phrase_roots in phrases:
        for start, end in _occurrences(phrase_roots, roots):
            is_topic = clause.ends("tools.TOPIC_NOUNS", end)
            if not is_topic and not _is_noun(clause, start, phrase, objects_from):
                yield start


def _with_lack_resolved(clauses: Iterable[Terms]) -> Iterator[Terms]:
    """Move the noun in "I don't have an appointment, can I get one" to where it is asked for."""
    lacked: tuple[str, ...] = ()
    for clause in clauses:
        for _, start in clause.spans("tools.LACKING"):
            noun = max(clause.ends("tools.DETERMINERS", start), default=start)
            if ends := clause.ends("tools.THINGS", noun):
                lacked, clause = clause[start : ends[0]], clause.like(clause[:start] + clause[ends[0] :])
                break
        for _, at in clause.spans("tools.GETTING") if lacked else ():
            stands_alone = at + 1 == len(clause) or clause.ends("tools.AFTER_ONE", at + 1)
            if stands_alone and clause[at] == "1":
                clause = clause.like(clause[:at] + lacked + clause[at + 1 :])
                break
        yield clause


def _withdrawals(clause: Terms) -> Iterator[int]:
    yield from (start for start, _ in clause.spans("tools.WITHDRAWALS"))
    for start, end in clause.spans("tools.KEEPING"):
        kept = clause.like(clause[end : end + _PRONOUN_GAP]).without("tools.DETERMINERS")
        if kept.ends("tools.BOOKINGS") or any(map(is_number, kept[:1])):
            yield start


def _occurrences(phrase: Terms, roots: tuple[str, ...]) -> Iterator[Span]:
    may_part = len(phrase) == 2 and tokens_per_word(phrase[1]) == 1
    for start in (at for at, root in enumerate(roots) if root == phrase[0]):
        if roots[start : start + len(phrase)] == phrase:
            yield start, start + len(phrase)
        elif may_part and phrase[1] in roots[start + 2 : start + 2 + _PRONOUN_GAP]:
            yield start, start + 1  # "call the visit off"


def _is_noun(clause: Terms, at: int, phrase: Terms, objects_from: int) -> bool:
    """Whether a word names an existing thing: "cancel my booking" and 我的预订 don't ask to book."""
    nearby = range(max(at - 1, 0), at + 1)
    starts = [start for start in nearby if any(end > at for end in clause.ends("tools.THINGS", start))]
    if not starts:
        return False
    is_inflected = at == 0 and clause[0] != phrase[0]
    is_existing = is_inflected or clause.ends_with("tools.POSSESSIVES", starts[0])
    return (is_existing and phrase.has(VERBS)) or starts[0] >= objects_from
