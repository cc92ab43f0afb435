"""Binds a caller's feedback to its turn, and stores it."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from earguard.core.pii import mask_for_log
from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.core.text.digest import digest
from earguard.core.turns.session.record import TurnRecord
from earguard.ops.audit.database import AuditError, now_ms
from earguard.ops.audit.feedback import FeedbackKind, Item, add_item
from earguard.ops.audit.store import AuditStore
from earguard.ops.audit.threads import off_loop
from earguard.ops.audit.turns import Row, find_turn

Remark = Annotated[str, Meta(max_length=4000)]
LiveRecord = Callable[[str], TurnRecord | None]

# Time for another replica to store the turn.
_PAUSES_S = (0, 0.1, 0.2, 0.4, 0.8)
_FROM_TURN = ("turn_id", "session_id", "request_id", "speaker_id", "task", "route_reason", "policy_version")


class Submission(Private, frozen=True, forbid_unknown_fields=True):
    turn_id: Annotated[str, Meta(min_length=1, max_length=256)]
    kind: FeedbackKind
    comment: Remark | None = None
    # What the caller said, for an app that wants a red-team case although the audit keeps no text.
    text: Remark | None = None


class UnknownTurn(LookupError):
    """The turn was never recorded, or has been deleted."""


def masked_remark(text: str | None, policy: Policy) -> str | None:
    return (
        mask_for_log(text.strip(), custom=policy.kinds, languages=policy.languages)
        if text and text.strip()
        else None
    )


async def file_feedback(
    audit: AuditStore, policy: Policy, submission: Submission, live_record: LiveRecord | None
) -> Item:
    """Returns once the item is durable. Sending the same again returns the same item."""
    turn = await _turn(audit, submission.turn_id, live_record)
    rules, now = policy.feedback, now_ms()
    comment = masked_remark(submission.comment, policy)
    item = Item(
        feedback_id=digest(f"{submission.turn_id} {submission.kind} {comment or ''}"),
        kind=submission.kind,
        created_at_ms=now,
        **{name: turn[name] for name in (*_FROM_TURN, "policy_id")},
        caller_text=turn["caller_text"] or masked_remark(submission.text, policy),
        comment=comment,
        owner=rules.owner,
        due_at_ms=now + round(rules.due_hours * 3_600_000),
        deliver_at_ms=now if rules.webhook else None,
    )
    return await off_loop(add_item, audit.engine, item)


async def _turn(audit: AuditStore, turn_id: str, live_record: LiveRecord | None) -> Row:
    for pause_s in _PAUSES_S:
        await asyncio.sleep(pause_s)
        # Asked first: a reply that ends during the flush would be in neither place.
        live = live_record(turn_id) if live_record else None
        if not await off_loop(audit.flush):
            raise AuditError("the audit can't be written")
        if turn := await off_loop(find_turn, audit.engine, turn_id):
            return turn
        if live:
            policy = audit.policy_of(live)
            return asdict(live) | {"policy_id": policy and policy.policy_id}
    raise UnknownTurn
