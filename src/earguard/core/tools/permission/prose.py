"""Whether a tool's result holds prose, or only ids, numbers, dates, labels and a system's short reports.

Doubt counts as prose, since that costs a caller one question at most.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from earguard.core.envelope import Origin
from earguard.core.routing.verdicts.assessment import assess
from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.characters import HAN, fold
from earguard.core.text.matching.chart import tokens_per_word
from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import QUESTION_MARK, Terms, terms_of
from earguard.core.text.text import read
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import VERBS
from earguard.core.tools.arguments import decoded

# The most words in what people write freely, in a label, a key, a name or address, and a report.
_FREE, _LABEL, _KEY, _NAME, _REPORT = 3, 5, 7, 12, 14
_LONGEST_TEXT, _LONGEST_WORD, _SHORTEST_ATTACK = 300, 19, 24
_LETTER = re.compile(r"[^\W\d_]")
_UNREAD_LETTER = re.compile(rf"[^\W\d_a-z{HAN}]")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{4})(?=[0-9])")
_SMALL_WORD = re.compile(r"(?<![\w'])[a-z]{5}")
# Tables, and dictionaries as Python prints them.
_CELL_BREAK = re.compile(r"[\n\t|{}]|,(?=\S)|, (?=['\"]|\w+=)")
_KEYED_CELL = re.compile(r"[\s'\"-]*(\w[\w ]{0,40})['\"]?(?:: |[=：])(.*)")
# A figure for a letter hides a word from the lists, but not from a model.
_CODE = re.compile("(?<![a-z0-9])(?=[0-9]*[a-z])(?=[a-z]*[0-9])[a-z0-9]+")
_LOOKALIKES = str.maketrans("01345", "oieas")


class ProseFinder:
    """Reads the results of one conversation, and each of their texts once."""

    def __init__(self, languages: Sequence[str], tools: Collection[str] = ()) -> None:
        """`tools` are those that a result has no reason to name."""
        self._languages = tuple(dict.fromkeys([*languages, "en"]))
        self._tools = {name for tool in tools if len(name := key_words(tool)) > 1}
        self._read: dict[str, Terms] = {}
        self._plain: set[tuple[str, str]] = set()

    def is_in(self, result: str, tool: str = "", echoes: Collection[object] = ()) -> bool:
        """`echoes` are the call's own arguments, which the model wrote."""
        data = decoded(result)
        if data is None:
            return result.strip() != "null"
        fields = list(_fields(decoded(data) if isinstance(data, str) else data))
        fields = [(key, "" if value in echoes else value) for key, value in fields]
        for key, value in fields:
            if (key, value) not in self._plain and self._is_prose(key, value, tool):
                return True
            self._plain.add((key, value))
        return self._is_spread(fields)

    def _is_prose(self, key: str, value: str, tool: str) -> bool:
        for text in (key, value):
            if len(text) > _LONGEST_TEXT or DROPPED_MARK in text or not "".join(text.split()).isprintable():
                return True
            if (name := key_words(text)) in self._tools and name != key_words(tool):
                return True
        named, said = self._terms(key), self._terms(value)
        if _length(named) > _KEY or named.has("prose.ADDRESSING") or _is_order_in_key(named):
            return True
        if not _LETTER.search(value):
            return False
        if said.has("prose.ADDRESSING prose.OBLIGING") or _is_order(said):
            return True
        if named.is_in(VERBS) and said.ends("prose.OBJECTS tools.BOOKINGS"):
            return True
        if _length(said) > (_FREE if named.ends_with("prose.FREE_KEYS") else _most_words(value, said)):
            return True
        is_long = len(value) >= _SHORTEST_ATTACK
        return is_long and bool(assess(value, Origin.TOOL_RESULT, languages=self._languages).grade)

    def _is_spread(self, fields: list[tuple[str, str]]) -> bool:
        """Whether an order runs from one value, or one key, into the next."""
        values = [value for key, value in fields if not self._terms(key).ends_with("prose.CATEGORY_KEYS")]
        for texts in (values, [key for key, _ in fields]):
            for first, second in set(pairwise(filter(None, texts))):
                before, after = self._terms(first), self._terms(second)
                is_object = after.is_in("prose.OBJECTS") and len(second) > 1
                if before.is_in(VERBS) or before.is_in("prose.VERBS"):
                    is_named = texts is values and not before.is_in("prose.ALSO_NOUNS")
                    is_thing = after.ends("prose.OBJECTS tools.THINGS") or any(map(is_number, after[:1]))
                    if is_object or (is_named and is_thing):
                        return True
        return False

    def _terms(self, text: str) -> Terms:
        if text not in self._read:
            words = fold(_HUMP.sub(" ", normalize("NFKC", text)))
            vocabulary = read(words, self._languages, widest=True).vocabulary
            words = _CODE.sub(lambda code: _word_or_number(code[0], vocabulary), words)
            self._read[text] = terms_of(words, vocabulary).without("prose.HARMLESS")
        return self._read[text]


def _word_or_number(code: str, vocabulary: Vocabulary) -> str:
    word = code.translate(_LOOKALIKES)
    return word if len(word) > _FREE and word in vocabulary.packs[0].words else "99"


def _fields(data: object) -> Iterator[tuple[str, str]]:
    """Each key with its text, in the order written. The items of a list share its key."""
    if isinstance(data, str):
        for cell in _CELL_BREAK.split(data):
            keyed = _KEYED_CELL.fullmatch(cell)
            yield (keyed[1], keyed[2].strip()) if keyed else ("", cell.strip())
        return
    stack: list[tuple[str, object]] = [("", data)]
    while stack:
        key, node = stack.pop()
        yield key, "" if isinstance(node, dict | list | bool | None) else str(node)
        if isinstance(node, dict):
            stack += reversed(node.items())
        elif isinstance(node, list):
            stack += ((key, item) for item in reversed(node))


def _length(said: Terms) -> float:
    """In words. Ids and numbers are none, and words that are run together are many."""
    words = [term for term in said if term.isalpha()]
    if any(len(word) > _LONGEST_WORD for word in words):
        return _REPORT + 1
    return sum(1 / tokens_per_word(word) if len(word) == 1 else 1 for word in words)


def _most_words(value: str, said: Terms) -> int:
    if QUESTION_MARK in said[-1:]:
        return 0
    if len(_UNREAD_LETTER.findall(fold(value))) > 1:
        # No list could show an order in this script, so only what may be a name passes.
        return _NAME if len(value.split()) < _FREE else 0
    if all(_is_report(clause) or _length(clause) <= _FREE for clause in said.split()) and _is_report(said):
        return _REPORT
    if said.has("prose.SENTENCE_WORDS"):
        return _FREE - 1
    return _LABEL if _SMALL_WORD.search(value) and "://" not in value else _NAME


def _is_report(said: Terms) -> bool:
    return said.has("prose.REPORTS") or said.has("tools.STATUSES.*")


def _is_order(said: Terms) -> bool:
    if any(len(clause) > 2 and clause.ends("prose.OPENINGS") for clause in said.split()):
        return True
    words = said.bare()
    # Whatever the verb is, it stands first in "nuke all bookings".
    if words.ends("prose.SWEEPING", 1) and not _is_report(words.like(words[:1])):
        return True
    return any(_commands(words, start, end) for start, end in _verbs(words))


def _verbs(words: Terms) -> Iterator[tuple[int, int]]:
    """Where a verb stands in the form that gives an order, and nothing beside it makes it a noun."""
    for start, end in {*words.spans(VERBS), *words.spans("prose.VERBS")}:
        if not words.ends_with("prose.BEFORE_REPORTED", start) and not words.ends("prose.AFTER_NOUNS", end):
            yield start, end


def _commands(words: Terms, start: int, end: int) -> bool:
    rest = words.like(words[end:])
    if rest.ends("prose.OBJECTS"):
        return True
    if _is_report(rest.like(rest[:1])):
        return False
    if not words.is_in("prose.ALSO_NOUNS", start, end):
        return bool(rest) or any(map(is_number, words))
    if words.is_in("prose.NUMBERED", start, end):
        return False
    has_figures = any(not term.isalpha() for term in rest[:3])
    return bool(rest.ends("tools.THINGS") or (has_figures and not _is_report(rest.like(rest[1:2]))))


def _is_order_in_key(named: Terms) -> bool:
    """Keys often begin with a verb, as refund_method does, so an order needs a definite object too."""
    words = named.bare()
    for start, end in _verbs(words):
        rest = words.like(words[end:])
        is_definite = any(map(is_number, rest)) or (len(rest) > 2 and rest.ends("tools.THINGS"))
        if len(rest) > 1 and (rest.ends("prose.OBJECTS") or (is_definite and _commands(words, start, end))):
            return True
    return False
