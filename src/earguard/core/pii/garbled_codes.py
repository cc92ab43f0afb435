"""A short code that closes an utterance, and that the recogniser wrote as something else."""

import re

from earguard.core.pii import shapes
from earguard.core.pii.cues import Context
from earguard.core.pii.edges import with_edges_to_the_end
from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import Span
from earguard.core.pii.words import either, listed
from earguard.core.text.number_words import NUMBER
from earguard.core.text.numbers import NumberRun

_CODES = (Kind.CVV, Kind.OTP, Kind.SECRET)
_REACH = 24
_FORMATTED = re.compile(r"[$0-9][0-9]{0,3}(?:[:/,.][0-9]{2,5}){1,2}(?=[.。]?\Z)")
_COPULA = re.compile(rf"{either(listed('COPULAS'))} ?\Z")


def code_in_homophones(run: NumberRun, text: str, asked: str) -> Span | None:
    """As in "my pin is won to for six", where `run` is too short to be a value."""
    if len(text) - run.end > _REACH or run.is_written or not text.isascii():
        return None
    parts = with_edges_to_the_end(run, text)
    if len(parts) < 3 or run.parts[0][3] != NUMBER:
        return None
    start, end = parts[0][0], parts[-1][1]
    return _named_code(start, end, "".join([part[2] for part in parts]), Context(text, asked))


def formatted_code(text: str) -> Span | None:
    """As in "the CVV is 7:32" and "my pin is $4,826"."""
    if not text[-2:-1].isdigit():
        return None
    figures = _FORMATTED.search(text, max(0, len(text) - _REACH))
    if not figures or not _COPULA.search(text, max(0, figures.start() - _REACH), figures.start()):
        return None
    value = "".join(filter(str.isdigit, figures[0]))
    # "The fee for a new PIN is $10.00."
    if value.endswith("00") or re.fullmatch(r"\$.*\...", figures[0]):
        return None
    return _named_code(*figures.span(), value, Context(text))


def _named_code(start: int, end: int, value: str, context: Context) -> Span | None:
    """A mere hint, such as "the code", is enough only for more digits than a time has."""
    for cue in [*context.before(start), *(context.asked if context.is_all(start, end) else ())][:1]:
        fits = shapes.is_whole(cue.kind, value) if cue.firm else 5 <= len(value) <= 6
        if cue.kind in _CODES and not cue.distance and fits:
            return Span(cue.kind, start, end, value)
    return None
