"""Vapi: the call is in the body, and the history is a transcription of what was played."""

import re

from conformance.hosted import SESSION, Hosted


class Vapi(Hosted):
    def fields(self):
        return {
            "call": {"id": SESSION, "type": "inboundPhoneCall"},
            "customer": {"number": "+14155550188"},
            "phoneNumber": {"number": "+12025550100"},
            "metadata": {},
        }

    async def play(self):
        await super().play()
        played = self.messages[-1]
        played["content"] = re.sub(r"[,.?!，。？]", "", played["content"]).replace(" 12", " twelve").lower()


DRIVER = Vapi
