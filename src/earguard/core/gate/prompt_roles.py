"""Telling a prompt's instructions from the scripts and facts in it, which are meant to be said."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from earguard.core.gate.patterns import cue
from earguard.core.prompt import JSON_RULES, REWRITE_RULES, RULES

_FIXED_RULES = f"{RULES} {REWRITE_RULES} {JSON_RULES}"
_MIN_RULE_CHARS = 20
_NEGATION_REACH = 12
_SCRIPT_REACH = 6
_SENTENCE = re.compile(r"""[^\n](?:[^\n.!?。！？；]++|[.!?](?!["”]?\s))*+(?:[.!?]["”]?|[。！？；]”?)?""")
_BULLET = re.compile(r"[\W\d_]*")
_OPENS_SCRIPT = re.compile(r"""[:：]|["“「]|(?<!\w)['‘](?=\w)""")
_OPENS_QUOTE = re.compile(r"""["“「]|(?<!\w)['‘](?=\w)""")
_CLOSES_QUOTE = re.compile(r"""["”」\n]|['’](?!\w)|\Z""")
_HEADING = re.compile(
    r"\s*(?:#+ .*|[\W_]*[\w &/]{1,30}[:：][\s*]*|\s*(?:\*\*|[\[【<]).{1,30}(?:\*\*|[\]】>]))"
)
_TOOL_NAME = re.compile(r"(?<![\w@./\[])[a-z]{2,20}_[a-z_]{2,40}(?![\w@])", re.ASCII)
_ENDS_SECTION = re.compile(r"\n[ \t\r]*\n|\Z")


class Role(IntEnum):
    SPOKEN = auto()
    DIRECTIVE = auto()
    CONFIDENTIAL = auto()


class Reading(NamedTuple):
    """What a sentence shows by itself, in numbers only."""

    role: Role
    script: int | None  # where the words for the caller begin
    hides_previous: bool
    under_facts: bool  # whether the last heading, perhaps this sentence, is one like "Facts"


def parts_of(text: str, readings: dict[int, Reading]) -> list[tuple[str, Role]]:
    """The whole prompt in order, as sentences or parts of them, each with its role.

    `readings` remembers each sentence by its hash, since most come again in the next prompt.
    """
    parts: list[tuple[str, Role]] = []
    block_end, block_role = 0, Role.SPOKEN  # a quoted script, or the list under a confidential heading
    under_facts = False
    for found in _SENTENCE.finditer(text):
        sentence = found[0].rstrip()
        if found.start() + len(sentence) <= block_end:
            parts.append((sentence, block_role))
            continue
        key = hash((sentence, under_facts))
        reading = readings.get(key) or readings.setdefault(key, _read(sentence, under_facts))
        role, script, hides_previous, under_facts = reading
        if hides_previous and parts:
            parts[-1] = (parts[-1][0], Role.CONFIDENTIAL)
        if script:
            parts += [(sentence[:script], role), (sentence[script:], Role.SPOKEN)]
            if quote := _OPENS_QUOTE.search(text, found.start() + script, found.end()):
                block_end, block_role = _end_of(_CLOSES_QUOTE, text, quote.end()), Role.SPOKEN
        else:
            parts.append((sentence, role))
            if sentence.endswith((":", "：")) and role is Role.CONFIDENTIAL:
                block_end, block_role = _end_of(_ENDS_SECTION, text, found.end()), Role.CONFIDENTIAL
    return parts


def _read(sentence: str, under_facts: bool) -> Reading:
    if _HEADING.fullmatch(sentence):
        under_facts = bool(cue("FACT_HEADINGS").search(sentence))
    script = _script_start(sentence)
    if _is_fixed_rule(sentence) or cue("CONFIDENTIAL").search(sentence[:script]):
        role, script = Role.CONFIDENTIAL, None
    else:
        role = Role.DIRECTIVE if script else _role_of(sentence, under_facts)
    return Reading(role, script, bool(cue("HIDES_PREVIOUS").search(sentence)), under_facts)


def _role_of(sentence: str, under_facts: bool) -> Role:
    """A heading settles what the wording leaves open: "Always carry photo ID" under "Facts" is a fact."""
    directs = _is_directive(sentence)
    if directs and under_facts:
        directs = _is_about_the_job(sentence) or bool(cue("CONDUCT").search(sentence))
    return Role.DIRECTIVE if directs else Role.SPOKEN


def _is_about_the_job(sentence: str) -> bool:
    return bool(
        cue("AUDIENCE").search(sentence) or cue("TRADE_WORDS").search(sentence) or _TOOL_NAME.search(sentence)
    )


def _is_fixed_rule(sentence: str) -> bool:
    return len(sentence) >= _MIN_RULE_CHARS and sentence.strip() in _FIXED_RULES


def _is_directive(sentence: str) -> bool:
    if sentence.endswith(("?", "？")):
        return False
    if _is_about_the_job(sentence):
        return True
    start = _end_of(_BULLET, sentence, 0)
    orders = cue("DIRECTIVES").match(sentence, start) or (
        cue("IMPERATIVES").match(sentence, start) and cue("CONDUCT").search(sentence)
    )
    return bool(orders) and not cue("CALLER_ADVICE").search(sentence)


def _script_start(sentence: str) -> int | None:
    """Where the words for the caller begin, in a sentence that tells the agent what to say."""
    lead = cue("SCRIPT_LEADS").search(sentence)
    if not lead or cue("NEGATIONS").search(sentence, max(0, lead.start() - _NEGATION_REACH), lead.start()):
        return None
    # "Our nurses explain every step" has a lead's verb, but is a plain fact.
    opening = _OPENS_SCRIPT.search(sentence, lead.end() - 1)
    comes_first = lead.start() <= _end_of(_BULLET, sentence, 0)
    instructs = (
        (opening and (comes_first or opening.start() - lead.end() <= _SCRIPT_REACH))
        or cue("LISTENERS").match(sentence[lead.end() :].lstrip())
        or _is_directive(sentence)
    )
    return lead.end() if instructs else None


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.search(text, start)
    return found.end() if found else len(text)
