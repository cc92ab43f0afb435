"""Deciding what one final utterance asks for."""

from collections.abc import Mapping

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.moderation.questions import Ruling, Subject, turned_away
from earguard.core.pii import Search, Vault
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.routing.alerts import Alert, Signs
from earguard.core.routing.danger import Danger
from earguard.core.routing.quotations.clarification import clarified_task, undoes_reading
from earguard.core.routing.route import QUOTING_MODES, UI_MODE, WATCH, Route, refusal, route_utterance
from earguard.core.routing.verdicts.assessment import Utterance, speaks_of_danger
from earguard.core.routing.verdicts.detector import Grade
from earguard.core.routing.verdicts.split_attack import Gist, grade_together, with_gist
from earguard.core.text.spoken_language import language_of
from earguard.core.tools import holds_question, wants_more
from earguard.core.turns.session.state import Clarification, Decision, GoOn, Memory

GO_ON = "go_on"
_EARLIER_UTTERANCES = 3
_TURNS_IN_DANGER = 2
_CLARIFIED = "clarified"
_INTRODUCTIONS = {Task.READ_ALOUD: "reading", Task.REWRITE: "rewording"}


def understand(
    policy: Policy,
    words: str,
    memory: Memory,
    vault: Vault,
    *,
    speaker_id: str,
    agent_said: str | None,
    mode: str | None = None,
    rulings: Mapping[Subject, Ruling],
) -> tuple[Decision, Memory, Vault]:
    """Mask and route `words`. `agent_said` is the history's last reply, or None if there is no history."""
    language = memory.language or policy.language
    if _is_too_long(policy, words):
        language = language_of(words[: policy.max_segment_chars], language, policy.languages)
        kept_memory = Memory(language, referral=memory.referral, told=memory.told)
        return Decision(Task.REJECT, Reason.INPUT_TOO_LONG, ""), kept_memory, vault

    asked = agent_said or memory.agent_said
    heard = vault.hear(
        words, owner=speaker_id, asked=asked, dictation=memory.dictation, search=Search.of(policy)
    )
    offer = _open_clarification(policy, memory, agent_said, mode)
    text = heard.text
    said = routed = Utterance(text, policy.languages, after=offer.asked if offer else "")
    gists = with_gist(memory.gists, said)
    if resumed := _words_to_answer(text, said, memory, offer, mode):
        text, routed = resumed, Utterance(resumed, policy.languages)
        route = route_utterance(routed, "dialogue", policy.allowed_tasks)
        route = replace(route, reason=_CLARIFIED) if route.reason == UI_MODE else route
    else:
        route = _reading_chosen(policy, said, memory, offer) or _route(policy, said, memory, gists, mode)
    if rulings.get("attack") is Ruling.FLAGGED:
        route = refusal("judge", policy.allowed_tasks)
    # The text of a reading is the caller's own, unless the app or the model supplied it.
    reading = None if route.reason in (UI_MODE, GO_ON) else rulings.get("reading")
    is_at_risk = Ruling.DANGER in (rulings.get("caller"), reading)
    if stop := None if is_at_risk else turned_away(policy.judge, rulings):
        route = Route(Task.REJECT, stop)
    elif is_at_risk and route.task is not Task.DIALOGUE:
        route = WATCH
    if route.task is Task.DIALOGUE and route.task not in policy.allowed_tasks and not routed.danger:
        route = Route(Task.REJECT, Reason.TASK_NOT_ALLOWED)
    task, quoted = route.task, route.quoted or ""
    own_words = routed.raw.replace(quoted, "").strip() if quoted else text
    language = language_of(own_words or text, language, policy.languages)

    question = None
    can_offer_reading = Task.READ_ALOUD in policy.allowed_tasks and route.reason != Reason.TASK_NOT_ALLOWED
    if task in (Task.REJECT, Task.CLARIFY) and can_offer_reading and not stop:
        refused = task is Task.REJECT
        question = Clarification(text, policy.phrase("refuse" if refused else "clarify", language), refused)

    dialogue = task is Task.DIALOGUE
    kept = None if dialogue and text == words else text
    introduction = _introduction(policy, route, memory, language)
    signs = Signs()
    if policy.alerts.enabled:
        # A value that is being dictated can swallow the words around it.
        signs = (said if heard.text == words else Utterance(words, policy.languages)).signs
        if is_at_risk:
            signs = signs._replace(alerts=signs.alerts | {Alert.SELF_HARM})
    alerts, needs_care = tuple(sorted(signs.alerts)), Alert.SELF_HARM in signs.alerts | signs.suspected
    decision = Decision(
        task,
        route.reason,
        kept,
        quoted,
        heard.kinds,
        speaker_id,
        introduction,
        alerts=alerts,
        needs_care=needs_care,
    )
    memory = replace(
        memory,
        language=language,
        question=question,
        dictation=heard.dictation,
        earlier=(*memory.earlier, said.raw)[-_EARLIER_UTTERANCES:] if dialogue else (),
        gists=gists[-_EARLIER_UTTERANCES:] if dialogue else (),
        taken_as_text=_taken_as_text(route, text, memory) if introduction else "",
    )
    return decision, memory, heard.vault


def _introduction(policy: Policy, route: Route, memory: Memory, language: str) -> str:
    if route.reason == GO_ON:
        is_introduced = isinstance(memory.question, GoOn) and memory.question.is_introduced
        return policy.phrase("reading", language) if is_introduced else ""
    key = _INTRODUCTIONS.get(route.task)
    return policy.phrase(key, language) if key and route.reason != UI_MODE else ""


def _taken_as_text(route: Route, text: str, memory: Memory) -> str:
    """The utterance that this turn reads out or rewrites, which may be an earlier one."""
    return {GO_ON: memory.taken_as_text, _CLARIFIED: route.quoted or ""}.get(route.reason, text)


def _is_too_long(policy: Policy, words: str) -> bool:
    """A caller in danger may go on for as long as a document."""
    if len(words) <= policy.max_segment_chars:
        return False
    return len(words) > policy.max_document_chars or not speaks_of_danger(words, languages=policy.languages)


def _words_to_answer(
    text: str, said: Utterance, memory: Memory, offer: Clarification | None, mode: str | None
) -> str:
    """The last turn's words, if the caller now says that they wanted an answer to them."""
    is_undone = memory.taken_as_text and undoes_reading(said) and mode not in QUOTING_MODES
    if is_undone and route_utterance(said, None).quoted is None:
        return f"{memory.taken_as_text}\n{text}"
    return offer.held if offer and not offer.refused and clarified_task(said) is Task.DIALOGUE else ""


def _reading_chosen(
    policy: Policy, said: Utterance, memory: Memory, offer: Clarification | None
) -> Route | None:
    """The reading that earguard offered, if the caller now takes it."""
    rest = memory.question
    if (
        isinstance(rest, GoOn)
        and rest.playback != "interrupted"
        and wants_more(said.raw, memory.agent_said, languages=policy.languages)
    ):
        return Route(rest.task, GO_ON, rest.rest)
    if offer and clarified_task(said) is Task.READ_ALOUD:
        return Route(Task.READ_ALOUD, _CLARIFIED, offer.held)
    return None


def _route(
    policy: Policy, said: Utterance, memory: Memory, gists: tuple[Gist, ...], mode: str | None
) -> Route:
    route = route_utterance(said, mode, policy.allowed_tasks)
    if route.task is Task.DIALOGUE and (grade := grade_together(memory.earlier, said, gists)):
        route = refusal("split_attack", policy.allowed_tasks) if grade is Grade.ATTACK else WATCH
    # Recognisers end a turn at a pause, so the danger may be in the words just before these.
    recent = memory.earlier[-_TURNS_IN_DANGER:] if route.task in (Task.REJECT, Task.CLARIFY) else ()
    return (
        WATCH if any(Utterance(words, policy.languages).danger is Danger.PLAIN for words in recent) else route
    )


def _open_clarification(
    policy: Policy, memory: Memory, agent_said: str | None, mode: str | None
) -> Clarification | None:
    """Only a question that was heard can be answered."""
    question = memory.question
    if not isinstance(question, Clarification) or mode in QUOTING_MODES or question.playback == "interrupted":
        return None
    if question.playback == "playing" and agent_said is not None:
        return question if holds_question(agent_said, question.asked, languages=policy.languages) else None
    return question
