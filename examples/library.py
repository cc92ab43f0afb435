"""A typed call through the library, with one tool that needs a yes.

python examples/library.py http://127.0.0.1:8080/v1 my-model
"""

import argparse
import asyncio
import os
import sys

from earguard import Guard, OpenAIUpstream, Policy, ToolRule

PROMPT = "You are a clinic's receptionist. Answer in one or two sentences."
FAQ = {"id": "faq", "text": "Parking is free, behind the clinic."}
CANCEL = ToolRule(
    description="Cancel one booking.",
    parameters={"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]},
    asked_by=("cancel", "取消"),
    from_caller=("number",),
    confirm={"en": "Cancel booking {number}?", "zh": "要取消{number}号预订吗？"},
)


def cancel_booking(number: int) -> dict[str, int]:
    print(f"[booking {number} cancelled]")
    return {"cancelled": number}


async def main(base_url: str, model: str) -> None:
    upstream = OpenAIUpstream(base_url, model, os.environ.get("EARGUARD_UPSTREAM_KEY"))
    policy = Policy(tools={"cancel_booking": CANCEL})
    async with Guard(policy, upstream, functions={"cancel_booking": cancel_booking}) as guard:
        session = guard.session("call-1", system_prompt=PROMPT)
        print('Type as the caller, for example "cancel booking twelve". An empty line hangs up.')
        while words := (await asyncio.to_thread(sys.stdin.readline)).strip():
            async for text in session.hear(words, documents=[FAQ]):
                print(text, end="", flush=True)  # A voice app sends this to text-to-speech.
            print()
            await session.played()  # A voice app waits for playback to end first.
        await session.end()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A typed call through the earguard library.")
    parser.add_argument("base_url", help="an OpenAI-compatible server")
    parser.add_argument("model")
    asyncio.run(main(**vars(parser.parse_args())))
