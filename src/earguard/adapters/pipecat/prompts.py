"""Masking a prompt that Pipecat or the app wrote, in the shapes that Pipecat gives it."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from msgspec.structs import replace
from pipecat.processors.aggregators.llm_context import LLMContext, LLMContextMessage

from earguard.adapters.masker import Masker, masked_values
from earguard.adapters.pipecat.context import read_context
from earguard.adapters.pipecat.shared_call import SharedCall
from earguard.core.messages import Message

# Flows quotes a history as a printed list, and a classifier as JSON.
_ESCAPES: tuple[Callable[[str], str], ...] = (
    lambda text: repr(text)[1:-1],
    lambda text: json.dumps(text)[1:-1],
)


class Prompts:
    """Each text is read twice: for what it quotes of the history, then as words that may be new."""

    def __init__(self, calls: Sequence[SharedCall]) -> None:
        self._history = [message for call in calls if call.context for message in read_context(call.context)]
        # When calls share a model, nothing says whose prompt this is, and one's tokens would mislead another.
        self._masker_for = partial(calls[0].masker_for, with_tokens=len(calls) == 1)
        self._last_reply = [m for m in self._history if m.role == "assistant" and m.text][-1:]

    async def instruction(self, text: str) -> str:
        return (await self._masker_for(self._history)).mask(text, public=True)

    async def context(self, context: LLMContext) -> LLMContext:
        unquoted = await self._unquoter()
        messages = [replace(m, content=unquoted(m.text)) for m in read_context(context)]
        masker = await self._masker_for([*self._last_reply, *messages])
        return LLMContext([_masked(m, masker) for m in messages], context.tools, context.tool_choice)

    async def state(self, state: object) -> object:
        """What a classifier is asked about, which is mostly the caller's unfinished turn."""
        unquoted, said = await self._unquoter(), []

        def note(text: str) -> str:
            said.append(Message("user", unquoted(text)))
            return said[-1].text

        state = masked_values(state, note)
        return masked_values(state, (await self._masker_for([*self._last_reply, *said])).mask)

    async def _unquoter(self) -> Callable[[str], str]:
        """Masks what a text quotes of the history, which is gone through once for all texts."""
        masker = await self._masker_for(self._history)
        hidden: dict[str, str] = {}
        for message in self._history:
            for text in (message.text, *(call.function.arguments for call in message.tool_calls or ())):
                escapes = [escape for escape in _ESCAPES if escape(text) != text]
                if escapes and (masked := masker.mask(text)) != text:
                    hidden.update({escape(text): escape(masked) for escape in escapes})
        if not hidden:
            return masker.mask
        quotation = re.compile("|".join(map(re.escape, sorted(hidden, key=len, reverse=True))))
        return lambda text: masker.mask(quotation.sub(lambda found: hidden[found[0]], text))


def _masked(message: Message, masker: Masker) -> LLMContextMessage:
    masked: dict[str, Any] = {"role": message.role, "content": masker.mask(message.text)}
    if message.tool_call_id:
        masked["tool_call_id"] = message.tool_call_id
    for call in message.tool_calls or ():
        function = {"name": call.function.name, "arguments": masker.mask(call.function.arguments)}
        masked.setdefault("tool_calls", []).append({"id": call.id, "type": "function", "function": function})
    return cast(LLMContextMessage, masked)
