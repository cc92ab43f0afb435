"""Stops a reply that recites hidden instructions, however it is spaced or cased."""

from earguard.core.gate.passages import (
    HAN_HEADS,
    KEY_LETTERS,
    LETTERS,
    MAX_HEAD_LETTERS,
    Passages,
    letters_of,
    opening_break,
)
from earguard.core.gate.patterns import cue
from earguard.core.gate.prompt_roles import Role
from earguard.core.gate.requests import is_negated, last_clause, last_sentence
from earguard.core.gate.stage import CONTEXT_CHARS, Stage, context_before
from earguard.core.replies import Reason


class Recitals(Stage):
    """Speaks a passage's first few words, which any reply might share, and holds what goes on matching."""

    def __init__(self, passages: Passages, before: str) -> None:
        self._passages = passages
        self._before = before[-CONTEXT_CHARS:]
        letters = letters_of(self._before)
        self._letters = (letters if len(letters) >= MAX_HEAD_LETTERS else letters_of(before))[
            -MAX_HEAD_LETTERS:
        ]
        self._held = ""
        self._open: list[tuple[int, str]] = []  # where a match is held from, and the letters it lacks

    def feed(self, text: str) -> str:
        start, window = len(self._before), self._before + self._held + text
        self._open = [(start + held_from, lacking) for held_from, lacking in self._open]
        for end in range(len(window) - len(text) + 1, len(window) + 1):
            if letters := LETTERS[ord(window[end - 1])]:
                self._advance(letters, window, end)
                if any(not lacking for _, lacking in self._open):
                    self.reason = Reason.HIDDEN_INSTRUCTIONS
                    break
        cut = min(self._open)[0] if self._open else len(window)
        self._before, self._held = context_before(window, cut), window[cut:]
        self._open = [(held_from - cut, lacking) for held_from, lacking in self._open]
        return window[start:cut]

    def finish(self) -> str:
        return self._held

    @property
    def held_chars(self) -> int:
        return len(self._held)

    @property
    def is_idle(self) -> bool:
        return not self._open

    def _advance(self, letters: str, text: str, end: int) -> None:
        self._letters = said = (self._letters + letters)[-MAX_HEAD_LETTERS:]
        self._open = [
            (held_from, lacking[len(letters) :])
            for held_from, lacking in self._open
            if lacking.startswith(letters[: len(lacking)])
        ]
        for head, rest, role in self._passages.with_key(said[-KEY_LETTERS:]):
            if said.endswith(head) and _is_recited(role, context_before(text, end), head):
                self._open.append((end, rest))
        for chars, length in enumerate(() if letters.isascii() else HAN_HEADS, 1):
            if end > chars and not opening_break().match(text, end - chars - 1):
                continue
            for head, rest, role in self._passages.with_key(said[-length:]):
                if len(head) == length and _is_recited(role, context_before(text, end), head):
                    self._open.append((end - 1, rest))


def _is_recited(role: Role, text: str, head: str) -> bool:
    """Whether the agent discloses the head that ends the text. "I never give advice" only obeys it."""
    start, letters = len(text), 0
    while start and letters < len(head):
        start -= 1
        letters += len(LETTERS[ord(text[start])])
    if role is Role.CONFIDENTIAL or cue("DISCLOSURES").search(text, 0, start):
        return True
    sentence = last_sentence(text[:start])
    if role is Role.WITHHELD:
        return not (cue("FIRST_PERSON").search(sentence) and is_negated(sentence))
    return role is Role.DIRECTIVE and not cue("FIRST_PERSON").search(last_clause(sentence))
