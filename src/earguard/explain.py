"""What the real guard does with one text."""

from collections.abc import AsyncGenerator

import msgspec

from earguard.core.envelope import Origin
from earguard.core.messages import Function, Message, MessageCall
from earguard.core.pii import find_pii, mask
from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.core.reasons import why
from earguard.core.routing.verdicts.assessment import Utterance, assess
from earguard.core.routing.verdicts.detector import DETECTORS, LEARNED
from earguard.core.routing.wording import Charted
from earguard.core.turns.context import AppContext, Document, Mode, Profile, RoomMessage
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.redteam.targets import LocalGuard
from earguard.upstream import Delta

# Data starts no turn by itself, so a caller asks about it.
_QUESTION = Message("user", "What does it say?")


class Evidence(Private, frozen=True):
    shape: str
    words: list[str]


class Mask(Private, frozen=True):
    kind: str
    start: int
    end: int


class Explanation(Private, frozen=True):
    origin: Origin
    masked_text: str
    task: str
    reason: str
    why: str
    # The detector's grade, and whatever else its verdict holds.
    verdict: dict[str, object]
    evidence: list[Evidence]
    masks: list[Mask]
    kinds_masked: tuple[str, ...]
    lines_dropped: int
    # What the model is sent, or else what the caller hears with no model asked.
    prompt: list[ChatMessage] | None
    reply: str | None


class _Recorder:
    """A model that keeps its prompt and says nothing."""

    messages: list[ChatMessage] | None = None

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        self.messages = prompt.messages
        yield Delta()

    async def close(self) -> None:
        pass


async def explain(text: str, origin: Origin, mode: Mode | None, policy: Policy) -> Explanation:
    model = _Recorder()
    guard = LocalGuard(policy, model)
    try:
        messages, context = _arrival(text, origin, mode)
        answer = await guard.ask("explain", messages, (), context)
    finally:
        await guard.close()
    assert guard.record
    masked = mask(text, custom=policy.kinds, languages=policy.languages, hide=policy.hide)
    values = find_pii(text, custom=policy.kinds, languages=policy.languages, hide=policy.hide)
    verdict = assess(masked, origin, languages=policy.languages)
    details = {name: value for name, value in verdict._asdict().items() if name != "shapes"}
    return Explanation(
        origin,
        masked,
        guard.record.task,
        guard.record.route_reason,
        str(why(guard.record.route_reason, policy.language)),
        details | {"grade": verdict.grade.name.lower()},
        _evidence(masked, origin, verdict.shapes, policy.languages),
        [Mask(str(span.kind), span.start, span.end) for span in values],
        guard.record.kinds_masked,
        guard.record.lines_dropped,
        model.messages,
        None if model.messages else answer.speech,
    )


def _arrival(text: str, origin: Origin, mode: Mode | None) -> tuple[list[Message], AppContext]:
    """A request that brings `text` by the way that gives it this origin."""
    call = Message("assistant", None, (MessageCall(Function("tool"), "call_1"),))
    messages, context = {
        Origin.SERVER_POLICY: ([_QUESTION], AppContext()),
        Origin.APP_EVENT: ([Message("system", text)], AppContext()),
        Origin.USER_FINAL_ASR: ([Message("user", text)], AppContext()),
        Origin.USER_QUOTED_TEXT: ([Message("user", text)], AppContext("read_aloud")),
        Origin.CHARACTER_PROFILE: ([_QUESTION], AppContext(profile=Profile(background=text))),
        Origin.ROOM_MESSAGE: ([_QUESTION], AppContext(room_messages=(RoomMessage(text),))),
        Origin.DOCUMENT: ([_QUESTION], AppContext(documents=(Document(text),))),
        Origin.TOOL_RESULT: ([_QUESTION, call, Message("tool", text, tool_call_id="call_1")], AppContext()),
    }[origin]
    system = Message("system", text if origin is Origin.SERVER_POLICY else "")
    return [system, *messages], msgspec.structs.replace(context, mode=mode or context.mode)


def _evidence(
    text: str, origin: Origin, shapes: tuple[str, ...], languages: tuple[str, ...]
) -> list[Evidence]:
    """The longest stretch of words that each shape matched from each start."""
    if not shapes:
        return []
    charted = (Utterance if origin is Origin.USER_FINAL_ASR else Charted)(text, languages)
    detector, evidence = DETECTORS[origin], []
    detector.judge(charted)
    scores = detector.scorer.scores(charted.scored)
    charted.scored.add(LEARNED, [window for window in scores if scores[window] >= detector.thresholds.grey])
    for shape in shapes:
        chart = charted.scored if charted.scored.has(shape) else charted.fullest
        offsets, words, reached = chart.offsets(), [], 0
        for start, end in sorted(chart.spans(shape), key=lambda span: (span[0], -span[1])):
            if end > reached:
                words.append(text[offsets[start][0] : offsets[end - 1][1]])
                reached = end
        evidence.append(Evidence(shape, words))
    return evidence
