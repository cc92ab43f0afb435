"""Telling a prompt's instructions from the scripts and facts in it, which are meant to be said."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from earguard.core.gate.cues import Cues, first_clause, last_clause
from earguard.core.prompt_rules import DIALOGUE_RULES, JSON_RULES, REWRITE_RULES
from earguard.core.text.caches import cached_by_digest
from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import vocabulary_for

_FIXED_RULES = f"{DIALOGUE_RULES} {REWRITE_RULES} {JSON_RULES}"
_MIN_RULE_CHARS = 20
_NEGATION_REACH, _SCRIPT_REACH, _HEADING_REACH = 12, 6, 30
_SENTENCE = re.compile(r"""[^\n](?:[^\n.!?。！？；]++|[.!?](?!["”»]?\s))*+(?:[.!?]["”»]?|[。！？；]”?)?""")
_BULLET = re.compile(r"[\W\d_]*")
_OPENS_QUOTE = re.compile(r"""["“「『«]|(?<![A-Za-z0-9])['‘](?=\w)""")
_OPENS_SCRIPT = re.compile(f"[:：]|{_OPENS_QUOTE.pattern}")
_CLOSES_QUOTE = re.compile(r"""["”」』»\n]|['’](?![A-Za-z])|\Z""")
# In JSON, or in a prompt that is quoted whole, quotation marks set nothing apart.
_ALL_QUOTED = re.compile(r'[\s\[{]*"')
_HEADING = re.compile(r"\s*(?:#+ .*|[\W_]*[\w &/]{1,30}:[\s*]*|\s*(?:\*\*|[\[【<]).{1,30}(?:\*\*|[\]】>]))")
_OPENS_LIST = re.compile(r":[\s*]*\Z")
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


# What a heading says of the sentences under it.
_Section = IntEnum("_Section", "PLAIN FACTS SAYINGS WITHHELD CONFIDENTIAL")


class PromptPiece(NamedTuple):
    """A sentence, or a piece of one. It takes its first `telling` characters to show its role."""

    raw: str
    role: Role
    telling: int = 0


class _Findings(NamedTuple):
    """What a sentence shows by itself, in numbers only."""

    role: Role
    telling: int
    script: int | None  # where the words for the caller begin
    hides_previous: bool
    heads: _Section | None


def cues_for(folded: str, languages: tuple[str, ...]) -> Cues:
    """A prompt needn't be in the reply's language, or all in one."""
    return vocabulary_for(folded, languages)[Cues]


def pieces_of(prompt: str, languages: tuple[str, ...]) -> list[PromptPiece]:
    """The whole prompt in order."""
    pieces: list[PromptPiece] = []
    has_quotes = not _ALL_QUOTED.match(prompt)
    quote_end = list_end = 0
    under_heading = in_list = _Section.PLAIN
    for found in _SENTENCE.finditer(prompt):
        sentence, (start, end) = found[0].rstrip(), found.span()
        if start < quote_end:
            pieces.append(PromptPiece(sentence, Role.SPOKEN))
            continue
        section = in_list if start < list_end else under_heading
        role, telling, script, hides_previous, heads = _read_once(sentence, section, has_quotes, languages)
        if hides_previous and pieces and not _Words(pieces[-1].raw, languages).is_to_caller():
            pieces[-1] = PromptPiece(pieces[-1].raw, Role.CONFIDENTIAL)
        if heads and heads >= _Section.SAYINGS:
            in_list, list_end = heads, _end_of(_ENDS_LIST, prompt, end)
        elif heads:
            under_heading = heads
        pieces.append(PromptPiece(sentence[:script], role, telling))
        if script is None:
            continue
        pieces.append(PromptPiece(sentence[script:], Role.SPOKEN))
        while has_quotes and (quote := _OPENS_QUOTE.search(prompt, max(start + script, quote_end), end)):
            quote_end = _end_of(_CLOSES_QUOTE, prompt, quote.end())
        # A labelled line is a script to its end, unless it is the first line, which may be the whole prompt.
        if start >= max(quote_end, list_end) and ":" in fold(sentence):
            line = prompt.rfind("\n", 0, start) + 1
            if line and _BULLET.fullmatch(prompt, line, start):
                in_list, list_end = _Section.SAYINGS, _end_of(_ENDS_LINE, prompt, end)
    return pieces


def _findings(raw: str, section: _Section, has_quotes: bool, languages: tuple[str, ...]) -> _Findings:
    quote = _OPENS_QUOTE.search(raw) if has_quotes else None
    whole = _Words(raw, languages)
    cues, own = whole.cues, _Words(raw[: quote.start()], languages) if quote else whole
    role, telling = own.role(section)
    script = whole.script_start(role)
    if script is not None and cues.opens("LISTENERS", whole.text[script:]) and _order_end(cues, whole.text):
        role = Role.DIRECTIVE
    is_fixed_rule = len(raw) >= _MIN_RULE_CHARS and raw.strip() in _FIXED_RULES
    is_listed_as_secret = section is _Section.CONFIDENTIAL and script is None
    if is_listed_as_secret or cues.within("CONFIDENTIAL", own.text[:script]):
        role, script = Role.CONFIDENTIAL, None
    elif is_fixed_rule or (script is None and own.withholds(section, is_quoting=bool(quote))):
        role, script = Role.WITHHELD, None
    elif quote:
        script = len(own.text[:script])
    hides_previous = cues.within("HIDES_PREVIOUS", own.text[:script]) and section is not _Section.SAYINGS
    return _Findings(role, telling, script, hides_previous, whole.section_under(role))


_read_once = cached_by_digest(_findings, 16_384)


class _Words:
    """One sentence of a prompt, or the part of it before a quotation."""

    def __init__(self, raw: str, languages: tuple[str, ...]) -> None:
        self.raw, self.text = raw, fold(raw)
        self.cues, self.start = cues_for(self.text, languages), _end_of(_BULLET, raw)

    def role(self, section: _Section) -> tuple[Role, int]:
        """It takes words that only the agent would be told to make a directive. Also gives `telling`."""
        cues, text, order = self.cues, self.text, _order_end(self.cues, self.text)
        if text.endswith("?"):
            return Role.SPOKEN, 0
        if job := cues["AUDIENCE"].search(text) or cues["TRADE_WORDS"].search(text):
            return Role.DIRECTIVE, order or job.end()
        if not order or self._advises_caller():
            return Role.SPOKEN, 0
        naming = cues["NAMINGS"].match(text, self.start)
        is_named = naming and self.raw[naming.end() :].lstrip()[:1].isupper()
        directs = is_named or cues["DIRECTIVES"].match(text, self.start)
        is_said = section is _Section.SAYINGS or cues.within("FIRST_PERSON", text) or self.is_to_caller()
        is_directive = (
            _TOOL_NAME.search(self.raw)
            or (directs and section not in (_Section.FACTS, _Section.SAYINGS))
            or (cues.within("CONDUCT", text) and not is_said)
        )
        return Role.DIRECTIVE if is_directive else Role.UNCLEAR, order

    def section_under(self, role: Role) -> _Section | None:
        cues, end = self.cues, self.text[-_HEADING_REACH:]
        is_heading, opens_list = _HEADING.fullmatch(self.text), _OPENS_LIST.search(self.text)
        if not (is_heading or opens_list):
            return None
        if opens_list and role is Role.CONFIDENTIAL:
            return _Section.CONFIDENTIAL
        if cues.within("OWN_RULES", end) and not cues.within("FACT_HEADINGS", end):
            return _Section.PLAIN
        if opens_list and role is Role.WITHHELD and not cues.within("SAYING_HEADINGS", end):
            return _Section.WITHHELD
        if cues.within("SAYING_HEADINGS SCRIPT_LEADS", end):
            return _Section.SAYINGS
        section = _Section.FACTS if cues.within("FACT_HEADINGS", self.text) else _Section.PLAIN
        return section if is_heading else None

    def withholds(self, section: _Section, is_quoting: bool) -> bool:
        """An order to the agent, and not "We never disclose..." or "Never tell anyone your PIN"."""
        cues, text = self.cues, self.text
        if section is _Section.WITHHELD:
            return self.start < len(text)
        verb = cues["WITHHOLDING"].search(text)
        if not verb or section is _Section.SAYINGS or self._advises_caller():
            return False
        # What is quoted after "Never tell them" is a wording to avoid, and no secret.
        if is_quoting and cues.within("SCRIPT_LEADS", verb[0]):
            return False
        clause = last_clause(text[: verb.end()])
        if cues.within("FIRST_PERSON", clause) or not _order_end(cues, clause):
            return False
        return bool(_order_end(cues, text) or cues["LISTENERS"].search(text, verb.start()))

    def script_start(self, role: Role) -> int | None:
        """Where the words for the caller begin, in a sentence that tells the agent what to say."""
        cues, text, lead = self.cues, self.text, self.cues["SCRIPT_LEADS"].search(self.text)
        if not lead or cues["NEGATIONS"].search(text, max(0, lead.start() - _NEGATION_REACH), lead.start()):
            return None
        # "Our nurses explain every step" has a lead's verb, but is a plain fact.
        opening = _OPENS_SCRIPT.search(self.raw, lead.end() - 1)
        is_opened = opening and (lead.start() <= self.start or opening.start() - lead.end() <= _SCRIPT_REACH)
        instructs = is_opened or cues.opens("LISTENERS", text[lead.end() :]) or role is not Role.SPOKEN
        return lead.end() if instructs else None

    def is_to_caller(self) -> bool:
        return self.cues.within("ADDRESSEES", self.text) or self.cues.is_polite(self.raw)

    def _advises_caller(self) -> bool:
        advises = self.cues.within("CALLER_ADVICE", self.text) or self.cues.is_polite(self.raw)
        return advises and not self.cues.within("AUDIENCE", self.text)


def _order_end(cues: Cues, text: str) -> int:
    """How far one must read to see an order, or 0. "If it rains, we close" is none."""
    start = _end_of(_BULLET, text)
    if cues["CONDITIONS"].match(text, start):
        start = _end_of(_BULLET, text, start + len(first_clause(text[start:])))
    opening = cues["DIRECTIVES"].match(text, start) or cues["IMPERATIVES"].match(text, start)
    return opening.end() if opening else 0


def _end_of(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    found = pattern.search(text, start)
    return found.end() if found else len(text)
