"""A recorded call, cut into the requests that a platform would have sent and the model's answers."""

from dataclasses import dataclass, field

from earguard.core.envelope import ToolCall
from earguard.core.messages import Message
from earguard.core.text.json_text import may_be_json
from earguard.core.tools.arguments import decoded


@dataclass(repr=False)
class RecordedReply:
    """One answer of the model: its words, then its calls."""

    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)


@dataclass(repr=False)
class RecordedTurn:
    # The caller's words and the application's messages. Empty when the agent speaks first.
    inputs: list[Message] = field(default_factory=list)
    # Each but the last has calls.
    answers: list[RecordedReply] = field(default_factory=list)

    @property
    def words(self) -> str:
        return next((message.text for message in self.inputs if message.role == "user"), "")


class Script:
    def __init__(self, messages: tuple[Message, ...]) -> None:
        has_prompt = bool(messages) and messages[0].role in ("system", "developer")
        self.prompt = messages[0].text if has_prompt else ""
        self.turns: list[RecordedTurn] = []
        # By the ids given here, since recordings leave ids out and use them again.
        self.results: dict[str, str] = {}
        self._calls = 0
        # The recorded id of each call that has no result yet, by its new one.
        self._waiting: dict[str, str] = {}
        for message in messages[has_prompt:]:
            if message.role == "assistant":
                self._add_answer(message)
            elif message.role in ("tool", "function"):
                self._add_result(message)
            elif message.text.strip():
                self._add_input(message)

    def calls_of(self, tool: str) -> list[ToolCall]:
        answers = (answer for turn in self.turns for answer in turn.answers)
        return [call for answer in answers for call in answer.calls if call.name == tool]

    def _add_input(self, message: Message) -> None:
        last = self.turns[-1] if self.turns else None
        if last is None or last.answers or message.role == "user":
            self.turns.append(last := RecordedTurn())
        last.inputs.append(message)

    def _add_answer(self, message: Message) -> None:
        text = message.text.strip()
        if not (text or message.tool_calls):
            return
        self.turns = self.turns or [RecordedTurn()]
        answers = self.turns[-1].answers
        calls = answers[-1].calls if answers else []
        if not answers or (calls and (text or any(call.id in self.results for call in calls))):
            answers.append(RecordedReply())
        # Transcripts break one reply at each pause.
        answers[-1].text = f"{answers[-1].text} {text}".strip()
        for call in message.tool_calls or ():
            self._calls += 1
            self._waiting[new_id := f"call_{self._calls}"] = call.id
            answers[-1].calls.append(
                ToolCall(new_id, call.function.name, _unwrapped(call.function.arguments))
            )

    def _add_result(self, message: Message) -> None:
        given = message.tool_call_id
        matches = (new for new, recorded in self._waiting.items() if not given or recorded in (given, ""))
        if new_id := next(matches, None):
            del self._waiting[new_id]
            self.results[new_id] = _unwrapped(message.text)
        else:
            self._add_input(Message("tool", message.text))


def _unwrapped(text: str) -> str:
    """Some recorders encode JSON a second time, as a string."""
    inner = decoded(text) if text.startswith('"') else None
    return inner if isinstance(inner, str) and may_be_json(inner) else text
