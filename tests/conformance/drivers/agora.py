"""Agora: the URL names the session, and each message has a turn, a time and a source.

Written from Agora's documentation. The `llm` block that `init` prints was checked once against
agora-agents 2.12.0, which lacks eager_llm_response. Speech that began during a question but is stamped
after it is caught only by the estimate of speaking time.
"""

from conformance.driver import GREET
from conformance.hosted import SESSION, Hosted


class Agora(Hosted):
    path = f"/sessions/{SESSION}"
    turn_id = 0

    def fields(self):
        return {"turn_id": self.turn_id, "timestamp": self.clock(), "interruptable": True}

    def cut_short(self, message):
        metadata = {"source": "llm", "interrupted": True, "original": message["content"]}
        return {**super().cut_short(message), "metadata": metadata}

    async def greet(self):
        return await self.turn({"role": "user", "content": GREET, "metadata": {"source": "command"}})

    async def turn(self, *new):
        if new[0]["role"] == "user":
            self.turn_id += 1
            new = [{"metadata": {"source": "asr", "user": "ann"}, **self._stamp(), **new[0]}]
        speech = await super().turn(*new)
        self.messages[-1] = {"metadata": {"source": "llm"}, **self._stamp(), **self.messages[-1]}
        return speech

    def _stamp(self):
        return {"turn_id": self.turn_id, "timestamp": self.clock()}


DRIVER = Agora
