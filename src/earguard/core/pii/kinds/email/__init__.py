"""E-mail addresses, found from their at sign: the domain after it, and the mailbox before it."""

import re
from unicodedata import normalize

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.email.domain import Domains, domain_clues
from earguard.core.pii.kinds.email.garbled import find_garbled, with_stray_words
from earguard.core.pii.kinds.email.mailbox import STAND_IN, is_about_a_site, mailbox_start
from earguard.core.pii.kinds.email.sounded import find_sounded
from earguard.core.pii.kinds.email.spelling import LETTER, Spelling
from earguard.core.pii.kinds.phone import PHONE
from earguard.core.pii.kinds.record import Detailed, Found, KindRecord, figures_alone
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.runs import read_numbers

AT_SIGN = "@|%40|{pii.AT_SIGNS}"
_REACH, _CUE_REACH, _SHORTEST_OTHER = 200, 60, 4
_WRITTEN_DOMAIN = re.compile(rf"[{LETTER}-]{{1,63}}(?:\.[{LETTER}-]{{1,63}}){{0,6}}\.[a-z]{{2,24}}(?![a-z])")
# Matched in reversed text.
_WRITTEN_MAILBOX = re.compile(rf"[{LETTER}._%+'-]*[{LETTER}_%+]")
_GIVEN_NAME = re.compile(r"(?<=[a-z,] )([A-Z](?=\.)|[A-Z][a-z]{1,20}(?= ))\.? [A-Z][a-z]\Z")
_USER_NAME = re.compile(r"[a-z][a-z_.]+ ?[0-9]+, (?=[a-z]{3})")
_SPELLED_AFTER = (
    "[ ,.]+(?:[a-z]{2,20},? )?{pii.COPULAS pii.SPELLED_AS},? "
    r"([a-z](?:[ ,-]{1,2}[a-z](?![a-z'])){2,24})[ .]*\Z"
)
_OTHER_ASKED = "pii.CUES.PHONE pii.LABELS pii.POSTAL_CUES pii.PLAIN_ANSWERS"
_FRESH_START = "(?:{numbers.CORRECTIONS} |" + STAND_IN + ")"
_BEFORE_LETTERS = re.compile("[ ,]+(?=[a-z])")
_PROVIDERS_MAIL = "({pii.NUMBERED_PROVIDERS}) ?{pii.EMAIL_CUES}"
_WORD_BEFORE = re.compile(r"(?<![a-z'])([a-z]{2,24}) \Z")
# Characters are a name whose letters nobody has given.
_COMPLETE = re.compile(r"[^@.一-鿿][^@一-鿿]*(?<!\.)@[^@]+\.[^@.]+")
_ESCAPE = re.compile("(?:%[0-9A-Fa-f]{2})+")
# A name that the recogniser wrote in characters.
_HAN_MAILBOX = "(?:(?!{pii.LEAD_INS})[一-鿿]){2,8}[ ,]*"


def find_around_at_signs(folded: str, raw: str, question: str, spelling: Spelling) -> list[Found]:
    found: list[Found] = []
    for at in spelling.vocabulary[AT_SIGN].finditer(folded):
        floor = max(found[-1][1] if found else 0, at.start() - _REACH)
        if at.start() >= floor:
            address = _written(at, floor, raw, spelling) or _spoken(at, floor, raw, question, spelling)
            found += [address] if address else []
    return found


def _written(at: re.Match[str], floor: int, raw: str, spelling: Spelling) -> Found | None:
    text, domain = at.string, at[0] in ("@", "%40") and _WRITTEN_DOMAIN.match(at.string, at.end())
    if not domain or not (mailbox := _WRITTEN_MAILBOX.match(text[floor : at.start()][::-1])):
        return None
    start, end = at.start() - mailbox.end(), domain.end()
    # "Jamie dot lee@example.com" is partly spoken.
    if text[floor:start].removesuffix(" ").endswith(tuple(spelling.symbols)):
        return None
    # Its letters come from the raw text, since josé@ is another mailbox than jose@.
    exact = "".join(raw[place] if raw[place].isalpha() else text[place] for place in range(start, end))
    return start, end, normalize("NFKC", exact if at[0] == "@" else _ESCAPE.sub(_unescaped, exact)).lower()


def _unescaped(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("%", "")).decode(errors="replace")


def _spoken(at: re.Match[str], floor: int, raw: str, question: str, spelling: Spelling) -> Found | None:
    if not (domain := spelling.vocabulary[Domains].after(at, question)):
        return None
    (end, host), before = domain, spelling.without_asides(at.string[floor : at.start()])
    is_sure = at[0] not in spelling.everyday or spelling.has_cue(question)
    start = mailbox_start(before, 4 if is_sure else 2, question, spelling)
    # One numeral is the end of a name, such as 张三.
    if has_han(at[0]) and len(before[start:].strip(" ,")) <= 1:
        start = name.start() if (name := spelling.vocabulary[_HAN_MAILBOX].ending(before)) else start
    # Asked for together, a user name comes apart from the address: "tom_44, tom at ...".
    if (user := _USER_NAME.match(before, start)) and spelling.vocabulary["pii.USER_NAMES"].search(question):
        start = user.end()
    start += _number_before(before[start:], question, spelling)
    # A recogniser that writes names in capitals shows where one begins: "with Lee Park at".
    given = _GIVEN_NAME.search(raw[floor : floor + start + 2])
    if given and given[1].lower() not in spelling.everyday and "." not in spelling.written(before[start:]):
        before = before[: given.end(1)] + before[given.end(1) :].replace(". ", "  ", 1)
        start = given.start()
    mailbox, lead = before[start:].strip(" ,"), before[:start][-_CUE_REACH:]
    is_site = at[0] in spelling.everyday and is_about_a_site(mailbox, lead, host, question, spelling)
    written = spelling.written(mailbox)
    # No mailbox ends in a dot, so there "dog" is a dog.
    if (last := mailbox.rpartition(" ")[2]) in spelling.words("pii.MISHEARD_DOTS"):
        written = written.removesuffix(".") + last
    return (floor + start, end, f"{written}@{host}") if mailbox and not is_site else None


def _number_before(mailbox: str, question: str, spelling: Spelling) -> int:
    """The length of a phone's or an order's number that only runs on into the mailbox."""
    for run in read_numbers(mailbox, spelling.vocabulary)[:1]:
        is_asked = len(run.digits) >= _SHORTEST_OTHER and spelling.vocabulary[_OTHER_ASKED].search(question)
        gap = _BEFORE_LETTERS.match(mailbox, run.end)
        if gap and not run.start and (is_asked or PHONE.is_whole(run.digits)):
            return 0 if spelling.piece.findall(mailbox, gap.end())[0] in spelling.symbols else gap.end()
    return 0


def _by_provider(context: Context) -> list[Found]:
    """A mailbox that is a number may be given with only its provider's name: QQ邮箱是 and the number."""
    named = context.vocabulary[_PROVIDERS_MAIL].search(context.folded)
    for run in context.runs if named else ():
        if named and len(run.digits) > _SHORTEST_OTHER:
            gap = context.folded[min(run.end, named.end()) : max(run.start, named.start())]
            if len(gap) < _SHORTEST_OTHER and not context.reader.content_words(gap):
                return [(run.start, run.end, f"{run.digits}@{named[1]}.com")]
    return []


def _find(context: Context) -> list[Detailed]:
    text, question, spelling = context.folded, context.question, context.vocabulary[Spelling]
    found = find_around_at_signs(text, context.raw, question, spelling)
    if not (exact := found or _by_provider(context)):
        endings = [*context.vocabulary[Domains].ending.finditer(text)]
        exact = find_garbled(text, endings, question, spelling) or find_sounded(
            text, endings, question, spelling
        )
    addresses: list[Detailed] = []
    for (first, last, _), (start, end, value) in zip(
        exact, with_stray_words(exact, text, spelling), strict=True
    ):
        is_unsure = start < first or _may_lack_start(first, last, context)
        # Letters after it may show that a word of it was misheard.
        if len(exact) == 1 and (spelled := context.vocabulary[_SPELLED_AFTER].match(text, end)):
            end, is_unsure = spelled.end(), is_unsure or spelling.written(spelled[1]) not in value
        addresses.append((start, end, value, is_unsure, ""))
    return addresses


def _may_lack_start(start: int, end: int, context: Context) -> bool:
    """Whether a spoken address that was asked for follows a word that may be more of it."""
    if "@" in context.folded[start:end] or not context.asks("pii.EMAIL_CUES"):
        return False
    spelling = context.vocabulary[Spelling]
    before = _WORD_BEFORE.search(spelling.without_asides(context.folded[max(start - _CUE_REACH, 0) : start]))
    known = context.words("pii.COMMON_WORDS", "pii.LEAD_INS", "pii.GLUE", "pii.EMAIL_CUES")
    if context.vocabulary[_FRESH_START].ending(context.folded, max(start - _CUE_REACH, 0), start):
        return False
    # A name may be said and then spelled.
    is_spelled = spelling.is_letter(spelling.piece.findall(context.folded, start, end)[0])
    return bool(before and before[1] not in known and not is_spelled)


EMAIL = KindRecord(
    name="EMAIL",
    find=_find,
    rank=1,
    clues=domain_clues,
    is_complete=lambda address: _COMPLETE.fullmatch(address) is not None,
    digits_of=lambda address: figures_alone(address.partition("@")[0]),
    spoken_part=lambda address: address.rpartition("@")[2] if "@" in address else "",
    spoken_form="email",
    # A whole one is found by its shape, and the first piece of a dictated one may be any name.
    is_sought_again=False,
    may_be_public=True,
    may_be_read_back=True,
)
