"""Reading tokens as a model writes them: `[PHONE_1]`, but also `[PHONE]`, `<phone 1>` or `PHONE_1`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import TOKEN
from earguard.core.pii.vault.entries import Entry
from earguard.core.pii.vault.vault import Vault
from earguard.core.text.matching.matcher import Matcher

BRACKETS = {
    "[[": "]]",
    "{{": "}}",
    r"\[": r"\]",
    "[": "]",
    "<": ">",
    "{": "}",
    "【": "】",
    "［": "］",
    "〔": "〕",
}
_PUBLIC = "PUBLIC_"
_JOINT = r"(?:\\?_|[ -])"
_NAME_AND_NUMBER = re.compile(r"(\w.*?)[\W_]*([0-9]*)\W*\Z")
_NOT_IN_NAME = re.compile("[^A-Z0-9]+")


class WrittenToken(NamedTuple):
    start: int
    end: int
    # As in the vault's tokens: "PUBLIC_PHONE". The number is "" if the model left it out.
    name: str
    number: str
    is_bracketed: bool
    is_in_capitals: bool

    @property
    def kind(self) -> str:
        return self.name.removeprefix(_PUBLIC)

    def candidates(self, vault: Vault) -> list[Entry]:
        """Every entry of its name, whatever the number."""
        return [entry for entry in vault.entries if entry.token.rpartition("_")[0] == f"[{self.name}"]

    def entry(self, vault: Vault) -> Entry | None:
        """The one entry that it can mean."""
        if self.number:
            return vault.get(f"[{self.name}_{int(self.number)}]")
        candidates = self.candidates(vault)
        return candidates[0] if len(candidates) == 1 else None


class TokenReader:
    """Get it from `token_reader`. It reads text as it was written, since case matters."""

    def __init__(self, own_kinds: tuple[str, ...]) -> None:
        self.kinds = (*Kind, *map(str.upper, own_kinds))
        self.names = [prefix + kind for kind in self.kinds for prefix in ("", _PUBLIC)]
        name = (
            f"(?:PUBLIC{_JOINT})?(?:{'|'.join(re.escape(kind).replace('_', _JOINT) for kind in self.kinds)})"
        )
        inside = f"(?i: ?{name}(?:{_JOINT}?[0-9]{{1,3}})? ?)"
        pairs = (re.escape(opening) + inside + re.escape(closing) for opening, closing in BRACKETS.items())
        # With one bracket or none, only the number shows that it is a token.
        bare = rf"(?:\[|(?<![A-Za-z0-9_])){name}\\?_[0-9]{{1,3}}(?:\]|(?![A-Za-z0-9_\]]))"
        self._in_speech = Matcher("|".join([TOKEN.pattern, *pairs, bare]))
        self._in_any_case = Matcher(f"{self._in_speech.pattern}|(?i:{bare})")

    def at(self, text: str, start: int) -> WrittenToken | None:
        found = self._in_speech.match(text, start)
        return _written(found) if found else None

    def could_be_at(self, text: str, start: int) -> bool:
        return self._in_speech.could_match(text, start)

    def all_in(self, text: str) -> Iterator[WrittenToken]:
        """Also those like `phone_1`, for which speech doesn't wait."""
        return map(_written, self._in_any_case.finditer(text))


# By the names of a policy's own kinds.
token_reader = lru_cache(maxsize=16)(TokenReader)


def _written(found: re.Match[str]) -> WrittenToken:
    text = found[0]
    name, number = _NAME_AND_NUMBER.findall(text.upper())[0]
    return WrittenToken(
        *found.span(), _NOT_IN_NAME.sub("_", name), number, not text[0].isalpha(), text.isupper()
    )
