"""A tool call that a model wrote as text, such as `end_call({})`, is neither spoken nor made."""

import re
from functools import lru_cache

from earguard.core.gate.patterns import WORD_START, or_end
from earguard.core.gate.stage import END, WAIT, Beginning, Check, Swap, Verdict, context_before

_NAMESPACES = ("", "functions.", "default_api.")
_JSON_OPENING = r"\{" + or_end([r"\s{0,8}", '"', *"name", '"', r"\s{0,8}", ":"])
_PIECE = re.compile(r""""(?:[^"\\]|\\.?)*"?|(?<!\w)'(?:[^'\\]|\\.?)*'?|[(){}]""", re.DOTALL)
_FIRST_WORD = re.compile(r"[A-Za-z0-9]*")
_MID_SENTENCE = re.compile(r"[A-Za-z0-9,] \Z")


def beginnings(tools: tuple[str, ...]) -> list[Beginning]:
    return [Beginning("{"), *map(Beginning, _openings(tools))] if tools else []


@lru_cache(maxsize=16)
def check(tools: tuple[str, ...]) -> Check:
    return _WrittenCalls(tools)


def _openings(tools: tuple[str, ...]) -> list[str]:
    return [f"{namespace}{tool}(" for tool in tools for namespace in _NAMESPACES]


class _WrittenCalls(Check):
    def __init__(self, tools: tuple[str, ...]) -> None:
        named = "|".join(re.escape(each[0]) + or_end(map(re.escape, each[1:])) for each in _openings(tools))
        self.candidates = re.compile(f"{_JSON_OPENING}|{WORD_START}(?:{named})" if tools else "(?!)")

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        depth = 0
        for piece in _PIECE.finditer(text, found.start()):
            depth += (piece[0] in "({") - (piece[0] in ")}")
            if depth == 0:
                return Swap(piece.end(), "")
        return Swap(len(text) - 1, "") if text.endswith(END) else WAIT

    def early_end(self, text: str, found: re.Match[str]) -> int:
        """Inside a sentence, "can" mustn't wait for `cancel_booking`, so a name's first word is spoken."""
        start = found.start()
        word = _FIRST_WORD.match(text, start)
        return word.end() if word and _MID_SENTENCE.search(context_before(text, start)) else start
