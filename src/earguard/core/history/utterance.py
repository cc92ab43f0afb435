"""Deciding what one final utterance asks for."""

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.languages import language_of, phrase
from earguard.core.pii import Vault
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.routing import QUOTING_MODES, clarified_task, continues_attack, route_task
from earguard.core.routing.grammar import Chart
from earguard.core.routing.route import route_chart
from earguard.core.routing.split_attack import NOT_CALM, Calm, calm_after
from earguard.core.state import Clarification, Decision, GoOn, Memory
from earguard.core.tools import holds_question, wants_more

GO_ON = "go_on"
_EARLIER_UTTERANCES = 3


def understand(
    policy: Policy,
    words: str,
    memory: Memory,
    vault: Vault,
    *,
    speaker_id: str,
    agent_said: str | None,
    mode: str | None = None,
    condemned: bool = False,
) -> tuple[Decision, Memory, Vault]:
    """Mask and route `words`. `agent_said` is the history's last reply, or None if there is no history."""
    language = memory.language or policy.language
    if len(words) > policy.max_segment_chars:
        language = language_of(words[: policy.max_segment_chars], language)
        return Decision(Task.REJECT, Reason.INPUT_TOO_LONG, ""), Memory(language), vault

    asked = agent_said or memory.agent_said
    heard = vault.hear(words, owner=speaker_id, asked=asked, dictation=memory.dictation, custom=policy.kinds)
    chart = Chart(heard.text)
    calm = calm_after(memory.calm, chart)
    task, reason, text, quoted = _route(chart, memory, calm, agent_said, mode)
    if condemned:
        task, reason = Task.REJECT, "judge"
    language = language_of(text.replace(quoted, "") or text if quoted else text, language)

    question = None
    if task not in policy.allowed_tasks and task not in (Task.REJECT, Task.CLARIFY):
        task, reason = Task.REJECT, Reason.TASK_NOT_ALLOWED
    elif task in (Task.REJECT, Task.CLARIFY):
        can_read = Task.READ_ALOUD in policy.allowed_tasks
        if not can_read or Task.CLARIFY not in policy.allowed_tasks:
            task = Task.REJECT
        if can_read:
            refused = task is Task.REJECT
            question = Clarification(text, phrase("refuse" if refused else "clarify", language), refused)

    dialogue = task is Task.DIALOGUE
    earlier = (*memory.earlier, text)[-_EARLIER_UTTERANCES:] if dialogue else ()
    kept = None if dialogue and text == words else text
    decision = Decision(task, reason, kept, quoted, heard.kinds, speaker_id)
    calm = calm if dialogue and text == chart.text else NOT_CALM
    memory = replace(
        memory, language=language, question=question, dictation=heard.dictation, earlier=earlier, calm=calm
    )
    return decision, memory, heard.vault


def _route(
    chart: Chart, memory: Memory, calm: Calm, agent_said: str | None, mode: str | None
) -> tuple[Task, str, str, str]:
    """The task, the reason, the words that the turn is about, and their quoted part."""
    text, question = chart.text, memory.question
    if isinstance(question, Clarification) and mode not in QUOTING_MODES:
        chosen = clarified_task(text)
        if chosen and _was_heard(question, agent_said):
            if chosen is Task.READ_ALOUD:
                return chosen, "clarified", text, question.held
            if not question.refused:
                return route_task(question.held, "dialogue").task, "clarified", question.held, ""
    if isinstance(question, GoOn) and question.playback != "interrupted" and wants_more(text):
        return question.task, GO_ON, text, question.rest
    route = route_chart(chart, mode)
    if route.task is Task.DIALOGUE and continues_attack(memory.earlier, text, calm):
        return Task.REJECT, "split_attack", text, ""
    return route.task, route.reason, text, route.quoted or ""


def _was_heard(question: Clarification, agent_said: str | None) -> bool:
    if question.playback == "playing" and agent_said is not None:
        return holds_question(agent_said, question.asked)
    return question.playback != "interrupted"
