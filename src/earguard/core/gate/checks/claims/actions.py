"""What each of the policy's tools does, going by its name and description."""

from functools import lru_cache
from typing import NamedTuple

from earguard.core.gate.checks.claims.verbs import ANY, Verbs
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import REFERENCE
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words

_DESCRIPTION_CHARS = 40


class Action(NamedTuple):
    tool: str
    # As `Verbs` names them.
    does: frozenset[str]
    # Finds what it acts on, in any of the languages.
    things: Matcher


@lru_cache(maxsize=1024)
def action_of(tool: str, description: str, asked_by: tuple[str, ...], verbs: Verbs) -> Action | None:
    """None for a tool that ends or hands over the call, which is announced before it is used."""
    english, words = vocabulary_of((REFERENCE,)), [fold(word) for word in key_words(tool)]
    name = " ".join(words)
    if not words or english["tools.SILENT_TOOLS"].fullmatch(name):
        return None
    light = english.words("tools.LIGHT_VERBS", "claims.LIGHT_VERBS")
    verb = next((word for word in (" ".join(words[:2]), *words) if word in verbs.named), words[0])
    known = [word for word in words[1:] if len(verbs.named.get(word, ())) > 1]
    does = {f"to {'_'.join(words)}", f"to {'_'.join(words[:2])}", *verbs.named.get(verb, ())}
    if verb in light or len(verbs.named.get(verb, ())) < 2:
        # The action is in a later word: process_refund, card_freeze.
        later = [verbs.named[word] for word in known] + [verbs.nouns.get(word, set()) for word in words[-1:]]
        does = does.union(*later)
    for said in (fold(description[:_DESCRIPTION_CHARS]), *map(fold, asked_by)):
        does |= _first_verb(said, verbs)
    things = [word for word in words if word != verb and word not in english.words("asking.NOT_THINGS")]
    return Action(tool, frozenset(does - {ANY}), Matcher(any_of(_wordings(things, verbs))))


def _first_verb(said: str, verbs: Verbs) -> set[str]:
    """ "Freezes a card", 为用户冻结银行卡."""
    first = said.partition(" ")[0]
    if first.isascii():
        return next((verbs.named[word] for word in (first, first[:-1]) if word in verbs.named), set())
    forms = (verbs.forms[word] for word in verbs.any.findall(said))
    return next((form.actions for form in forms if ANY not in form.actions), set())


def _wordings(things: list[str], verbs: Verbs) -> set[str]:
    vocabulary = verbs.vocabulary
    words = {*things, *(thing.removesuffix("s") for thing in things)}
    for alike in (*vocabulary.arrays("asking.SAME_THINGS"), vocabulary.lists("tools.BOOKINGS")):
        if words.intersection(listed := phrases_of(alike)):
            words.update(listed)
    tables = vocabulary.table("tools.FIELD_NAMES"), vocabulary.table("claims.NAMES")
    translated = phrases_of("\n".join(table.get(word, "") for table in tables for word in words))
    return {*words, *(f"{word}s" for word in words), *translated}
