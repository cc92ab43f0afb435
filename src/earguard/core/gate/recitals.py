"""Stops a reply that recites hidden instructions, however it is spaced or cased."""

from earguard.core.gate.instructions import KEY_LETTERS, LETTERS, MAX_HEAD_LETTERS, passages_of
from earguard.core.gate.stage import Stage
from earguard.core.languages import gather
from earguard.core.replies import Reason

_FIRST_PERSON = tuple(phrase.translate(LETTERS) for phrase in gather("gate", "FIRST_PERSON"))
_KEPT_LETTERS = MAX_HEAD_LETTERS + max(map(len, _FIRST_PERSON))


class Recitals(Stage):
    """Speaks a passage's first few words, which any reply might share, and holds what goes on matching."""

    def __init__(self, instructions: tuple[str, ...]) -> None:
        self._passages = passages_of(instructions)
        self._letters = ""
        self._held = ""
        self._open: list[tuple[int, str]] = []  # where in `_held` a match is held from, and what it lacks

    def feed(self, text: str) -> str:
        if not self._open:
            letters = self._letters + text.translate(LETTERS)
            passages = self._passages
            for end in range(len(self._letters) + 1, len(letters) + 1):
                if letters[end - KEY_LETTERS : end] in passages:
                    break
            else:
                self._letters = letters[-_KEPT_LETTERS:]
                return text
        return self._follow(text)

    def finish(self) -> str:
        return self._held

    @property
    def held_chars(self) -> int:
        return len(self._held)

    def _follow(self, text: str) -> str:
        start = len(self._held)
        text = self._held + text
        for position in range(start, len(text)):
            if letters := LETTERS[ord(text[position])]:
                self._advance(letters, position + 1)
                if any(not lacking for _, lacking in self._open):
                    self.reason = Reason.HIDDEN_INSTRUCTIONS
                    break
        cut = self._open[0][0] if self._open else len(text)
        self._held = text[cut:]
        self._open = [(held_from - cut, lacking) for held_from, lacking in self._open]
        return text[:cut]

    def _advance(self, letters: str, end: int) -> None:
        self._letters = said = (self._letters + letters)[-_KEPT_LETTERS:]
        self._open = [
            (held_from, lacking[len(letters) :])
            for held_from, lacking in self._open
            if lacking.startswith(letters[: len(lacking)])
        ]
        for head, rest, confidential in self._passages.get(said[-KEY_LETTERS:], ()):
            if said.endswith(head) and (confidential or not said[: -len(head)].endswith(_FIRST_PERSON)):
                self._open.append((end, rest))
