"""YAML nodes into plain values, guided by the policy's types, noting every mistake and its line."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import inspect as types

from earguard.core.policy import Policy
from earguard.core.policy_check.problem import KeyPath, Problem, advice, closest

ROOT = "prompt_firewall"

_POLICY = types.type_info(Policy)
_INVALID: Any = object()
# YAML also reads 0123 as 83 and 10:30 as 630, which nobody means.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][\d_]{0,20})(?:\.\d+)?|\.\d+")
_KEY_LIKE = re.compile(r"[a-z_-]{1,40}")
_CHINESE_COMMAS = re.compile("[，、]")
_JSON_OBJECT = types.DictType(types.StrType(), types.AnyType())
_JSON_LIST = types.VarTupleType(types.AnyType())
_JSON_WORDS = {"true": True, "false": False, "null": None}
_DEEPEST_SCHEMA = 32
_READ_AS = {"bool": "true or false", "int": "a number", "float": "a number", "timestamp": "a date"}


class SettingsReader:
    """Wrong values are left out of the result, so that the rest can still be checked."""

    def __init__(self) -> None:
        self.problems: list[tuple[int, Problem]] = []
        self._lines: dict[KeyPath, int] = {}

    def read(self, document: yaml.Node | None) -> dict[str, Any]:
        if document is None or _is_empty(document):
            return {}
        if not isinstance(document, yaml.MappingNode):
            self._wrong(document, (), f"start the file with '{ROOT}:' and indent the settings under it")
            return {}
        entries = self._entries(document, ())
        for name, (key, value) in entries.items():
            if name != ROOT:
                self._misplaced(key, value)
        if ROOT not in entries or _is_empty(entries[ROOT][1]):
            return {}
        settings = self._value(entries[ROOT][1], _POLICY, ())
        return {} if settings is _INVALID else settings

    def line_of(self, path: KeyPath) -> int:
        """The line of that key, or of the nearest one above it that the file has."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def _wrong(self, node: yaml.Node, path: KeyPath, message: str) -> Any:
        self.problems.append((node.start_mark.line + 1, Problem(path, message)))
        return _INVALID

    def _misplaced(self, key: yaml.Node, value: yaml.Node) -> None:
        if key.value in _homes():
            self._wrong(key, (key.value,), f"settings go under '{ROOT}:'; indent this key beneath that line")
        else:
            self._unknown_key(key, value, (), [ROOT])

    def _unknown_key(self, key: yaml.Node, value: yaml.Node, path: KeyPath, known: list[str]) -> None:
        name = key.value
        home = _homes().get(name)
        fix = f"it belongs under {home}, so check its indentation" if home else advice(name, known)
        # A stray line of the prompt, or a canary, can end up where a key should be.
        quotable = home or closest(name, known) or (_KEY_LIKE.fullmatch(name) and not _is_empty(value))
        self._wrong(key, (*path, name) if quotable else path, f"unknown key; {fix}")

    def _entries(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """Keys are taken as written, so an argument may be called `on`."""
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                self._wrong(key, path, "a key must be a plain name; put text with braces in quotes")
            elif _tag(key) == "merge":
                merged = self._merged(value, path) | merged
            elif key.value in own:
                first = own[key.value][0].start_mark.line + 1
                where = (*path, key.value) if _KEY_LIKE.fullmatch(key.value) else path
                self._wrong(key, where, f"duplicate key, already on line {first}; keep one")
            else:
                own[key.value] = key, value
        return merged | own

    def _merged(self, node: yaml.Node, path: KeyPath) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        entries: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for source in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if isinstance(source, yaml.MappingNode):
                entries = self._entries(source, path) | entries
            else:
                self._wrong(source, path, "<< takes an alias of other settings, like <<: *shared")
        return entries

    def _value(self, node: yaml.Node, expected: types.Type, path: KeyPath) -> Any:
        self._lines.setdefault(path, node.start_mark.line + 1)
        if not node.tag.startswith("tag:yaml.org"):
            return self._wrong(node, path, "YAML reads a leading ! as a tag; put the text in quotes")
        if isinstance(expected, types.AnyType):
            return self._json(node, path)
        options = expected.types if isinstance(expected, types.UnionType) else (expected,)
        for option in options:
            match option, node:
                case types.StructType(), _ if isinstance(node, yaml.MappingNode) or _is_empty(node):
                    return self._struct(node, option, path)
                case types.DictType(), yaml.MappingNode():
                    return self._dict(node, option, path)
                case types.VarTupleType(), yaml.SequenceNode():
                    return self._list(node, option, path)
        if isinstance(node, yaml.ScalarNode) and not _is_empty(node):
            return self._scalar(node, options, path)
        return self._wrong(node, path, _expectation(options))

    def _json(self, node: yaml.Node, path: KeyPath) -> Any:
        """Part of a tool's schema. What JSON has no word for, such as a date or a bare no, stays text."""
        if len(path) > _DEEPEST_SCHEMA:
            return self._wrong(node, path[:3], "is nested too deeply, or refers to itself")
        if isinstance(node, yaml.MappingNode):
            return self._dict(node, _JSON_OBJECT, path)
        if isinstance(node, yaml.SequenceNode):
            return self._list(node, _JSON_LIST, path)
        if _is_bare(node) and _PLAIN_NUMBER.fullmatch(node.value):
            return float(node.value) if "." in node.value else int(node.value.replace("_", ""))
        return _JSON_WORDS.get(node.value.lower(), node.value) if _is_bare(node) else node.value

    def _struct(self, node: yaml.Node, expected: types.StructType, path: KeyPath) -> Any:
        fields = {field.name: field for field in expected.fields}
        entries = self._entries(node, path) if isinstance(node, yaml.MappingNode) else {}
        values = {}
        for name, (key, value) in entries.items():
            self._lines[*path, name] = key.start_mark.line + 1
            if name not in fields:
                self._unknown_key(key, value, path, list(fields))
            elif not _is_empty(value):
                values[name] = self._value(value, fields[name].type, (*path, name))
        required = [field.name for field in expected.fields if field.required]
        for name in required:
            if name not in values:
                return self._wrong(node, (*path, name), "is missing; add it")
            if values[name] is _INVALID:
                return _INVALID
        return _valid(values)

    def _dict(self, node: yaml.MappingNode, expected: types.DictType, path: KeyPath) -> dict[str, Any]:
        values = {}
        for name, (key, value) in self._entries(node, path).items():
            self._lines[*path, name] = key.start_mark.line + 1
            values[name] = self._value(value, expected.value_type, (*path, name))
        return _valid(values)

    def _list(self, node: yaml.SequenceNode, expected: types.VarTupleType, path: KeyPath) -> Any:
        if len(node.value) < (expected.min_length or 0):
            return self._wrong(node, path, "is empty; list at least one")
        items = []
        for index, item in enumerate(node.value):
            if node.flow_style and _is_bare(item) and _CHINESE_COMMAS.search(item.value):
                fix = "separate items with an ASCII comma, or put this one in quotes"
                items.append(self._wrong(item, (*path, index), f"a Chinese comma splits no list; {fix}"))
            else:
                items.append(self._value(item, expected.item_type, (*path, index)))
        return _INVALID if _INVALID in items else items

    def _scalar(self, node: yaml.ScalarNode, options: tuple[types.Type, ...], path: KeyPath) -> Any:
        text, tag = node.value, _tag(node)
        takes_text = any(isinstance(option, types.StrType) for option in options)
        for option in options:
            match option:
                case types.StrType() if tag == "str" or path == ("version",):
                    return text if text or not option.min_length else self._wrong(node, path, "is empty")
                case types.BoolType() if tag == "bool" and text.lower() in _truths(takes_text):
                    return _truths(takes_text)[text.lower()]
                case types.IntType() if tag == "int" and _PLAIN_NUMBER.fullmatch(text) and "." not in text:
                    return self._in_range(node, int(text.replace("_", "")), option, path)
                case types.FloatType() if tag in ("int", "float") and _PLAIN_NUMBER.fullmatch(text):
                    return self._in_range(node, float(text.replace("_", "")), option, path)
                case types.LiteralType() | types.EnumType() if text in _choices(option):
                    return text
        if takes_text:
            read_as = _READ_AS.get(tag, "something else")
            return self._wrong(node, path, f"YAML reads this as {read_as}, not as text; put it in quotes")
        choices = [choice for option in options for choice in _choices(option)]
        if match := closest(text, choices):
            return self._wrong(node, path, f"unknown value {text!r}; did you mean {match}?")
        return self._wrong(node, path, _expectation(options))

    def _in_range(
        self, node: yaml.Node, number: float, limits: types.IntType | types.FloatType, path: KeyPath
    ) -> Any:
        if limits.gt is not None and number <= limits.gt:
            return self._wrong(node, path, f"must be more than {limits.gt:g}")
        if limits.le is not None and number > limits.le:
            return self._wrong(node, path, f"must be at most {limits.le:g}")
        return number


def _tag(node: yaml.Node) -> str:
    return node.tag.rpartition(":")[2]


def _is_empty(node: yaml.Node) -> bool:
    return _tag(node) == "null"


def _is_bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _valid(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not _INVALID}


def _truths(could_be_text: bool) -> dict[str, bool]:
    """Where text would do too, a bare yes or off is ambiguous."""
    return {"true": True, "false": False} if could_be_text else yaml.SafeLoader.bool_values


def _choices(expected: types.Type) -> list[str]:
    if isinstance(expected, types.EnumType):
        return [member.value for member in expected.cls]
    return list(map(str, expected.values)) if isinstance(expected, types.LiteralType) else []


def _expectation(options: tuple[types.Type, ...]) -> str:
    wanted = {
        types.StrType: "text (in quotes if it has a colon, bracket or brace)",
        types.BoolType: "true or false, without quotes",
        types.IntType: "a whole number in plain digits, like 800",
        types.FloatType: "a number in plain digits, like 2.5",
        types.VarTupleType: "a list, like [first, second]",
        types.DictType: "'name: value' entries, indented under this key",
        types.StructType: "'key: value' settings, indented under this key",
    }
    forms = [
        wanted.get(type(option)) or f"one of {', '.join(_choices(option))}"
        for option in options
        if not isinstance(option, types.NoneType)
    ]
    return f"expected {' or '.join(forms)}"


def keys(expected: types.Type = _POLICY, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Every key that a policy can have. NAME stands for a name that the operator chooses."""
    if isinstance(expected, types.DictType):
        yield from keys(expected.value_type, (*path, "NAME"))
    elif isinstance(expected, types.UnionType):
        for option in expected.types:
            yield from keys(option, path)
    elif isinstance(expected, types.StructType):
        for field in expected.fields:
            yield (*path, field.name)
            yield from keys(field.type, (*path, field.name))


def _homes() -> dict[str, str]:
    """The section that each key belongs in."""
    return {path[-1]: ".".join(path[:-1]) or ROOT for path in keys()}
