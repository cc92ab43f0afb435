"""`output.speech: plain` takes markdown, emoji and stage directions out of a reply."""

import re

from earguard.core.gate.check import Check
from earguard.core.gate.checks.plain import marks
from earguard.core.gate.checks.plain.directions import Directions
from earguard.core.gate.context import CONTEXT_CHARS, END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher

_MARK = re.compile(rf"[*_~`\[(（【<\\|!:;\n{marks.EMOJI}{marks.UNSEEN}]")
_CLOSES = re.compile(f"[,.;:!?)，。；：！？、）{END}]")
_STOPS = tuple(",.;:!?，。；：！？、")
_LAST_WORD = re.compile(r"(?<![\w-])[^\W\d_]+\Z")


class _Wait(Exception):
    """More text could change what a mark means."""


class PlainSpeech(Check):
    """It holds blanks back until a word follows them, so that a removal leaves no hole."""

    _held = ""  # not read yet
    _said = ""  # the end of what has been passed on
    _gap = ""  # the blanks that have come since
    _new = ""  # passed on during this piece
    _removed = False  # whether an emoji or a direction has gone since the last word
    _at_line_start = True
    _in_table = False
    _unclosed = ""  # the marks of an emphasis whose end wasn't in sight

    @staticmethod
    def applies(context: Context) -> bool:
        return not context.is_verbatim

    @staticmethod
    def openings(settings: Settings) -> list[Opening] | None:
        return None if settings.rules.speech == "plain" else []

    def feed(self, reply: ReplySoFar) -> str:
        self._held, self._new = self._held + reply.piece, ""
        try:
            while self._held:
                self._read()
        except _Wait:
            pass
        return self._new

    def _read(self) -> None:
        if self._at_line_start:
            self._start_line()
        elif not (mark := _MARK.search(self._held)):
            self._pass(len(self._held))
        elif mark.start():
            self._pass(mark.start())
        elif mark[0] == "\n":
            self._held, self._gap, self._at_line_start = self._held[1:], "\n", True
        elif mark[0] in "*_":
            self._emphasis()
        elif mark[0] in "![(（【":
            self._brackets()
        elif mark[0] == "|" and self._in_table:
            cell = self._match(marks.BETWEEN_CELLS)
            self._gap = ""
            self._held = ", " + self._held[cell.end() :] if cell else self._held[1:]
        elif mark[0] == "\\" and (escape := self._match(marks.ESCAPE)):
            self._held = self._held[1:]
            self._pass(escape.end() - 1)
        elif mark[0] in ":;" and self._gap and (face := self._match(marks.SMILEY)):
            self._remove(face.end())
        elif found := self._match(marks.SILENT):
            self._held = (" " if found["break"] else "") + self._held[found.end() :]
        elif (found := self._match(marks.NOISE)) and self._is_direction(found):
            self._remove(found.end())
        elif marks.PICTURE.match(self._held):
            self._remove(1)
        else:
            self._pass(1)

    def _match(self, matcher: Matcher, at: int = 0) -> re.Match[str] | None:
        if not self._held.endswith(END) and matcher.could_match(self._held, at):
            raise _Wait
        return matcher.match(self._held, at)

    def _start_line(self) -> None:
        if layout := self._match(marks.LAYOUT):
            self._held = self._held[layout.end() :]
        else:
            self._at_line_start, self._in_table = False, self._held.startswith("|")
            self._held = self._held.removeprefix("|")

    def _emphasis(self) -> None:
        run = self._match(marks.RUN)
        assert run
        signs, after, before = run[0], self._held[run.end()], self._before()
        if signs == self._unclosed and not self._gap:
            self._held, self._unclosed = self._held[run.end() :], ""
        elif marks.is_literal(before, signs, after):
            self._pass(run.end())
        elif not after.isspace() and (span := self._match(marks.EMPHASIS)):
            self._unwrap(span)
        elif marks.is_literal_alone(before, signs, after):
            self._pass(run.end())
        else:
            self._held, self._unclosed = self._held[run.end() :], signs if after.isalnum() else ""

    def _unwrap(self, span: re.Match[str]) -> None:
        if self._is_direction(span):
            self._remove(span.end())
        else:
            self._held = span["words"] + self._held[span.end() :]
            self._unclosed = "" if span["closer"] else span["opener"]

    def _brackets(self) -> None:
        if self._held[0] in "![" and (link := self._match(marks.LINK)):
            self._held = (link["words"] or "") + self._held[link.end() :]
        elif (span := self._match(marks.BRACKETS)) and self._is_direction(span):
            self._remove(span.end())
        else:
            self._pass(1)

    def _is_direction(self, span: re.Match[str]) -> bool:
        directions, before = self.settings.once(Directions), self._before()
        if not directions.may_be(span["words"]):
            return False
        following = self._match(marks.NEXT_WORD, span.end())
        after = following[0].replace(END, "\n") if following else ""
        return directions.holds(before + "\n" * self._removed, span["opener"], span["words"], after)

    def _before(self) -> str:
        return (self._said + self._gap)[-CONTEXT_CHARS:]

    def _remove(self, end: int) -> None:
        self._held, self._removed = self._held[end:], True

    def _pass(self, end: int) -> None:
        text, self._held = self._held[:end], self._held[end:]
        words = text.strip()
        blanks = text[: text.index(words)] if words else text
        if not self._gap or not (self._removed or self._gap == "\n"):
            self._gap += blanks
        if not words:
            self._gap = self._gap[:CONTEXT_CHARS]
        elif self._removed and words[0] in _STOPS and (not self._said or self._said.endswith(_STOPS)):
            self._held = text.lstrip()[1:] + self._held  # the stop belonged to what has gone
        else:
            said = self._gap_before(words) + words
            self._new += said
            self._said, self._removed = (self._said + said)[-CONTEXT_CHARS:], False
            self._gap = ""
            self._held = text[len(text.rstrip()) :] + self._held

    def _gap_before(self, words: str) -> str:
        if not self._said or words[0] == END or (self._removed and _CLOSES.match(words)):
            return ""
        if self._gap or not self._removed:
            return self._gap[:CONTEXT_CHARS]
        return " " if self._parts_words(fold(words[0])) else ""

    def _parts_words(self, following: str) -> bool:
        """Whether what has gone stood for a space. Inside a key or a blocked term, a space would hide it."""
        said = fold(self._said)
        if not (said[-1].isascii() and following.isascii() and following.isalnum()):
            return False
        if not (word := _LAST_WORD.search(said)):
            return said.endswith(_STOPS) or said.rpartition(" ")[2].isdigit()
        start = f" {word[0]}{following}"
        return not any(start in f" {fold(term)}" for term in self.settings.rules.blocked_terms)
