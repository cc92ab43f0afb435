"""The tests' stand-in vendor, made to stream a whole recording against the clock."""

import asyncio
import re
import sys
import time
from base64 import b64encode
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))

from support.vendors.realtime_server import BYTES_PER_MS, RealtimeServer, Session

FRAME_MS = 100


class PacedVendor(RealtimeServer):
    """Says `text` at `pace` times real time. Each word's transcript comes `lead_ms` of audio ahead of it.

    Piper gives no word times, so the words are spread over the recording by their length.
    """

    text, pace, lead_ms = "", 3.0, 0.0
    # When the caller's audio was committed and transcribed, the model was asked, and its first audio left.
    transcribed_at = asked_at = first_audio_at = 0.0

    def open_session(self, socket):
        return PacedSession(self, socket)


class PacedSession(Session):
    async def transcribe(self, item_id, words):
        self.server.transcribed_at = time.perf_counter()
        await super().transcribe(item_id, words)

    async def respond(self, asked):
        server, is_recital = self.server, asked.get("input") == []
        if not is_recital:
            server.asked_at = time.perf_counter()
        text = asked["instructions"].partition("\n")[2] if is_recital else server.text
        audio = await server.speak(text)
        length_ms = len(audio) / BYTES_PER_MS
        self.is_aloud, self.is_kept = True, not is_recital
        part = {"type": "output_audio", "transcript": ""}
        self.message = {"type": "message", "role": "assistant", "content": [part], "audio_ms": 0}
        await self.open(self.message)
        self.text_place = self.place

        words = [
            (min(max(length_ms * word.start() / len(text) - server.lead_ms, 0), length_ms), word[0])
            for word in re.finditer(r"\s*\S+", text)
        ]
        frames = [
            (at, audio[at * BYTES_PER_MS : (at + FRAME_MS) * BYTES_PER_MS])
            for at in range(0, int(length_ms) + 1, FRAME_MS)
        ]
        start = time.perf_counter()
        if not is_recital:
            server.first_audio_at = start
        for at_ms, piece in sorted(frames + words, key=lambda each: each[0]):
            if (wait_s := start + at_ms / 1000 / server.pace - time.perf_counter()) > 0:
                await asyncio.sleep(wait_s)
            if isinstance(piece, str):
                part["transcript"] += piece
                await self.send("response.output_audio_transcript.delta", **self.place, delta=piece)
            elif piece:
                self.message["audio_ms"] += len(piece) // BYTES_PER_MS
                await self.send("response.output_audio.delta", **self.place, delta=b64encode(piece).decode())
        await self.end("completed")
