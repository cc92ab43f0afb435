"""E-mail addresses: written, spoken, spelled, or as a recogniser garbles them."""

import re

from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, either, keyed, latin_words, listed
from earguard.core.text.folding import one_of
from earguard.core.text.number_words import NUMERALS, OPENERS, REPEAT, SCALE_JOINERS, words_with
from earguard.core.text.numbers import read_folded

_GENERIC_ENDINGS = ["com", "org", "net", "edu", "gov"]
_ENDINGS = [*_GENERIC_ENDINGS, *listed("DOMAIN_ENDINGS")]
_PROVIDERS = listed("MAIL_PROVIDERS")
_PROVIDER_NAMES: dict[str, str] = dict(keyed("PROVIDER_NAMES"))
_LOCAL_REACH, _DOMAIN_REACH, _CUE_REACH = 200, 90, 60
_USUAL_DOMAIN = 30
_SPACED_OUT = re.compile(r"""(?<![^\s"])(?:[^\s"] ){1,64}@(?: [^\s"](?![^\s"])){3,255}""")

_SYMBOLS: dict[str, str] = {**dict(keyed("SYMBOLS")), **dict.fromkeys(listed("DOTS"), ".")}
_ANY_SYMBOLS = {**dict.fromkeys(listed("MISHEARD_DOTS"), "."), **_SYMBOLS}
_MISHEARD = {heard: ending for ending, forms in keyed("MISHEARD_ENDINGS") for heard in forms}
_LEAD_INS = frozenset(listed("LEAD_INS"))
_COPULAS = frozenset(listed("COPULAS"))
_REPEATS = {word: int(times) for word, times in words_with(REPEAT).items()}
_GIVEN_NAMES = frozenset(listed("GIVEN_NAMES"))
_PRONOUNS = frozenset(listed("PRONOUNS"))
_ARTICLES = frozenset(listed("ARTICLES"))
_MAILBOXES = frozenset(listed("MAILBOXES"))
_WORD_ENDINGS = tuple(listed("WORD_ENDINGS"))
_NO_PLAIN_HOSTS = _PRONOUNS.union(["at"], OPENERS, _PROVIDER_NAMES, listed("SPELLING_ASIDES"))
_LETTER = "a-z0-9à-öø-ɏ"

# Tried only from its first character, or a long gap would be read again from each one.
_GAP = "(?<![ ,])[ ,]*"
_DOT = rf"(?:{_GAP}{either(listed('DOTS'), whole=False)}[ ,]*|\.| \. )"
_BARE_ENDING = re.compile(r" (?:com|org|edu)\b")
_MISHEARD_DOT = rf"{_GAP}{either(listed('MISHEARD_DOTS'), whole=False)}[ -]?"
_GARBLED_DOT = rf"(?:{_DOT}|{_MISHEARD_DOT}|[.。] ?|(?={_BARE_ENDING.pattern}) )"
_ENDING = rf"(?:{'|'.join(' ?'.join(ending) for ending in sorted(_ENDINGS, key=len, reverse=True))})(?![a-z])"
_GARBLED_ENDING = rf"{either([*_GENERIC_ENDINGS, *_MISHEARD], whole=False)}(?![a-z])"
# The look-ahead rules most places out at once.
_DOT_START = one_of(dot[0] for dot in [" ", ",", ".", "。", *listed("DOTS", "MISHEARD_DOTS")])
DOMAIN_END = re.compile(
    rf"(?={_DOT_START})(?:{_DOT}(?P<ending>{_ENDING})|{_GARBLED_DOT}(?P<garbled>{_GARBLED_ENDING}))"
)
# Any dot before an ending, or before the last word.
_DOT_AND_ENDING = re.compile(
    either([".", "。", *listed("DOTS", "MISHEARD_DOTS")], whole=False)
    + rf"[ ,-]*+(?:{_ENDING}|{_GARBLED_ENDING}|(?<=[^.] )[a-z]{{2,6}}[.?]?\Z)"
)
_MORE_DOMAIN = re.compile(rf"(?:{_DOT}[a-z]{{1,20}})??{_DOT}{_ENDING}")
_WRITTEN_DOMAIN = re.compile(
    rf"[{_LETTER}-]{{1,63}}(?:\.[{_LETTER}-]{{1,63}}){{0,6}}\.[a-z]{{2,24}}(?![a-z])"
)
_PROVIDER = re.compile(rf"[ ,]*{either(_PROVIDERS)}")
_NAMED_PROVIDER = re.compile(rf"[ ,]*({either(_PROVIDER_NAMES)})(?![0-9{NUMERALS}])")
_AT = re.compile(rf"@|{either(listed('AT_SIGNS'))[3:-1]}")
_CUE = re.compile(either(listed("EMAIL_CUES")))
_ASIDE = re.compile(
    rf"{either(listed('SPELLING_ASIDES'))[3:-1]}"
    rf"| (?<=\b[a-z] ){either(listed('SPELLING_LINKS'))} (?!at\b)[a-z]{{3,}}"
)
_ASIDE_WORDS = frozenset(
    latin_words(aside)[-1] for aside in listed("SPELLING_ASIDES", "SPELLING_LINKS") if aside.isascii()
)
_PIECE = re.compile(rf"{either(_ANY_SYMBOLS)}|[{_LETTER}]+(?:'[a-z]+)?|[^ ]")
_PIECE_BUT_COMMA = re.compile(f"(?=[^ ,])(?:{_PIECE.pattern})")
_IN_ADDRESS = frozenset(re.findall(f"[{_LETTER}._%+-]", "".join(map(chr, range(0x250))))).union(NUMERALS)
# What a recogniser puts between spelled letters: k-w-o-n-g.
_SPELLING_HYPHEN = re.compile(r"-(?<=\b[a-z0-9]-)(?=[a-z0-9]\b)")
_REPEATED_LETTER = re.compile(rf"({either(_REPEATS)}) ([a-z])\b")
# A name that the recogniser wrote in characters.
_HAN_LOCAL = re.compile(rf"(?:(?!{either(_LEAD_INS)})[一-鿿]){{2,8}} *\Z")
# What these write depends on the words beside them.
_NOT_BY_THEMSELVES = OPENERS.union(symbol.split()[-1] for symbol in _ANY_SYMBOLS if " " in symbol)
_SYMBOL = re.compile(either(_ANY_SYMBOLS))
_WRITTEN_LOCAL = re.compile(rf"[{_LETTER}._%+'-]*")
_SPOKEN_SYMBOL_ENDS = tuple(
    symbol + gap for symbol in _SYMBOLS for gap in ("", " ") if gap or not symbol.isascii()
)


def find_emails(text: str, asked: str) -> list[Span]:
    """The addresses in a folded text. `asked` is folded too."""
    spans: list[Span] = []
    for at in _AT.finditer(text):
        floor = spans[-1].end if spans else 0
        if at.start() >= floor and (span := _written(text, at, floor) or _spoken(text, at, floor, asked)):
            spans.append(span)
    return spans


def may_hold_ending(text: str) -> bool:
    """Several times quicker than a search for `DOMAIN_END` that fails."""
    return bool(_DOT_AND_ENDING.search(text) or _BARE_ENDING.search(text))


def _written(text: str, at: re.Match[str], floor: int) -> Span | None:
    if at[0] != "@" or not (domain := _WRITTEN_DOMAIN.match(text, at.end())):
        return None
    backwards = text[max(floor, at.start() - _LOCAL_REACH) : at.start()][::-1]
    local = _WRITTEN_LOCAL.match(backwards)
    start = at.start() - len(local[0].rstrip("'.-") if local else "")
    if start == at.start() or text.endswith(_SPOKEN_SYMBOL_ENDS, floor, start):
        return None
    return Span(Kind.EMAIL, start, domain.end(), text[start : domain.end()])


def _spoken(text: str, at: re.Match[str], floor: int, asked: str) -> Span | None:
    if not (domain := _domain(text, at.end()) or _named_provider(text, at, asked)):
        return None
    end, host = domain
    reach = max(floor, at.start() - _LOCAL_REACH)
    before = _without_asides(text[reach : at.start()])
    start = _local_start(before)
    # One numeral is the end of a name, such as 张三.
    is_missing = not at[0].isascii() and (start is None or len(before[start:].strip()) == 1)
    if is_missing and (name := _HAN_LOCAL.search(before)):
        start = name.start()
    if start is None:
        return None
    local = before[start:].strip(" ,")
    is_one_word = local.isalpha() and local.isascii() and at[0].isalpha() and at[0].isascii()
    if is_one_word and _is_everyday(local, before[:start], host, asked):
        return None
    return Span(Kind.EMAIL, reach + start, end, f"{spelled(local)}@{host}")


def _domain(text: str, start: int) -> tuple[int, str] | None:
    """Where the domain that begins at `start` ends, and how it is written."""
    rest = text[start : start + _DOMAIN_REACH]
    ending = DOMAIN_END.search(rest) if len(rest) < _USUAL_DOMAIN or may_hold_ending(rest) else None
    if ending and (name := _host_name(text[start : start + ending.start()])) is not None:
        end = start + ending.end()
        heard = ending["ending"] or ending["garbled"]
        host = f"{name}.{_MISHEARD.get(heard, heard).replace(' ', '')}"
        for _ in range(2):
            if end == len(text) or not (more := _MORE_DOMAIN.match(text, end)):
                break
            end, host = more.end(), host + spelled(more[0])
        return None if text.startswith("/", end) or host.startswith("www") else (end, host)
    if provider := _PROVIDER.match(text, start):
        return provider.end(), spelled(provider[0]) + ".com"
    return None


def _named_provider(text: str, at: re.Match[str], asked: str) -> tuple[int, str] | None:
    """As in 艾特网易. It takes a cue, since one may as well tag a firm in a post."""
    if at[0].isascii() or not (provider := _NAMED_PROVIDER.match(text, at.end())):
        return None
    near = text[max(0, at.start() - _CUE_REACH) : provider.end() + _CUE_REACH]
    return (provider.end(), f"{_PROVIDER_NAMES[provider[1]]}.com") if _CUE.search(f"{asked} {near}") else None


def _host_name(spoken: str) -> str | None:
    """How the words between an at sign and a domain's ending are written, if they can be its name."""
    word = spoken.strip(" ")
    if word.isalpha() and word.isascii() and word not in _NO_PLAIN_HOSTS:
        return word
    spoken = _without_asides(spoken)
    name = _PROVIDER_NAMES.get(spoken.strip(" ,"), spoken)
    return spelled(name) if _is_host(name) else None


def _is_host(name: str) -> bool:
    pieces = _PIECE_BUT_COMMA.findall(name)
    words = [piece for piece in pieces if not is_spelling(piece)]
    if not pieces or ". " in name or "at" in words:
        return False
    if pieces[0] in _PRONOUNS and not _SYMBOLS.keys() & pieces[1:2]:
        return False
    joints = sum(piece in _ANY_SYMBOLS or piece in ".-" for piece in pieces)
    return len(words) <= 3 + joints and all(
        piece in _ANY_SYMBOLS or piece[0] in _IN_ADDRESS for piece in pieces
    )


def pieces_of(spoken: str) -> list[str]:
    """Its words, letters and symbols."""
    return _PIECE.findall(spoken)


def is_spelling(piece: str) -> bool:
    """A letter, number or symbol, as opposed to a word."""
    return len(piece) == 1 or piece in _ANY_SYMBOLS or piece in OPENERS or piece.isdigit()


def _local_start(before: str) -> int | None:
    """Walk back from the at sign for as long as the words hang together."""
    pieces = list(_PIECE_BUT_COMMA.finditer(before))
    index, following = len(pieces), None
    for piece in reversed(pieces):
        index, word = index - 1, piece[0]
        if word not in _ANY_SYMBOLS:
            if word[0] not in _IN_ADDRESS or (word == "." and before.startswith(" ", piece.end())):
                break
            if following and not _hangs_on(piece, following, pieces[index - 1][0] if index else ""):
                for first in () if word in COMMON_WORDS else (index, index - 1):
                    if _is_loose_start(pieces, first, index):
                        return pieces[first].start()
                break
        following = piece
    return following.start() if following else None


def _hangs_on(piece: re.Match[str], following: re.Match[str], previous: str) -> bool:
    word, next_word = piece[0], following[0]
    if piece.end() == following.start():
        return True
    if next_word in _ANY_SYMBOLS:
        return word not in _LEAD_INS
    if word in ("a", "i"):
        return is_spelling(next_word) or len(previous) == 1 or previous in _REPEATS
    if word in SCALE_JOINERS and previous in OPENERS and next_word in OPENERS:
        return True
    if is_spelling(word) or previous in _SYMBOLS:
        return True
    if (
        word not in COMMON_WORDS
        and len(next_word) == 1
        and following.string[following.end() :].strip(" ,") == ""
    ):
        return next_word not in "ai"
    # A number belongs to the word before it; so does one letter, but not a word that is then spelled out.
    return (
        word not in COMMON_WORDS
        and (next_word in OPENERS or next_word.isdigit())
        and not (len(next_word) == 1 and next_word.islower())
    )


def _is_loose_start(pieces: list[re.Match[str]], first: int, last: int) -> bool:
    """Whether words with nothing to join them on, like "john" in "it's john smith at", begin the address."""
    if first < 0:
        return False
    previous = pieces[first - 1][0] if first else ""
    stands_alone = first == last and previous[:1] not in _IN_ADDRESS
    if not (previous in _LEAD_INS or pieces[first][0] in _GIVEN_NAMES or stands_alone):
        return False
    rest = [piece[0] for piece in pieces[last + 1 :]]
    spelled_out = len(rest) > 1 and len(rest[0]) == len(rest[1]) == 1
    dotted = "." in "".join(map(_ANY_SYMBOLS.get, rest, rest))
    if spelled_out or (dotted and (previous not in _COPULAS or pieces[last][0].endswith(_WORD_ENDINGS))):
        return False
    for piece in pieces[first : last + 1]:
        if (
            piece[0] in COMMON_WORDS
            or piece[0][0] not in _IN_ADDRESS
            or piece.string.startswith(",", piece.end())
        ):
            return False
    return True


def _is_everyday(word: str, before: str, host: str, asked: str) -> bool:
    """Whether "<word> at <host>" is about a web site, as in "I bought it at example.com"."""
    before = before[-_CUE_REACH:]
    previous = before.split()[-1:]
    expected = _CUE.search(f"{asked} {before}") is not None
    if len(word) == 1:
        return False
    if _ARTICLES.intersection(previous):
        return not _PROVIDER.match(host)
    if word in COMMON_WORDS:
        return not (
            (expected or word in _MAILBOXES) and _LEAD_INS.issuperset(previous) and word not in _PRONOUNS
        )
    describes = len(word) > 5 and word.endswith(_WORD_ENDINGS)
    return describes and not (expected or previous in ([], ["to"]) or _PROVIDER.match(host))


def _without_asides(text: str) -> str:
    if text.isascii() and _ASIDE_WORDS.isdisjoint(latin_words(text)):
        return text
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def spelled(spoken: str) -> str:
    """Part of an address as it is written."""
    spoken = spoken.strip(" ,")
    if spoken.isascii() and spoken.isalpha() and spoken not in OPENERS:
        return spoken
    words = spoken.split(" ")
    if spoken.isascii() and "".join(words).isalpha() and _NOT_BY_THEMSELVES.isdisjoint(words):
        return "".join(map(_ANY_SYMBOLS.get, words, words))
    spoken = _SYMBOL.sub(lambda symbol: f"\n{_ANY_SYMBOLS[symbol[0]]}\n", spoken)
    if " " in spoken:
        spoken = _REPEATED_LETTER.sub(lambda letter: letter[2] * _REPEATS[letter[1]], spoken)
    for run in reversed(read_folded(spoken)):
        if len(run.plain) == len(run.digits):
            spoken = spoken[: run.start] + run.digits + spoken[run.end :]
            continue
        for start, end, digits, _ in reversed(run.parts):
            # Among letters, "o" is a letter.
            if spoken[start:end] != "o":
                spoken = spoken[:start] + digits + spoken[end:]
    if "-" in spoken:
        spoken = _SPELLING_HYPHEN.sub("", spoken)
    return "".join(spoken.split()).replace(",", "").replace("'", "")


def unspelled(text: str) -> str:
    """Join an address that a tool has spaced out for reading back, so that it is masked whole."""
    return _SPACED_OUT.sub(lambda found: found[0].replace(" ", ""), text) if " @ " in text else text
