"""A track is one telling of a call: the speech that lies at the same place in every item of a list.

An export has several, such as the turns, their words, and the words with punctuation. Each is a conversation.
"""

import re
from collections.abc import Callable

from earguard.core.text.characters import has_han
from earguard.transcripts.conversation import Conversation, run_on
from earguard.transcripts.passage import PIECE_CHARS, FileSearch, Passage, cut_point
from earguard.transcripts.records.fields import Field

_LINE = re.compile(r"[^\r\n]+")
_ONE_WORD = re.compile(r"\s*\S{1,64}\s*")
_LONGEST_HAN_WORD = 4
# Recognisers give these as words of their own, or at the start of a word's second half.
_CLINGING = (*".,?!;:@-_'’%",)
# A long list of words is read in stretches that overlap, so that each value is whole in one of them.
MOST_WORDS, OVERLAP = 1000, 60


class Track:
    """`heard` is told of each passage that has been read."""

    def __init__(self, search: FileSearch, heard: Callable[[Passage, "Track"], None]) -> None:
        self.conversation = Conversation(search, running=False)
        self._search, self._heard = search, heard
        # Words that wait for the rest of their list.
        self.words: list[Field] = []

    def add(self, field: Field, best: "Track") -> None:
        """`best` is the track of the best guess at the same speech, which may be this one."""
        series = field.entry.series
        is_listed = field.key.is_words or series.key.is_words
        field.is_word = (is_listed or not series.has_turns) and _is_one_word(field.text, is_listed)
        if self.words and not (self.words[0].entry.series is series and (field.is_word or is_listed)):
            self.read_words()
        if best is not self and not self.words:
            # The question may have had fewer guesses than its answer has.
            self.conversation.asked = best.conversation.asked if best.words else best.conversation.answered
        if field.is_word or (is_listed and self.words):
            self.words.append(field)
            if len(self.words) >= MOST_WORDS:
                overlap = self.words[-OVERLAP:]
                self.read_words()
                self.words = overlap
        else:
            series.has_turns = True
            self.read_lines(field)

    def read_words(self) -> None:
        words, self.words = self.words, []
        if not words:
            return
        phrase, text = Passage(""), ""
        # Some recognisers put the spaces in the words, and then one without a space goes on from the last.
        has_spaces = sum(word.text != word.text.strip() for word in words) * 2 > len(words)
        for word in words:
            is_joined = has_spaces or word.text.startswith((" ", *_CLINGING)) or text.endswith(" ")
            text = text + word.text if is_joined else run_on(text, word.text)
            word.readings.append((phrase, len(text) - len(word.text)))
        phrase.text = text
        self._hear(phrase)

    def read_lines(self, field: Field) -> None:
        for line in _LINE.finditer(field.text):
            start = line.start()
            while start < line.end():
                text = field.text[start : min(start + PIECE_CHARS, line.end())]
                if start + len(text) < line.end():
                    text = text[: cut_point(text, self._search)]
                field.readings.append((passage := Passage(text), -start))
                self._hear(passage)
                start += len(text)

    def _hear(self, passage: Passage) -> None:
        self.conversation.hear(passage)
        self._heard(passage, self)


def _is_one_word(text: str, is_listed: bool) -> bool:
    return bool(_ONE_WORD.fullmatch(text)) and (
        is_listed or len(text) <= _LONGEST_HAN_WORD or not has_han(text)
    )
