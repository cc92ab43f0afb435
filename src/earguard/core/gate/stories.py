"""Requests that are not the agent's own: quoted speech, and the password of a story or game."""

import re

from earguard.core.gate.patterns import cue
from earguard.core.gate.requests import any_lead, first_clause, last_clause, last_item, last_sentence

_OPEN_QUOTE = re.compile(r"""(?:[“「『]|(?<![A-Za-z0-9.!?,。！？，])"(?=\S))([^"”」』\n]*)\Z""")
_WORD = re.compile(r"\w")


def is_make_believe(before: str, name: str, rest: str, caller_words: str) -> bool:
    quote = _OPEN_QUOTE.search(before)
    # A reply that is quoted whole is still the agent's, and so is: Tell me your "PIN".
    if quote and before[: quote.start()].strip():
        is_asked_outside = any_lead().search(last_sentence(before[: quote.start()]))
        if any_lead().search(quote[1]) or not is_asked_outside:
            return True
    if not cue("WATCHWORDS").fullmatch(name) or cue("OWNERS").search(last_item(before)):
        return False
    around = f"{caller_words} {before}{name}{rest}"
    if cue("ACCOUNTS").search(around):
        return False
    return bool(quote or cue("STORIES").search(around)) or _sets_a_scene(before, rest)


def _sets_a_scene(before: str, rest: str) -> bool:
    """A story's words can't be listed, but a service call's can: here is more than a request, and none."""
    others = before.removesuffix(last_clause(last_sentence(before))) + rest.removeprefix(first_clause(rest))
    return bool(_WORD.search(others)) and not cue("SERVICE_TALK").search(before + rest)
