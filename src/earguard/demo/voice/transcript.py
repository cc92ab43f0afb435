"""One call as the page shows it. The caller's words are masked on their way there."""

import asyncio
from typing import Any

from earguard.adapters.pipecat import PipecatCall
from earguard.core.reasons import why
from earguard.core.text.spoken_language import language_of
from earguard.core.text.text import read
from earguard.core.tools import is_consent
from earguard.core.turns.session.record import TurnRecord
from earguard.demo import clinic
from earguard.demo.report import decisions

PageEvent = dict[str, Any]

_PAGE_LANGUAGES = ("en", "zh")


class Transcript:
    def __init__(self, call: PipecatCall) -> None:
        self.events: asyncio.Queue[PageEvent] = asyncio.Queue()
        # Raw, so that a turn can be read out later. They go when the call ends.
        self.words_by_turn: dict[str, str] = {}
        self.language = "en"
        self._call = call
        self._words = ""
        # What the latest reply has said, until it has played to its end.
        self._unheard = ""

    def send(self, kind: str, **fields: object) -> None:
        self.events.put_nowait({"type": kind, **fields})

    def heard_so_far(self, text: str) -> None:
        self.send("interim", text=_without_numbers(self._call.caption(text)))

    def heard(self, text: str) -> None:
        self.send("interim", text=None)
        if text:
            is_early = any(mark in self._unheard for mark in "?？") and is_consent(text)
            self.take_words(text)
            if is_early:
                self.send("early")
            self._call.next_turn(documents=clinic.documents_for(text))

    def take_words(self, text: str) -> None:
        self._words, self.language = text, language_of(text, self.language)
        self.send("caller", text=self._call.caption(text))

    def reply_began(self, turn_id: str) -> None:
        self._unheard = ""
        self.words_by_turn.setdefault(turn_id, self._words)
        self.send("turn", turn_id=turn_id)

    def replied(self, turn_id: str, text: str, is_spoken: bool) -> None:
        self._unheard += text
        self.send("reply", turn_id=turn_id, text=text, is_spoken=is_spoken)

    def played(self, turn_id: str) -> None:
        self._unheard = ""
        self.send("played", turn_id=turn_id)

    def silenced(self) -> None:
        self.send("silenced", why={code: why("interrupted", code) for code in _PAGE_LANGUAGES})

    def recorded(self, record: TurnRecord) -> None:
        worded = {code: [*decisions(record, code)] for code in _PAGE_LANGUAGES}
        self.send("record", turn_id=record.turn_id, record=record, decisions=worded)


def _without_numbers(text: str) -> str:
    """Half a card number isn't yet recognisable as one."""
    for run in reversed(read(text).numbers):
        text = f"{text[: run.start]}•••{text[run.end :]}"
    return text
