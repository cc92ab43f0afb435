"""Which of a speech model's audio may be played: only what is sure to say text that passed the gate.

Audio and transcript aren't aligned, so checked letters are turned into time at the fastest speaking rate.
Checked text that no audio says, because the gate changed it or earguard wrote it, is `owed` until some does.
"""

import math
import re
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, takewhile
from operator import eq

from earguard.core.text.characters import HAN_CHARACTER, bare
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.sentences import AFTER_SENTENCE
from earguard.core.text.terms import terms_of
from earguard.core.text.text import read

# Two minutes of 24 kHz audio.
MAX_HELD_BYTES = 6 << 20
# Letters a second, as multiples of a pack's rate. Blanks and marks may take no time, so they don't count.
FASTEST, USUAL, SLOWEST = 1.3, 0.8, 0.5

# A figure is a word of its own, unless it is a zero, which may add nothing to one.
_LETTERS_IN_FIGURE = 2.5

_FIGURE = re.compile("[1-9]")
_DECIMALS = re.compile(r"\d[.,]\d\d?(?!\d)")


class Voice:
    """How a session's audio and text relate. `speed` is the session's own setting."""

    def __init__(self, languages: Sequence[str], bytes_per_ms: int, speed: float = 1) -> None:
        self.languages, self.bytes_per_ms = languages, bytes_per_ms
        packs = sorted(map(language, (REFERENCE, *languages)), key=lambda pack: pack.chars_per_second)
        times = {pack.script: 1000 / pack.chars_per_second / speed for pack in packs}
        self._letter_ms, self._han_ms = times["Latin"], times.get("Han", times["Latin"])
        self.break_offs = {str(pack["gate.BREAK_OFF"]) for pack in packs if pack.code in languages}

    def allow_for(self, other: "Voice") -> None:
        """From now on, the audio may be either voice's."""
        self.bytes_per_ms = min(self.bytes_per_ms, other.bytes_per_ms)
        self._letter_ms = min(self._letter_ms, other._letter_ms)
        self._han_ms = min(self._han_ms, other._han_ms)

    def time_ms(self, letters: str, rate: float) -> float:
        han = 0 if letters.isascii() else len(HAN_CHARACTER.findall(letters))
        others = len(letters) - han + (_LETTERS_IN_FIGURE - 1) * len(_FIGURE.findall(letters))
        return (han * self._han_ms + others * self._letter_ms) / rate

    def said_in(self, text: str, duration_ms: float, rate: float = USUAL) -> str:
        times = accumulate(self.time_ms(bare(char), rate) for char in text)
        return text[: sum(1 for _ in takewhile(lambda at_ms: at_ms <= duration_ms, times))]


class Take:
    """One piece of a model's audio, with its transcript."""

    def __init__(self, item_id: str) -> None:
        self.item_id = item_id
        self.transcript = self.letters = ""
        self.held = bytearray()
        self.released = 0
        # Whether the transcript is known to cover all the audio, and whether all of that has come.
        self.is_transcribed = self.is_complete = False
        self.is_spoilt = False
        # How much of the owed text it says, as last worked out.
        self.compared_with, self.says = ("", ""), 0

    def add_text(self, text: str) -> None:
        self.transcript += text
        self.letters += bare(text)

    def spoil(self) -> None:
        """No more of it is played, so its text stays owed."""
        self.held, self.is_spoilt = bytearray(), True


class HeldAudio:
    def __init__(self, voice: Voice) -> None:
        self.takes: deque[Take] = deque()
        self._voice = voice
        self.owed = self._letters = ""

    @property
    def is_owing(self) -> bool:
        return bool(self._letters)

    def add_checked(self, text: str) -> None:
        self.owed += text
        self._letters += bare(text)

    def add_audio(self, take: Take, audio: bytes) -> None:
        if take.is_spoilt or sum(len(each.held) for each in self.takes) + len(audio) > MAX_HELD_BYTES:
            take.spoil()
        else:
            take.held += audio

    def release(self, least_ms: int = 0) -> bytes:
        """What may be played now. Until a take is all checked, nothing unless its text covers `least_ms`."""
        audio = b""
        while self.takes and not (take := self.takes[0]).is_spoilt:
            if take.is_transcribed and take.compared_with != (self.owed, take.transcript):
                take.compared_with, take.says = (self.owed, take.transcript), self._said_by(take)
            said = take.says
            size = len(take.held)
            if size and not said:
                covered_ms = self._covered_ms(take)
                end = covered_ms * self._voice.bytes_per_ms if covered_ms >= least_ms else 0
                size = min(size, max(end - take.released, 0))
            audio += take.held[:size]
            del take.held[:size]
            take.released += size
            if not (said and take.is_complete and take.released):
                break
            self._settle(said)
            self.takes.popleft()
        return audio

    def drop(self) -> list[Take]:
        """Give up the audio that is left. The sentence in which it ended is owed from its start."""
        dropped, self.takes = [*self.takes], deque()
        if dropped:
            self._forget_broken_sentence(take := dropped[0])
            heard = self._voice.said_in(self.owed, take.released / self._voice.bytes_per_ms, SLOWEST)
            self._settle(_last_sentence_start(heard))
        return dropped

    def _forget_broken_sentence(self, take: Take) -> None:
        """Half a sentence that the gate broke off isn't worth saying again."""
        for mark in self._voice.break_offs:
            before, found, after = self.owed.rpartition(mark)
            if found and bare(after) and take.transcript.lstrip().startswith(before := before.strip()):
                if not take.transcript.lstrip()[len(before) :].lstrip().startswith(mark):
                    self.owed = before[: _last_sentence_start(before)] + after
                return

    def _settle(self, length: int) -> None:
        self.owed = self.owed[length:]
        self._letters = bare(self.owed)

    def _covered_ms(self, take: Take) -> int:
        checked, other = sorted((self._letters, take.letters), key=len)
        if not other.startswith(checked):
            checked = checked[: sum(takewhile(bool, map(eq, checked, other)))]
        return math.floor(self._voice.time_ms(checked, FASTEST))

    def _said_by(self, take: Take) -> int:
        """How much of the owed text a whole transcript says, or 0 if it says anything else."""
        if not (take.letters and self._letters):
            return 0
        if self._letters.startswith(take.letters):
            end = len(self.owed)
            if self._letters != take.letters:
                counts = accumulate(len(bare(char)) for char in self.owed)
                end = sum(count <= len(take.letters) for count in counts)
            if _DECIMALS.findall(self.owed[:end]) == _DECIMALS.findall(take.transcript):
                return end
        elif take.letters.startswith(self._letters):
            return 0
        # A transcript may have "twelve" for "12".
        vocabulary = read(self.owed, self._voice.languages).vocabulary
        ours, theirs = (terms_of(text, vocabulary).bare() for text in (self.owed, take.transcript))
        return len(self.owed) if ours and ours == theirs else 0


def _last_sentence_start(text: str) -> int:
    return max((end.start() for end in AFTER_SENTENCE.finditer(text)), default=0)
