"""One call to the clinic, whatever carries the words."""

from collections.abc import AsyncIterator
from uuid import uuid4

from earguard.core.turns.session.record import TurnRecord
from earguard.demo import clinic
from earguard.demo.desk import Desk
from earguard.guard import Guard

# A model could go on calling tools for ever.
_MAX_TOOL_ROUNDS = 4


class ClinicCall:
    """`record` and `tools_run` describe the latest turn. Call `session.played()` once it has been heard."""

    def __init__(self, guard: Guard) -> None:
        self.session = guard.session(uuid4().hex, system_prompt=clinic.PROMPT, tools=clinic.TOOLS)
        self.desk = Desk()
        self.record: TurnRecord | None = None
        self.tools_run: list[tuple[str, str]] = []

    async def answer(self, utterance: str) -> AsyncIterator[str]:
        """Stream the reply, running the tools that the guard releases on the way."""
        self.tools_run = []
        reply = self.session.hear(utterance, documents=clinic.documents_for(utterance))
        for rounds_left in range(_MAX_TOOL_ROUNDS, -1, -1):
            async for text in reply:
                yield text
            self.record = reply.record
            if not (reply.calls and rounds_left):
                return
            if reply.speech and not reply.speech.endswith(" "):
                yield " "
            results = {call.id: self.desk.run(call) for call in reply.calls}
            self.tools_run += [(call.name, results[call.id]) for call in reply.calls]
            reply = self.session.tool_results(results)
