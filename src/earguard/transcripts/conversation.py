"""Masking passages in their order, each in the light of those before it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from earguard.core.languages import gather
from earguard.core.pii import Dictation, Kind, Span, find_pii
from earguard.core.pii.cues import content_words
from earguard.core.pii.dictation import has_moved_on, opening_piece, still_open
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import Custom
from earguard.core.pii.pieces import piece_in, question_for, remembered
from earguard.core.pii.reading import Reading, read
from earguard.core.pii.shapes import is_whole
from earguard.core.pii.spans import blank
from earguard.core.pii.words import either, latin_words, listed
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENER, OPENERS
from earguard.transcripts.passage import Item, Passage, moved, parts_within

_TIME = r"[\[(]?[0-9]{1,2}(?::[0-9]{2}){1,2}(?:[.,][0-9]{1,3})?[\])]? "
_SPEAKER = re.compile(
    rf"[|]{{0,32}}(?:{_TIME})?(?:{'|'.join(gather('transcripts', 'SPEAKERS'))})[ _]?[0-9]{{0,2}}[:：] ?",
    re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,16}m")
_JOINTS = frozenset(gather("transcripts", "ADDRESS_JOINTS"))
_OPEN_WORDS = _JOINTS.union(OPENERS)
_OPEN_ENDINGS = (
    *"0123456789０１２３４５６７８９@",
    *NUMERALS,
    *(word for word in _JOINTS if not word.isascii()),
)
_ADDRESS_JOINT = re.compile(either([*_JOINTS, "@"]))
_EMAIL_CUE = re.compile(either(listed("EMAIL_CUES")))
_EMAIL_WORDS = frozenset(max(latin_words(cue), key=len) for cue in listed("EMAIL_CUES") if cue.isascii())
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

    def __init__(self, custom: Custom, *, running: bool) -> None:
        self._custom, self._running = custom, running
        self._asked = ""
        self._dictation: Dictation | None = None
        self._in_key = False
        # The passages that the next one may continue, and with them all that can't be written yet.
        self._open: deque[Passage] = deque()
        self._held: deque[Item] = deque()
        self._held_chars = 0

    def masked(self, items: Iterable[Item]) -> Iterator[str]:
        for item in items:
            if not isinstance(item, str):
                if item.key is not None:
                    item.spans = find_pii(item.text, asked=item.key, custom=self._custom)
                elif item.text and not item.text.isspace():
                    self._hear(item)
            if self._open or self._held:
                yield from self._hold(item)
            else:
                yield item if isinstance(item, str) else item.written()
        self._open.clear()
        yield from self._hold("")

    def _hold(self, newest: Item) -> Iterator[str]:
        self._held.append(newest)
        self._held_chars += len(newest if isinstance(newest, str) else newest.text)
        if len(self._held) > _MOST_HELD_ITEMS or self._held_chars > _MOST_HELD_CHARS:
            self._open.clear()
        while self._held and not (self._open and self._held[0] is self._open[0]):
            item = self._held.popleft()
            self._held_chars -= len(item if isinstance(item, str) else item.text)
            yield item if isinstance(item, str) else item.written()

    def _hear(self, passage: Passage) -> None:
        text = passage.text
        if "\x1b" in text:
            text = _COLOUR.sub(lambda code: "|" * len(code[0]), text)
        label = _SPEAKER.match(text)
        start = label.end() if label else 0
        text = text[start:]
        unfinished = _ends_openly(text)
        spans = self._spans_in(text, unfinished, is_labelled=bool(label))
        if spans:
            passage.spans = [moved(span, start) for span in spans]
        if self._open:
            self._join(passage)
        # A line that gave its value asks for nothing.
        self._asked = "" if passage.spans else text
        ends_whole = bool(spans) and is_whole(spans[-1].kind, spans[-1].value) and _is_last(spans[-1], text)
        if self._running or (unfinished and not ends_whole):
            self._open.append(passage)
            while sum(len(held.text) for held in self._open) - len(self._open[0].text) > _JOINED_CHARS:
                self._open.popleft()
        elif self._open:
            self._open.clear()

    def _spans_in(self, text: str, unfinished: bool, *, is_labelled: bool) -> list[Span]:
        if self._in_key:
            self._in_key = _KEY_ENDS not in text and bool(_KEY_LINE.fullmatch(text))
            if _KEY_LINE.fullmatch(text):
                return [Span(Kind.SECRET, 0, len(text))]
        if self._dictation and has_moved_on(self._asked, self._dictation, self._custom):
            self._dictation = None
        said = read(text) if self._follows(text, unfinished, is_labelled) else None
        if said and (piece := self._piece(said)):
            return [*find_pii(blank(text, [piece]), custom=self._custom), piece]
        asked = question_for(text, self._asked, self._dictation, self._custom)
        spans = find_in(text, asked, self._custom, said)
        if unfinished:
            rest = said if said and not spans else read(blank(text, spans))
            if piece := opening_piece(rest, asked, self._custom):
                spans = [*spans, piece]
        if spans:
            last = spans[-1]
            self._dictation = still_open(_MASKED, last, self._custom) if _is_last(last, text) else None
            self._in_key = last.value.startswith(_KEY_BEGINS) and _KEY_ENDS not in last.value
        elif said:
            self._dictation = remembered(said, asked, self._dictation, self._custom)
        return spans

    def _follows(self, text: str, unfinished: bool, is_labelled: bool) -> bool:
        """Whether a line is worth reading as a turn of a dictation."""
        if self._dictation and self._dictation.token:
            return True
        # Bare figures may be a column, and a subtitle's cut says nothing about where a value begins.
        if self._running or (not is_labelled and _ONLY_FIGURES.fullmatch(text)):
            return False
        return bool(self._dictation) or unfinished or _names_email(self._asked, text)

    def _piece(self, said: Reading) -> Span | None:
        piece = piece_in(said, self._asked, self._dictation, self._custom)
        if piece is None:
            return None
        span, text = piece.span, said.text
        if span.kind != Kind.EMAIL and (
            # "Make that for 2" corrects no phone number.
            (span.end - span.start == 1 and len(text.split()) > 1)
            or content_words(fold(blank(text, [span]))) > _MOST_WORDS_BESIDE_A_PIECE
        ):
            return None
        # Either side may be speaking, so plain words can't be taken for more of an address.
        if not piece.is_certain:
            return None
        self._dictation = piece.left_open(_MASKED, self._custom)
        return span

    def _join(self, newest: Passage) -> None:
        """Find the values that lie across the open passages and the newest one."""
        if not self._running and not _may_continue(self._open, newest.text):
            self._open.clear()
            return
        joined, places = "", []
        for passage in self._open:
            joined = run_on(joined, passage.text[-_JOINED_CHARS:])
            places.append((passage, len(joined) - len(passage.text)))
        seam = len(joined)
        joined = run_on(joined, head := newest.text[:_JOINED_CHARS])
        places.append((newest, len(joined) - len(head)))
        spans = [span for span in find_pii(joined, custom=self._custom) if self._counts(span, seam)]
        for passage, origin in places if spans else ():
            passage.spans += parts_within(spans, origin, origin + len(passage.text))

    def _counts(self, span: Span, seam: int) -> bool:
        if self._running:
            return span.end > seam
        # Separate lines are often unrelated, so it takes a whole value to join them.
        return span.start < seam < span.end and (span.kind == Kind.EMAIL or is_whole(span.kind, span.value))


def run_on(before: str, after: str) -> str:
    """Two lines as one. Chinese wraps without a space."""
    return f"{before} {after}" if before and before[-1].isascii() and after[:1].isascii() else before + after


def _names_email(asked: str, text: str) -> bool:
    for line in (asked, text):
        if not (line.isascii() and _EMAIL_WORDS.isdisjoint(latin_words(line))):
            return _EMAIL_CUE.search(f"{asked} {text}".lower()) is not None
    return False


def _ends_openly(text: str) -> bool:
    """Whether the next line could carry on a number or an address."""
    tail = text[-24:].rstrip(" ,.-…，。|").lower()
    return tail.endswith(_OPEN_ENDINGS) or tail.rpartition(" ")[2] in _OPEN_WORDS or " dot " in tail


def _may_continue(earlier: deque[Passage], text: str) -> bool:
    if _ONLY_FIGURES.fullmatch(text) and _ONLY_FIGURES.fullmatch(earlier[0].text):
        return False  # a column of numbers
    opening = fold(text[:24]).lstrip(" \t,.-(…")
    in_address = _ADDRESS_JOINT.search(fold(f"{earlier[-1].text[-24:]} {text[:48]}"))
    return bool(OPENER.match(opening) or in_address)


def _is_last(span: Span, text: str) -> bool:
    return not any(map(str.isalnum, text[span.end :]))
