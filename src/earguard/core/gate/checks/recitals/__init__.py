"""Stops a reply that recites hidden instructions, however it is spaced or cased."""

from earguard.core.gate.check import Check
from earguard.core.gate.checks.recitals.passages import (
    KEY_LETTERS,
    RECITAL_LETTERS,
    SIGN_LETTERS,
    Passages,
    letters_of,
)
from earguard.core.gate.checks.recitals.roles import Role
from earguard.core.gate.context import END, Context, ReplySoFar
from earguard.core.gate.cues import last_clause, last_sentence
from earguard.core.replies import Reason
from earguard.core.text.characters import HAN

# What a reply has just before a Han clause that is held from its start.
_BEFORE_HAN_CLAUSE = f"[^{HAN}]|{{gate.INTRODUCING}}"


class Recitals(Check):
    """Speaks a passage's first few words, which any reply might share, and holds what goes on matching."""

    @staticmethod
    def applies(context: Context) -> bool:
        return bool(context.instructions) and context.from_model

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._passages = Passages(context.instructions, context.policy.languages)
        self._letters = b" " * RECITAL_LETTERS  # the last that were said
        self._clear = 0  # how many more can't end a key
        # Each match in progress: how far before the reply's end it is held from, and the letters it lacks.
        self._open: list[tuple[int, bytes]] = []

    def feed(self, reply: ReplySoFar) -> str:
        folded, signs = reply.folded[reply.new :], self._passages.signs
        letters = self._letters + letters_of(folded)
        end, size = RECITAL_LETTERS + self._clear + 1, len(letters)
        while end <= size:
            if hash(letters[end - SIGN_LETTERS : end]) not in signs:
                end += KEY_LETTERS - SIGN_LETTERS + 1
            elif hash(letters[end - KEY_LETTERS : end]) not in signs:
                end += 1
            else:
                break
        if end <= size or self._open or not (folded.isascii() or signs.isdisjoint(map(hash, folded))):
            return self._follow(reply)
        self._letters, self._clear = letters[-RECITAL_LETTERS:], end - size - 1
        return reply.piece

    def _follow(self, reply: ReplySoFar) -> str:
        """Take a piece in which a head may end or a match go on, a character at a time."""
        done, size, signs = reply.new - self.undecided, len(reply.raw), self._passages.signs
        matches = [(reply.new - distance, lacking) for distance, lacking in self._open]
        self._clear = 0
        for end, char in enumerate(reply.folded[reply.new :], reply.new + 1):
            if not (letters := letters_of(char)):
                continue
            self._letters = (self._letters + letters)[-RECITAL_LETTERS:]
            if matches:
                going = (each for each in matches if each[1].startswith(letters[: len(each[1])]))
                matches = [(at, lacking[len(letters) :]) for at, lacking in going]
            if hash(char) in signs or hash(self._letters[-KEY_LETTERS:]) in signs:
                matches += self._begun(reply, end)
            if matches and not all(lacking for _, lacking in matches):
                self.reason = Reason.HIDDEN_INSTRUCTIONS
                break
        matches = matches if self.reason or not reply.piece.endswith(END) else []
        self._open = [(size - held_from, lacking) for held_from, lacking in matches]
        self.undecided = max(self._open)[0] if matches else 0
        return reply.raw[done : size - self.undecided]

    def _begun(self, reply: ReplySoFar, end: int) -> list[tuple[int, bytes]]:
        """The matches whose head ends here. The last character of a Han head is held too."""
        keys, folded = [(end, self._letters[-KEY_LETTERS:])], reply.folded
        for start in () if folded[end - 1].isascii() else range(max(0, end - 2), end):
            if start == 0 or self.settings.vocabulary[_BEFORE_HAN_CLAUSE].match(folded, start - 1):
                keys.append((end - 1, folded[start:end].encode(errors="ignore")))
        return [
            (held_from, rest)
            for held_from, key in keys
            if hash(key) in self._passages.signs
            for head, rest, role in self._passages.with_key(key)
            if self._letters.endswith(head) and self._is_recited(role, reply, end, head)
        ]

    def _is_recited(self, role: Role, reply: ReplySoFar, end: int, head: bytes) -> bool:
        """Whether the agent discloses the head that ends here. "I never give advice" only obeys it."""
        cues, leading, letters = self.settings.cues, reply.before(end), 0
        while leading and letters < len(head):
            leading, letters, end = leading[:-1], letters + len(letters_of(leading[-1])), end - 1
        if role is Role.CONFIDENTIAL or cues.within("DISCLOSURES", leading):
            return True
        words = last_sentence(leading) if role is Role.WITHHELD else last_clause(last_sentence(leading))
        is_own = cues.within("FIRST_PERSON", words) or cues.is_polite(reply.raw_before(end, len(words)))
        if role is Role.WITHHELD:
            return not (is_own and cues.is_negated(words))
        return role is Role.DIRECTIVE and not is_own
