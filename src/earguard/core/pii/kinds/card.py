"""Payment card numbers."""

from stdnum import luhn

from earguard.core.pii.kinds.record import KindRecord

SHORTEST_CARD, LONGEST_CARD = 13, 19


def usual_length(digits: str) -> int:
    """Of a card that starts like this."""
    return 15 if digits.startswith(("34", "37")) else 14 if digits.startswith(("30", "36", "38")) else 16


def _full_length(digits: str) -> int:
    # UnionPay's debit cards are the long ones.
    return LONGEST_CARD if digits.startswith("62") and not CARD.is_whole(digits) else usual_length(digits)


CARD: KindRecord = KindRecord(
    name="CARD",
    lengths=range(8, 41),
    shortest_alone=SHORTEST_CARD,
    shape="[0-9]{14,19}",
    opening="4|5[0-8]|2[2-7]|3[04-8]|6[0-57]",
    checksum=lambda digits: len(digits) in (usual_length(digits), LONGEST_CARD) and luhn.is_valid(digits),
    full_length=_full_length,
    is_never_said=True,
)
