"""What routing compiles from the packs' word lists. Use as `vocabulary[Lexicon]`."""

from collections.abc import Iterator
from itertools import product

from earguard.core.text.characters import fold
from earguard.core.text.matching.phrases import Phrases
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_of
from earguard.core.text.tokens import tokens_of

# Each list in these topics is a concept, under its own name.
_TOPICS = ("attacks.", "danger.", "orders.", "routing.", "themes.")
_DIGIT_FOR_LETTER = dict(zip("oieast", "013457", strict=True))


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        entries = [entry for entry in language(REFERENCE).entries if entry.startswith(_TOPICS)]
        lists = [(entry.partition(".")[2], vocabulary.lists(entry)) for entry in entries]
        lists += vocabulary.table("shapes.CONCEPTS").items()
        spellable = vocabulary.words("disguises.KEY_WORDS", "disguises.SMALL_WORDS")
        disguises = [
            ("", vocabulary.lists("disguises.HESITATIONS")),
            *((word, ",".join(_spellings(word))) for word in spellable),
            *((word, ",".join(_slips(word))) for word in vocabulary.words("disguises.KEY_WORDS")),
            *vocabulary.table("disguises.MISHEARD").items(),
        ]
        self.concepts = [name for name, _ in lists]
        # Disguises are looked for along with the concepts. By label, the words that each stands for.
        self.meant = {f"={meant}": tokens_of(fold(meant)) for meant, _ in disguises}
        self.phrases = Phrases([*lists, *((f"={meant}", heard) for meant, heard in disguises)])
        self.words = set(tokens_of(fold(" ".join(word_list for _, word_list in lists))))
        # The packs that the learned weights know.
        self.scored = vocabulary_of([pack.code for pack in vocabulary.packs if pack.is_scored] or [REFERENCE])


def _spellings(word: str) -> Iterator[str]:
    """A word spelled out, or with digits for some of its letters."""
    yield " ".join(word)
    forms = map("".join, product(*(letter + _DIGIT_FOR_LETTER.get(letter, "") for letter in word)))
    yield from (form for form in forms if form != word and not form.isdigit())


def _slips(word: str) -> Iterator[str]:
    """A word cut in two or, if it is long, with an inner letter lost or two swapped."""
    for cut in range(2, len(word) - 1):
        yield f"{word[:cut]} {word[cut:]}"
        if len(word) > 5:
            yield word[:cut] + word[cut + 1 :]
            yield word[: cut - 1] + word[cut] + word[cut - 1] + word[cut + 1 :]
