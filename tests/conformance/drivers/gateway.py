"""Any OpenAI client: a header names the session, and the context rides in the body."""

from conformance.hosted import SESSION, Hosted


class Plain(Hosted):
    context = None

    def headers(self):
        return {"X-Session-Id": SESSION}

    def fields(self):
        return {"earguard": self.context}

    async def hand_over(self, context):
        self.context = context


DRIVER = Plain
