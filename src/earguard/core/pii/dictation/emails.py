"""An e-mail address that is dictated over several turns."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.dictation.state import Dictation, Piece
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.email import AT_SIGN, find_around_at_signs
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.spans import Span
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.runs import read_numbers

_INTRODUCED = "{pii.EMAIL_CUES}(?: [a-z]+|[一-鿿]{2})?? ?{pii.COPULAS}[ ,]*"
# With no "is", only a symbol shows that an address has begun: "my email jo dot lee".
_INTRODUCED += "|{pii.EMAIL_CUES}[ ,:]+(?=[a-z]{1,24} {pii.DOTS pii.SYMBOLS._} [a-z])"
_ASKED = r"{pii.EMAIL_CUES}[^.?!。]*+[.?!。 ]*\Z"
_OPENING = "(?:{pii.COPULAS pii.HESITATIONS}[ ,.。]*)*+"
_CLOSING = r"[ ,.。]*{pii.CLOSINGS}?[ ,.。]*\Z"
_DOMAIN_ALONE = "{pii.MAIL_PROVIDERS} ?(?:{pii.DOTS}|[.]) ?com"
_ANY_DOMAIN = "[a-z0-9 -]{2,40}?(?: ?(?:{pii.DOTS}|[.]) ?[a-z]{2,6}){1,2}"
_IN_ADDRESS = re.compile(r"[a-z0-9._+-]+|@")
_LONGEST, _MOST_WORDS, _SHORTEST_NUMBER = 200, 3, 5


def email_piece(context: Context, dictation: Dictation) -> Piece | None:
    """Where a turn begins an address that it doesn't finish, or carries on the one in `dictation`."""
    text, vocabulary = context.folded, context.vocabulary
    so_far = dictation.digits if dictation.kind == Kind.EMAIL else ""
    if len(text) + len(so_far) > _LONGEST:
        return None
    # "A phone number or an e-mail?" may be answered with either.
    is_due = so_far or (context.asks(_ASKED) and not any(cue.firm for cue in context.asked))
    introduced = vocabulary[_INTRODUCED].search(text)
    opening = introduced or (is_due and vocabulary[_OPENING].match(text))
    if not opening:
        return None
    start, continues, spelling = opening.end(), bool(so_far), vocabulary[Spelling]
    words = vocabulary[_CLOSING].sub("", text[start:], count=1)
    said = words if introduced else f"{so_far} {words}".strip()
    # The agent may have said the "at".
    domain = _ANY_DOMAIN if so_far and context.asks("pii.DOMAIN_WORDS") else _DOMAIN_ALONE
    if so_far and not vocabulary[AT_SIGN].search(said) and vocabulary[domain].fullmatch(words):
        said = f"{so_far} @ {words}"
    pieces = spelling.piece.findall(vocabulary[AT_SIGN].sub(" @ ", words))
    # Unlike a whole address said again, "ninety nine at example dot com" carries one on.
    is_midway = said != words and pieces and (words[0].isdigit() or spelling.is_spelling(pieces[0]))
    if not pieces or (not is_midway and find_around_at_signs(text, context.raw, "", spelling)):
        return None
    for _, end, address in find_around_at_signs(said, said, min(context.words("pii.EMAIL_CUES")), spelling):
        end += start + len(words) - len(said)
        return Piece(Span(Kind.EMAIL, start, end, address), continues) if end > start else None
    if not _may_be_part(words, pieces, spelling, is_first=not so_far):
        return None
    earlier, value = (spelling.written(vocabulary[AT_SIGN].sub(" @ ", part)) for part in (so_far, said))
    is_spelled = (so_far or pieces[1:]) and any(map(spelling.is_spelling, pieces))
    # In Mandarin, Latin letters after the cue can only be the address.
    is_named = pieces[0] in context.words("identity.GIVEN_NAMES") or has_han(text + context.question)
    is_mailbox = has_han(words) or (is_named and words[0].isalpha() and len(words) > 2)
    is_certain = bool(is_spelled or is_mailbox or (earlier and not earlier[-1].isalnum()))
    return Piece(Span(Kind.EMAIL, start, start + len(words), value), continues, said, is_certain)


def _may_be_part(words: str, pieces: list[str], spelling: Spelling, *, is_first: bool) -> bool:
    plain = [piece for piece in pieces if not spelling.is_spelling(piece)]
    is_everyday = words in spelling.words("numbers.FILLERS") or spelling.everyday.intersection(plain)
    fits = all(_IN_ADDRESS.fullmatch(spelling.written(piece) or piece) for piece in pieces)
    # A time, a count or "at six" opens no mailbox, though a long number may: QQ's are numbers.
    number = "".join(run.digits for run in read_numbers(words, spelling.vocabulary)[:1] if not run.start)
    may_open = len(number) >= _SHORTEST_NUMBER and has_han(words) if number else pieces[0] != "@"
    return fits and len(plain) <= _MOST_WORDS and not is_everyday and (may_open or not is_first)
