"""The domain after a spoken at sign."""

import re
from string import ascii_lowercase

from earguard.core.pii.clues import Clues
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_GENERIC_ENDINGS = ("com", "org", "net", "edu", "gov")
_DOT = r"(?:{~pii.DOTS}[ ,]*|\.|(?<= )\. )"
_GARBLED_DOT = rf"(?:{_DOT}|{{~pii.MISHEARD_DOTS}}[ -]?|[.。] ?| (?=(?:com|org|edu)\b))"
_NEXT_DOT = r"(?:[ ,]++(?!\.[^ ]))?" + _DOT
_PROVIDER_AND_DOT = " *({pii.MAIL_PROVIDERS}) (?:{pii.DOT_SOUNDS}) *"
_REACH, _CUE_REACH = 90, 60


def domain_clues(vocabulary: Vocabulary) -> Clues:
    """Every address has a domain, and that has a dot, the sound of an ending or a provider's name."""
    dots = vocabulary.words("pii.DOTS", "pii.MISHEARD_DOTS")
    parts = *dots, *vocabulary.keys_by_phrase("pii.PROVIDER_NAMES")
    words = *_GENERIC_ENDINGS, *vocabulary.words("pii.MAIL_PROVIDERS")
    return Clues(words, parts, shapes=(r"[.。] ?\w", "pii.ENDING_SOUNDS"), asked="pii.EMAIL_CUES")


class Domains:
    """Use it as `vocabulary[Domains]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._spelling = vocabulary, vocabulary[Spelling]
        self._misheard = vocabulary.keys_by_phrase("pii.MISHEARD_ENDINGS")
        self._providers = vocabulary.keys_by_phrase("pii.PROVIDER_NAMES")
        numerals = vocabulary[number_words].numerals
        self._provider = re.compile(rf"[ ,]*({any_of(self._providers, gap=' ')})(?![0-9{numerals}])")
        # An ending may be spelled out, in letters or in their names.
        said = {ord(a): f"(?:{{~pii.LETTER_NAMES.{a}}}|{a})" for a in ascii_lowercase}
        endings = sorted({*_GENERIC_ENDINGS, *vocabulary.words("pii.DOMAIN_ENDINGS")}, key=len, reverse=True)
        ending = f"(?:{'|'.join(map(' ?'.join, endings)).translate(said)})(?![a-z])"
        garbled = any_of([*_GENERIC_ENDINGS, *self._misheard], whole=False)
        # One look at a character rules out most places in a long text.
        initials = re.escape(
            "".join(sorted({dot[0] for dot in vocabulary.words("pii.DOTS", "pii.MISHEARD_DOTS")}))
        )
        start = f"(?=[{initials}.。 ])(?={_GARBLED_DOT})"
        self.ending = vocabulary[f"{start}(?:{_DOT}({ending})|{_GARBLED_DOT}({garbled})(?![a-z]))"]
        self._more = vocabulary[f"(?:(?:{_NEXT_DOT}[a-z]{{1,20}})??{_NEXT_DOT}{ending}){{1,2}}"]

    def after(self, at: re.Match[str], question: str) -> tuple[int, str] | None:
        """Where it ends, and how it is written."""
        text, start, spelling = at.string, at.end(), self._spelling
        # Unlike "at", a word such as 艾特 is said of little but addresses, so less will show one.
        is_sure = at[0] not in spelling.everyday
        ending = self.ending.search(text, start, start + _REACH)
        if not ending and (is_sure or spelling.has_cue(question)):
            ending = self._vocabulary[" {pii.DOTS} ([a-z]{2,12})"].search(text, start, start + _REACH // 3)
        if ending and (name := self._name(text[start : ending.start()])):
            heard, end = ending[1] or ending[2], (self._more.match(text, ending.end()) or ending).end()
            host = f"{name}.{self._misheard.get(heard) or spelling.written(heard)}"
            is_site = text.startswith("/", end) or name.startswith("www")
            return None if is_site else (end, host + spelling.written(text[ending.end() : end]))
        if provider := self._vocabulary["[ ,]*{pii.MAIL_PROVIDERS}"].match(text, start):
            return provider.end(), spelling.written(provider[0]) + ".com"
        # 艾特网易 takes a cue, since one may as well tag a firm in a post.
        if (is_sure or spelling.has_cue(question)) and (provider := self._provider.match(text, start)):
            near = f"{question} {text[max(0, start - _CUE_REACH) : provider.end() + _CUE_REACH]}"
            return (provider.end(), self._providers[provider[1]] + ".com") if spelling.has_cue(near) else None
        return None

    def _name(self, spoken: str) -> str:
        """How the words between an at sign and an ending are written, or "" if they are no name."""
        spelling = self._spelling
        name = spelling.without_asides(self._vocabulary["numbers.CORRECTIONS"].split(spoken)[-1] or spoken)
        # "Outlook that com" has its dot in the name.
        if provider := self._vocabulary[_PROVIDER_AND_DOT].fullmatch(name):
            name = provider[1]
        pieces = spelling.piece.findall(name := self._providers.get(name.strip(" ,"), name))
        if not pieces or ". " in name or not spelling.at_signs.isdisjoint(pieces):
            return ""
        if pieces[0] in spelling.words("pii.PRONOUNS") and not spelling.symbols.keys() & pieces[1:2]:
            return ""
        marks = [spelling.any_symbols.get(piece, piece) for piece in pieces]
        words = sum(not spelling.is_spelling(piece) for piece in pieces) - sum(map("._-+".count, marks))
        return spelling.written(name) if words <= 3 and all(map(spelling.fits, marks)) else ""
