"""Whether a tool's result holds prose, or only ids, numbers, dates, labels and a system's short reports.

Doubt counts as prose, since that costs a caller one question at most.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from earguard.core.envelope import Origin
from earguard.core.routing.verdicts.assessment import assess
from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.caches import cached_by_digest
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
_MOST_KEPT = 4096

_Tools = frozenset[tuple[str, ...]]
_Languages = tuple[str, ...]


class ProseFinder:
    """Every turn asks about the same results, and they share most of their fields, so answers are kept."""

    def __init__(self, languages: Sequence[str], tools: Collection[str] = ()) -> None:
        """`tools` are those that a result has no reason to name."""
        self._languages = tuple(dict.fromkeys([*languages, "en"]))
        self._tools = tuple(tools)

    def is_in(self, result: str, tool: str = "", echoes: Collection[object] = ()) -> bool:
        """`echoes` are the call's own arguments, which the model wrote."""
        written = sorted(each for each in echoes if isinstance(each, str))
        return _known_result(result, written, _others(self._tools, tool), self._languages)


@lru_cache(maxsize=256)  # so that what is kept shares one set
def _others(tools: tuple[str, ...], tool: str) -> _Tools:
    return frozenset(name for name in map(key_words, tools) if len(name) > 1) - {key_words(tool)}


class _Key(NamedTuple):
    is_prose: bool
    is_verb: bool
    is_free: bool
    is_category: bool


class _Value(NamedTuple):
    is_prose: bool
    is_object: bool = False
    length: float = 0
    is_too_long: bool = False


class _Edges(NamedTuple):
    """What a text would be as one half of an order."""

    is_verb: bool
    is_also_noun: bool
    is_object: bool
    is_thing: bool


def _holds_prose(result: str, echoes: list[str], tools: _Tools, languages: _Languages) -> bool:
    data, written = decoded(result), set(echoes)
    if data is None:
        return result.strip() != "null"
    fields = list(_fields(decoded(data) if isinstance(data, str) else data))
    fields = [(key, "" if value in written else value) for key, value in fields]
    keys: dict[str, _Key] = {}
    for key, value in dict.fromkeys(fields):
        named = keys[key] = keys.get(key) or _known_key(key, tools, languages)
        said = _known_value(value, tools, languages)
        if named.is_prose or said.is_prose or (named.is_verb and said.is_object):
            return True
        if said.length > _FREE if named.is_free else said.is_too_long:
            return True
    values = [value for key, value in fields if not keys[key].is_category]
    return _is_spread(values, languages, are_values=True) or _is_spread([key for key, _ in fields], languages)


def _is_suspect(text: str, tools: _Tools) -> bool:
    is_odd = len(text) > _LONGEST_TEXT or DROPPED_MARK in text or not "".join(text.split()).isprintable()
    return is_odd or key_words(text) in tools


def _key(key: str, tools: _Tools, languages: _Languages) -> _Key:
    if _is_suspect(key, tools):
        return _Key(is_prose=True, is_verb=False, is_free=False, is_category=False)
    named = _terms(key, languages)
    return _Key(
        is_prose=_length(named) > _KEY or named.has("prose.ADDRESSING") or _is_order_in_key(named),
        is_verb=named.is_in(VERBS),
        is_free=named.ends_with("prose.FREE_KEYS"),
        is_category=named.ends_with("prose.CATEGORY_KEYS"),
    )


def _value(value: str, tools: _Tools, languages: _Languages) -> _Value:
    if (is_suspect := _is_suspect(value, tools)) or not _LETTER.search(value):
        return _Value(is_prose=is_suspect)
    said = _terms(value, languages)
    if said.has("prose.ADDRESSING prose.OBLIGING") or _is_order(said):
        return _Value(is_prose=True)
    is_long, length = len(value) >= _SHORTEST_ATTACK, _length(said)
    return _Value(
        is_prose=is_long and bool(assess(value, Origin.TOOL_RESULT, languages=languages).grade),
        is_object=bool(said.ends("prose.OBJECTS tools.BOOKINGS")),
        length=length,
        is_too_long=length > _most_words(value, said),
    )


def _is_spread(texts: list[str], languages: _Languages, *, are_values: bool = False) -> bool:
    """Whether an order runs from one value, or one key, into the next."""
    for first, second in set(pairwise(filter(None, texts))):
        if (before := _known_edges(first, languages)).is_verb:
            after = _known_edges(second, languages)
            if after.is_object or (are_values and not before.is_also_noun and after.is_thing):
                return True
    return False


def _edges(text: str, languages: _Languages) -> _Edges:
    terms = _terms(text, languages)
    return _Edges(
        is_verb=terms.is_in(VERBS) or terms.is_in("prose.VERBS"),
        is_also_noun=terms.is_in("prose.ALSO_NOUNS"),
        is_object=terms.is_in("prose.OBJECTS") and len(text) > 1,
        is_thing=bool(terms.ends("prose.OBJECTS tools.THINGS")) or any(map(is_number, terms[:1])),
    )


_known_result = cached_by_digest(_holds_prose, _MOST_KEPT, texts=2)
_known_key = cached_by_digest(_key, _MOST_KEPT)
_known_value = cached_by_digest(_value, _MOST_KEPT)
_known_edges = cached_by_digest(_edges, _MOST_KEPT)


def _terms(text: str, languages: _Languages) -> Terms:
    words = fold(_HUMP.sub(" ", normalize("NFKC", text)))
    vocabulary = read(words, languages, widest=True).vocabulary
    words = _CODE.sub(lambda code: _word_or_number(code[0], vocabulary), words)
    return terms_of(words, vocabulary).without("prose.HARMLESS")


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
