"""ElevenLabs: the client names the session, and barge-in leaves the old stream open.

What `init` prints was checked once against the elevenlabs SDK 2.86.0. The open stream and
system__message_to_speak come from users' reports, not from ElevenLabs' documentation.
"""

from conformance.hosted import SESSION, Hosted


class ElevenLabs(Hosted):
    def fields(self):
        return {"elevenlabs_extra_body": {"session_id": SESSION}}

    def cut_short(self, message):
        return {**message, "content": message["content"][:3] + "..."}

    async def hang_up_stream(self):
        pass


DRIVER = ElevenLabs
