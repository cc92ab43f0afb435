"""Payment card numbers."""

from stdnum import luhn

from earguard.core.pii.kinds.record import KindRecord

SHORTEST, LONGEST = 13, 19
_ISSUER = "4|5[0-8]|2[2-7]|3[04-8]|6[0-57]"


def usual_length(digits: str) -> int:
    """Of a card that starts like this."""
    return 15 if digits.startswith(("34", "37")) else 14 if digits.startswith(("30", "36", "38")) else 16


def _has_rare_length(digits: str) -> bool:
    """Only its checksum tells such a card from one with a digit lost or doubled."""
    if digits.startswith("4"):
        return len(digits) in (SHORTEST, LONGEST) and luhn.is_valid(digits)
    is_long_unionpay = digits.startswith("62") and len(digits) == LONGEST
    return is_long_unionpay or (SHORTEST <= len(digits) <= LONGEST and luhn.is_valid(digits))


CARD: KindRecord = KindRecord(
    name="CARD",
    lengths=range(8, 41),
    shortest_alone=SHORTEST,
    # A code and then a card make nineteen digits too, so those must start like a card.
    shape=f"[0-9]{{14,16}}|(?={_ISSUER})[0-9]{{19}}",
    opening=_ISSUER,
    checksum=lambda digits: len(digits) in (usual_length(digits), LONGEST) and luhn.is_valid(digits),
    # UnionPay's debit cards are the long ones.
    full_length=lambda said: LONGEST if said[:2] == "62" and not CARD.is_whole(said) else usual_length(said),
    is_complete=lambda digits: len(digits) == usual_length(digits) or _has_rare_length(digits),
    is_never_said=True,
)
