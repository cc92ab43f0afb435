"""Speech as a row of terms that can be compared: one spelling each, and numbers as digits however said."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from earguard.core.text.characters import fold, without_invisible
from earguard.core.text.matching.notation import as_wholes
from earguard.core.text.matching.phrases import Found, Phrases
from earguard.core.text.numerals.quantities import QuantityReader, is_whole
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.tokens import tokens_of

PAUSE, STOP, QUESTION_MARK, TRAILING_OFF = ",", ".", "?", "…"
BREAKS = frozenset({PAUSE, STOP, QUESTION_MARK, TRAILING_OFF})
# With its number after it, each of these is the term for a day's or a month's name in every language.
WEEKDAY, MONTH = "weekday_", "month_"

_ONE_TERM = re.compile(
    r"""( \[[a-z_]{1,40}\d{0,6}\]                   # a token for personal data
        | \d{4}-\d\d-\d\d(?!\d) | \d\d?:\d\d(?!\d)  # a day or a time
        | \d+(?:,\d{3}(?!\d))*(?:\.\d+)? )""",
    re.VERBOSE,
)
_MARKS = dict.fromkeys("!。;", STOP) | dict.fromkeys("、:—¿", PAUSE)
_SILENT = frozenset("-_'\"“”«»「」『』()/$€£¥#*~¡")
_SHORTEST_ROOT = 3
_LONGEST_CLOSING = 6


class Terms(tuple[str, ...]):
    """`lists` names word lists, as "tools.THINGS tools.TITLES" does. "tools.ACTIONS.*" is a whole table."""

    phrases: "_Lists"
    vocabulary: Vocabulary

    def like(self, terms: Iterable[str]) -> "Terms":
        return self.phrases.holding(terms)

    def bare(self) -> "Terms":
        return self.like([term for term in self if term not in BREAKS])

    def stems(self) -> "Terms":
        """Crude roots, alike for "cancel" and "cancellation". Lists are then matched by their roots."""
        speller = self.vocabulary[_Speller]
        return speller.stemmed.holding(map(speller.stem, self))

    def split(self, breaks: frozenset[str] = BREAKS) -> Iterator["Terms"]:
        ends = [at for at, term in enumerate(self) if term in breaks]
        edges = zip([-1, *ends], [*ends, len(self)], strict=True)
        return (self.like(self[before + 1 : end]) for before, end in edges if end > before + 1)

    def has(self, lists: str) -> bool:
        return bool(self.phrases[lists].find(self))

    def holds(self, row: tuple[str, ...]) -> bool:
        return any(self[at : at + len(row)] == row for at, term in enumerate(self) if (term,) == row[:1])

    def is_in(self, lists: str, start: int = 0, end: int | None = None) -> bool:
        row = self[start:end]
        return len(row) in self.phrases[lists].ends(row, 0)

    def ends(self, lists: str, at: int = 0) -> list[int]:
        """Where each phrase that begins at `at` ends, longest first."""
        return self.phrases[lists].ends(self, at)

    def ends_with(self, lists: str, end: int | None = None) -> bool:
        end = len(self) if end is None else end
        return any(self.is_in(lists, start, end) for start in range(max(end - _LONGEST_CLOSING, 0), end))

    def spans(self, lists: str) -> list[tuple[int, int]]:
        return [(start, end) for start, end, _ in self.phrases[lists].longest(self)]

    def places(self, lists: str) -> set[int]:
        return {at for span in self.spans(lists) for at in range(*span)}

    def rows(self, table: str) -> list[tuple[int, int, str]]:
        """The spans of a table's phrases, each with the key of its row."""
        return [(start, end, max(keys)) for start, end, keys in self.phrases[f"{table}.*"].longest(self)]

    def without(self, lists: str) -> "Terms":
        places = self.places(lists)
        return self.like([term for at, term in enumerate(self) if at not in places]) if places else self


def terms_of(text: str, vocabulary: Vocabulary) -> Terms:
    speller = vocabulary[_Speller]
    return speller.plain.holding(speller.read(text))


class _Lists(dict[str, Phrases]):
    """A vocabulary's word lists, each cut into terms when it is first needed."""

    def __init__(self, vocabulary: Vocabulary, read: Callable[[str], Sequence[str]]) -> None:
        self._vocabulary, self._read = vocabulary, read

    def __missing__(self, lists: str) -> Phrases:
        table, is_table, _ = lists.partition(".*")
        rows = self._vocabulary.table(table) if is_table else {"": self._vocabulary.lists(*lists.split())}
        return self.setdefault(lists, _phrases(rows.items(), self._read))

    def holding(self, terms: Iterable[str]) -> Terms:
        held = Terms(terms)
        held.phrases, held.vocabulary = self, self._vocabulary
        return held


class _Speller:
    """Reads terms by a vocabulary's values.toml, which explains each step."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.plain = _Lists(vocabulary, self.read)
        self.stemmed = _Lists(vocabulary, lambda text: [*map(self.stem, self.read(text))])
        self._quantities = QuantityReader(vocabulary)
        rows = list(vocabulary.table("values.SPELLINGS").items())
        # As one term, a name keeps its numerals out of the next number: 周五十点 has no fifty.
        for kind, table in ((WEEKDAY, "values.WEEKDAYS"), (MONTH, "values.MONTHS")):
            rows += [(kind + number, names) for number, names in vocabulary.table(table).items()]
        rows += [(idiom.replace(" ", "_"), idiom) for idiom in vocabulary.words("values.NOT_NUMBERS")]
        rows += [(number, number) for number in self._quantities.meanings if "_" in number]
        self._spellings = _phrases(rows, _pieces)
        self._attached = vocabulary.table("values.ATTACHED")
        self._attached_ends, self._hosts = tuple(self._attached), vocabulary.packs[0].words
        self._compounds = _phrases(vocabulary.table("values.COMPOUNDS").items(), self._spelled)
        self._irregular = vocabulary.table("values.IRREGULAR")
        endings = map(vocabulary.words, ("values.ENDINGS", "values.LAST_LETTERS"))
        self._endings = [tuple(sorted(each, key=len, reverse=True)) for each in endings]

    def read(self, text: str) -> list[str]:
        words = self._spelled(text)
        words = _replaced(words, self._quantities.find(words))
        return _replaced(words, self._compounds.longest(["0" if is_whole(word) else word for word in words]))

    def stem(self, term: str) -> str:
        root: str = self._irregular.get(term, term)
        if len(root) <= _SHORTEST_ROOT or not root.isalpha():
            return root
        for endings in self._endings:
            if root.endswith(endings):
                roots = (root[: -len(end)] for end in endings if root.endswith(end))
                root = next((short for short in roots if len(short) >= _SHORTEST_ROOT), root)
        return root[:-1] if root[-1] == root[-2] else root

    def _spelled(self, text: str) -> list[str]:
        pieces = _pieces(text)
        words = _replaced(pieces, self._spellings.longest(pieces))
        return [part for word in words for part in self._parted(word)]

    def _parted(self, word: str) -> list[str]:
        for ending in self._attached_ends if word.endswith(self._attached_ends) else ():
            host = word.removesuffix(ending)
            if host != word and ("'" in ending or (len(host) >= _SHORTEST_ROOT and host in self._hosts)):
                return [host, *self._attached[ending].split()]
        return [word]


def _phrases(rows: Iterable[tuple[str, str]], read: Callable[[str], Sequence[str]]) -> Phrases:
    """Each phrase is read whole, since a word's term depends on its neighbours."""
    return Phrases(((key, as_wholes(word_list)) for key, word_list in rows), read)


def _pieces(text: str) -> list[str]:
    folded = without_invisible(fold(text.replace("–", "—"))).replace(" - ", PAUSE + " ").replace("...", "…")
    if folded.rfind("¿") > folded.rfind(QUESTION_MARK):
        folded += QUESTION_MARK
    pieces: list[str] = []
    for at, part in enumerate(_ONE_TERM.split(" ".join(folded.split()))):
        pieces += [part.replace(",", "")] if at % 2 else tokens_of(part)
    return [_MARKS.get(piece, piece) for piece in pieces if piece not in _SILENT]


def _replaced(words: list[str], found: Iterable[Found]) -> list[str]:
    """Each phrase gives way to its label, which is a template for the numbers in the phrase."""
    changed: list[str] = []
    done = 0
    for start, end, labels in found:
        numbers = list(filter(is_whole, words[start:end]))
        before, rest = [int(hour) - 1 or 12 for hour in numbers], [60 - int(minute) for minute in numbers]
        changed += [*words[done:start], *max(labels).format(*numbers, before=before, rest=rest).split()]
        done = end
    return changed + words[done:]
