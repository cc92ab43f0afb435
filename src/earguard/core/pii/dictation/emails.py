"""An e-mail address that is dictated over several turns."""

import re

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.dictation.state import Dictation, Piece
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.email.around_at import AT_SIGN, find_around_at_signs
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.vocabulary import Vocabulary

_INTRODUCED = "{pii.EMAIL_CUES}(?: [a-z]+|[一-鿿]{2})?? ?{pii.COPULAS}[ ,]*"
_ASKED = r"{pii.EMAIL_CUES}[^.?!。]*+[.?!。 ]*\Z"
_OPENING = "(?:{pii.COPULAS pii.HESITATIONS}[ ,.。]*)*+"
_CLOSING = r"[ ,.。]*{pii.CLOSINGS}?[ ,.。]*\Z"
_IN_ADDRESS = re.compile(r"[a-z0-9._+-]+|@")
_LONGEST, _MOST_WORDS, _SHORTEST_NUMBER = 200, 3, 5


def email_piece(context: Context, dictation: Dictation | None) -> Piece | None:
    """Where a turn begins an address that it doesn't finish, or carries on the one in `dictation`."""
    so_far = dictation.digits if dictation and dictation.kind == Kind.EMAIL else ""
    text, vocabulary = context.folded, context.vocabulary
    if len(text) + len(so_far) > _LONGEST:
        return None
    introduced = vocabulary[_INTRODUCED].search(text)
    # "A phone number or an e-mail?" may be answered with either.
    is_asked = vocabulary[_ASKED].search(context.question) and not any(cue.firm for cue in context.asked)
    if not (opening := introduced or ((so_far or is_asked) and vocabulary[_OPENING].match(text))):
        return None
    start, spelling, continues = (
        opening.end(),
        vocabulary[Spelling],
        bool(so_far and dictation and dictation.token),
    )
    words = vocabulary[_CLOSING].sub("", text[start:], count=1)
    if not (pieces := spelling.piece.findall(vocabulary[AT_SIGN].sub(" @ ", words))):
        return None
    # Unlike a whole address said again, "ninety nine at example dot com" carries one on.
    starts_midway = (
        so_far
        and not introduced
        and (words[0].isdigit() or (spelling.is_spelling(pieces[0]) and pieces[0] != "@"))
    )
    if not starts_midway and find_around_at_signs(text, context.raw, "", vocabulary):
        return None
    said = words if introduced else f"{so_far} {words}".strip()
    for _, end, address in find_around_at_signs(
        said, said, min(vocabulary.words("pii.EMAIL_CUES")), vocabulary
    ):
        end += start + len(words) - len(said)
        return Piece(Span(Kind.EMAIL, start, end, address), continues) if end > start else None
    if not _may_be_part(words, pieces, vocabulary) or not (so_far or _may_open(words, pieces, vocabulary)):
        return None
    is_due = so_far and not _written(so_far, vocabulary)[-1:].isalnum()
    is_spelled = (so_far or pieces[1:]) and any(map(spelling.is_spelling, pieces))
    # In Mandarin, Latin letters after the cue can only be the address.
    is_named = pieces[0] in vocabulary.words("pii.GIVEN_NAMES") or has_han(text + context.question)
    is_certain = (
        is_due or is_spelled or has_han(words) or (is_named and words[0].isalpha() and len(words) > 2)
    )
    span = Span(Kind.EMAIL, start, start + len(words), _written(said, vocabulary))
    return Piece(span, continues, said, bool(is_certain))


def _written(spoken: str, vocabulary: Vocabulary) -> str:
    return vocabulary[Spelling].written(vocabulary[AT_SIGN].sub(" @ ", spoken))


def _may_open(words: str, pieces: list[str], vocabulary: Vocabulary) -> bool:
    """A time, a count or "at six" is no mailbox, though a long number may be: QQ's are."""
    runs = read_numbers(words, vocabulary)
    if runs and not runs[0].start:
        return len(runs[0].digits) >= _SHORTEST_NUMBER and has_han(words)
    return pieces[0] != "@"


def _may_be_part(words: str, pieces: list[str], vocabulary: Vocabulary) -> bool:
    spelling = vocabulary[Spelling]
    plain = [piece for piece in pieces if not spelling.is_spelling(piece)]
    is_everyday = words in vocabulary.words("numbers.FILLERS") or vocabulary.words("pii.COMMON_WORDS") & set(
        plain
    )
    fits = all(_IN_ADDRESS.fullmatch(spelling.written(piece) or piece) for piece in pieces)
    return fits and len(plain) <= _MOST_WORDS and not is_everyday
