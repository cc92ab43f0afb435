"""An e-mail address that is dictated over several turns."""

import re
from typing import NamedTuple

from earguard.core.languages import gather
from earguard.core.pii.cues import Context
from earguard.core.pii.dictation import Dictation
from earguard.core.pii.emails import find_emails, is_spelling, pieces_of, spelled
from earguard.core.pii.kinds import Kind
from earguard.core.pii.reading import Reading
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, either, listed
from earguard.core.text.folding import fold
from earguard.core.text.numbers import read_folded

_CUE = either(listed("EMAIL_CUES"))
_COPULA = either(listed("COPULAS"))
_ASKED = re.compile(_CUE)
_SENTENCE = re.compile("[^.?!。]*")
_INTRODUCED = re.compile(rf"{_CUE}(?: [a-z]+|[一-鿿]{{2}})?? ?{_COPULA}[ ,]*")
_OPENING = re.compile(rf"(?:(?:{_COPULA}|{either(listed('HESITATIONS'))})[ ,.。]*)*+")
_CLOSING = re.compile(rf"[ ,.。]*{either(listed('CLOSINGS'))}?[ ,.。]*\Z")
_AT = re.compile(rf"@|{either(listed('AT_SIGNS'))}")
_IN_ADDRESS = re.compile(r"[a-z0-9._+-]+|@")
_FILLERS = frozenset(gather("numbers", "FILLERS"))
_GIVEN_NAMES = frozenset(listed("GIVEN_NAMES"))
_LONGEST = 200
_MOST_WORDS, _SHORTEST_NUMBER = 3, 5


class EmailPiece(NamedTuple):
    # Its value is the address so far.
    span: Span
    # Every word so far, or "" once the address is whole.
    said: str
    # Plain words, such as a name, are left to the model until more shows that they were an address.
    is_certain: bool


def email_piece(turn: Reading, asked: str, dictation: Dictation | None) -> EmailPiece | None:
    """Where a turn begins an address that it doesn't finish, or carries on the one in `dictation`."""
    so_far = dictation.digits if dictation and dictation.kind == Kind.EMAIL else ""
    folded = turn.folded
    if len(folded) + len(so_far) > _LONGEST:
        return None
    introduced = _INTRODUCED.search(folded)
    if not (introduced or so_far or _asks_for_address(asked)):
        return None
    opening = introduced or _OPENING.match(folded)
    start = opening.end() if opening else 0
    words = _CLOSING.sub("", folded[start:], count=1)
    if find_emails(folded, "") and (introduced or not so_far or not _starts_midway(words)):
        return None
    said = words if introduced else f"{so_far} {words}".strip()
    if whole := find_emails(said, "email"):
        end = start + whole[0].end - (len(said) - len(words))
        return EmailPiece(Span(Kind.EMAIL, start, end, whole[0].value), "", True) if end > start else None
    if words in _FILLERS or not _may_be_part(words) or not (so_far or _may_open(words)):
        return None
    span = Span(Kind.EMAIL, start, start + len(words), spelled(_AT.sub(" @ ", said)))
    pieces = pieces_of(_AT.sub(" @ ", words))
    is_due = bool(so_far) and not spelled(_AT.sub(" @ ", so_far))[-1:].isalnum()
    is_certain = is_due or (bool(so_far or pieces[1:]) and any(map(is_spelling, pieces)))
    # In Mandarin, Latin letters after the cue can only be the address.
    is_named = pieces[0] in _GIVEN_NAMES or not (folded + asked).isascii()
    return EmailPiece(span, said, is_certain or not words.isascii() or (is_named and _is_mailbox(words)))


def _is_mailbox(words: str) -> bool:
    return words[:1].isalpha() and len(words) > 2


def _asks_for_address(asked: str) -> bool:
    backwards = _SENTENCE.match(fold(asked[-_LONGEST:]).rstrip(".?!。 ")[::-1])
    if not (backwards and _ASKED.search(backwards[0][::-1])):
        return False
    # "A phone number or an e-mail?" may be answered with either.
    return not any(cue.firm for cue in Context("", asked + " ").asked)


def _may_open(words: str) -> bool:
    """A time, a count or "at six" is no mailbox, though a long number may be: QQ's are."""
    runs = read_folded(words)
    if runs and not runs[0].start:
        return len(runs[0].digits) >= _SHORTEST_NUMBER and not words.isascii()
    return not _AT.match(words)


def _starts_midway(words: str) -> bool:
    """Unlike a whole address said again, "ninety nine at example dot com" carries one on."""
    return is_spelling(pieces_of(words)[0]) or words[0].isdigit()


def _may_be_part(words: str) -> bool:
    pieces = [piece for piece in pieces_of(_AT.sub(" @ ", words)) if piece != ","]
    plain = [piece for piece in pieces if not is_spelling(piece)]
    fitting = all(_IN_ADDRESS.fullmatch(spelled(piece) or piece) for piece in pieces)
    return bool(pieces) and fitting and len(plain) <= _MOST_WORDS and COMMON_WORDS.isdisjoint(plain)
