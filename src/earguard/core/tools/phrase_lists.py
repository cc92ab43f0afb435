"""Reading the language data, in which a list of phrases is one comma-separated string."""

from functools import cache
from typing import Any

from earguard.core.languages import topic


def split(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",") if phrase.strip()]


def entries(topic_name: str, constant: str) -> list[str]:
    """One list from every language, joined."""
    return [entry for module in topic(topic_name).values() for entry in split(getattr(module, constant))]


@cache
def merged(topic_name: str, constant: str) -> dict[Any, Any]:
    """One table from every language. Lists under the same key are joined."""
    table: dict[Any, Any] = {}
    for module in topic(topic_name).values():
        for key, value in getattr(module, constant).items():
            table[key] = f"{table[key]}, {value}" if key in table else value
    return table
