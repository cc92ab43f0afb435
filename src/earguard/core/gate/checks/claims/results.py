"""What a tool's result says, read with the tool's own action in mind."""

import json
from collections.abc import Iterator

from earguard.core.gate.checks.claims.actions import Action
from earguard.core.gate.checks.claims.verbs import Verbs
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.tokens import key_phrase
from earguard.core.tools import Status, status_of
from earguard.core.tools.arguments import decoded, nodes

READ_CHARS = 4000
_VOID: tuple[object, ...] = "", "None", None, {}
# A result with more fields is the record that was acted on, and not just a verdict.
_VERDICT_FIELDS = 2
_SENTENCE_END = Matcher(r"\.\s|[。，,\n]")


def outcome_of(text: str, status: Status, action: Action, vocabulary: Vocabulary) -> Status:
    """Mends the result's `status`, which was read with no thought of what the tool does."""
    if (result := decoded(text)) in _VOID:
        return "succeeded"  # a function that returns nothing fails by raising
    if isinstance(result, dict):
        return _of_record(result, status, action, vocabulary)
    if status != "failed" or not isinstance(result, str):
        return status
    # "Card blocked. It can no longer be used."
    first = _SENTENCE_END.split(folded := fold(result[:READ_CHARS]), 1)[0]
    is_done = is_stated(action.report, first, vocabulary) and _status(first, vocabulary) == "succeeded"
    is_undone = vocabulary["claims.BUT claims.ALREADY claims.FAMILIES.FAULT"].search(folded)
    return "succeeded" if is_done and not is_undone else status


def _of_record(result: dict[str, object], status: Status, action: Action, vocabulary: Vocabulary) -> Status:
    fields = {key_phrase(key): value for key, value in result.items()}
    for key, value in fields.items():
        if value in (False, 0) and key in action.report:
            return "failed"  # {"frozen": false}
        inner = value.get("status") if isinstance(value, dict) and key in action.nouns else None
        if isinstance(inner, str) and _status(inner, vocabulary) == "failed":
            return "failed"  # {"payment": {"status": "declined"}}
    if status == "succeeded" or len(fields) < 2:
        return status
    # These tell of the record: a new booking is not yet paid, and an order is still pending after a change.
    rest = {
        key: value
        for key, value in fields.items()
        if not (value is False and key in vocabulary[Verbs].any_report)
        and not (action.is_edit and len(fields) > _VERDICT_FIELDS and _is_state(value, action, vocabulary))
    }
    return status if rest == fields else _status(json.dumps(rest), vocabulary)


def _is_state(value: object, action: Action, vocabulary: Vocabulary) -> bool:
    """ "pending" or "pending (item modified)", but not "pending approval"."""
    head, _, rest = fold(value).partition(" ") if isinstance(value, str) else ("", "", "")
    return head == "pending" and (not rest or is_stated(action.report, rest, vocabulary))


def _status(text: str, vocabulary: Vocabulary) -> Status:
    return status_of(text, languages=[pack.code for pack in vocabulary.packs])


def statements(result: str) -> Iterator[str]:
    """A result's strings, and the keys of the fields that are set. They are folded."""
    for node in nodes(decoded(result)):
        if isinstance(node, str):
            yield fold(node[:READ_CHARS].replace("_", " "))
        elif isinstance(node, dict):
            yield from (key_phrase(key) for key, field in node.items() if field)


def is_stated(verbs: Matcher, text: str, vocabulary: Vocabulary) -> bool:
    """Whether folded text has one of the verbs, undenied."""
    denial = vocabulary["{claims.FAMILIES.NOT}[^,.。\n]{0,8}"]
    return any(not denial.ending(text, max(at.start() - 20, 0), at.start()) for at in verbs.finditer(text))
