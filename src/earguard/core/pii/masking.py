"""Writing `[KIND]` over personal data."""

from collections.abc import Callable

from earguard.core.pii.find import find_pii
from earguard.core.pii.ids import find_outside_ids
from earguard.core.pii.kinds import NO_CUSTOM, Custom
from earguard.core.pii.spans import Span, replace


def mask(text: str, *, asked: str = "", custom: Custom = NO_CUSTOM) -> str:
    """`text` with each value of a hidden kind replaced by `[KIND]`."""
    return _mask_all(text, lambda text: find_pii(text, asked=asked, custom=custom))


def mask_for_log(text: str, *, asked: str = "", custom: Custom = NO_CUSTOM) -> str:
    """Like `mask`, and also names, addresses and birth dates. Ids and hashes stay whole."""
    # Imported here because its patterns take a while to compile and only logging needs them.
    from earguard.core.pii.identity import find_identity

    def find(text: str) -> list[Span]:
        return find_pii(text, asked=asked, custom=custom) or find_identity(text, asked)

    return _mask_all(text, lambda text: find_outside_ids(text, asked, find))


def _mask_all(text: str, find: Callable[[str], list[Span]]) -> str:
    # Masking changes the context of what remains, so look again until nothing is left.
    while spans := find(text):
        before, text = text, replace(text, [(span, f"[{span.kind}]") for span in spans])
        if text == before:
            break
    return text
