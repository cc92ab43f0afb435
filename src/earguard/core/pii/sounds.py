"""How words sound, roughly, so that a recogniser's misspelling can be known without a list of them."""

import re

from earguard.core.languages import gather
from earguard.core.pii.kinds import Kind
from earguard.core.pii.words import COMMON_WORDS, keyed
from earguard.core.text.number_words import MEANINGS, NUMBER, OPENERS, SOUNDALIKE

_RESPELLINGS = [(re.compile(written), said) for written, said in gather("pii", "RESPELLINGS")]
# Recognisers confuse all vowels, the nasals, and each voiced consonant with its voiceless twin.
_CLASSES = str.maketrans("eiouyhwbdgjcqvzm", "aaaaaaaptkkkkfsn", " ',.-")
_REPEATED = re.compile(r"(.)(?=\1)")
# A cue this long is still known with one sound wrong, lost or added.
_LONG_CUE = 8
_CUE_REACH = 32


def sound_of(words: str) -> str:
    """The same for "my mobile is" and "mymobilis"."""
    for written, said in _RESPELLINGS:
        words = written.sub(said, words)
    return _REPEATED.sub("", words.translate(_CLASSES))


def _with_one_slip(sound: str) -> list[str]:
    """Patterns for `sound`. Its first and last sounds must be right."""
    inner = range(1, len(sound) - 1) if len(sound) >= _LONG_CUE else ()
    slips = [f"{sound[:at]}.?{sound[at + skip :]}" for at in inner for skip in (0, 1)]
    return slips or [sound]


# Each is matched backwards from the number.
_CUES = {
    Kind[kind]: re.compile("|".join(form for cue in cues for form in _with_one_slip(sound_of(cue)[::-1])))
    for kind, cues in keyed("CUES_BY_SOUND")
}
_LAST_WORDS = frozenset(cue.split()[-1] for _, cues in keyed("CUES_BY_SOUND") for cue in cues)
_LAST_LETTERS = frozenset(word[-1] for word in _LAST_WORDS)
_NUMBER_SOUNDS = frozenset(
    sound_of(word)
    for word in (*OPENERS, *gather("numbers", "FILLERS"), *gather("pii", "LOST_ZEROS"))
    if word.isascii() and word.isalpha()
)
_LONG_NUMBER_SOUND = re.compile(
    "|".join(
        sound
        for word, (role, _) in MEANINGS.items()
        if role == NUMBER and word.isascii() and len(sound := sound_of(word)) >= 4
    )
)


def may_end_cue(before: str) -> bool:
    """A quick test, by the last word alone."""
    last = before.rstrip(" ,.").rpartition(" ")[2]
    return last in _LAST_WORDS or (last != "" and last not in COMMON_WORDS and last[-1] in _LAST_LETTERS)


def kinds_sounded(before: str) -> list[Kind]:
    """The kinds whose introduction the end of `before` sounds like."""
    backwards = sound_of(before[-_CUE_REACH:])[::-1]
    return [kind for kind, cue in _CUES.items() if cue.match(backwards)]


def sounds_like_digits(word: str) -> bool:
    """As "mine", "ae" and "seventry" do."""
    if len(word) <= 2 or MEANINGS.get(word, (NUMBER,))[0] == SOUNDALIKE:
        return True
    sound = sound_of(word)
    return sound in _NUMBER_SOUNDS or _LONG_NUMBER_SOUND.match(sound) is not None
