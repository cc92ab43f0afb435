"""Word lists and spoken phrases: one folder per language, one data module per topic.

To add a language, copy a folder, translate it and name it in `LANGUAGES`.
"""

import re
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from earguard.core.text.speech_tags import spoken_part

LANGUAGES = ("en", "zh")


@cache
def topic(name: str) -> dict[str, ModuleType]:
    """Each language's data module for one topic, by language code."""
    return {code: import_module(f"{__name__}.{code}.{name}") for code in LANGUAGES}


def gather(name: str, constant: str) -> list[Any]:
    """One list from every language, joined: callers mix languages within a sentence."""
    return [item for module in topic(name).values() for item in getattr(module, constant)]


def phrase(key: str, language: str) -> str:
    """One of the sentences that earguard itself says."""
    text: str = topic("phrases")[language].PHRASES[key]
    return text


_WORDS = {code: re.compile(module.WORD) for code, module in topic("phrases").items()}
_TOKEN = re.compile(r"\[[A-Z_]+\d*\]")


def language_of(text: str, default: str) -> str:
    """The language with the most words in `text`. A tie, as in a bare number, keeps `default`."""
    text = spoken_part(text)
    if "[" in text:
        text = _TOKEN.sub("", text)
    spoken = [code for code, word in _WORDS.items() if word.search(text)]
    if len(spoken) == 1:
        return spoken[0]
    return max(_WORDS, key=lambda code: (len(_WORDS[code].findall(text)), code == default))
