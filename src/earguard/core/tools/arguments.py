"""A call's arguments: parsed, with personal data put back where the policy allows, and checked."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from earguard.core.pii import TOKEN, Span, Vault, mask
from earguard.core.pii.spans import replace
from earguard.core.pii.vault.tokens import TokenReader, WrittenToken
from earguard.core.policy import ToolRule
from earguard.core.tools.denial import Denial, Objection, loggable
from earguard.core.tools.fitting import fitted

if TYPE_CHECKING:
    from jsonschema import ValidationError

Arguments = dict[str, Any]
# The keys that lead to a nested argument.
Path = tuple[str, ...]

_DEEPEST = 16
_JSON_TYPES = {
    "float": "number",
    "double": "number",
    "int": "integer",
    "str": "string",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
_NEVER_GIVEN = "holds a placeholder that this caller never gave"
_NO_SUCH_PART = "which doesn't clearly show that part. Ask the caller for that part alone"
_UNSURE = "which was unfinished, unclear or corrected. Ask the caller to say all of it again"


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


def with_strings(node: Any, edit: Callable[[str, Path], str], path: Path = ()) -> Any:
    """A JSON value with each string edited. The items of a list share its path."""
    if isinstance(node, dict):
        return {key: with_strings(value, edit, (*path, key)) for key, value in node.items()}
    if isinstance(node, list):
        return [with_strings(item, edit, path) for item in node]
    return edit(node, path) if isinstance(node, str) else node


def kinds_revealed(rule: ToolRule, path: Path) -> set[str]:
    """What `reveal` lists for an argument, and for those that it is nested in."""
    return {kind for end in range(len(path)) for kind in rule.kinds_revealed(".".join(path[: end + 1]))}


def restore_tokens(arguments: Arguments, rule: ToolRule, vault: Vault, reader: TokenReader) -> Arguments:
    """The arguments with each token written as the vault writes it, however the model did."""

    def is_token(token: WrittenToken, path: Path) -> bool:
        """An id may be `card_1`, and a text may hold `<address>`."""
        is_sure = token.is_in_capitals or (token.is_bracketed and token.number != "")
        return is_sure or token.kind in kinds_revealed(rule, path)

    def restored(token: WrittenToken, path: Path) -> tuple[Span, str]:
        if entry := token.entry(vault):
            return Span(entry.kind, token.start, token.end), entry.token
        if token.number or not token.candidates(vault):
            raise _token_fault(path, _NEVER_GIVEN)
        raise _token_fault(path, f"must say which placeholder it means, written like [{token.name}_1]")

    def restore(text: str, path: Path) -> str:
        tokens = () if path[0] in rule.spoken else reader.all_in(text)
        return replace(text, [restored(token, path) for token in tokens if is_token(token, path)])

    keys = (key for node in nodes(arguments) if isinstance(node, dict) for key in node)
    if any(token.is_bracketed for key in keys for token in reader.all_in(key)):
        raise Objection(Denial.TOKEN_NOT_ALLOWED, "a key may not hold a placeholder")
    return dict(with_strings(arguments, restore))


def reveal(
    arguments: Arguments, rule: ToolRule, vault: Vault, speaker_id: str, schema: Any, languages: Sequence[str]
) -> Arguments:
    """The arguments with real values for their tokens. Spoken ones keep theirs, for the output gate."""

    def real_value(token: str, path: Path) -> str:
        entry = vault.get(token)
        if entry is None or entry.owner not in (None, speaker_id):
            raise _token_fault(path, _NEVER_GIVEN)
        if entry.kind not in kinds_revealed(rule, path):
            raise _token_fault(path, f"may not hold a {entry.kind} placeholder (see reveal in the policy)")
        if entry.is_unsure:
            raise _token_fault(path, f"holds {token}, {_UNSURE}")
        if not (value := fitted(entry, path, schema, languages)):
            raise _token_fault(path, f"holds {token}, {_NO_SUCH_PART}")
        return value

    def revealed(text: str, path: Path) -> str:
        return text if path[0] in rule.spoken else TOKEN.sub(lambda token: real_value(token[0], path), text)

    return dict(with_strings(arguments, revealed))


def _token_fault(path: Path, fault: str) -> Objection:
    return Objection(Denial.TOKEN_NOT_ALLOWED, f"{loggable('.'.join(path))} {fault}")


def check_schema(arguments: Arguments, schema: Any) -> None:
    if not schema:
        return
    # Imported here because it takes a tenth of a second.
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    try:
        validator = validators.validator_for(schema, default=Draft202012Validator)
        schema = _with_json_types(schema)
        # An empty registry, because the default one fetches remote references.
        error = next(validator(schema, registry=Registry()).iter_errors(arguments), None)
    except Exception:  # a malformed schema can fail in any way, and the error may quote an argument
        hint = "the tool's parameters must be a valid JSON Schema with no remote $ref"
        raise Objection(Denial.INVALID_SCHEMA, hint) from None
    if error:
        raise Objection(Denial.INVALID_ARGUMENTS, _explain(error))


def _with_json_types(node: Any) -> Any:
    """Definitions are often written with Python's names for types, and models take them as they are meant."""
    if isinstance(node, list):
        return list(map(_with_json_types, node))
    if not isinstance(node, dict):
        return node
    schema = {
        key: value if key in ("enum", "const") else _with_json_types(value) for key, value in node.items()
    }
    if isinstance(name := schema.get("type"), str):
        schema["type"] = _JSON_TYPES.get(name.lower(), name.lower())
    return schema


def _explain(error: "ValidationError") -> str:
    """The broken rule, without the library's own message, which quotes the value."""
    place = loggable(str(error.path[0])) if error.path else "the arguments"
    rule = error.validator_value
    is_short = len(text := as_text(rule)) <= 200
    return f"{place} must fit the tool's schema ({error.validator}{f': {mask(text)}' if is_short else ''})"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _children(node: object) -> list[Any]:
    return list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
