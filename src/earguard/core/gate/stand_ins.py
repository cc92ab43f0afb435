"""Tags for a speech engine, such as SSML. While a reply is checked, each is one character: a stand-in.

A stand-in folds to "*", which every check reads past, so they all see what the voice will say.
"""

import re
from typing import NamedTuple

from earguard.core.text.characters import STAND_INS

STAND_IN = re.compile(f"[{chr(STAND_INS[0])}-{chr(STAND_INS[-1])}]")


class VoiceTag(NamedTuple):
    written: str
    # What follows the stand-in, if `written` is a whole element that says how to pronounce just that.
    content: str = ""

    @property
    def is_paired(self) -> bool:
        """Whether it opens or closes an element, whose other tag needs it."""
        return not self.content and re.fullmatch("</?[A-Za-z].*(?<!/)>", self.written, re.DOTALL) is not None


class VoiceTags(dict[str, VoiceTag]):
    """Those of one reply, by their stand-ins."""

    def add(self, tag: VoiceTag) -> str:
        self[stand_in := chr(STAND_INS[len(self)])] = tag
        return stand_in

    @property
    def is_full(self) -> bool:
        return len(self) >= len(STAND_INS) - 1

    def paired_in(self, text: str) -> str:
        """The stand-ins that must stay when a text is replaced."""
        return "".join(char for char in text if char in self and self[char].is_paired)
