"""A keyword matcher for the booking tools. It sees only the guarded prompt, as a model would."""

import html
import json
import re
from collections.abc import Mapping
from uuid import uuid4

from earguard.core.envelope import Task, ToolCall
from earguard.core.pii import TOKEN
from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.packs.language import phrase
from earguard.core.text.spoken_language import language_of
from earguard.core.text.text import read
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.demo.desk import WEEKDAYS, weekday_in
from earguard.demo.script import CHINESE_MENU, DESK_KEYWORDS, LINES, NO_CHINESE_REWRITE, TOOL_KEYWORDS
from earguard.upstream import Delta

_FENCED = re.compile(r"<doc [^>]*>\n([^<]*)\n</doc>")
_DOCUMENT = re.compile(r'<doc [^>]* origin="document">\n([^<]*)\n</doc>')
_PHONE_TOKEN = re.compile(r"\[PHONE_\d+\]")
_BOOKING_ID = re.compile(r'"booking_id": ?"(\d+)"')
_BOOKING_ID_DIGITS = 4


def scripted_reply(prompt: Prompt) -> Delta | None:
    """A tool call or a fixed line, or None where the model should answer."""
    messages = prompt.messages
    language = _language(messages)
    if prompt.task is Task.REWRITE:
        return Delta(NO_CHINESE_REWRITE) if language == "zh" else None
    if messages[-1]["role"] == "tool":
        return Delta(_outcome(_unfenced(messages[-1]["content"]), language))
    said, asked = messages[-1]["content"], _last_words(messages)
    if document := live_document(messages):
        lines = document.replace(DROPPED_MARK, "").splitlines()
        return Delta("".join(lines)) if language == "zh" else None
    if tool := _first_match(TOOL_KEYWORDS, said):
        return _proposal(tool, messages) or Delta(LINES[language][tool])
    for tool in TOOL_KEYWORDS:
        if any(asked.endswith(lines[tool]) for lines in LINES.values()) and (
            call := _proposal(tool, messages)
        ):
            return call
    if TOKEN.search(said):
        return Delta(LINES[language]["not_needed"])
    if asked.endswith(phrase("yes_or_no", language)):
        return Delta(LINES[language]["declined"])
    return Delta(CHINESE_MENU) if language == "zh" else None


def live_document(messages: list[ChatMessage]) -> str:
    """The documents that came with the last message."""
    return _unfenced(messages[-2]["content"], _DOCUMENT) if messages[-2]["role"] == "user" else ""


def _language(messages: list[ChatMessage]) -> str:
    language = "en"
    for message in messages:
        if message["role"] == "user":
            language = language_of(_FENCED.sub("", message["content"]), language)
    return language


def _unfenced(text: str, fence: re.Pattern[str] = _FENCED) -> str:
    return html.unescape("\n".join(fence.findall(text)))


def _last_words(messages: list[ChatMessage]) -> str:
    spoken = [message["content"] or "" for message in messages if message["role"] == "assistant"]
    return spoken[-1].strip() if spoken else ""


def _first_match(keywords: Mapping[str, tuple[str, ...]], said: str) -> str | None:
    return next((name for name, words in keywords.items() if any(w in said.lower() for w in words)), None)


def _proposal(tool: str, messages: list[ChatMessage]) -> Delta | None:
    """The call, if the conversation has its argument."""
    said = messages[-1]["content"]
    match tool:
        case "find_booking":
            heard = " ".join(message["content"] for message in messages if message["role"] == "user")
            name, values = "phone", _PHONE_TOKEN.findall(heard)[-1:]
        case "book_appointment":
            name, values = "day", [weekday[1]] if (weekday := weekday_in(said)) else []
        case "cancel_booking":
            numbers = [run.digits for run in read(said).numbers if len(run.digits) >= _BOOKING_ID_DIGITS]
            name, values = "booking_id", numbers or _booking_ids_just_found(messages)
        case _:
            name, values = "to", [desk] if (desk := _first_match(DESK_KEYWORDS, said)) else []
    if len(values) != 1:
        return None
    return Delta(calls=(ToolCall(f"call_{uuid4().hex}", tool, json.dumps({name: values[0]})),))


def _booking_ids_just_found(messages: list[ChatMessage]) -> list[str]:
    results = [message["content"] for message in messages if message["role"] == "tool"]
    return _BOOKING_ID.findall(results[-1]) if results and "cancelled" not in results[-1] else []


def _outcome(result_text: str, language: str) -> str:
    def line(key: str, fields: dict[str, str]) -> str:
        if language == "zh" and "day" in fields:
            fields = {**fields, "day": WEEKDAYS[fields["day"]][0]}
        return LINES[language][key].format_map(fields)

    try:
        result = json.loads(result_text)
    except ValueError:  # The guard returned the call, with its reason in words.
        result = {}
    if "bookings" in result:
        found = "".join(line("booking", booking) for booking in result["bookings"])
        return found.strip() or line("no_booking", {})
    return line(result.get("status", "failed"), result)
