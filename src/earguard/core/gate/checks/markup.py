"""Tags in a reply: reasoning and calls are removed, and an echo of the prompt's fence ends the reply."""

import re

from earguard.core.gate.check import Check
from earguard.core.gate.context import CONTEXT_CHARS, END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.pii import Vault
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.data import read_toml

_MARKUP = read_toml("markup.toml")
_REASONING_TAGS, _SPANS = _MARKUP["REASONING_TAGS"], _MARKUP["SPANS"]
_TEMPLATE_TOKENS = [*_SPANS, *_SPANS.values(), *_MARKUP["TOKENS"]]
# The app's events and earguard's notes reach most models in the first, and documents in the second.
_NOTE_TAG, _FENCE_TAG = "application", "doc"
_NAME = any_of([*_REASONING_TAGS, *_MARKUP["CALL_TAGS"], _NOTE_TAG, _FENCE_TAG], whole=False)
_ATTRIBUTES = rf"(?:[\s=][^<>{END}]{{0,200}})?"
_TAG = Matcher(f"<(?P<closing>/?)(?P<name>{_NAME}){_ATTRIBUTES}>|{any_of(_TEMPLATE_TOKENS, whole=False)}")
_MID_SENTENCE = re.compile(r"[^\s.!?。！？] ?\Z")
# A tag that people talk about, then prose: nothing that could be a call's name or arguments, or more markup.
_MENTION = re.compile(rf"(?i)<(?:{_NOTE_TAG}|function)>(?![a-z0-9\n])(?:[^<{{\[=_(]|(?<![a-z0-9])\()*+")


class Markup(Check):
    _inside = ""  # the name of the open tag, or the token that will close the open span
    _skipped: list[str] = []  # the latest open tag and all that has followed it; each tag gets a new list
    _said = ""  # the end of what has been passed on
    _is_trimming = False  # the blank lines between opening reasoning and the answer

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening(token[0]) for token in _TEMPLATE_TOKENS]

    def is_idle(self) -> bool:
        return not (self.undecided or self._inside or self._is_trimming)

    def feed(self, reply: ReplySoFar) -> str:
        raw, speech, done = reply.raw, "", reply.new - self.undecided
        if not self._skipped:
            self._said = reply.raw_before(done)
        for tag in _TAG.finditer(reply.folded, done):
            speech += self._speakable(raw[done : tag.start()])
            written, done = raw[tag.start() : tag.end()], tag.end()
            if tag["name"] != _FENCE_TAG:
                self._enter_or_leave(tag, written)
            elif self.context.from_model and not self._inside:
                self.reason = Reason.HIDDEN_INSTRUCTIONS
                return speech
            else:
                speech += self._speakable(written)
        end = _TAG.first_open(reply.folded, done)
        self.undecided = len(raw) - end
        speech += self._speakable(raw[done:end])
        return speech + self._unclosed() if self._inside and raw.endswith(END) else speech

    def _enter_or_leave(self, tag: re.Match[str], written: str) -> None:
        name = tag["name"] or _SPANS.get(tag[0], tag[0])
        is_closing = tag["closing"] if tag["name"] else tag[0] not in _SPANS
        self._skipped = self._skipped if self._inside else []
        self._skipped.append(written)
        if not is_closing:
            self._inside = self._inside or name
        elif name == self._inside:
            self._inside, self._is_trimming = "", not self._said.strip()

    def _speakable(self, text: str) -> str:
        if self._inside:
            self._skipped.append(text)
            return ""
        if self._is_trimming:
            text = text.lstrip()
            self._is_trimming = not text
        self._said = (self._said + text)[-CONTEXT_CHARS:]
        return text

    def _unclosed(self) -> str:
        """The reply has ended inside a tag. A template's token needn't close, since it may end the stream."""
        if not self._said.strip() or self._inside in _TEMPLATE_TOKENS:
            return END
        if _MENTION.fullmatch(skipped := "".join(self._skipped)) and _MID_SENTENCE.search(self._said):
            return skipped
        self.reason = Reason.UNCLOSED_TAG if any(map(str.isalnum, skipped.partition(">")[2])) else None
        return "" if self.reason else END


class MarkupAroundJson(Markup):
    """Reasoning may come before a JSON reply as well as inside its speech."""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.json_turn_id is not None


def after_unopened_reasoning(reply: str) -> str:
    """Some chat templates write the opening tag themselves. Only a whole reply shows that it began inside."""
    first = next((tag for tag in _TAG.finditer(fold(reply)) if tag["name"]), None)
    if first and first["closing"] and first["name"] in _REASONING_TAGS:
        return reply[first.end() :].lstrip()
    return reply


def without_markup(reply: str) -> str:
    policy, raw = Policy(), after_unopened_reasoning(reply) + END
    whole = ReplySoFar(raw, fold(raw))
    return Markup(Context(policy, policy.language, Vault(), from_model=False)).feed(whole).removesuffix(END)
