"""Masking passages in their order, each in the light of those before it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from earguard.core.pii import Dictation, Kind, Span
from earguard.core.pii.context import Context, Custom
from earguard.core.pii.cues import OTHER
from earguard.core.pii.dictation.follow import follow
from earguard.core.pii.dictation.state import Piece, has_moved_on
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import is_whole, record_of
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.words import number_words
from earguard.core.text.text import read
from earguard.transcripts.mentions import Mentions
from earguard.transcripts.passage import FileSearch, Item, Passage, moved, parts_within

_TIME = r"[\[(]?[0-9]{1,2}(?::[0-9]{2}){1,2}(?:[.,][0-9]{1,3})?[\])]? "
_SPEAKER = "[|]{0,32}(?:" + _TIME + ")?{~transcripts.SPEAKERS}[ _]?[0-9]{0,2}: ?"
_LABEL_REACH = 80
_ADDRESS_JOINT = "@|{transcripts.ADDRESS_JOINTS}"
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,16}m")
# Stands for a token: a file has no vault.
_MASKED = "masked"
_ONLY_FIGURES = re.compile(r"[\d\W]*")
_KEY_BEGINS, _KEY_ENDS = "-----BEGIN", "-----END"
_KEY_LINE = re.compile(r"\s*(?:[A-Za-z0-9+/=]+|-----END.*|[\w-]+: \S+)\s*")
_JOINED_CHARS = 200
_MOST_HELD_ITEMS = 400
_MOST_HELD_CHARS = 1 << 20
_MOST_WORDS_BESIDE_A_PIECE = 3


class Conversation:
    """With `running`, passages are arbitrary cuts of running speech, as subtitles are. Else, turns."""

    def __init__(self, search: FileSearch, *, running: bool) -> None:
        self._search, self._running = search, running
        # What the next passage answers, and what the last one did.
        self.asked = self.answered = ""
        self._dictation: Dictation | None = None
        self._in_key = False
        # The passages that the next one may continue, and with them all that can't be written yet.
        self.open: deque[Passage] = deque()
        self._held: deque[Item] = deque()
        self._held_chars = 0

    def masked(self, items: Iterable[Item]) -> Iterator[str]:
        mentions = Mentions(self._search)
        for item in items:
            if not isinstance(item, str):
                if item.key is not None:
                    item.spans = self._search.find(item.text, item.key)
                else:
                    self.hear(item)
                mentions.note(item)
                mentions.mask(item)
            if self.open or self._held:
                yield from self._hold(item)
            else:
                yield item if isinstance(item, str) else item.written()
        self.open.clear()
        yield from self._hold("")

    def _hold(self, newest: Item) -> Iterator[str]:
        self._held.append(newest)
        self._held_chars += len(newest if isinstance(newest, str) else newest.text)
        if len(self._held) > _MOST_HELD_ITEMS or self._held_chars > _MOST_HELD_CHARS:
            self.open.clear()
        while self._held and not (self.open and self._held[0] is self.open[0]):
            item = self._held.popleft()
            self._held_chars -= len(item if isinstance(item, str) else item.text)
            yield item if isinstance(item, str) else item.written()

    def hear(self, passage: Passage) -> None:
        """Find the passage's spans. While it is `open`, a later one may add to them."""
        text = passage.text
        if not text or text.isspace():
            return
        if "\x1b" in text:
            text = _COLOUR.sub(lambda code: "|" * len(code[0]), text)
        head = read(text[:_LABEL_REACH], self._search.languages)
        label = head.vocabulary[_SPEAKER].match(head.folded)
        start = label.end() if label else 0
        text = text[start:]
        # A lone word is read as a key, which titles a lone value below it but not a sentence.
        asked = f"{self.asked} " if self.asked and " " in text.strip() else self.asked
        context = Context(text, asked, *self._search)
        # Bare figures may be a column, and a subtitle's cut says nothing about where a value begins.
        line = _Line(context, is_turn=not self._running and bool(label or not _ONLY_FIGURES.fullmatch(text)))
        spans = self._spans_in(line)
        passage.spans = [moved(span, start) for span in spans + self._search.answers(text)]
        if self.open:
            self._join(passage)
        # A line that gave its value asks for nothing, unless it goes on to a question.
        self.answered, self.asked = self.asked, _question_after(passage) if passage.spans else text
        ends_whole = bool(spans) and is_whole(spans[-1]) and _is_last(spans[-1], text)
        if self._running or (line.ends_openly and not ends_whole):
            self.open.append(passage)
            while sum(len(held.text) for held in self.open) - len(self.open[0].text) > _JOINED_CHARS:
                self.open.popleft()
        elif self.open:
            self.open.clear()

    def _spans_in(self, line: "_Line") -> list[Span]:
        context, dictation = line.context, self._dictation
        if self._in_key:
            self._in_key = _KEY_ENDS not in context.raw and bool(_KEY_LINE.fullmatch(context.raw))
            if _KEY_LINE.fullmatch(context.raw):
                return [Span(Kind.SECRET, 0, len(context.raw))]
        spans, self._dictation = follow(context, dictation, line)
        if spans:
            self._in_key = spans[-1].value.startswith(_KEY_BEGINS) and _KEY_ENDS not in spans[-1].value
        elif not (line.is_turn or (dictation and dictation.token)):
            self._dictation = None if dictation and has_moved_on(context, dictation) else dictation
        elif self._dictation and self._dictation.kind == OTHER and not line.ends_openly:
            # Digits that were read back, as in "408, okay", say nothing of the next line's.
            self._dictation = None
        return spans

    def _join(self, newest: Passage) -> None:
        """Find the values that lie across the open passages and the newest one."""
        if not self._running and not self._may_continue(newest.text):
            self.open.clear()
            return
        joined, places = "", []
        for passage in self.open:
            joined = run_on(joined, passage.text[-_JOINED_CHARS:])
            places.append((passage, len(joined) - len(passage.text)))
        seam = len(joined)
        joined = run_on(joined, head := newest.text[:_JOINED_CHARS])
        places.append((newest, len(joined) - len(head)))
        spans = [span for span in self._search.find(joined) if self._counts(span, seam)]
        for passage, origin in places if spans else ():
            passage.spans += parts_within(spans, origin, origin + len(passage.text))

    def _may_continue(self, text: str) -> bool:
        if _ONLY_FIGURES.fullmatch(text) and _ONLY_FIGURES.fullmatch(self.open[0].text):
            return False  # a column of numbers
        seam = read(f"{(tail := self.open[-1].text[-24:])} {text[:48]}", self._search.languages)
        opening = seam.folded[len(tail) :].lstrip(" \t,.-(…")
        is_number = seam.vocabulary[number_words].opener.match(opening)
        return bool(is_number or seam.vocabulary[_ADDRESS_JOINT].search(seam.folded))

    def _counts(self, span: Span, seam: int) -> bool:
        if self._running:
            return span.end > seam
        # Separate lines are often unrelated, so it takes a whole value to join them.
        is_complete = is_whole(span) or not _is_number(span, self._search.custom)
        return span.start < seam < span.end and is_complete


class _Line:
    """One line, as the keeper of a dictation. A file has no vault, and either side may be speaking."""

    def __init__(self, context: Context, *, is_turn: bool) -> None:
        self.context, self.is_turn = context, is_turn
        self._piece: Span | None = None
        vocabulary, tail = context.vocabulary, context.folded[-24:].rstrip(" ,.-…。|")
        # The next line could carry on a number or an address.
        self.ends_openly = bool(
            vocabulary[number_words].opener.ending(tail)
            or vocabulary[_ADDRESS_JOINT].ending(tail)
            or vocabulary[" {pii.DOTS} "].search(tail)
        )

    def find(self, context: Context) -> list[Span]:
        return find_in(context)

    def accepts(self, piece: Piece) -> bool:
        span, context = piece.span, self.context
        if piece.is_cued_opening:
            return self.ends_openly
        # Plain words can't be taken for more of an address.
        if not (piece.is_certain and (piece.continues or self.is_turn)):
            return False
        # "Make that for 2" corrects no phone number.
        is_lone_digit = span.end - span.start == 1 and len(context.raw.split()) > 1
        words = context.reader.content_words(context.without([span]).folded)
        is_aside = is_lone_digit or words > _MOST_WORDS_BESIDE_A_PIECE
        is_piece = not (is_aside and _is_number(span, context.custom))
        self._piece = span if is_piece else None
        return is_piece

    def token_for(self, span: Span, continued: str = "") -> str:
        return _MASKED if span == self._piece or _is_last(span, self.context.raw) else ""


def run_on(before: str, after: str) -> str:
    """Two lines as one. Chinese wraps without a space."""
    return f"{before} {after}" if before and not has_han(before[-1] + after[:1]) else before + after


def _question_after(passage: Passage) -> str:
    rest = passage.text[max(span.end for span in passage.spans) :]
    return rest if rest.rstrip().endswith(("?", "？")) else ""


def _is_number(span: Span, custom: Custom) -> bool:
    return record_of(span.kind, custom).is_number


def _is_last(span: Span, text: str) -> bool:
    return not any(map(str.isalnum, text[span.end :]))
