"""Finding an address from its at sign: the domain after it, and the mailbox before it."""

import re
from unicodedata import normalize

from earguard.core.pii.context import has_han
from earguard.core.pii.kinds.email.mailbox import is_about_a_site, mailbox_start
from earguard.core.pii.kinds.email.spelling import LETTER, Spelling
from earguard.core.pii.kinds.record import Found
from earguard.core.text.vocabulary import Vocabulary

AT_SIGN = "@|{pii.AT_SIGNS}"
_MAILBOX_REACH, _DOMAIN_REACH, _CUE_REACH = 200, 90, 60
_WRITTEN_DOMAIN = re.compile(rf"[{LETTER}-]{{1,63}}(?:\.[{LETTER}-]{{1,63}}){{0,6}}\.[a-z]{{2,24}}(?![a-z])")
# Matched in reversed text.
_WRITTEN_MAILBOX = re.compile(rf"[{LETTER}._%+'-]*[{LETTER}_%+]")
# A name that the recogniser wrote in characters.
_HAN_MAILBOX = "(?:(?!{pii.LEAD_INS})[一-鿿]){2,8} *"
_LED_IN = r"{pii.LEAD_INS}[ ,:]*\Z"


def find_around_at_signs(folded: str, raw: str, question: str, vocabulary: Vocabulary) -> list[Found]:
    found: list[Found] = []
    for at in vocabulary[AT_SIGN].finditer(folded):
        floor = max(found[-1][1] if found else 0, at.start() - _MAILBOX_REACH)
        if at.start() >= floor:
            address = _written(at, floor, raw, vocabulary) or _spoken(at, floor, question, vocabulary)
            found += [address] if address else []
    return found


def _written(at: re.Match[str], floor: int, raw: str, vocabulary: Vocabulary) -> Found | None:
    text = at.string
    domain = at[0] == "@" and _WRITTEN_DOMAIN.match(text, at.end())
    if not domain or not (mailbox := _WRITTEN_MAILBOX.match(text[floor : at.start()][::-1])):
        return None
    start, end = at.start() - mailbox.end(), domain.end()
    # "Jamie dot lee@example.com" is partly spoken.
    pieces = vocabulary[Spelling].piece.findall(text[max(floor, start - 16) : start])
    if pieces and pieces[-1] in vocabulary[Spelling].symbols and "," not in text[start - 2 : start]:
        return None
    # Its letters come from the raw text, since josé@ is another mailbox than jose@.
    exact = (
        given if given.isalpha() else plain
        for given, plain in zip(raw[start:end], text[start:end], strict=True)
    )
    return start, end, normalize("NFKC", "".join(exact)).lower()


def _spoken(at: re.Match[str], floor: int, question: str, vocabulary: Vocabulary) -> Found | None:
    spelling = vocabulary[Spelling]
    # Unlike "at", a word such as 艾特 is said of little else than addresses.
    is_sure = at[0] not in vocabulary.words("pii.COMMON_WORDS")
    if not (domain := _domain(at, vocabulary) or (is_sure and _named_provider(at, question, vocabulary))):
        return None
    end, host = domain
    before = spelling.without_asides(at.string[floor : at.start()])
    start = mailbox_start(before, vocabulary)
    # One numeral is the end of a name, such as 张三.
    is_missing = has_han(at[0]) and (start is None or len(before[start:].strip()) == 1)
    if is_missing and (name := vocabulary[_HAN_MAILBOX].ending(before)):
        start = name.start()
    if start is None:
        return None
    # In "mándelo a eme ge ..." the "a" is no letter.
    if vocabulary["pii.SENDING"].search(f"{question} {before[:start]}") and not vocabulary[_LED_IN].search(
        before, 0, start
    ):
        start = (
            towards.end()
            if (towards := vocabulary["{pii.TOWARDS} +(?=[a-z])"].match(before, start))
            else start
        )
    mailbox = before[start:].strip(" ,")
    if not is_sure and is_about_a_site(mailbox, before[:start][-_CUE_REACH:], host, question, vocabulary):
        return None
    return floor + start, end, f"{spelling.written(mailbox)}@{host}"


def _domain(at: re.Match[str], vocabulary: Vocabulary) -> tuple[int, str] | None:
    """Where the domain after an at sign ends, and how it is written."""
    text, spelling = at.string, vocabulary[Spelling]
    ending = spelling.domain_end.search(text, at.end(), at.end() + _DOMAIN_REACH)
    if not ending and at[0] not in vocabulary.words("pii.COMMON_WORDS"):
        ending = vocabulary[" {pii.DOTS} (?P<ending>[a-z]{2,12})"].search(
            text, at.end(), at.end() + _DOMAIN_REACH // 3
        )
    if ending and (name := _host_name(text[at.end() : ending.start()], vocabulary)):
        end, heard = ending.end(), ending["ending"] or ending["garbled"]
        host = f"{name}.{spelling.misheard_endings.get(heard) or spelling.written(heard)}"
        for _ in range(2):
            if more := spelling.more_domain.match(text, end):
                end, host = more.end(), host + spelling.written(more[0])
        return None if text.startswith("/", end) or host.startswith("www") else (end, host)
    provider = vocabulary["[ ,]*{pii.MAIL_PROVIDERS}"].match(text, at.end())
    return (provider.end(), spelling.written(provider[0]) + ".com") if provider else None


def _named_provider(at: re.Match[str], question: str, vocabulary: Vocabulary) -> tuple[int, str] | None:
    """As in 艾特网易. It takes a cue, since one may as well tag a firm in a post."""
    if not (provider := vocabulary[Spelling].provider.match(at.string, at.end())):
        return None
    near = at.string[max(0, at.start() - _CUE_REACH) : provider.end() + _CUE_REACH]
    is_named = vocabulary["pii.EMAIL_CUES"].search(f"{question} {near}")
    return (provider.end(), vocabulary[Spelling].providers[provider[1]] + ".com") if is_named else None


def _host_name(spoken: str, vocabulary: Vocabulary) -> str:
    """How the words between an at sign and a domain's ending are written, or "" if they are no name."""
    spelling = vocabulary[Spelling]
    name = spelling.without_asides(spoken)
    name = spelling.providers.get(name.strip(" ,"), name)
    pieces = spelling.piece.findall(name)
    if not pieces or ". " in name or not vocabulary.words("pii.AT_SIGNS").isdisjoint(pieces):
        return ""
    if pieces[0] in vocabulary.words("pii.PRONOUNS") and not spelling.symbols.keys() & pieces[1:2]:
        return ""
    joints = sum(piece in spelling.any_symbols or piece in ".-" for piece in pieces)
    words = sum(not spelling.is_spelling(piece) for piece in pieces)
    fits = all(piece in spelling.any_symbols or spelling.in_address(piece) for piece in pieces)
    return spelling.written(name) if fits and words <= 3 + joints else ""
