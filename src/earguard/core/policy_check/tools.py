"""What is wrong with the `tools` section."""

import math
import re
from collections.abc import Iterator
from typing import Any

from earguard.core.phrases import BRACE
from earguard.core.policy import Policy, Range, ToolRule
from earguard.core.policy_check.problem import KeyPath, Problem, advice
from earguard.core.policy_check.values import (
    check_blanks,
    check_kind,
    check_language,
    check_url,
)
from earguard.core.tools.permission.prerequisites import required_by

_FIELD = re.compile(r"\{([^\W\d][\w-]*)\}")
_NO_NAME = re.compile(r"[\s*?\[\]|,]")
_CONFIRMATION_KEYS = ("confirm", "asked_by", "from_caller", "unspoken")


def check_tools(policy: Policy) -> Iterator[Problem]:
    for name, rule in policy.tools.items():
        yield from (Problem(("tools", name, *path), message) for path, message in _tool(rule, policy))
        yield from _name_and_requires(name, policy)


def _tool(rule: ToolRule, policy: Policy) -> Iterator[Problem]:
    for argument in rule.reveal:
        for kind in rule.kinds_revealed(argument):
            yield from check_kind(("reveal", argument), kind, policy)
        if argument in rule.spoken or argument.partition(".")[0] in rule.spoken:
            yield Problem(("reveal", argument), "is also in spoken, and hidden values aren't said; keep one")
    for argument, allowed in rule.allow.items():
        if isinstance(allowed, Range):
            yield from _range(("allow", argument), allowed)
        elif not allowed:
            yield Problem(("allow", argument), "no value is allowed; list some, or remove the tool")
    yield from _argument_names(rule)
    if rule.url is not None:
        yield from check_url(("url",), rule.url)
    if rule.parameters is not None:
        yield from _schema(("parameters",), rule.parameters)
    if rule.effect == "irreversible":
        yield from check_blanks(("asked_by",), rule.asked_by)
        yield from _questions(rule)
        return
    for key in _CONFIRMATION_KEYS:
        if getattr(rule, key):
            fix = f"write effect: irreversible, or remove {key}"
            yield Problem((key,), f"a {rule.effect} tool runs without a question; {fix}")


def _name_and_requires(name: str, policy: Policy) -> Iterator[Problem]:
    if not name or _NO_NAME.search(name):
        yield Problem(("tools", name), "is no tool's name, and patterns match nothing; list each tool")
    for index, required in enumerate(policy.tools[name].requires):
        path = "tools", name, "requires", index
        if required not in policy.tools:
            yield Problem(path, f"{required} isn't a listed tool; {advice(required, policy.tools)}")
        elif name == required or name in required_by(policy, required):
            yield Problem(path, f"goes in a circle, so {name} could never run; remove one requirement")


def _range(path: KeyPath, limits: Range) -> Iterator[Problem]:
    bounds = [bound for bound in (limits.min, limits.max) if bound is not None]
    if not bounds or not all(map(math.isfinite, bounds)):
        yield Problem(path, "give a min, a max or both, like {max: 500}, or a list of values")
    elif bounds[0] > bounds[-1]:
        yield Problem(path, "min is above max, so no value is allowed")


def _argument_names(rule: ToolRule) -> Iterator[Problem]:
    """A rule for an argument that never comes would check nothing."""
    known = (rule.parameters or {}).get("properties")
    for key in ("reveal", "allow", "from_caller"):
        for name in getattr(rule, key):
            first = name.partition(".")[0]
            if not all(name.split(".")) or re.search(r"[*\[\]]", name):
                yield Problem((key, name), "write names with one dot between them, like payment.card")
            elif known and isinstance(known, dict) and first not in known and name not in known:
                yield Problem((key, name), f"isn't in the tool's parameters; {advice(first, known)}")


def _questions(rule: ToolRule) -> Iterator[Problem]:
    if isinstance(rule.confirm, str):
        yield from _template(("confirm",), rule.confirm, rule)
        return
    arguments = {name for template in rule.confirm.values() for name in _FIELD.findall(template)}
    for code, template in rule.confirm.items():
        path = ("confirm", code)
        yield from check_language(path, code)
        yield from _template(path, template, rule)
        for name in sorted(arguments.difference(_FIELD.findall(template))):
            yield Problem(path, f"leaves out {{{name}}}, which another language says; add it")


def _template(path: KeyPath, template: str, rule: ToolRule) -> Iterator[Problem]:
    if not template.strip():
        yield Problem(path, "is blank; write the question that the caller is asked")
    if BRACE.search(_FIELD.sub("", template)):
        yield Problem(path, "braces must be ASCII, in pairs, around an argument's plain name, like {day}")
    for name in _FIELD.findall(template):
        if name in rule.unspoken:
            yield Problem(path, f"says {{{name}}}, which is listed in unspoken; keep one")


def _schema(path: KeyPath, schema: dict[str, Any]) -> Iterator[Problem]:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        yield Problem((*path, *error.path), f"isn't valid JSON Schema: {error.message}")
    if schema and schema.get("type") != "object":
        yield Problem(path, "write a JSON Schema with type: object and the arguments under properties")
