"""Tokens such as [CARD_1] become words."""

import re
from collections.abc import Collection

from earguard.core.gate.stage import WAIT, Beginning, Check, Swap, Verdict, context_before
from earguard.core.gate.wording import Wording
from earguard.core.pii import TOKEN, Kind, Vault

BEGINNINGS = [Beginning("[")]
_BRACKETED = re.compile(r"\[(?:[A-Z][A-Z0-9_]{0,74}(?:\]|\Z)|\Z)")
_KINDS = frozenset(Kind)


class Tokens(Check):
    def __init__(self, vault: Vault, wording: Wording, custom_kinds: Collection[str]) -> None:
        self.candidates = _BRACKETED
        self._vault = vault
        self._wording = wording
        self._custom_kinds = custom_kinds

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        token, before = found[0], context_before(text, found.start())
        if not token.endswith("]"):
            return WAIT
        if entry := self._vault.get(token):
            return Swap(found.end(), self._wording.known(entry, before))
        numbered = TOKEN.fullmatch(token)
        kind = token[1:-1].rpartition("_")[0] if numbered else token[1:-1]
        kind = kind.removeprefix("PUBLIC_") if numbered else kind
        if kind in _KINDS or kind in map(str.upper, self._custom_kinds):
            return Swap(found.end(), self._wording.unknown(kind, before))
        return Swap(found.end(), token[1:-1].replace("_", " ")) if numbered else None
