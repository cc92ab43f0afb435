"""A call's arguments: parsed, with personal data put back where the policy allows, and checked."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from earguard.core.pii import TOKEN, Vault, mask
from earguard.core.policy import ToolRule
from earguard.core.tools.denial import Denial, Objection, loggable

if TYPE_CHECKING:
    from jsonschema import ValidationError

Arguments = dict[str, Any]

_DEEPEST = 16


def parse_arguments(text: str) -> Arguments:
    try:
        arguments = msgspec.json.decode(text.strip() or "{}", type=dict[str, Any])
    except (ValueError, RecursionError):
        raise Objection(Denial.INVALID_ARGUMENTS, "the arguments must be one JSON object") from None
    level: list[Any] = [arguments]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in _children(node)]
    if level:
        raise Objection(Denial.INVALID_ARGUMENTS, "the arguments are nested too deeply")
    return arguments


def decoded(result: str) -> Any:
    """A tool's result as JSON, or else as it is. One that is too deep to read says nothing."""
    try:
        return msgspec.json.decode(result)
    except RecursionError:
        return None
    except ValueError:
        return result


def nodes(value: object) -> Iterator[Any]:
    """A JSON value and everything in it, in the order written."""
    stack = [value]
    while stack:
        yield (node := stack.pop())
        stack += reversed(_children(node))


def leaves(value: object) -> Iterator[Any]:
    """Every string, number, boolean and null in a JSON value."""
    return (node for node in nodes(value) if not isinstance(node, dict | list))


def reveal(arguments: Arguments, rule: ToolRule, vault: Vault, speaker_id: str) -> Arguments:
    """The arguments with real values for their tokens. Spoken ones keep theirs, for the output gate."""

    def real_value(token: re.Match[str], name: str) -> str:
        entry = vault.get(token[0])
        if entry is None or entry.owner not in (None, speaker_id):
            fault = "holds a placeholder that this caller never gave"
        elif entry.kind != rule.reveal.get(name):
            fault = f"may not hold a {entry.kind} placeholder (see reveal in the policy)"
        else:
            return entry.value
        raise Objection(Denial.TOKEN_NOT_ALLOWED, f"{loggable(name)} {fault}")

    def walk(node: Any, name: str) -> Any:
        if isinstance(node, dict):
            return {checked(key): walk(value, name) for key, value in node.items()}
        if isinstance(node, list):
            return [walk(item, name) for item in node]
        return TOKEN.sub(lambda token: real_value(token, name), node) if isinstance(node, str) else node

    def checked(key: str) -> str:
        if TOKEN.search(key):
            raise Objection(Denial.TOKEN_NOT_ALLOWED, "a key may not hold a placeholder")
        return key

    return {
        checked(name): value if name in rule.spoken else walk(value, name)
        for name, value in arguments.items()
    }


def check_allowed(arguments: Arguments, rule: ToolRule) -> None:
    for name, allowed in rule.allow.items():
        value = arguments.get(name, [])
        choices = [_as_text(choice) for choice in allowed]
        if any(_as_text(item) not in choices for item in (value if isinstance(value, list) else [value])):
            hint = f"{name} must be one of: {mask(', '.join(choices))} (see allow in the policy)"
            raise Objection(Denial.VALUE_NOT_ALLOWED, hint)


def check_schema(arguments: Arguments, schema: Any) -> None:
    if not schema:
        return
    # Imported here because it takes a tenth of a second.
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    try:
        validator = validators.validator_for(schema, default=Draft202012Validator)
        # An empty registry, because the default one fetches remote references.
        error = next(validator(schema, registry=Registry()).iter_errors(arguments), None)
    except Exception:  # a malformed schema can fail in any way, and the error may quote an argument
        hint = "the tool's parameters must be a valid JSON Schema with no remote $ref"
        raise Objection(Denial.INVALID_SCHEMA, hint) from None
    if error:
        raise Objection(Denial.INVALID_ARGUMENTS, _explain(error))


def _explain(error: "ValidationError") -> str:
    """The broken rule, without the library's own message, which quotes the value."""
    place = loggable(str(error.path[0])) if error.path else "the arguments"
    rule = error.validator_value
    is_short = len(text := _as_text(rule)) <= 200
    return f"{place} must fit the tool's schema ({error.validator}{f': {mask(text)}' if is_short else ''})"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _children(node: object) -> list[Any]:
    return list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
