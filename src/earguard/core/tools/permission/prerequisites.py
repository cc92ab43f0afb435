"""The policy's `requires`: which of the tools that others wait for have succeeded, and for whom."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from earguard.core.envelope import ContentSegment, Origin, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.digest import digest
from earguard.core.text.terms import Terms, terms_of
from earguard.core.text.text import read
from earguard.core.text.tokens import key_words
from earguard.core.tools.arguments import decoded, nodes
from earguard.core.tools.denial import Denial, Objection
from earguard.core.tools.status import Status, status_of

_MOST_KEPT, _READ_CHARS = 400, 500


class RequiredResult(Struct, frozen=True):
    """One result of a required tool. A session keeps these, since a history may be trimmed."""

    tool: str
    speaker_id: str
    # A digest of the call's id and its result.
    result: str
    status: Status


def with_attempts(
    known: tuple[RequiredResult, ...], policy: Policy, turns: Sequence[TurnEnvelope]
) -> tuple[RequiredResult, ...]:
    """`known`, and after them those that the conversation shows for the first time."""
    required = {name for rule in policy.tools.values() for name in rule.requires}
    attempts, seen = list(known), {attempt.result: attempt for attempt in known}
    shown: dict[tuple[str, str], str] = {}
    for speaker_id, result in _results(turns) if required else ():
        if (tool := result.metadata.get("tool", "")) not in required:
            continue
        key = digest(f"{tool}\0{result.metadata.get('call_id')}\0{result.text}")
        shown[tool, speaker_id] = key
        if key not in seen:
            seen[key] = RequiredResult(tool, speaker_id, key, _status(result.text, policy.languages))
            attempts.append(seen[key])
    # Ids are used again, so a failure that looks like an old one may be new.
    for attempt in map(seen.__getitem__, shown.values()):
        if attempt.status != "succeeded":
            attempts = [*(other for other in attempts if other != attempt), attempt]
    return tuple(attempts[-_MOST_KEPT:])


def check_required(policy: Policy, tool: str, attempts: Sequence[RequiredResult], speaker_id: str) -> None:
    if missing := missing_for(policy, tool, attempts, speaker_id):
        hint = f"{' and '.join(missing)} must succeed first (see requires in the policy)"
        raise Objection(Denial.REQUIREMENT_NOT_MET, hint)


def missing_for(policy: Policy, tool: str, attempts: Sequence[RequiredResult], speaker_id: str) -> list[str]:
    """The tools that it requires whose latest result is no success."""
    latest = {each.tool: each.status for each in attempts if each.speaker_id == speaker_id}
    return [name for name in required_by(policy, tool) if latest.get(name) != "succeeded"]


def required_by(policy: Policy, tool: str) -> list[str]:
    """Directly, or through others."""
    chain = [tool]
    for name in chain:
        if rule := policy.tools.get(name):
            chain += [other for other in dict.fromkeys(rule.requires) if other not in chain]
    return chain[1:]


def _results(turns: Sequence[TurnEnvelope]) -> Iterator[tuple[str, ContentSegment]]:
    for turn in turns:
        for segment in (*turn.segments, *(result for reply in turn.replies for result in reply.results)):
            if segment.origin is Origin.TOOL_RESULT:
                yield turn.speaker_id, segment


def _status(text: str, languages: Sequence[str]) -> Status:
    """A check can run well and still say no, as {"ok": true, "verified": false} does."""
    vocabulary = read(text[:_READ_CHARS], (*dict.fromkeys([*languages, "en"]),), widest=True).vocabulary

    def terms(value: object) -> Terms:
        return terms_of(" ".join(key_words(str(value)[:_READ_CHARS])), vocabulary)

    def says_no(value: object) -> bool:
        said = terms(value)
        return not value or said.is_in("asking.NOES") or said.has("asking.NOT_PASSED")

    result = decoded(text)
    result = decoded(result) if isinstance(result, str) else result
    verdicts = [] if isinstance(result, dict | list) else [result]
    for record in (node for node in nodes(result) if isinstance(node, dict)):
        for key, value in record.items():
            is_report = value and isinstance(value, str) and terms(key).is_in("tools.REPORT_KEYS")
            is_lone_flag = record is result and len(record) == 1 and value is False
            is_flat = not (value and isinstance(value, dict | list))
            if is_flat and (is_report or is_lone_flag or terms(key).is_in("asking.VERDICTS")):
                verdicts.append(value)
    if DROPPED_MARK in text or any(map(says_no, verdicts)):
        return "failed"
    return status_of(text, languages=languages, is_check=True)
