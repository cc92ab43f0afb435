"""E-mail addresses that nothing introduces and whose "at" was misheard, and answers garbled all through."""

import re

from earguard.core.pii.kinds.email.domain import Domains
from earguard.core.pii.kinds.email.mailbox import mailbox_start
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.kinds.identity.words import Lexicon
from earguard.core.pii.kinds.record import Found

_REACH, _MOST_PIECES = 80, 12
_PROVIDER_AND_ENDING = "{~pii.MAIL_PROVIDERS}(?=[ .]{0,2}(?:{pii.ENDING_SOUNDS}|{~pii.DOTS}|com))"
# A word like "at", or the same sound run into the mailbox or the domain.
_AT = "(?: (?P<word>[aeu][td][td]?|{pii.MISHEARD_AT_SIGNS}) | ?a[td]|(?P<dot>[.])|(?P<han>[一-鿿]{1,2}))"
_BEFORE_PROVIDER = _AT + "(?P<provider>{~pii.MAIL_PROVIDERS}) ?"
_BEFORE_HOST = "(?: (?P<word>[aeu][td][td]?) |(?<=[a-z]{3})a[td])[a-z]{4,20} ?"
# After a mailbox with a written dot, any small word may be the "at": "grace.lope as an example.net".
_DOTTED = r"(?<![\w./@])(?P<name>[a-z]{2,20})[._][a-z]{2,20}[0-9]{0,4} (?:[a-z]{1,3} ){1,2}[a-z]{3,20}"
_LEAD = "(?:{pii.HESITATIONS pii.COPULAS}[ ,.]+)*+"


def find_sounded(text: str, endings: list[re.Match[str]], question: str, spelling: Spelling) -> list[Found]:
    """As in "I signed up with lee.parkadexample.com". The values are as heard, so they have no at sign."""
    vocabulary, found = spelling.vocabulary, list[Found]()
    if not endings and (provider := vocabulary[_PROVIDER_AND_ENDING].search(text)):
        endings = [*vocabulary["pii.ENDING_SOUNDS"].finditer(text, provider.end(), provider.end() + 12)]
    for ending in endings:
        floor = max(found[-1][1] if found else 0, ending.start() - _REACH)
        dotted = vocabulary[_DOTTED].ending(text, floor, ending.start())
        if (
            dotted
            and dotted["name"] in vocabulary[Lexicon].given_names
            and not vocabulary[Domains].ending.search(dotted[0])
        ):
            found.append(
                (dotted.start(), ending.end(), spelling.written(text[dotted.start() : ending.end()]))
            )
            continue
        at = vocabulary[_BEFORE_PROVIDER].ending(text, floor, ending.start())
        at = at or vocabulary[_BEFORE_HOST].ending(text, floor, ending.start())
        if at and text[ending.end() : ending.end() + 1] != "/":
            start = _mailbox_start(text[floor : at.start()], at, spelling)
            place = floor + (start or 0), ending.end()
            found += [(*place, spelling.written(text[slice(*place)]))] if start is not None else []
    return found or _whole_answer(text, question, spelling)


def _mailbox_start(before: str, at: re.Match[str], spelling: Spelling) -> int | None:
    start, names = mailbox_start(before, 2, "", spelling), spelling.words("identity.GIVEN_NAMES")
    pieces = spelling.piece.findall(before[start:])
    if not pieces or pieces[0] in spelling.everyday or "www" in pieces or before[:start].endswith("/"):
        return None
    heard = at.groupdict()
    is_named, is_spelled = pieces[0] in names, len(pieces) > 2 and any(map(spelling.is_spelling, pieces))
    if heard.get("han"):
        return start if spelling.has_cue(before) else None
    # "Finance.yahoo.com" is a site, and "sick of gmail.com" is no address.
    if heard.get("dot"):
        return start if pieces[0].startswith(tuple(name for name in names if len(name) > 3)) else None
    if heard.get("provider"):
        return start if heard["word"] not in spelling.everyday or is_named or is_spelled else None
    return start if (is_named or is_spelled if heard["word"] else is_named and is_spelled) else None


def _whole_answer(text: str, question: str, spelling: Spelling) -> list[Found]:
    """An answer with a dot or an "at" in it, and no everyday word that could be anything else."""
    lead = question and spelling.has_cue(question) and spelling.vocabulary[_LEAD].match(text)
    if not lead or "\0" in text:
        return []
    start, end = lead.end(), len(text.rstrip(" .?"))
    pieces = spelling.piece.findall(text[start:end])
    is_like_at = spelling.vocabulary["pii.AT_SOUNDS"].fullmatch
    joints = [
        at for at, piece in enumerate(pieces) if at and (piece in spelling.at_signs or is_like_at(piece))
    ]
    everyday = spelling.everyday.intersection(pieces) - spelling.at_signs
    everyday -= spelling.words("pii.MISHEARD_AT_SIGNS", "pii.DOMAIN_ENDINGS", "pii.LETTER_WORDS")
    if not joints or everyday or len(pieces) > _MOST_PIECES or pieces[0] in spelling.everyday:
        return []
    following = pieces[joints[0] + 1 :]
    is_domain = following and not spelling.is_spelling(following[0]) and not spelling.describes(pieces[0])
    return [(start, end, spelling.written(text[start:end]))] if is_domain else []
