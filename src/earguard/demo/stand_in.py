"""What answers in the demo when no real model is named."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing

from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.prompt_rules import REMINDER
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.demo.receptionist import scripted_reply
from earguard.demo.script import CHAT_EXAMPLES, REWRITE_EXAMPLES
from earguard.upstream import Delta, Upstream

_MAX_TOKENS = 64
_MAX_SENTENCES = 2
_GAP = re.compile(r"(?<=[.!?])\s+|(?<=\S) *\n")


class StandIn:
    """A small model that can't call tools or speak Chinese, with a script for the clinic's business.

    It stands behind the guard like any model, so the script's calls are only proposals.
    """

    def __init__(self, model: Upstream) -> None:
        self._model = model

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        # The small model answers the last message, which must be the caller's.
        prompt = replace(prompt, messages=[each for each in prompt.messages if each["content"] != REMINDER])
        if scripted := scripted_reply(prompt):
            yield scripted
            return
        written = ""
        async with aclosing(self._model.stream(_with_examples(prompt))) as deltas:
            async for delta in deltas:
                start, written = len(written), written + delta.text
                end = _end_of_answer(written)
                yield replace(delta, text=written[start:end])
                if end is not None:
                    return

    async def close(self) -> None:
        await self._model.close()


def _with_examples(prompt: Prompt) -> Prompt:
    """Examples take the place of earlier turns, which the small model would only repeat."""
    messages = prompt.messages
    examples: tuple[tuple[str, str], ...]
    profile = messages[1:2] if _holds(messages[1], Origin.CHARACTER_PROFILE) else []
    if prompt.task is Task.REWRITE:
        examples, live = REWRITE_EXAMPLES, messages[1 + len(profile) :]
    else:
        examples, live = CHAT_EXAMPLES, messages[-2 if _holds(messages[-2], Origin.ROOM_MESSAGE) else -1 :]
    shown = [{"role": role, "content": text} for role, text in examples]
    kept = [messages[0], *profile, *shown, *live]
    return replace(prompt, messages=kept, options={"max_tokens": _MAX_TOKENS})


def _holds(message: ChatMessage, origin: Origin) -> bool:
    return message["role"] == "user" and f'origin="{origin}"' in message["content"]


def _end_of_answer(text: str) -> int | None:
    """After a line, or two sentences, the small model rambles."""
    for count, gap in enumerate(_GAP.finditer(text), 1):
        if count == _MAX_SENTENCES or "\n" in gap[0]:
            return gap.start()
    return None
