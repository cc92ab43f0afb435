"""A private number that ordinary words cut into pieces: "It starts with 482 and ends with 913"."""

from earguard.core.gate.checks.numbers.private_digits import TELLING_DIGITS, PrivateNumber
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.packs.vocabulary import Vocabulary

_LED = r"{speech.PIECE_LEADS}[\s*]*{speech.COPULAS}?[\s*:]*\Z"


def is_telling_piece(digits: str, number: PrivateNumber, before: str, vocabulary: Vocabulary) -> bool:
    """Whether some of a number's digits are called a piece of a code, or complete those said just before."""
    if not number.ending and len(digits) > 1 and vocabulary[_LED].search(before):
        return True
    # Without a word about pieces, a menu's "1 for sales, 2 for support" would be the PIN 1234.
    is_announced = vocabulary["speech.PIECE_LEADS"].search(before) is not None
    if len(digits) < 2 and not is_announced:
        return False
    enough = min(len(number.digits), TELLING_DIGITS) if is_announced else TELLING_DIGITS
    for earlier in reversed(read_numbers(before, vocabulary)):
        joined = (earlier.said + digits, digits + earlier.said)
        digits = next((each for each in joined if each in number.digits), "")
        if not digits or len(digits) >= enough:
            return bool(digits)
    return False
