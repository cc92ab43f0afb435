"""What each of the policy's tools does, going by its name and description."""

from functools import lru_cache
from typing import NamedTuple

from earguard.core.gate.checks.claims.verbs import Verbs, past_forms
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_of
from earguard.core.text.tokens import key_words


class Action(NamedTuple):
    """Its matchers know every language of the vocabulary."""

    tool: str
    description: str  # folded
    is_edit: bool
    reported_by: frozenset[str]
    # Find a word of `reported_by`, a way to ask for it, a noun for it, and what it acts on.
    report: Matcher
    request: Matcher
    nouns: Matcher
    things: Matcher


@lru_cache(maxsize=1024)
def action_of(
    tool: str, description: str, asked_by: tuple[str, ...], vocabulary: Vocabulary
) -> Action | None:
    """None for a tool that ends or hands over the call, which is announced before it is used."""
    english, verbs = vocabulary_of((REFERENCE,)), vocabulary[Verbs]
    words = [fold(word) for word in key_words(tool)]
    if not words or english["tools.SILENT_TOOLS"].fullmatch(" ".join(words)):
        return None
    verb = next((word for word in (" ".join(words[:2]), *words) if word in verbs.meanings), words[0])
    # The action may be in a later word: process_refund.
    own = words if verb in english.words("tools.LIGHT_VERBS", "claims.LIGHT_VERBS") else [verb]
    told = [_first_verb(fold(said), verbs) for said in (description, *asked_by)]
    does = {verb}.union(*(verbs.meanings.get(word, ()) for word in (*own, *told)))
    reports = {*past_forms(verb, language(REFERENCE))}.union(
        *(verbs.reporting.get(each, ()) for each in does)
    )
    requests = {verb, *map(fold, asked_by)}.union(*(verbs.asking.get(each, ()) for each in does))
    requests |= _rows(vocabulary, does, "tools.ACTION_HINTS")
    nouns = {verb, *does, *_rows(vocabulary, does, "tools.ACTION_NOUNS", "claims.NOUNS")}
    nouns |= {f"{noun}s" for noun in nouns}
    things = [word for word in words if word != verb and word not in english.words("asking.NOT_THINGS")]
    matchers = (Matcher(any_of(each)) for each in (reports, requests, nouns, _wordings(things, vocabulary)))
    return Action(tool, f" {fold(description)}", "change" in does, frozenset(reports), *matchers)


def _first_verb(said: str, verbs: Verbs) -> str:
    """ "Freezes a card", 为用户冻结银行卡."""
    first = said.partition(" ")[0]
    words = (first, first[:-1]) if first.isascii() else (first[at : at + 2] for at in range(len(first)))
    return next((word for word in words if word in verbs.meanings), "")


def _wordings(things: list[str], vocabulary: Vocabulary) -> set[str]:
    words = {*things, *(thing.removesuffix("s") for thing in things)}
    for alike in (*vocabulary.arrays("asking.SAME_THINGS"), vocabulary.lists("tools.BOOKINGS")):
        if words.intersection(listed := phrases_of(alike)):
            words.update(listed)
    return {
        *words,
        *(f"{word}s" for word in words),
        *_rows(vocabulary, words, "tools.FIELD_NAMES", "claims.NAMES"),
    }


def _rows(vocabulary: Vocabulary, keys: set[str], *tables: str) -> frozenset[str]:
    return vocabulary.words(*(f"{table}.{key}" for table in tables for key in sorted(keys)))
