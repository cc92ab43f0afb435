"""The policy's `allow`: the only values that an argument may have."""

import re
from collections.abc import Iterator
from decimal import Decimal

from earguard.core.pii import mask
from earguard.core.policy import Range, ToolRule
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.arguments import Arguments, as_text
from earguard.core.tools.denial import Denial, Objection

# "1,000" and "1e3" are read differently by different tools, so they are no numbers here.
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
LEFT_OUT = object()


def check_allowed(arguments: Arguments, rule: ToolRule) -> None:
    for name, allowed in rule.allow.items():
        values = list(values_at(arguments, name))
        if isinstance(allowed, Range):
            # Left to itself, a tool may take the whole balance.
            optional = () if _is_money(name) else (LEFT_OUT, None)
            fits = all(value in optional or _is_within(value, allowed) for value in values)
            wanted = f"a number {_bounds(allowed)}"
        else:
            choices = [as_text(choice) for choice in allowed]
            fits = all(value is LEFT_OUT or as_text(value) in choices for value in values)
            wanted = "" if fits else f"one of: {mask(', '.join(choices))}"
        if not fits:
            raise Objection(Denial.VALUE_NOT_ALLOWED, f"{name} must be {wanted} (see allow in the policy)")


def values_at(node: object, path: str) -> Iterator[object]:
    """What a dotted path leads to, through lists. A text that stands in for an object is itself checked."""
    if isinstance(node, list):
        for item in node:
            yield from values_at(item, path)
    elif path and isinstance(node, dict):
        keys = [key for key in node if f"{path}.".casefold().startswith(f"{key}.".casefold())]
        for key in keys:
            yield from values_at(node[key], path[len(key) + 1 :])
        if not keys:
            yield LEFT_OUT
    else:
        yield LEFT_OUT if path and node is None else node


def _is_within(value: object, limits: Range) -> bool:
    is_number = type(value) in (int, float) or (isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value))
    if not is_number or not (number := Decimal(str(value))).is_finite():
        return False
    is_too_low = limits.lowest is not None and number < Decimal(str(limits.lowest))
    return not is_too_low and (limits.max is None or number <= Decimal(str(limits.max)))


def _bounds(limits: Range) -> str:
    bounds = ("at least", limits.lowest), ("at most", limits.max)
    return " and ".join(f"{words} {bound:.15g}" for words, bound in bounds if bound is not None)


def _is_money(path: str) -> bool:
    return not vocabulary_of(DEFAULT_LANGUAGES).words("tools.MONEY_NAMES").isdisjoint(key_words(path))
