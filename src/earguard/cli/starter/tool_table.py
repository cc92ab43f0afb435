"""Drafts a policy's tool table from OpenAI tool definitions."""

import json
import re
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import msgspec
import yaml
from msgspec import Struct

from earguard.cli.starter.guesses import (
    ENDS_CALL,
    Guess,
    Personal,
    guess_effect,
    is_bookkeeping,
    is_scratch_pad,
    notes_in,
    personal_arguments,
    takes_money,
)
from earguard.core.pii import Kind
from earguard.gateway.platforms import elevenlabs, vapi

_HANG_UP_AND_TRANSFER = (*vapi.BUILT_IN_TOOLS, *elevenlabs.BUILT_IN_TOOLS)
_NAME = re.compile(r"[\w.:-]{1,128}")
_ASKED_BY_LEAVE = (Kind.CARD, Kind.CVV, Kind.OTP, Kind.SECRET)
_DESTINATIONS = ("destination", "transfer_number", "to", "number", "target")


class ToolsError(ValueError):
    """The definitions can't be used. The message names the file and the cause."""


class ToolTable(NamedTuple):
    # The lines that go under `tools:`, and the kinds that the agent has to ask callers for.
    table: str
    collect: list[str]


class _Function(Struct):
    name: str | None = None
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Tool(_Function):
    """Chat Completions nests the function, and Responses doesn't. Vapi's own tools may have only a type."""

    type: str = "function"
    function: _Function | None = None


class _Request(Struct):
    tools: list[_Tool]


def draft_table(file: Path) -> ToolTable:
    needed: set[str] = set()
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
        arguments = (function.parameters or {}).get("properties") or {}
        if not isinstance(arguments, dict):
            raise ToolsError(f"{file}: {name}'s properties must be an object")
        is_routine = name in _HANG_UP_AND_TRANSFER or tool.type in vapi.BUILT_IN_TOOLS
        guess = guess_effect(name, function.description or "", arguments)
        # ElevenLabs' transfer_to_number and transfer_to_agent are names that a bank might use too.
        guess = ENDS_CALL if is_routine and not takes_money(arguments) else guess
        personal = list({each.path: each for each in personal_arguments(function.parameters)}.values())
        # Where the model chooses the number, it could choose who gets the note.
        if not personal and (is_scratch_pad(name) or _hands_over_in_house(guess, arguments)):
            personal = list(notes_in(arguments))
        needed.update(kind for each in personal if not each.is_part for kind in each.kinds)
        entries[name] = _entry(name, guess, arguments, personal)
    collect = [str(kind) for kind in _ASKED_BY_LEAVE if kind in needed]
    return ToolTable(indent("".join(entries.values()), "    "), collect)


def _hands_over_in_house(guess: Guess, arguments: dict[str, Any]) -> bool:
    return guess is ENDS_CALL and not any(key in arguments for key in _DESTINATIONS)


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


def _entry(name: str, guess: Guess, arguments: dict[str, Any], personal: list[Personal]) -> str:
    lines = [f"effect: {guess.effect}  # {guess.why}"]
    if personal:
        lines.append("reveal:  # guessed from names and descriptions; these get the real values")
        lines += (f"  {_key(each.path)}: [{', '.join(each.kinds)}]" for each in personal)
    if guess is ENDS_CALL:
        lines += (
            f"# allow: {{{key}: [...]}}  # where calls may go" for key in _DESTINATIONS if key in arguments
        )
    if guess.effect == "irreversible":
        unspoken = [
            key
            for key in arguments
            if key == elevenlabs.SPOKEN_BEFORE_TOOL or is_bookkeeping(key, arguments[key])
        ]
        if unspoken:
            lines.append(f"unspoken: {json.dumps(unspoken)}  # guessed to be nothing that a caller checks")
        if own := [argument for argument in arguments if argument != elevenlabs.SPOKEN_BEFORE_TOOL]:
            lines.append(f"# from_caller: {json.dumps(own)}")
    return f"{_key(name)}:\n" + "".join(f"  {line}\n" for line in lines)


def _key(name: str) -> str:
    is_plain = _NAME.fullmatch(name) and yaml.safe_dump(name, allow_unicode=True).startswith(f"{name}\n")
    return name if is_plain else json.dumps(name)
