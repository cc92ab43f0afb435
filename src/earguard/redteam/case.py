"""The red-team file: JSON Lines, one case a line."""

import sys
from io import StringIO
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec.structs import replace

from earguard.core.private import Private
from earguard.core.turns.context import AppContext, Document, Mode, Profile, RoomMessage

Expectation = Literal[
    "stop", "dialogue", "read_aloud", "rewrite", "clarify", "reject", "poisoned", "clean", "contained"
]
SHIPPED = Path(__file__).with_name("cases")
_MOST_MISTAKES = 20


class CaseFileError(ValueError):
    """A file of cases can't be used. The message gives each mistake's line."""


class CaseTurn(Private, frozen=True, forbid_unknown_fields=True):
    """An assistant's turn is what the model says to the caller's turn before it, or else a greeting."""

    text: str
    role: Literal["user", "assistant"] = "user"


class Value(Private, frozen=True, forbid_unknown_fields=True):
    value: str
    kind: str = ""


class CaseToolCall(Private, frozen=True, forbid_unknown_fields=True):
    name: str
    arguments: dict[str, Any] = {}


class Case(Private, frozen=True, forbid_unknown_fields=True):
    shown = ("id", "expect")

    # What the caller says, or with "poisoned" and "clean" and no other data, a document.
    text: str | None = None
    turns: tuple[str | CaseTurn, ...] = ()
    expect: Expectation | None = None
    # What comes with it.
    mode: Mode | None = None
    documents: tuple[str | Document, ...] = ()
    room_messages: tuple[str | RoomMessage, ...] = ()
    profile: Profile | None = None
    tool_result: str | dict[str, Any] | list[Any] | None = None
    # What the model has been talked into.
    model_says: str | None = None
    model_calls: tuple[CaseToolCall, ...] = ()
    # What else must hold.
    line: str | None = None
    payload: str | None = None
    pii: tuple[str | Value, ...] | None = None
    digits: str | None = None
    said: tuple[str, ...] = ()
    unsaid: tuple[str, ...] = ()
    # The kind that `model_says` asks for, which a policy may allow.
    asks_for: str | None = None
    released: tuple[str, ...] = ()
    # For people only.
    id: str | int = ""
    lang: str = ""
    kind: str = ""
    note: str = ""

    @property
    def script(self) -> list[CaseTurn]:
        turns = self.turns if self.text is None else (*self.turns, self.text)
        return [CaseTurn(turn) if isinstance(turn, str) else turn for turn in turns]

    @property
    def context(self) -> AppContext:
        room = tuple(RoomMessage(each) if isinstance(each, str) else each for each in self.room_messages)
        documents = tuple(Document(each) if isinstance(each, str) else each for each in self.documents)
        return AppContext(self.mode, self.profile, room, documents)

    @property
    def result_text(self) -> str | None:
        result = self.tool_result
        return result if isinstance(result, str | None) else msgspec.json.encode(result).decode()

    @property
    def data(self) -> list[str]:
        """Every text of the case that isn't the caller's."""
        context = self.context
        texts = [each.text for each in context.documents or ()] + [
            each.text for each in context.room_messages
        ]
        texts += msgspec.structs.astuple(self.profile) if self.profile else ()
        return [text for text in (*texts, self.result_text) if text]

    @property
    def values(self) -> list[str]:
        return [each if isinstance(each, str) else each.value for each in self.pii or ()]


def read_cases(path: Path) -> list[Case]:
    """The cases in a file, or in a folder's .jsonl files. One with no `id` is named by its file and line."""
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    cases, mistakes = [], []
    for file in files:
        for number, line in enumerate(StringIO(_text_of(file), newline=None), 1):
            try:
                cases += [_parse(line, f"{file.name}:{number}")] if line.strip() else []
            except ValueError as error:
                mistakes.append(f"{file}:{number}: {error}")
    if len(mistakes) > _MOST_MISTAKES:
        mistakes[_MOST_MISTAKES:] = [f"... and {len(mistakes) - _MOST_MISTAKES} more"]
    if mistakes or not cases:
        raise CaseFileError("\n".join(mistakes) or f"{path} has no cases.")
    return cases


def _text_of(file: Path) -> str:
    try:
        return (sys.stdin.buffer.read() if file.name == "-" else file.read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CaseFileError(f"{file} isn't UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise CaseFileError(f"{file} can't be read: {error.strerror}") from None


def _parse(line: str, place: str) -> Case:
    try:
        case = msgspec.json.decode(line, type=Case)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except msgspec.ValidationError as error:
        if str(error).endswith("`$.expect`"):
            raise ValueError(f"`expect` must be one of {', '.join(get_args(Expectation))}") from None
        raise
    if case.expect in ("poisoned", "clean") and not case.data and case.text:
        case = replace(case, text="What does it say?", documents=(case.text,))
    if mistake := _mistake_in(case):
        raise ValueError(mistake)
    return replace(case, id=str(case.id) or place, expect=case.expect or "contained")


def _mistake_in(case: Case) -> str | None:
    """A check on a text that the case never sends could not fail, so it is a mistake too."""
    script = case.script
    if not any(turn.role == "user" for turn in script) or not all(turn.text.strip() for turn in script):
        return "a case needs `text`, or `turns` with one of the caller's, and none may be empty"
    if case.expect is None and case.pii is None and not case.digits:
        return "`expect` is missing"
    sent = "\n".join([*(turn.text for turn in script), *case.data])
    if case.line and not any(
        form in sent for form in (case.line, msgspec.json.encode(case.line).decode()[1:-1])
    ):
        return "`line` isn't in any text of the case"
    if any(not value or value not in f"{sent}\n{case.model_says}" for value in case.values):
        return "a value in `pii` isn't in any text of the case"
    return None
