"""How much one session may hold, since each of its turns copies all of it while other calls wait."""

import pickle

import msgspec

from earguard.core.turns.session.state import State

MAX_CONTEXT_BYTES = 4 << 20
# Far above the context's limit, so that an application can't leave its caller without room to speak.
MAX_SESSION_BYTES = 16 << 20


def exceeded_limit(before: State, after: State) -> str | None:
    """The limit that a step would break. One that takes in no new text, such as a barge-in, breaks none."""
    if after.context != before.context:
        if _outgrows(before.context, after.context, MAX_CONTEXT_BYTES):
            return f"{MAX_CONTEXT_BYTES >> 20} MB of profile, documents and room messages"
    elif _texts_read(after) == _texts_read(before):
        return None
    return f"{MAX_SESSION_BYTES >> 20} MB in all" if _outgrows(before, after, MAX_SESSION_BYTES) else None


def _texts_read(state: State) -> tuple[object, ...]:
    return state.decisions, state.screened, state.came_whole, state.app_texts


def _outgrows(before: object, after: object, limit: int) -> bool:
    size = _size(after)
    return size > limit and size > _size(before)


def _size(value: object) -> int:
    try:
        return len(msgspec.msgpack.encode(value))
    except UnicodeEncodeError:  # Half a surrogate pair, which a library's caller can pass.
        return len(pickle.dumps(value))
