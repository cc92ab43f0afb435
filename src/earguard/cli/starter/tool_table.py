"""Drafts a policy's tool table from OpenAI tool definitions."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec
import yaml
from msgspec import Struct

from earguard.core.pii import Kind
from earguard.core.pii.cues import CueReader
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words
from earguard.gateway.platforms import elevenlabs, vapi

_HANG_UP_AND_TRANSFER = (*vapi.BUILT_IN_TOOLS, *elevenlabs.BUILT_IN_TOOLS)
_NAME = re.compile(r"[\w.:-]{1,128}")
_DESTINATIONS = ("destination", "transfer_number")


class ToolsError(ValueError):
    """The definitions can't be used. The message names the file and the cause."""


class _Schema(Struct):
    properties: dict[str, Any] | None = None


class _Function(Struct):
    name: str | None = None
    parameters: _Schema | None = None


class _Tool(_Function):
    """Chat Completions nests the function, and Responses doesn't. Vapi's own tools may have only a type."""

    type: str = "function"
    function: _Function | None = None


class _Request(Struct):
    tools: list[_Tool]


def draft_table(file: Path) -> str:
    """The lines that go under `tools:`."""
    entries: dict[str, str] = {}
    for number, tool in enumerate(_read(file), 1):
        function = tool.function or tool
        name = function.name or (tool.type if tool.type in vapi.BUILT_IN_TOOLS else None)
        if name is None:
            raise ToolsError(f"{file}: tool {number} has no name; only function tools can be guarded")
        if not _NAME.fullmatch(name):
            raise ToolsError(f"{file}: tool {number}'s name must be at most 128 letters, digits or _ . : -")
        if name in entries:
            raise ToolsError(f"{file}: two tools are named {name}; remove or rename one")
        arguments = (function.parameters and function.parameters.properties) or {}
        is_routine = name in _HANG_UP_AND_TRANSFER or tool.type in vapi.BUILT_IN_TOOLS
        entries[name] = _routine(name, arguments) if is_routine else _irreversible(name, arguments)
    return indent("".join(entries.values()), "    ")


def _read(file: Path) -> list[_Tool]:
    try:
        # A file in UTF-16 with no byte-order mark decodes, but is full of these.
        if "\0" in (text := file.read_text(encoding="utf-8-sig")):
            raise UnicodeError
        found: list[_Tool] | _Request = msgspec.json.decode(text, type=list[_Tool] | _Request)
    except OSError as error:
        raise ToolsError(f"{file}: can't be read: {error.strerror}") from None
    except UnicodeError:
        raise ToolsError(f"{file}: the encoding isn't UTF-8; save the file as UTF-8") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise ToolsError(f'{file}: expected a JSON list of tools, or {{"tools": [...]}}: {error}') from None
    if not (tools := found if isinstance(found, list) else found.tools):
        raise ToolsError(f"{file}: it defines no tools")
    return tools


def _routine(name: str, arguments: dict[str, Any]) -> str:
    hints = [f"allow: {{{key}: [...]}}  # where calls may go" for key in _DESTINATIONS if key in arguments]
    return _entry(name, {"effect": "routine"}, hints)


def _irreversible(name: str, arguments: dict[str, Any]) -> str:
    rule: dict[str, Any] = {"effect": "irreversible"}
    if elevenlabs.SPOKEN_BEFORE_TOOL in arguments:
        rule["unspoken"] = [elevenlabs.SPOKEN_BEFORE_TOOL]
    own = [argument for argument in arguments if argument != elevenlabs.SPOKEN_BEFORE_TOOL]
    hints = [f"from_caller: {json.dumps(own)}"] if own else []
    if revealed := dict(_personal_arguments(arguments)):
        hints.append(f"reveal: {json.dumps(revealed)}")
    return _entry(name, rule, hints)


def _personal_arguments(schemas: object, path: str = "") -> Iterator[tuple[str, list[str]]]:
    """The path of each argument whose name is that of some hidden kinds, and those kinds."""
    for name, schema in schemas.items() if isinstance(schemas, dict) else ():
        while isinstance(schema, dict) and "items" in schema:
            schema = schema["items"]
        if isinstance(schema, dict) and "properties" in schema:
            yield from _personal_arguments(schema["properties"], f"{path}{name}.")
        elif kinds := _kinds_named(name):
            yield path + name, kinds


def _kinds_named(name: str) -> list[str]:
    words = " ".join(key_words(name))
    cues = vocabulary_of(DEFAULT_LANGUAGES)[CueReader].cues_in(words)
    named = {cue.kind for cue in cues if cue.firm} | set(words.upper().split())
    return [str(kind) for kind in Kind if kind in named and kind.record.is_hidden]


def _entry(name: str, rule: dict[str, Any], hints: list[str]) -> str:
    return yaml.safe_dump({name: rule}, allow_unicode=True) + "".join(f"  # {hint}\n" for hint in hints)
