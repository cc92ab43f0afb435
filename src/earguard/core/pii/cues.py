"""The words that say what a number is: "my cell", "order number", "the last four"."""

import re
from collections.abc import Collection, Iterable

from msgspec import Struct

from earguard.core.pii.clues import Clues
from earguard.core.text.characters import fold
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.matching.phrases import Phrases
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.tokens import LIGATURES, tokens_of

# Cues for a number that is not personal, and for the last digits of one that is.
OTHER, ENDING = "other", "ending"
LABEL = "pii.LABELS pii.LABELS_BEFORE"

# A cue is read across every mark but "#" and a sentence's end, and apart from figures that touch it.
_IGNORED = re.compile(r"[^\w .?!。\n#]|_|\.(?<=\b[a-z]\.)")
_FIGURES = re.compile("([0-9][0-9]*)")
# Recognisers garble the start of a long cue ("orthenticator") and run words into an abbreviation ("LOTP").
_STEM, _SHORT = 9, 3
# With the "s" that is left of "it's".
_WORDS_OF_ONE_LETTER = "ais"


class Cue(Struct, frozen=True, gc=False):
    kind: str
    # It names the kind ("phone") and doesn't just suggest it ("call"). For OTHER: it labels the number.
    firm: bool
    # How many words that aren't glue lie between it and the number.
    distance: int


def words_of(folded: str) -> list[str]:
    return tokens_of(" ".join(_FIGURES.split(_IGNORED.sub(" ", folded))))


def _is_in_spelling(words: list[str], start: int, end: int) -> bool:
    """Two letters are a weak cue, and none after a third: "T C V zero six two" is a code being spelled."""
    letters = "".join(words[max(start - 1, 0) : end])
    is_three = start > 0 and end - start == 2 and len(letters) == len(set(letters)) == 3
    return is_three and letters.isascii() and letters.isalpha() and letters[0] not in _WORDS_OF_ONE_LETTER


class CueReader:
    """Use it as `vocabulary[CueReader]`. `own` are a policy's kinds and cues, which outrank the packs'."""

    def __init__(self, vocabulary: Vocabulary, own: Iterable[tuple[str, str]] = ()) -> None:
        rows = [
            *((kind, True, " ".join(words_of(fold(cue))).replace("?", r"\?")) for kind, cue in own),
            # Glue outranks the cues of a borrowed pack: Spanish "dice" is no throw of the dice.
            ("", False, vocabulary.lists("pii.GLUE")),
            *((kind, True, cues) for kind, cues in vocabulary.table("pii.CUES").items()),
            *((kind, False, cues) for kind, cues in vocabulary.table("pii.HINTS").items()),
            (OTHER, False, vocabulary.lists("pii.OTHER_CUES")),
            (ENDING, True, vocabulary.lists("pii.ENDING_CUES")),
        ]
        # Of two rows with one phrase the earlier wins, so a row's label is its rank.
        self._phrases = Phrases(((str(rank), row[2]) for rank, row in enumerate(rows)), words_of)
        self._rows = {ranks: rows[min(map(int, ranks))] for ranks in self._phrases.label_sets if ranks}
        self._labels = vocabulary.words(*LABEL.split())
        self._labels_after = vocabulary.words("pii.LABELS")
        self._prepositions = vocabulary.words("pii.PREPOSITIONS")
        self._everyday = vocabulary.words("pii.COMMON_WORDS")
        self._sizes = vocabulary.words("pii.SIZE_WORDS")
        self._glue = self._labels.union(*map(words_of, vocabulary.words("pii.GLUE")))
        asides = "pii.ENDING_CUES", "pii.CARRY_ON", "pii.CLOSINGS", "numbers.FILLERS", "numbers.CORRECTIONS"
        self._empty = self._glue.union(".?!。", *map(words_of, vocabulary.words(*asides)))

        cues = [(kind, firm, words_of(cue)) for kind, firm, said in rows if kind for cue in phrases_of(said)]
        plurals = vocabulary.words("pii.PLURAL_ENDINGS")
        self._as_listed = {
            **{cue[-1] + end: cue[-1] for *_, cue in cues if cue and cue[-1][1:] for end in plurals},
            **vocabulary.keys_by_phrase("pii.MISHEARD_CUES"),
            **{word: word for *_, cue in cues for word in cue},
        }
        alone = [cue[0] for kind, _, cue in reversed(cues) if kind != OTHER and len(cue) == 1]
        long = [word for word in alone if len(word) == _STEM or len(word) > _STEM + 2]
        self._by_end = {word[-_STEM:]: word for word in (*long, *vocabulary.words("pii.ABBREVIATIONS"))}

        self._cues = cues

    def clues_of(self, kinds: Collection[str]) -> Clues:
        """The least common word of each cue that names one of `kinds`, in every form that is read as it."""
        common = self._glue | self._everyday
        naming = (cue[::-1] for kind, firm, cue in self._cues if firm and cue and kind in kinds)
        words = {max(cue, key=lambda w: (w not in common, w in self._labels, len(w))) for cue in naming}
        forms = [form for form, word in self._as_listed.items() if word in words]
        return Clues(forms, [*(end for end, word in self._by_end.items() if word in words), *LIGATURES])

    def cues_in(self, folded: str, farthest: int = 9) -> list[Cue]:
        """The cues in a text, from its end backwards."""
        words, whole, by_end = words_of(folded), self._as_listed.get, self._by_end.get
        listed = [whole(word) or by_end(word[-_STEM:]) or by_end(word[-_SHORT:], word) for word in words]
        longest = {found[1]: found for found in reversed(self._phrases.find(listed))}
        cues, end, distance, named_from = [], len(words), 0, -1
        while end and distance <= farthest:
            word, start, kind = words[end - 1], end - 1, ""
            if end in longest and not _is_in_spelling(words, longest[end][0], end):
                start, _, ranks = longest[end]
                kind, firm, _ = self._rows[ranks]
            if kind and word in self._sizes and end == named_from:
                named_from = -1
            elif kind:
                named_from = start if firm or kind == OTHER else -1
                if kind == OTHER:
                    firm = end == len(words) or not self._labels.isdisjoint(words[start : end + 1])
                # "Put the balance on ..." gives no balance.
                is_parted = kind == OTHER and not firm and words[-1] in self._prepositions
                cues.append(Cue(kind, firm, distance + is_parted))
                distance += 1
            elif word not in self._glue:
                distance += 1
                # "The locker number", with a word that no list has.
                is_labelled = end < len(words) and words[end] in self._labels_after
                if is_labelled and len(word) > 3 and word.isalpha() and word not in self._everyday:
                    cues.append(Cue(OTHER, False, distance))
            end = start
        return cues

    def has_cue(self, folded: str) -> bool:
        return any(cue.kind != ENDING for cue in self.cues_in(folded))

    def content_words(self, folded: str) -> int:
        """How many words say more than "um, and then the last four are"."""
        return sum(word not in self._empty for word in words_of(folded))
