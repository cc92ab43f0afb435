"""Which language a text is in, so that earguard can answer in it."""

import re
from collections.abc import Sequence

from earguard.core.text.characters import HAN_CHARACTER
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, Language, Script, language
from earguard.core.text.speech_tags import spoken_part
from earguard.core.text.text import Text, read

_WORDS: dict[Script, re.Pattern[str]] = {"Latin": re.compile("[a-z][a-z']+"), "Han": HAN_CHARACTER}
# These are said alike in every language.
_NO_LANGUAGE = re.compile(
    r"""\[[A-Z_]+\d*\]                            # a token for personal data
      | (?<![!-~])(?=[!-~]*[0-9@])[!-~]+          # a code or an address
      | (?<![A-Z][ ])\b[A-Z]{2,}\b(?![ ][A-Z])    # letters, unless the whole text is in capitals
      | (?:\b[a-z]\b\W*){3}(?:\b[a-z]{1,2}\b\W*)*  # spelling
      | \b[A-Z][a-z]+(?:[ ][A-Z][a-z]+)+\b         # a name
      | \b(?i:ok|okay)\b""",
    re.VERBOSE | re.ASCII,
)
# One word of another language may be a name, unless it is an everyday one such as "hola".
_CLEAR_LEAD = 2


def language_of(text: str, default: str, languages: Sequence[str] = DEFAULT_LANGUAGES) -> str:
    """The enabled language with the most words in `text`. A tie, a bare code or a number keeps `default`."""
    packs = sorted(map(language, languages), key=lambda pack: pack.code != default)
    if _is_unrivalled(default, packs, text.lower()):
        return default
    spoken = read(_NO_LANGUAGE.sub(" ", spoken_part(text)), languages)
    if _is_unrivalled(default, packs, spoken.folded):
        return default
    said = _without_numbers(spoken)
    found = {pack.script: _WORDS[pack.script].findall(said) for pack in packs}
    script, words = max(found.items(), key=lambda entry: len(entry[1]))
    return _likeliest([pack for pack in packs if pack.script == script], words).code if words else default


def _is_unrivalled(default: str, packs: list[Language], text: str) -> bool:
    return packs[0].code == default and not any(_WORDS[pack.script].search(text) for pack in packs[1:])


def _without_numbers(text: Text) -> str:
    edges = [0, *(edge for run in text.numbers for edge in (run.start, run.end)), len(text.raw)]
    return " ".join(text.folded[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _likeliest(packs: list[Language], words: list[str]) -> Language:
    """Of packs in one script. The first stands unless another clearly has more of the words."""
    if len(packs) == 1:
        return packs[0]
    rivals = [pack for pack in packs[1:] if not pack.telling_words.isdisjoint(words)]
    counts = {pack: sum(word in pack.words for word in words) for pack in (packs[0], *rivals)}
    best = max(counts, key=counts.__getitem__)
    is_everyday = set(words) <= set(phrases_of(best["language.EVERYDAY_WORDS"]))
    return best if is_everyday or counts[best] - counts[packs[0]] >= _CLEAR_LEAD else packs[0]
