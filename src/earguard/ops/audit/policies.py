"""The policies that turns ran under, stored without their canaries and keys."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Engine, func, select
from yarl import URL

from earguard.core.pii import mask
from earguard.core.policy import CustomKind, Policy
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.ops.audit.database import transaction
from earguard.ops.audit.schema import feedback, policies, turns

_URL = re.compile(r"https?://[!-~]+", re.IGNORECASE)
_VERSIONS_LISTED = 200


class StoredPolicy(msgspec.Struct, frozen=True):
    policy_id: str
    version: str
    first_used_ms: int
    rules: dict[str, Any]


def stored_form(policy: Policy, now_ms: int) -> StoredPolicy:
    policy_id = hashlib.sha256(msgspec.json.encode(policy, order="sorted")).hexdigest()[:16]
    canaries = sorted(policy.output.canaries, key=len, reverse=True)
    rules = _masked(policy, [re.compile(re.escape(canary), re.IGNORECASE) for canary in canaries])
    return StoredPolicy(policy_id, policy.version, now_ms, rules | {"version": policy.version})


def find_policies(engine: Engine, name: str | None = None) -> list[StoredPolicy]:
    """The latest policies, or those with this version or id. Newest first."""
    query = select(policies).order_by(policies.c.first_used_ms.desc())
    if name is None:
        query = query.limit(_VERSIONS_LISTED)
    else:
        query = query.where((policies.c.version == name) | (policies.c.policy_id == name))
    with transaction(engine) as connection:
        return [StoredPolicy(**row) for row in connection.execute(query).mappings()]


def last_uses(engine: Engine) -> dict[str, int | None]:
    """By policy id, when its latest stored turn began."""
    latest = select(func.max(turns.c.created_at_ms)).where(turns.c.policy_id == policies.c.policy_id)
    with transaction(engine) as connection:
        rows = connection.execute(select(policies.c.policy_id, latest.scalar_subquery()))
        return {row[0]: row[1] for row in rows}


def masking_for_feedback(engine: Engine, feedback_id: str) -> tuple[dict[str, CustomKind], Sequence[str]]:
    """The operator's own kinds, and the languages, of the policy that the item's turn ran under."""
    policy_id = select(feedback.c.policy_id).filter_by(feedback_id=feedback_id).scalar_subquery()
    with transaction(engine) as connection:
        rules = connection.scalar(select(policies.c.rules).where(policies.c.policy_id == policy_id)) or {}
    kinds = msgspec.convert(rules.get("kinds", {}), dict[str, CustomKind])
    return kinds, rules.get("languages", DEFAULT_LANGUAGES)


def _masked(value: Any, canaries: list[re.Pattern[str]]) -> Any:
    """Defaults are written out too, since a later version may have others."""
    match value:
        case msgspec.Struct():
            return {name: _masked(item, canaries) for name, item in msgspec.structs.asdict(value).items()}
        case dict():
            return {_masked(key, canaries): _masked(item, canaries) for key, item in value.items()}
        case tuple() | list():
            return [_masked(item, canaries) for item in value]
        case str():
            for canary in canaries:
                value = canary.sub("[CANARY]", value)
            return mask(_URL.sub(_server_only, value))
    return value


def _server_only(link: re.Match[str]) -> str:
    """A key in a URL's path or query can look like anything."""
    try:
        url = URL(link[0])
        return f"{url.origin()}{'' if url.path_qs == '/' else '/[HIDDEN]'}"
    except ValueError:
        return "[HIDDEN]"
