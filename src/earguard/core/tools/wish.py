"""Whether the caller has asked for an action, and still wants it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from earguard.core.envelope import Origin, TurnEnvelope
from earguard.core.policy import ToolRule
from earguard.core.tools.actions import action_of_tool, first_action, verbs
from earguard.core.tools.consent import is_consent
from earguard.core.tools.dialogue import exchanges
from earguard.core.tools.hearing import holds_question
from earguard.core.tools.numerals import is_number
from earguard.core.tools.phrase_lists import merged, split
from earguard.core.tools.status import status_of
from earguard.core.tools.utterance import denied_places, own_clauses
from earguard.core.tools.words import QUESTION_MARK, Words, bare, listed, name_words, stem, stems, words_of

_PRONOUN_GAP = 4


def asking_words(tool: str, rule: ToolRule) -> list[str]:
    """`asked_by`, or else the verb in the tool's name with its synonyms."""
    if rule.asked_by:
        with_noun = merged("tools", "ASKED_WITH_NOUN")
        return [*rule.asked_by, *(way for verb in rule.asked_by for way in split(with_noun.get(verb, "")))]
    if action := action_of_tool(tool):
        return [
            *split(merged("tools", "ACTIONS")[action]),
            *split(merged("tools", "ACTION_HINTS").get(action, "")),
        ]
    return list(name_words(tool)[:1])


def is_wished(
    tool: str,
    rule: ToolRule,
    envelopes: Sequence[TurnEnvelope],
    question: str,
    is_about_call: Callable[[Words], bool],
) -> bool:
    """A wish stands until it is withdrawn, or until it is met and the caller's run of yeses ends."""
    asking = _Asking(asking_words(tool, rule))
    wished = met = False
    for exchange in exchanges(envelopes):
        if text := exchange.caller:
            if met and not (is_consent(text, exchange.agent) or is_consent(text)):
                wished = met = False
            if listed("tools", "REFUSALS").ends(words_of(text), 0) and holds_question(
                exchange.agent, question
            ):
                wished = False
            for clause in _with_lack_resolved(own_clauses(text)):
                is_declined = clause in listed("tools", "DECLINES") and not asking.is_other_offer(
                    exchange.agent
                )
                wished = asking.after(clause, wished and not is_declined, is_about_call)
        met = met or _is_met(tool, exchange.envelope)
    return wished


class _Asking:
    """The phrases that ask for one action."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [words for phrase in phrases if (words := bare(words_of(phrase)))]

    def is_other_offer(self, agent_text: str) -> bool:
        """Whether the agent has just asked something that doesn't mention this action."""
        words = words_of(agent_text)
        return QUESTION_MARK in words and not any(
            any(_occurrences(stems(phrase), stems(words))) for phrase in self._phrases
        )

    def after(self, clause: Words, wished: bool, is_about_call: Callable[[Words], bool]) -> bool:
        """Whether the wish stands once this clause is said."""
        denied = denied_places(clause)
        events = [(start, start not in denied) for start in self._requests(clause)]
        events += [(start, False) for start in _withdrawals(clause) if start not in denied]
        if not events:
            return wished
        at, asks = max(events)
        # "Don't cancel thirteen" leaves the wish to cancel twelve standing.
        is_about_another = any(map(is_number, clause[at:])) and not is_about_call(clause[at:])
        return asks or (wished and is_about_another)

    def _requests(self, clause: Words) -> Iterator[int]:
        if listed("tools", "ENQUIRIES").ends(clause, 0) and not listed("tools", "NOT_ENQUIRIES").ends(
            clause, 0
        ):
            return
        reminder = next(listed("tools", "REMINDERS").spans(clause), None)
        roots = stems(clause[: reminder[1]] if reminder else clause)
        for phrase in self._phrases:
            for start, end in _occurrences(stems(phrase), roots):
                is_topic = listed("tools", "TOPIC_NOUNS").ends(clause, end)
                if not is_topic and not _is_noun(clause, start, phrase):
                    yield start


def _with_lack_resolved(clauses: Iterable[Words]) -> Iterator[Words]:
    """Move the noun in "I don't have an appointment, can I get one" to where it is asked for."""
    lacked: Words = ()
    for clause in clauses:
        words = clause
        for _, start in listed("tools", "LACKING").spans(clause):
            noun = start + (clause[start : start + 1] in listed("tools", "DETERMINERS"))
            if ends := listed("tools", "THINGS").ends(clause, noun):
                lacked, words = clause[start : ends[0]], clause[:start] + clause[ends[0] :]
                break
        for _, at in listed("tools", "GETTING").spans(words):
            stands_alone = at + 1 == len(words) or listed("tools", "AFTER_ONE").ends(words, at + 1)
            if lacked and words[at : at + 1] == ("1",) and stands_alone:
                words = words[:at] + lacked + words[at + 1 :]
                break
        yield words


def _withdrawals(clause: Words) -> Iterator[int]:
    yield from (start for start, _ in listed("tools", "WITHDRAWALS").spans(clause))
    for start, end in listed("tools", "KEEPING").spans(clause):
        kept = listed("tools", "DETERMINERS").removed_from(clause[end : end + _PRONOUN_GAP])
        if listed("tools", "BOOKINGS").ends(kept, 0) or any(map(is_number, kept[:1])):
            yield start


def _occurrences(phrase: Words, roots: Words) -> Iterator[tuple[int, int]]:
    for start in (at for at, root in enumerate(roots) if root == phrase[0]):
        if roots[start : start + len(phrase)] == phrase:
            yield start, start + len(phrase)
        elif (
            len(phrase) == 2
            and phrase[1].isascii()
            and phrase[1] in roots[start + 2 : start + 2 + _PRONOUN_GAP]
        ):
            yield start, start + 1  # "call the visit off"


def _is_noun(clause: Words, at: int, phrase: Words) -> bool:
    """Whether a word names an existing thing: "cancel my booking" and 我的预订 don't ask to book."""
    things = listed("tools", "THINGS")
    starts = [
        start for start in (at, at - 1) if start >= 0 and any(end > at for end in things.ends(clause, start))
    ]
    if not starts:
        return False
    before = clause[: starts[-1]]
    is_owned = any(before[-size:] in listed("tools", "POSSESSIVES") for size in (1, 2))
    is_verb_of_its_own = first_action(phrase) is not None
    is_object = any(verbs()[action].occur_in(before) for action in ("cancel", "change", "delete"))
    is_inflected = clause[at] != phrase[0] and stem(clause[at]) == stem(phrase[0])
    return is_object or (is_verb_of_its_own and (is_owned or (is_inflected and at == 0)))


def _is_met(tool: str, envelope: TurnEnvelope) -> bool:
    for reply in envelope.replies:
        # A result of any other origin is earguard's own note that the call wasn't made.
        failed = {
            result.metadata.get("call_id")
            for result in reply.results
            if result.origin is not Origin.TOOL_RESULT or status_of(result.text) == "failed"
        }
        if any(call.name == tool and call.id not in failed for call in reply.calls):
            return True
    return False
