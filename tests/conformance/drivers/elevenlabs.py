"""ElevenLabs: the client names the session, and barge-in leaves the old stream open."""

from conformance.hosted import SESSION, Hosted


class ElevenLabs(Hosted):
    def fields(self):
        return {"elevenlabs_extra_body": {"session_id": SESSION}}

    def cut_short(self, message):
        return {**message, "content": message["content"][:3] + "..."}

    async def hang_up_stream(self):
        pass


DRIVER = ElevenLabs
