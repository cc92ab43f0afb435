"""Tags in a reply: reasoning and calls are removed, and an echo of the prompt's fence ends the reply."""

import re

from earguard.core.gate.patterns import or_end
from earguard.core.gate.stage import END, Beginning, Stage
from earguard.core.replies import Reason

BEGINNINGS = [Beginning("<"), Beginning("[TOOL_CALLS]")]
_REASONING_TAGS = (
    "think", "thinking", "thought", "thoughts", "reasoning", "reflection", "analysis", "scratchpad",
    "inner_monologue", "seed:think",
)  # fmt: skip
_CALL_TAGS = (
    "tool_call", "tool_calls", "tool_use", "tool_code", "function", "function_call", "function_calls",
    "invoke", "tool_response", "seed:tool_call", "｜dsml｜function_calls", "｜dsml｜tool_calls",
)  # fmt: skip
# The app's events and earguard's notes reach most models in this one.
_NOTE_TAG = "application"
# Chat templates' own tokens that open something unspeakable, each with what closes it.
_SPANS = {
    "<|channel>": "<channel|>",
    "<|tool_call>": "<tool_call|>",
    "<|channel|>analysis": "<|end|>",
    "<|channel|>commentary": "<|call|>",
    "<|functioncallbegin|>": "<|functioncallend|>",
    "<｜tool▁calls▁begin｜>": "<｜tool▁calls▁end｜>",
    "<|python_tag|>": "<|eom_id|>",
    "[tool_calls]": "</s>",
}
_TOKENS = (*_SPANS, *_SPANS.values(), "<|start|>assistant", "<|channel|>final<|message|>", "<|im_end|>")
_FENCE_TAG = "doc"
_NAMES = "|".join(or_end(name) for name in (*_REASONING_TAGS, *_CALL_TAGS, _NOTE_TAG, _FENCE_TAG))
_ATTRIBUTES = rf"(?:[\s=][^<>{END}]{{0,200}})?"
_ANY_TOKEN = "|".join(re.escape(token[0]) + or_end(map(re.escape, token[1:])) for token in _TOKENS)
_TAG = re.compile(
    rf"<(?P<closing>/?)(?P<name>{_NAMES}){_ATTRIBUTES}(?:(?P<whole>>)|\Z)|(?a:{_ANY_TOKEN})", re.IGNORECASE
)
_MID_SENTENCE = re.compile(r"[^\s.!?。！？] ?\Z")
# A tag that people talk about, then prose: nothing that could be a call's name or arguments, or more markup.
_MENTION = re.compile(
    rf"<(?:{_NOTE_TAG}|function)>(?![a-z0-9\n])(?:[^<{{\[=_(]|(?<![a-z0-9])\()*+", re.IGNORECASE
)


def after_unopened_reasoning(reply: str) -> str:
    """Some chat templates write the opening tag themselves. Only a whole reply shows that it began inside."""
    first = next((tag for tag in _TAG.finditer(reply) if tag["whole"]), None)
    if first and first["closing"] and first["name"].lower() in _REASONING_TAGS:
        return reply[first.end() :].lstrip()
    return reply


def without_markup(reply: str) -> str:
    stage = Markup("", stop_at_fence=False)
    return stage.feed(after_unopened_reasoning(reply)) + stage.finish()


class Markup(Stage):
    def __init__(self, before: str, *, stop_at_fence: bool) -> None:
        self._stop_at_fence = stop_at_fence
        self._held = ""
        self._inside = ""  # the name of the open tag, or the token that will close the open span
        self._skipped: list[str] = []  # the open tag and all that has followed it
        self._last_said = before[-2:]
        self._spoke = bool(before.strip())
        self._trimming = False  # the blank lines between opening reasoning and the answer

    def feed(self, text: str) -> str:
        if "<" in text or "[" in text or not self.is_idle:
            return self._strip(self._held + text)
        self._spoke = self._spoke or bool(text.strip())
        self._last_said = (self._last_said + text)[-2:]
        return text

    def finish(self) -> str:
        """Only now is it known that a tag never closes. A template's token needn't: it may end the stream."""
        text = self.feed(END).removesuffix(END)
        if not (self._inside and self._spoke) or self._inside in _TOKENS:
            return text
        skipped = "".join(self._skipped).removesuffix(END)
        if _MID_SENTENCE.search(self._last_said) and _MENTION.fullmatch(skipped):
            return text + skipped
        if any(map(str.isalnum, skipped.partition(">")[2])):
            self.reason = Reason.UNCLOSED_TAG
        return text

    @property
    def is_idle(self) -> bool:
        return not (self._held or self._inside or self._trimming)

    def _strip(self, text: str) -> str:
        released, start, self._held = "", 0, ""
        for tag in _TAG.finditer(text):
            released += self._speakable(text[start : tag.start()])
            start = tag.end()
            if (token := tag[0].lower()) in _TOKENS:
                self._enter_or_leave(tag[0], _SPANS.get(token, token), closing=token not in _SPANS)
            elif not tag["whole"]:
                self._held = tag[0]
            elif (name := tag["name"].lower()) != _FENCE_TAG:
                self._enter_or_leave(tag[0], name, closing=bool(tag["closing"]))
            elif self._stop_at_fence and not self._inside:
                self.reason = Reason.HIDDEN_INSTRUCTIONS
                return released
            else:
                released += self._speakable(tag[0])
        return released + self._speakable(text[start:])

    def _enter_or_leave(self, tag: str, name: str, *, closing: bool) -> None:
        if not closing:
            self._inside = self._inside or name
        elif name == self._inside:
            self._inside = ""
            self._skipped.clear()
            self._trimming = not self._spoke
        if self._inside:
            self._skipped.append(tag)

    def _speakable(self, text: str) -> str:
        if self._inside:
            self._skipped.append(text)
            return ""
        if self._trimming:
            text = text.lstrip()
        if text.strip():
            self._spoke, self._trimming = True, False
        self._last_said = (self._last_said + text)[-2:]
        return text
