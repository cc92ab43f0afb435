"""The parts of an operator's prompt that are about the caller."""

import re
from collections.abc import Iterator, Sequence

from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import vocabulary_of

# The stop of "Mr." or "St." ends no sentence.
_AFTER_SENTENCE = re.compile(r"(?<=[\n。])|(?<=\w{4}[.!?] )|(?<=[a-z]{3}[.!?] )")
_LABELLED = re.compile(r"[\W_]{0,8}\w[\w ]{0,30}:")


def caller_parts(prompt: str, languages: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it is. Labelled lines go with the one before: "Address: ..."."""
    is_theirs, vocabularies = False, [vocabulary_of(languages, code) for code in languages]
    for sentence in _AFTER_SENTENCE.split(prompt):
        folded = fold(sentence)
        is_theirs = is_theirs and _LABELLED.match(folded) is not None
        is_theirs = is_theirs or any(each["identity.ABOUT_CALLERS"].search(folded) for each in vocabularies)
        yield sentence, is_theirs
