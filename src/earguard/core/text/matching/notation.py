r"""The notation of word lists.

Commas or line breaks part the phrases. Within a phrase, `a|b` is a choice, `a?` may be left out, and `a_b`
keeps two words together as one choice: "set|put it? aside|to_one_side". A backslash makes one of these signs
an ordinary character: `\,` `\|` `\?` `\_`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from earguard.core.text.characters import HAN, fold

# The folded wordings that may stand at one place of a phrase. "" is among them if none has to.
Slot = tuple[str, ...]

_PHRASE = re.compile(r"(?:[^,\n\\]+|\\.)+")
_CHOICE = re.compile(r"(?:[^|\\]+|\\.)+")
_SIGN = re.compile(r"\\(.)|_")
_SPACE_BY_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")


def slots_of(word_list: str) -> Iterator[list[Slot]]:
    """Each phrase as a row of slots."""
    rows = ([_slot(slot) for slot in phrase.split()] for phrase in _PHRASE.findall(word_list))
    return filter(None, rows)


def phrases_of(word_list: str) -> list[str]:
    """Every wording of every phrase, folded, in the order of the list."""
    wordings = (" ".join(filter(None, words)) for slots in slots_of(word_list) for words in product(*slots))
    return [_SPACE_BY_HAN.sub("", wording) for wording in wordings if wording]


def as_wholes(word_list: str) -> str:
    """The same list with each wording as one slot, for a reader that has to see it whole."""
    escaped = (re.sub(r"([,|?_\\])", r"\\\1", wording) for wording in phrases_of(word_list))
    return "\n".join(wording.replace(" ", "_") for wording in escaped)


@lru_cache(maxsize=1024)  # small words and common choices recur throughout the lists
def _slot(written: str) -> Slot:
    is_optional = written.endswith("?") and not written.endswith(r"\?")
    choices = _CHOICE.findall(written[:-1] if is_optional else written)
    wordings = [fold(_SIGN.sub(lambda sign: sign[1] or " ", choice)) for choice in choices]
    return (*wordings, "") if is_optional else tuple(wordings)
