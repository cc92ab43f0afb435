"""A number that is dictated over several turns."""

from earguard.core.pii.kinds import Custom, Span
from earguard.core.private import Private


class Dictation(Private, frozen=True):
    token: str
    kind: str
    digits: str

    def waited(self) -> "Dictation | None":
        return None


def next_piece(text: str, asked: str, dictation: Dictation, custom: Custom) -> Span | None:
    return None


def opening_piece(text: str, asked: str, custom: Custom) -> Span | None:
    return None


def still_open(token: str, span: Span, custom: Custom) -> Dictation | None:
    return None
