"""A clinic's receptionist on LiveKit Agents. You type, so it needs a model and no room or speech service.

    pip install livekit-plugins-openai
    export OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=none MODEL=my-model
    python examples/livekit_agent.py

For voice, give the session `stt` and `tts`, and start it with `room=ctx.room` in your entry point.
"""

import asyncio
import logging
import os
import sys

from livekit.agents import Agent, AgentSession, ChatMessageEvent, RunResult, function_tool
from livekit.agents.cli.log import JsonFormatter
from livekit.plugins import openai

from earguard import Guard, Policy, ToolRule
from earguard.adapters.livekit import protect

READING_S = 1.5
CANCEL = ToolRule(
    effect="irreversible",
    asked_by=("cancel",),
    from_caller=("booking_id",),
    confirm={"en": "Cancel booking {booking_id}?"},
)


class Receptionist(Agent):
    @function_tool
    async def cancel_booking(self, booking_id: int) -> str:
        """Cancel a booking."""
        print(f"[booking {booking_id} cancelled]")
        return '{"ok": true}'


async def main() -> None:
    llm = openai.LLM(model=os.environ["MODEL"])
    session = AgentSession[None](llm=llm, vad=None, turn_handling={"turn_detection": "manual"})
    protect(session, Guard(Policy(tools={"cancel_booking": CANCEL})))

    async with llm, session:
        await session.start(Receptionist(instructions="You are a clinic's receptionist."))
        while line := await asyncio.to_thread(sys.stdin.readline):
            result: RunResult[None] = await session.run(user_input=line.strip())
            print(
                *(event.item.text_content for event in result.events if isinstance(event, ChatMessageEvent))
            )
            if not sys.stdin.isatty():
                # A piped script stands for a caller, and a yes counts only after time to read the question.
                await asyncio.sleep(READING_S)


if __name__ == "__main__":
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=os.environ.get("LOG_LEVEL", "WARNING"), handlers=[handler])
    asyncio.run(main())
