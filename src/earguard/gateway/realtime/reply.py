"""One turn: to the driver it is both the model and the listener, and between the two it holds the audio."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from earguard.core.audio import USUAL, HeldAudio, Voice
from earguard.core.envelope import ToolCall
from earguard.core.text.characters import bare
from earguard.core.turns.prompt import Prompt
from earguard.core.turns.request import Request
from earguard.gateway.realtime.client.output import Output
from earguard.gateway.realtime.vendor import Vendor
from earguard.gateway.replies import summary_of
from earguard.guard import Guard
from earguard.guard.attempt import Attempt
from earguard.upstream import Delta, UpstreamError
from earguard.web.errors import ApiError, log

_RECITALS = 2
# A first word that plays at once is over before the second has passed, so the start waits briefly for more.
_START_MS, _START_WAIT_S = 600, 0.11
# Even under a short `upstream_timeout_s`, the sentence that reports a time-out gets this long to begin.
LEAST_PATIENCE_S = 3.0
_UNSPOKEN = {
    "type": "server_error",
    "code": "speech_unchecked",
    "message": "The model didn't say the checked text.",
}


def patience_s(guard: Guard) -> float:
    return max(guard.policy.upstream_timeout_s, LEAST_PATIENCE_S)


class Reply:
    def __init__(self, guard: Guard, vendor: Vendor, output: Output, starts_ms: float) -> None:
        """Its audio can't begin to play before `starts_ms`, when the last reply's ends."""
        self.output, self.turn_id = output, ""
        # When all that was sent can have been played, at the earliest.
        self.ends_ms = starts_ms
        # Whether the client was sent all of it, and hasn't cut it short.
        self.is_whole = False
        # Given once the vendor has settled the format.
        self.voice: Voice | None = None
        self._guard, self._vendor = guard, vendor
        self._attempt: Attempt | None = None
        self._start: asyncio.TimerHandle | None = None
        self._least_ms = _START_MS

    async def run(self, session_id: str, request: Request) -> None:
        assert self.voice
        self._voice, self._audio = self.voice, HeldAudio(self.voice)
        signs_of_life = self._vendor.signs_of_life
        self._attempt = Attempt(self._guard, session_id, request, self, self, fills_silence=False)
        self.output.summary = {"session_id": session_id, "earguard": summary_of(await self._attempt.run())}
        self._vendor.context.delete_unscreened()
        async for _ in self._say_what_is_owed():
            pass
        if self._attempt.muted:
            self.cut_off("turn_detected")
        elif self._audio.is_owing:
            log.warning("Turn %s wasn't played whole: the model didn't say the checked text.", self.turn_id)
            self.output.end(self._heard(), self._vendor.take_usage(), "failed", error=_UNSPOKEN)
            # Every later response would wait behind the one that it never ended.
            if self._vendor.signs_of_life == signs_of_life:
                raise ApiError(502, "upstream_error", "The model's server stopped answering.")
        else:
            self.is_whole = True
            self.output.end(self.output.text, self._vendor.take_usage())

    def cut_off(self, reason: str) -> None:
        if self.output.is_done:
            return
        if self._attempt:
            self._attempt.mute()
            self._vendor.abandon()
            self._drop_audio()
        self.output.end(self._heard(), self._vendor.take_usage(), "cancelled", reason=reason)

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        async for _ in self._say_what_is_owed():
            yield Delta()
        # Under the JSON contract the model's own audio would be the JSON.
        aloud = self.output.is_aloud and prompt.json_turn_id is None
        async with aclosing(self._vendor.answer(prompt, self._audio, aloud=aloud)) as deltas:
            async for delta in deltas:
                yield delta
                self._release()

    async def close(self) -> None:
        """The socket is the call's."""

    async def begin(self, turn_id: str) -> None:
        self.turn_id = turn_id

    async def say(self, text: str) -> None:
        if not text or self.output.is_done:
            return
        self.output.add_text(text)
        if self.output.is_aloud:
            self._audio.add_checked(text)
            self._release()
        else:
            self._play(self._voice.time_ms(bare(text), USUAL))

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        for call in calls:
            self.output.add_call(call)

    @property
    def _is_muted(self) -> bool:
        return self._attempt is None or self._attempt.muted

    async def _say_what_is_owed(self) -> AsyncGenerator[None, None]:
        """Have the model say the checked text that its own audio didn't. Yields at each sign of life."""
        self._release()
        self._drop_audio()
        for _ in range(_RECITALS):
            if self._is_muted or not self._audio.is_owing:
                return
            text = self._audio.owed.strip()
            room = 100 + 8 * len(text)  # Figures may come back as words.
            try:
                async with aclosing(self._vendor.recite(text, self._audio)) as deltas:
                    while room > 0 and not self._is_muted:
                        async with asyncio.timeout(patience_s(self._guard)):
                            if (delta := await anext(deltas, None)) is None:
                                break
                        room -= len(delta.text)
                        self._release()
                        yield
            except (UpstreamError, TimeoutError) as error:
                log.warning(
                    "The model failed in turn %s: %s", self.turn_id, str(error) or "no answer in time"
                )
            self._drop_audio()

    def _release(self) -> None:
        takes, speech = self._audio.takes, self.output.speech
        if takes and takes[0].held and self._start is None:
            self._start = asyncio.get_running_loop().call_later(_START_WAIT_S, self._stop_waiting)
        if takes and speech and not self._is_muted:
            source = takes[0].item_id
            if audio := self._audio.release(self._least_ms):
                self._least_ms = 0
                speech.source = source if not speech.audio_ms or speech.source == source else None
                speech.audio_ms += (duration_ms := len(audio) / self._voice.bytes_per_ms)
                self._play(duration_ms)
                self.output.add_audio(audio)

    def _stop_waiting(self) -> None:
        self._least_ms = 0
        self._release()

    def _play(self, duration_ms: float) -> None:
        self.ends_ms = max(self.ends_ms, self._guard.clock()) + duration_ms

    def _drop_audio(self) -> None:
        for take in self._audio.drop():
            if take.held or take.released:
                self._vendor.context.truncate(take.item_id, take.released // self._voice.bytes_per_ms, None)

    def _heard(self) -> str:
        text, speech = self.output.text, self.output.speech
        return self._voice.said_in(text, speech.audio_ms) if speech and self.output.is_aloud else text
