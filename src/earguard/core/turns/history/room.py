"""What the model is told to call each of several speakers. A name is an outsider's text."""

import re

import msgspec

from earguard.core.envelope import ContentSegment, Origin
from earguard.core.turns.history.wrapped import NAME, SAID_BY
from earguard.core.turns.screen import Screener

# With more figures than a nickname has, it may be an account or a phone number.
_NO_NAME = re.compile(r"(?i)^speaker|(?:\d\D*){4}")
_JOINS = re.compile(r"[_.-]|(?<=[a-z])(?=[A-Z])")
_MOST_WORDS = 3


class Room:
    """A speaker whose name can't be shown has a number, which follows their place in `speakers`."""

    def __init__(self, speakers: list[str], screener: Screener) -> None:
        self._numbers = {speaker: at for at, speaker in enumerate(dict.fromkeys(speakers), 1)}
        self._screener = screener
        self._names: dict[str, str] = {}

    def labels(self, speaker: str, given: str) -> str:
        """A turn's labels, as JSON, with who said it in place of whoever the turn itself names."""
        if speaker not in self._numbers:
            return given
        if speaker not in self._names:
            self._names[speaker] = speaker if self._is_name(speaker) else f"speaker {self._numbers[speaker]}"
        others = {key: value for key, value in msgspec.json.decode(given or "{}").items() if key != "speaker"}
        return msgspec.json.encode({SAID_BY: self._names[speaker], **others}).decode()

    def _is_name(self, speaker: str) -> bool:
        if "NAME" in self._screener.policy.hide or not NAME.fullmatch(speaker) or _NO_NAME.search(speaker):
            return False
        words = _JOINS.sub(" ", speaker)
        if len(words.split()) > _MOST_WORDS:
            return False
        screened = self._screener.segment(ContentSegment(SAID_BY, Origin.ROOM_MESSAGE, words))
        return screened.text == words and not screened.lines_watched
