"""How far a history has been read, so that a call with no session needn't be read from its start again.

Progress is named by a hash of all that it was worked out from. So a request finds only what reading its own
messages would give, and nothing passes from one caller to another.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import msgspec

from earguard.core.pii import Vault
from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.core.turns.history.exchanges import Exchange
from earguard.core.turns.screen import Screened, ScreenedEnvelope
from earguard.core.turns.session.state import Decision, Memory


class Progress(Private, frozen=True):
    """All that a `Reader` knows after some exchanges."""

    policy: Policy
    vault: Vault
    changed: dict[str, Screened]
    whole: set[str]
    memory: Memory
    decisions: list[Decision]
    envelopes: list[ScreenedEnvelope]
    by_key: dict[str, Decision]
    shown_keys: set[str]
    previous_key: str
    recited: list[str]


class Named(NamedTuple):
    name: bytes
    # Of the history, in bytes.
    size: int


def name_of(setting: object, exchanges: Sequence[Exchange]) -> Named | None:
    """`setting` is all else in the request that bears on how they are read."""
    try:
        written = msgspec.json.encode((setting, exchanges))
    except UnicodeEncodeError:  # Half a surrogate pair, which a library's caller can pass.
        return None
    return Named(sha256(written).digest(), len(written))
