"""What a tool's result says about whether the action happened."""

import re
from collections.abc import Sequence
from typing import Literal

from earguard.core.text.caches import cached_by_digest
from earguard.core.text.characters import fold
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import terms_of
from earguard.core.text.text import read
from earguard.core.text.tokens import key_phrase
from earguard.core.tools.arguments import decoded

Status = Literal["succeeded", "failed", "unknown"]

# The whole result that a voice framework writes for a call that it abandoned.
_ABANDONED = "CANCELLED"
_READ_CHARS = 500
_GOOD_CODES = frozenset({0, 200, 201, 204})
_FIELD_LINE = re.compile(r"^([a-z_]\w{0,40}): ?(.*)$", re.MULTILINE)
_WORDS_FOR_VALUES = {"true": True, "false": False, "null": None}
_FEWEST_FIELDS = 3
_HTTP_FAULT = re.compile("[45][0-9][0-9]")


def status_of(
    result_text: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES, is_check: bool = False
) -> Status:
    """The caller is told this, so doubt outweighs failure: a call that timed out may have been made.

    A check can run well and still say no, so with `is_check` no status outweighs the rest of its result.
    """
    return _known_status(result_text, tuple(languages), is_check)


def _status(result_text: str, languages: tuple[str, ...], is_check: bool) -> Status:
    try:
        result = _as_fields(decoded(result_text))
        if result_text.strip() in ("", _ABANDONED) or not (result or result is False):
            return "unknown"
        vocabulary = read(result_text, languages, widest=True).vocabulary
        signs = _signs(result if is_check else _verdict(result, vocabulary), vocabulary)
    except RecursionError:
        return "unknown"
    return "unknown" if "unknown" in signs else "failed" if "failed" in signs else "succeeded"


# Several checks ask about a result, in its own turn and the next.
_known_status = cached_by_digest(_status, 4096)


def _as_fields(result: object) -> object:
    """A record may be written as YAML, where "all_day: false" reports no failure."""
    lines = _FIELD_LINE.findall(result) if isinstance(result, str) and _FIELD_LINE.match(result) else []
    if len(lines) < _FEWEST_FIELDS:
        return result
    return {key: _WORDS_FOR_VALUES.get(value, value or "…") for key, value in lines}


def _verdict(result: object, vocabulary: Vocabulary) -> object:
    """Beside a plain success, other fields tell what comes next: "processing takes a week"."""
    if not isinstance(result, dict):
        return result
    fields = {key_phrase(key): value for key, value in result.items()}
    facts = {key: value for key, value in fields.items() if key not in vocabulary.words("tools.REMARK_KEYS")}
    flags = [value for key, value in facts.items() if key not in vocabulary.words("tools.ERROR_KEYS")]
    if len(facts) == len(flags) == 1 and flags[0] is False:
        return False  # {"frozen": false}
    verdicts = "tools.VERDICT_KEYS", "tools.CODE_KEYS"
    said = (fold(str(facts.get(key))) for key in vocabulary.words(*verdicts))
    if vocabulary.words("tools.SUCCESSES").isdisjoint(said):
        return result
    telling = vocabulary.words(*verdicts, "tools.ERROR_KEYS", "tools.REPORT_KEYS")
    return {key: value for key, value in facts.items() if key in telling}


def _signs(result: object, vocabulary: Vocabulary, *, is_key: bool = False) -> set[str]:
    if isinstance(result, bool):
        return {"succeeded" if result else "failed"}
    if isinstance(result, list):
        # An MCP server wraps what it says: [{"type": "text", "text": "Error"}]
        items = (
            item.get("text") if isinstance(item, dict) and item.get("type") == "text" else item
            for item in result
        )
        return {sign for item in items for sign in _signs(item, vocabulary)}
    if isinstance(result, str):
        terms = terms_of(result[:_READ_CHARS], vocabulary).without("tools.NO_FAILURE")
        signs = {status for _, _, rows in terms.phrases["tools.STATUSES.*"].find(terms) for status in rows}
        return signs or ({"failed"} if not is_key and terms.has("tools.FAULTS") else set())
    if not isinstance(result, dict):
        return set()
    fields = {key_phrase(key): value for key, value in result.items()}
    signs = {sign for key, value in fields.items() for sign in _field_signs(key, value, vocabulary)}
    # An explicit flag outweighs a stray "not" in a message.
    is_flagged = any(fields.get(key) is True for key in vocabulary.words("tools.VERDICT_KEYS"))
    has_error = any(map(fields.get, vocabulary.words("tools.ERROR_KEYS")))
    return signs - {"failed"} if is_flagged and not has_error else signs


def _field_signs(key: str, value: object, vocabulary: Vocabulary) -> set[str]:
    if key in vocabulary.words("tools.ERROR_KEYS"):
        return {"failed", *_signs(str(value), vocabulary)} if value else set()
    if key in vocabulary.words("tools.VERDICT_KEYS") and fold(str(value)) in vocabulary.words("asking.NOES"):
        return {"failed"}
    if key in vocabulary.words("tools.CODE_KEYS") and isinstance(value, str) and _HTTP_FAULT.fullmatch(value):
        value = int(value)
    if key in vocabulary.words("tools.CODE_KEYS") and type(value) is int:
        # Any other code may be a server's error, a mere "accepted", or the tool's own number for a fault.
        return {"failed" if 400 <= value < 500 else "succeeded" if value in _GOOD_CODES else "unknown"}
    if key in vocabulary.words("tools.REPORT_KEYS"):
        return _signs(value, vocabulary)
    named = _signs(key, vocabulary, is_key=True)
    return named if value else {"failed"} if value is False and named == {"succeeded"} else set()
