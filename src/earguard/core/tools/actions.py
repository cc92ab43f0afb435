"""Which action a question or a tool's name is about, and what kind of value an argument's name shows."""

from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import Terms, terms_of
from earguard.core.text.tokens import key_words

VERBS = "tools.ACTIONS.*"
# Actions that take something away. Callers who object to them often do so in friendly words.
UNDOING = frozenset({"cancel", "delete", "block"})
# With these, a question on the price is a question on the action itself.
WEIGHTY = UNDOING | {"pay", "refund"}


def first_action(terms: Terms) -> str | None:
    """The action of the first verb, since a later one may be a noun: "cancel order 12", 取消预订."""
    found = terms.rows("tools.ACTIONS")
    undoing = [at for at, _, action in found if action in (*UNDOING, "change", "refund")]
    for at, _, action in found:
        # In "Order 12 will go. Cancel it?" and 把预订取消, the noun comes first.
        is_noun = terms.ends("tools.THINGS", at) or terms.ends("tools.THINGS", max(at - 1, 0))
        if not is_noun or at >= max(undoing, default=0):
            return action
    return None


def action_of_tool(name: str, vocabulary: Vocabulary) -> str | None:
    terms = terms_of(" ".join(key_words(name)), vocabulary)
    nouns = terms.rows("tools.ACTION_NOUNS") if terms.ends("tools.LIGHT_VERBS") else []
    return nouns[0][2] if nouns else first_action(terms)


def is_named(name: str, kind: str, vocabulary: Vocabulary) -> bool:
    """Whether a field's name ends in a word of this kind, as booking_id does in one of ID_NAMES."""
    return any(fold(word) in vocabulary.words(f"tools.{kind}") for word in key_words(name)[-1:])
