"""A conversation as the live turn's speaker took part in it."""

from collections.abc import Iterator, Sequence

from earguard.core.envelope import Origin, Task, TurnEnvelope
from earguard.core.private import Private


class Exchange(Private, frozen=True):
    """One turn: what the agent had just said, and the caller's own dialogue words, if it has any."""

    agent: str
    caller: str
    envelope: TurnEnvelope


def exchanges(envelopes: Sequence[TurnEnvelope]) -> Iterator[Exchange]:
    agent = ""
    for envelope in envelopes:
        is_own = envelope.task is Task.DIALOGUE and envelope.speaker_id == envelopes[-1].speaker_id
        said = [segment.text for segment in envelope.segments if segment.origin is Origin.USER_FINAL_ASR]
        yield Exchange(agent, ". ".join(said) if is_own else "", envelope)
        # What the agent reads out or rewrites for someone is not its own offer.
        agent = " ".join(reply.text for reply in envelope.replies) if envelope.task is Task.DIALOGUE else ""
