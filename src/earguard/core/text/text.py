"""A text, read once for everything that looks at it."""

from collections.abc import Sequence

from earguard.core.text.characters import fold, without_invisible
from earguard.core.text.numerals.runs import NumberRun, read_numbers
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_for
from earguard.core.text.tokens import tokens_of


class Text:
    """`raw` and `folded` have the same offsets. The rest is read when it is first asked for."""

    __slots__ = ("_numbers", "_tokens", "folded", "raw", "vocabulary")

    def __init__(self, raw: str, vocabulary: Vocabulary, folded: str | None = None) -> None:
        self.raw, self.vocabulary = raw, vocabulary
        self.folded = without_invisible(fold(raw)) if folded is None else folded
        self._tokens: list[str] | None = None
        self._numbers: list[NumberRun] | None = None

    @property
    def tokens(self) -> list[str]:
        if self._tokens is None:
            self._tokens = tokens_of(self.folded)
        return self._tokens

    @property
    def numbers(self) -> list[NumberRun]:
        if self._numbers is None:
            self._numbers = read_numbers(self.folded, self.vocabulary)
        return self._numbers


def read(
    raw: str, languages: Sequence[str] = DEFAULT_LANGUAGES, after: str = "", *, widest: bool = False
) -> Text:
    """`vocabulary_for` explains `after` and `widest`."""
    folded = without_invisible(fold(raw))
    return Text(raw, vocabulary_for(folded, languages, after, widest=widest), folded)
