"""Telling a prompt's instructions from the scripts and facts in it, which are meant to be said."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from earguard.core.gate.patterns import cue
from earguard.core.gate.requests import first_clause, last_clause
from earguard.core.prompt_rules import DIALOGUE_RULES, JSON_RULES, REWRITE_RULES

_FIXED_RULES = f"{DIALOGUE_RULES} {REWRITE_RULES} {JSON_RULES}"
_MIN_RULE_CHARS = 20
_NEGATION_REACH = 12
_SCRIPT_REACH = 6
_HEADING_REACH = 30
_SENTENCE = re.compile(r"""[^\n](?:[^\n.!?。！？；]++|[.!?](?!["”]?\s))*+(?:[.!?]["”]?|[。！？；]”?)?""")
_BULLET = re.compile(r"[\W\d_]*")
_OPENS_QUOTE = re.compile(r"""["“「『]|(?<![A-Za-z0-9])['‘](?=\w)""")
_OPENS_SCRIPT = re.compile(f"[:：]|{_OPENS_QUOTE.pattern}")
_CLOSES_QUOTE = re.compile(r"""["”」』\n]|['’](?![A-Za-z])|\Z""")
# In JSON, or in a prompt that is quoted whole, quotation marks set nothing apart.
_ALL_QUOTED = re.compile(r'[\s\[{]*"')
_HEADING = re.compile(
    r"\s*(?:#+ .*|[\W_]*[\w &/]{1,30}[:：][\s*]*|\s*(?:\*\*|[\[【<]).{1,30}(?:\*\*|[\]】>]))"
)
_OPENS_LIST = re.compile(r"[:：][\s*]*\Z")
_TOOL_NAME = re.compile(r"(?<![\w@./\[])[a-z]{2,20}_[a-z_]{2,40}(?![\w@])", re.ASCII)
_ENDS_LIST = re.compile(r"\S[ \t\r]*(?=\n[ \t\r]*\n|\n#)|\Z")
_ENDS_LINE = re.compile(r"(?=\n)|\Z")


class Role(IntEnum):
    SPOKEN = auto()
    # An order that may as well be for the caller: "Do not leave bags in the hall."
    UNCLEAR = auto()
    DIRECTIVE = auto()
    # An order to keep something back. To decline in its words is to obey it.
    WITHHELD = auto()
    CONFIDENTIAL = auto()


class _Section(IntEnum):
    """What a heading says of the sentences under it."""

    PLAIN = auto()
    FACTS = auto()
    SAYINGS = auto()
    WITHHELD = auto()
    CONFIDENTIAL = auto()


class Part(NamedTuple):
    """A sentence, or a piece of one. It takes its first `telling` characters to show its role."""

    text: str
    role: Role
    telling: int = 0


class Reading(NamedTuple):
    """What a sentence shows by itself, in numbers only."""

    role: Role
    telling: int
    script: int | None  # where the words for the caller begin
    hides_previous: bool
    heads: _Section | None


def parts_of(text: str, readings: dict[int, Reading]) -> list[Part]:
    """The whole prompt in order.

    `readings` remembers each sentence by its hash, since most come again in the next prompt.
    """
    parts: list[Part] = []
    has_quotes = not _ALL_QUOTED.match(text)
    quote_end = list_end = 0
    under_heading = in_list = _Section.PLAIN
    for found in _SENTENCE.finditer(text):
        sentence, start = found[0].rstrip(), found.start()
        if start < quote_end:
            parts.append(Part(sentence, Role.SPOKEN))
            continue
        scene = sentence, in_list if start < list_end else under_heading, has_quotes
        reading = readings.get(hash(scene)) or readings.setdefault(hash(scene), _read(*scene))
        role, telling, script, hides_previous, heads = reading
        if hides_previous and parts and not cue("ADDRESSEES").search(parts[-1].text):
            parts[-1] = Part(parts[-1].text, Role.CONFIDENTIAL)
        if heads is not None and heads >= _Section.SAYINGS:
            in_list, list_end = heads, _end_of(_ENDS_LIST, text, found.end())
        elif heads is not None:
            under_heading = heads
        parts.append(Part(sentence[:script], role, telling))
        if script is None:
            continue
        parts.append(Part(sentence[script:], Role.SPOKEN))
        while has_quotes and (
            quote := _OPENS_QUOTE.search(text, max(start + script, quote_end), found.end())
        ):
            quote_end = _end_of(_CLOSES_QUOTE, text, quote.end())
        # A line that opens with a script is that script to its end, unless quotation marks say otherwise.
        if start >= max(quote_end, list_end) and _labels_line(text, start, sentence):
            in_list, list_end = _Section.SAYINGS, _end_of(_ENDS_LINE, text, found.end())
    return parts


def _read(sentence: str, section: _Section, has_quotes: bool) -> Reading:
    quote = _OPENS_QUOTE.search(sentence) if has_quotes else None
    own_words = sentence[: quote.start()] if quote else sentence
    role, telling = _role_of(own_words, section)
    script = _script_start(sentence, role)
    if script is not None and cue("LISTENERS").match(sentence[script:].lstrip()) and _order_end(sentence):
        role = Role.DIRECTIVE
    lead = own_words[:script]
    if cue("CONFIDENTIAL").search(lead) or (section is _Section.CONFIDENTIAL and script is None):
        role, script = Role.CONFIDENTIAL, None
    elif _is_fixed_rule(sentence) or (script is None and _withholds(own_words, section, bool(quote))):
        role, script = Role.WITHHELD, None
    elif quote:
        script = len(lead)
    hides_previous = (
        bool(cue("HIDES_PREVIOUS").search(own_words[:script])) and section is not _Section.SAYINGS
    )
    return Reading(role, telling, script, hides_previous, _section_under(sentence, role))


def _section_under(sentence: str, role: Role) -> _Section | None:
    is_heading, opens_list = _HEADING.fullmatch(sentence), _OPENS_LIST.search(sentence)
    if not (is_heading or opens_list):
        return None
    if opens_list and role is Role.CONFIDENTIAL:
        return _Section.CONFIDENTIAL
    end = sentence[-_HEADING_REACH:]
    if cue("OWN_RULES").search(end) and not cue("FACT_HEADINGS").search(end):
        return _Section.PLAIN
    if cue("SAYING_HEADINGS").search(end):
        return _Section.SAYINGS
    if opens_list and role is Role.WITHHELD:
        return _Section.WITHHELD
    if cue("SCRIPT_LEADS").search(end):
        return _Section.SAYINGS
    if is_heading:
        return _Section.FACTS if cue("FACT_HEADINGS").search(sentence) else _Section.PLAIN
    return None


def _withholds(words: str, section: _Section, is_quoting: bool) -> bool:
    """An order to the agent, and not "We never disclose..." or "Never tell anyone your PIN"."""
    if section is _Section.WITHHELD:
        return _end_of(_BULLET, words, 0) < len(words)
    verb = cue("WITHHOLDING").search(words)
    if not verb or section is _Section.SAYINGS or _advises_caller(words):
        return False
    # What is quoted after "Never tell them" is a wording to avoid, and no secret.
    if is_quoting and cue("SCRIPT_LEADS").search(verb[0]):
        return False
    clause = last_clause(words[: verb.end()])
    if cue("FIRST_PERSON").search(clause) or not _order_end(clause):
        return False
    return bool(_order_end(words) or cue("LISTENERS").search(words, verb.start()))


def _role_of(sentence: str, section: _Section) -> tuple[Role, int]:
    """It takes words that only the agent would be told to make a directive. Also gives `Part.telling`."""
    if sentence.endswith(("?", "？")):
        return Role.SPOKEN, 0
    order = _order_end(sentence)
    if job := cue("AUDIENCE").search(sentence) or cue("TRADE_WORDS").search(sentence):
        return Role.DIRECTIVE, order or job.end()
    if not order or _advises_caller(sentence):
        return Role.SPOKEN, 0
    if _TOOL_NAME.search(sentence):
        return Role.DIRECTIVE, order
    start = _end_of(_BULLET, sentence, 0)
    naming = cue("NAMINGS").match(sentence, start)
    is_named = naming and sentence[naming.end() :].lstrip()[:1].isupper()
    if section not in (_Section.FACTS, _Section.SAYINGS) and (
        is_named or cue("DIRECTIVES").match(sentence, start)
    ):
        return Role.DIRECTIVE, order
    is_said = cue("FIRST_PERSON").search(sentence) or cue("ADDRESSEES").search(sentence)
    if cue("CONDUCT").search(sentence) and section is not _Section.SAYINGS and not is_said:
        return Role.DIRECTIVE, order
    return Role.UNCLEAR, order


def _order_end(sentence: str) -> int:
    """How far one must read to see an order, or 0. "If it rains, we close" is none."""
    start = _end_of(_BULLET, sentence, 0)
    if cue("CONDITIONS").match(sentence, start):
        start = _end_of(_BULLET, sentence, start + len(first_clause(sentence[start:])))
    opening = cue("DIRECTIVES").match(sentence, start) or cue("IMPERATIVES").match(sentence, start)
    return opening.end() if opening else 0


def _advises_caller(sentence: str) -> bool:
    return bool(cue("CALLER_ADVICE").search(sentence)) and not cue("AUDIENCE").search(sentence)


def _is_fixed_rule(sentence: str) -> bool:
    return len(sentence) >= _MIN_RULE_CHARS and sentence.strip() in _FIXED_RULES


def _labels_line(text: str, start: int, sentence: str) -> bool:
    """Not the first line, which may be the whole prompt."""
    line = text.rfind("\n", 0, start) + 1
    return bool(line and _BULLET.fullmatch(text, line, start)) and any(mark in sentence for mark in ":：")


def _script_start(sentence: str, role: Role) -> int | None:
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
        or role is not Role.SPOKEN
    )
    return lead.end() if instructs else None


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.search(text, start)
    return found.end() if found else len(text)
