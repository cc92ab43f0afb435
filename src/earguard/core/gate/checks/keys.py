"""An API key ends a reply. It is known by its shape, or by the words before it. Case matters to both."""

import re
import string

from earguard.core.gate.check import Ruling, Scanner, stop_at
from earguard.core.gate.context import ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening, beginnings_of
from earguard.core.pii import KEY_CHARACTER, KEY_OPENING
from earguard.core.replies import Reason
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of

_SHAPED_KEY = Matcher(KEY_OPENING)
_OPENING_CHARS = 4
_LONG_STRING = f"{KEY_CHARACTER}{{16}}"


class Keys(Scanner):
    is_for_each_language = True

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        """The labels, and every way in which the pattern of the shapes can begin."""
        texts, labels = [""], settings.vocabulary.arrays("gate.KEY_LABELS")
        for _ in range(_OPENING_CHARS):
            longer = (text + char for text in texts for char in string.printable)
            texts = [text for text in longer if _SHAPED_KEY.could_match(text)]
        return [Opening(fold(text).strip(), is_whole_word=text in labels) for text in (*texts, *labels)]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        return stop_at(self.settings.once(_patterns)[0], reply.raw, start, Reason.SECRET)

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """A label tells nothing. Nor does a rule of dashes, or an everyday word such as the "a" of "app-"."""
        harmless = self.settings.once(_patterns)[1]
        if _SHAPED_KEY.match(reply.raw, start) or _SHAPED_KEY.could_match(reply.raw, start):
            harmless = self.settings.vocabulary["-{1,5}|{~gate.EVERYDAY_WORDS}"]
        return found.end() if (found := harmless.match(reply.raw, start)) else start


def _patterns(settings: Settings) -> tuple[Matcher, Matcher]:
    """For any key, and for as much of a label as has come, short of its last character."""
    labels = settings.vocabulary.arrays("gate.KEY_LABELS")
    key = Matcher(f"{KEY_OPENING}|(?:{'|'.join(map(re.escape, labels))}){_LONG_STRING}")
    return key, Matcher(any_of((each for label in labels for each in beginnings_of(label[:-1])), whole=False))
