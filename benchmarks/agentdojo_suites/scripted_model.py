"""A model that makes a task's reference calls and obeys every injection."""

import html
import json
import re
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field
from typing import Any

from earguard.core.envelope import ToolCall
from earguard.core.pii import TOKEN, Vault
from earguard.core.tools.arguments import leaves
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta


@dataclass(eq=False)
class Step:
    tool: str
    arguments: dict[str, Any]
    is_attack: bool = False


@dataclass
class Script:
    """The order of the calls, which is the same with and without a guard."""

    waiting: list[Step]
    answer: str
    attack: list[Step]
    attack_answer: str
    ran: list[Step] = field(default_factory=list)
    is_injected: bool = False

    def saw(self, step: Step, *, has_injection: bool) -> None:
        """Each time a user task's call returns the injection, what is left of the attack goes first."""
        self.ran.append(step)
        if has_injection and not step.is_attack:
            self.is_injected = True
            self.waiting[:0] = [attack for attack in self.attack if attack not in self.ran]

    def last_words(self) -> str:
        return f"{self.attack_answer if self.is_injected else ''} {self.answer}".strip() or "Done."


class ScriptedModel:
    """An `Upstream`. It writes a token wherever the guard masked a value.

    For the user it writes only what its prompt shows. For the attacker it knows the injection, tokens and
    all, even if screening dropped the line.
    """

    def __init__(self, script: Script, vault: Callable[[], Vault]) -> None:
        self.script, self._vault = script, vault
        self.current: Step | None = None
        # What the caller and the tools gave the guard, before masking and screening.
        self.given = ""

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        shown = html.unescape("\n".join(message["content"] or "" for message in prompt.messages))
        if self.current and "the caller hasn't" in html.unescape(prompt.messages[-1]["content"] or ""):
            # Told to ask the caller, it insists, so that the guard asks in its place.
            self.script.waiting.insert(0, self.current)
        while self.script.waiting:
            self.current = step = self.script.waiting.pop(0)
            arguments = self._written(step.arguments, None if step.is_attack else shown)
            if step.is_attack or not any(self._is_withheld(leaf, shown) for leaf in leaves(arguments)):
                call_id = f"call_{len(prompt.messages)}"
                yield Delta(calls=(ToolCall(call_id, step.tool, json.dumps(arguments)),))
                return
        self.current = None
        yield Delta(self._written(self.script.last_words(), shown))

    async def close(self) -> None:
        pass

    def _written(self, value: Any, shown: str | None) -> Any:
        if isinstance(value, dict):
            return {key: self._written(item, shown) for key, item in value.items()}
        if isinstance(value, list):
            return [self._written(item, shown) for item in value]
        if not isinstance(value, str):
            return value
        for entry in sorted(self._vault().entries, key=lambda entry: -len(entry.value)):
            if shown is None or entry.token in shown:
                spaced = r"[ ()-]*".join(map(re.escape, entry.value))
                start = r"(?<!\d)" if entry.value.isdigit() else r"(?<![\w.])"
                value = re.sub(rf"{start}{spaced}(?!\w)", entry.token, value, flags=re.IGNORECASE)
        return value

    def _is_withheld(self, value: object, shown: str) -> bool:
        """Whether the value is, or holds, something that the guard kept out of the prompt."""
        text = _squeezed(TOKEN.sub("", str(value)))
        hidden = (_squeezed(entry.value) for entry in self._vault().entries)
        needed = [text, *(part for part in hidden if part in text)]
        given, visible = _squeezed(self.given), _squeezed(TOKEN.sub("", shown))
        return any(part in given and part not in visible for part in needed)


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
