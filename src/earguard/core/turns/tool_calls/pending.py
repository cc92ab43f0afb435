"""Showing the model the calls that were waiting for a yes that didn't come. No history has them."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, TurnEnvelope
from earguard.core.turns.session.state import Proposal

_NOT_MADE = msgspec.json.encode(
    {
        "error": "Not made: the caller was asked to confirm it, and did not say yes. If they want a detail "
        "changed, call the tool again with that change and the other arguments as they are here. "
        "If they declined, do not call it again."
    }
).decode()


def with_unconfirmed(
    envelopes: Sequence[TurnEnvelope], dropped: Sequence[Proposal]
) -> Sequence[TurnEnvelope]:
    """They go just before the question, as the model's own calls, so that no argument gains authority."""
    calls = tuple(
        replace(proposal.call, id=f"unconfirmed_{index}", arguments=proposal.written)
        for index, proposal in enumerate(dropped)
        if proposal.written
    )
    if not calls:
        return envelopes
    notes = (
        ContentSegment("earguard", Origin.APP_EVENT, _NOT_MADE, metadata={"call_id": c.id}) for c in calls
    )
    *earlier, live = envelopes
    asked = earlier.pop() if earlier else replace(live, segments=(), replies=())
    replies = *asked.replies[:-1], AgentMessage("", calls, tuple(notes)), *asked.replies[-1:]
    return *earlier, replace(asked, replies=replies), live
