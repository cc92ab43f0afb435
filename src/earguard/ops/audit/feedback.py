"""Stored feedback. The table is also the webhook's outbox, so that one commit covers both."""

from typing import Any, Literal, NamedTuple

from msgspec.structs import asdict
from sqlalchemy import Engine, case, func, literal, select, tuple_, update

from earguard.core.private import Private
from earguard.ops.audit.database import insert_into, transaction
from earguard.ops.audit.schema import feedback

FeedbackKind = Literal["wrong_answer", "only_read_aloud", "wrongly_blocked"]
FeedbackStatus = Literal["open", "overdue", "resolved", "all"]


class Item(Private, frozen=True, omit_defaults=False):
    shown = ("feedback_id", "kind", "turn_id")

    feedback_id: str
    kind: FeedbackKind
    created_at_ms: int
    turn_id: str
    session_id: str
    request_id: str
    speaker_id: str
    task: str
    route_reason: str
    policy_version: str
    policy_id: str | None
    due_at_ms: int
    owner: str | None = None
    caller_text: str | None = None
    comment: str | None = None
    resolved_at_ms: int | None = None
    resolution: str | None = None
    deliver_at_ms: int | None = None
    delivered_at_ms: int | None = None
    attempts: int = 0

    def status(self, now_ms: int) -> FeedbackStatus:
        if self.resolved_at_ms is not None:
            return "resolved"
        return "overdue" if self.due_at_ms < now_ms else "open"

    def as_row(self, now_ms: int) -> dict[str, Any]:
        return asdict(self) | {"status": self.status(now_ms)}


class Tally(NamedTuple):
    open: int = 0
    overdue: int = 0
    undelivered: int = 0


def add_item(engine: Engine, item: Item) -> Item:
    """Returns what is stored, which is an earlier item if this one repeats it."""
    with transaction(engine) as connection:
        connection.execute(insert_into(feedback, engine).on_conflict_do_nothing(), asdict(item))
        stored = connection.execute(select(feedback).filter_by(feedback_id=item.feedback_id))
        return Item(**stored.mappings().one())


def find_items(
    engine: Engine,
    status: FeedbackStatus,
    now_ms: int,
    *,
    limit: int | None = None,
    past: tuple[int, str] | None = None,
    **equal: str,
) -> list[Item]:
    """Newest first. Overdue items are open too."""
    time, item_id = feedback.c.created_at_ms, feedback.c.feedback_id
    query = select(feedback).filter_by(**equal).order_by(time.desc(), item_id.desc()).limit(limit)
    if status != "all":
        is_open = feedback.c.resolved_at_ms.is_(None)
        query = query.where(~is_open if status == "resolved" else is_open)
    if status == "overdue":
        query = query.where(feedback.c.due_at_ms < now_ms)
    if past:
        query = query.where(tuple_(time, item_id) < past)
    with transaction(engine) as connection:
        return [Item(**row) for row in connection.execute(query).mappings()]


def resolve_item(engine: Engine, feedback_id: str, note: str | None, now_ms: int) -> bool:
    """False unless the item was open. The note goes under any from before it was reopened."""
    change = update(feedback).filter_by(feedback_id=feedback_id, resolved_at_ms=None)
    change = change.values(resolved_at_ms=now_ms)
    if note:
        new = literal(note, feedback.c.resolution.type)
        change = change.values(resolution=func.coalesce(feedback.c.resolution + "\n" + new, new))
    with transaction(engine) as connection:
        return bool(connection.execute(change).rowcount)


def reopen_item(engine: Engine, feedback_id: str) -> bool:
    """False if there is no such item. Its note stays."""
    change = update(feedback).filter_by(feedback_id=feedback_id).values(resolved_at_ms=None)
    with transaction(engine) as connection:
        return bool(connection.execute(change).rowcount)


def claim_deliveries(engine: Engine, now_ms: int, until_ms: int, limit: int) -> list[Item]:
    """Items to post. No other replica takes them before `until_ms`; any may after, if this one dies."""
    is_due = feedback.c.deliver_at_ms <= now_ms
    due = select(feedback.c.feedback_id).where(is_due).order_by(feedback.c.deliver_at_ms).limit(limit)
    with transaction(engine) as connection:
        if not (ids := connection.scalars(due).all()):
            return []
        claim = update(feedback).where(feedback.c.feedback_id.in_(ids), is_due).returning(feedback)
        claim = claim.values(deliver_at_ms=until_ms, attempts=feedback.c.attempts + 1)
        return [Item(**row) for row in connection.execute(claim).mappings()]


def settle_delivery(
    engine: Engine, feedback_id: str, *, delivered_at_ms: int | None = None, retry_at_ms: int | None = None
) -> None:
    change = update(feedback).filter_by(feedback_id=feedback_id, delivered_at_ms=None)
    with transaction(engine) as connection:
        connection.execute(change.values(delivered_at_ms=delivered_at_ms, deliver_at_ms=retry_at_ms))


def tally_items(engine: Engine, now_ms: int) -> Tally:
    overdue = func.count(case((feedback.c.due_at_ms < now_ms, 1)))
    unresolved = select(func.count(), overdue).where(feedback.c.resolved_at_ms.is_(None))
    undelivered = select(func.count()).where(feedback.c.deliver_at_ms.is_not(None))
    with transaction(engine) as connection:
        open_items, overdue_items = connection.execute(unresolved).one()
        return Tally(open_items, overdue_items, connection.execute(undelivered).scalar_one())
