"""A tool call that a model wrote as text, such as `end_call({})`, is neither spoken nor made."""

import re

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of

_NAMESPACES = ("functions.", "default_api.")
_JSON_CALL = r'\{\s{0,8}"name"\s{0,8}:'
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.?)*"?|(?<!\w)'(?:[^'\\]|\\.?)*'?|[(){}]""", re.DOTALL)
_WORD_IN_SENTENCE = re.compile(r"(?<=[a-z0-9,] )[a-z0-9]*")


class WrittenCalls(Scanner):
    @staticmethod
    def applies(context: Context) -> bool:
        return context.from_model

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return (
            [Opening(fold(each)) for each in ("{", *_NAMESPACES, *settings.tools)] if settings.tools else []
        )

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        raw, depth, call = reply.raw, 0, self.settings.once(_call)
        if not call.match(raw, start):
            return WAIT if call.could_match(raw, start) else None
        for found in _STRING_OR_BRACKET.finditer(raw, start):
            depth += (found[0] in "({") - (found[0] in ")}")
            if depth == 0:
                return Swap(found.end(), "")
        return Swap(len(raw) - 1, "") if raw.endswith(END) else WAIT

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """Inside a sentence, "can" mustn't wait for `cancel_booking`, so a name's first word is spoken."""
        word = _WORD_IN_SENTENCE.match(reply.folded, start)
        return word.end() if word else start


def _call(settings: Settings) -> Matcher:
    return Matcher(rf"{_JSON_CALL}|{any_of(_NAMESPACES)}?{any_of(settings.tools, whole=False)}\(")
