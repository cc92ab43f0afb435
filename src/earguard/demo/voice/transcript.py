"""One call as the page shows it. The caller's words are masked on their way there."""

import asyncio
from typing import Any

from earguard.adapters.pipecat import PipecatCall
from earguard.core.text.spoken_language import language_of
from earguard.core.text.text import read
from earguard.core.turns.session.record import TurnRecord
from earguard.demo import clinic

PageEvent = dict[str, Any]


class Transcript:
    def __init__(self, call: PipecatCall) -> None:
        self.events: asyncio.Queue[PageEvent] = asyncio.Queue()
        # Raw, so that a turn can be read out later. They go when the call ends.
        self.words_by_turn: dict[str, str] = {}
        self.language = "en"
        self._call = call
        self._words = ""

    def send(self, kind: str, **fields: object) -> None:
        self.events.put_nowait({"type": kind, **fields})

    def heard_so_far(self, text: str) -> None:
        self.send("interim", text=_without_numbers(self._call.caption(text)))

    def heard(self, text: str) -> None:
        self.send("interim", text=None)
        if text:
            self.take_words(text)
            self._call.next_turn(documents=clinic.documents_for(text))

    def take_words(self, text: str) -> None:
        self._words, self.language = text, language_of(text, self.language)
        self.send("caller", text=self._call.caption(text))

    def reply_began(self, turn_id: str) -> None:
        self.words_by_turn.setdefault(turn_id, self._words)
        self.send("turn", turn_id=turn_id)

    def replied(self, turn_id: str, text: str, is_spoken: bool) -> None:
        self.send("reply", turn_id=turn_id, text=text, is_spoken=is_spoken)

    def played(self, turn_id: str) -> None:
        self.send("played", turn_id=turn_id)

    def silenced(self) -> None:
        self.send("silenced")

    def recorded(self, record: TurnRecord) -> None:
        self.send("record", turn_id=record.turn_id, record=record)


def _without_numbers(text: str) -> str:
    """Half a card number isn't yet recognisable as one."""
    for run in reversed(read(text).numbers):
        text = f"{text[: run.start]}•••{text[run.end :]}"
    return text
