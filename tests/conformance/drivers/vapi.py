"""Vapi: the call is in the body, and the history is a transcription of what was played.

Written from Vapi's API description. What `init` prints was checked once against vapi_server_sdk 3.0.0.
Whether Vapi closes the stream on barge-in, and how it cuts the history, are unknown.
"""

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
