"""Which action a question or a tool's name is about, and the words for it."""

from functools import cache

from earguard.core.tools.phrase_lists import merged
from earguard.core.tools.words import Phrases, Words, listed, name_words, phrases_of, words_of

# Actions that take something away. Callers who object to them often do so in friendly words.
UNDOING = frozenset({"cancel", "delete", "block"})
# Actions about which a question on the price is a question on the action itself.
PAYING = frozenset({"pay", "refund"})


@cache
def verbs() -> dict[str, Phrases]:
    return {action: phrases_of([text]) for action, text in merged("tools", "ACTIONS").items()}


@cache
def restating_verbs(action: str) -> Phrases:
    """The action's verbs, and those that mean it only once it has been named."""
    return phrases_of([merged("tools", "ACTIONS")[action], merged("consent", "LOOSE_VERBS").get(action, "")])


@cache
def nouns(action: str) -> Phrases:
    return phrases_of([merged("tools", "ACTION_NOUNS").get(action, "")])


def first_action(words: Words) -> str | None:
    """The action of the first verb, since a later one may be a noun: "cancel order 12", 取消预订."""
    things, fallback = listed("tools", "THINGS"), None
    for at in range(len(words)):
        found = [
            (ends[0], action) for action, phrases in verbs().items() if (ends := phrases.ends(words, at))
        ]
        if not found:
            continue
        action = max(found)[1]
        # In "Order 12 will go. Cancel it?" and 把预订取消, the noun comes first.
        if not any(things.ends(words, start) for start in range(max(at - 1, 0), at + 1)):
            return action
        if not _is_undone_later(words[at:]):
            fallback = fallback or action
            break
    return fallback


def action_of_tool(name: str) -> str | None:
    words = words_of(" ".join(name_words(name)))
    if listed("tools", "LIGHT_VERBS").ends(words, 0):
        for action in verbs():
            if nouns(action).occur_in(words):
                return action
    return first_action(words)


def _is_undone_later(words: Words) -> bool:
    return any(verbs()[action].occur_in(words) for action in (*UNDOING, "change", "refund"))
