"""Where a spoken mailbox begins, among the words before its at sign."""

import re

from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.text.numerals.words import JOINER, number_words
from earguard.core.text.vocabulary import Vocabulary


def mailbox_start(before: str, vocabulary: Vocabulary) -> int | None:
    """Walk back from the at sign for as long as the words hang together."""
    spelling, start = vocabulary[Spelling], None
    pieces = list(spelling.piece.finditer(before))
    for index, piece in reversed(list(enumerate(pieces))):
        if piece[0] not in spelling.any_symbols:
            if not spelling.in_address(piece[0]) or before.startswith(". ", piece.start()):
                break
            if start is not None and not _hangs_on(pieces, index, vocabulary):
                loose = (
                    first for first in (index, index - 1) if _opens_loosely(pieces, first, index, vocabulary)
                )
                return next((pieces[first].start() for first in loose), start)
        start = piece.start()
    return start


def _hangs_on(pieces: list[re.Match[str]], index: int, vocabulary: Vocabulary) -> bool:
    """Whether a piece belongs with the one after it."""
    spelling, numbers = vocabulary[Spelling], vocabulary[number_words]
    previous, word, following = pieces[index - 1][0] if index else "", pieces[index][0], pieces[index + 1][0]
    if pieces[index].end() == pieces[index + 1].start():
        return True
    if following in spelling.any_symbols:
        return word not in vocabulary.words("pii.LEAD_INS")
    if word in vocabulary.words("pii.LETTER_WORDS"):
        return spelling.is_spelling(following) or spelling.is_letter(previous) or previous in spelling.repeats
    is_joiner = numbers.meanings.get(word) == (JOINER, "") and {previous, following} <= numbers.openers
    if is_joiner or spelling.is_spelling(word) or previous in spelling.symbols:
        return True
    if word in vocabulary.words("pii.COMMON_WORDS"):
        return False
    # A number belongs to the word before it; so does one letter, but not a word that is then spelled out.
    if spelling.is_letter(following) and following.islower():
        return index + 2 == len(pieces) and following not in vocabulary.words("pii.LETTER_WORDS")
    return following in numbers.openers or following.isdigit()


def _opens_loosely(pieces: list[re.Match[str]], first: int, last: int, vocabulary: Vocabulary) -> bool:
    """Whether words with nothing to join them on, like "john" in "it's john smith at", begin the address."""
    if first < 0:
        return False
    spelling, words = vocabulary[Spelling], vocabulary.words
    previous, rest = pieces[first - 1][0] if first else "", [piece[0] for piece in pieces[last + 1 :]]
    stands_alone = first == last and not spelling.in_address(previous)
    if not (
        stands_alone or previous in words("pii.LEAD_INS") or pieces[first][0] in words("pii.GIVEN_NAMES")
    ):
        return False
    is_spelled_out = len(rest) > 1 and all(map(spelling.is_letter, rest[:2]))
    is_dotted = any(spelling.any_symbols.get(piece, piece) == "." for piece in rest)
    describes = vocabulary["{~pii.WORD_ENDINGS}"].ending(pieces[last][0])
    if is_spelled_out or (is_dotted and (previous not in words("pii.COPULAS") or describes)):
        return False
    return all(
        spelling.in_address(piece[0])
        and piece[0] not in words("pii.COMMON_WORDS")
        and not piece.string.startswith(",", piece.end())
        for piece in pieces[first : last + 1]
    )


def is_about_a_site(word: str, before: str, host: str, question: str, vocabulary: Vocabulary) -> bool:
    """Whether "<word> at <host>" is no address, as in "I bought it at example.com"."""
    if len(word) == 1 or not re.fullmatch("[a-z]+", word):
        return False
    previous, words = before.split()[-1:], vocabulary.words
    is_expected = vocabulary["pii.EMAIL_CUES"].search(f"{question} {before}") is not None
    is_provider = vocabulary["pii.MAIL_PROVIDERS"].match(host) is not None
    if words("pii.ARTICLES").intersection(previous):
        return not is_provider
    if word in words("pii.COMMON_WORDS"):
        may_be_mailbox = (is_expected or word in words("pii.MAILBOXES")) and word not in words("pii.PRONOUNS")
        return not (may_be_mailbox and words("pii.LEAD_INS").issuperset(previous))
    describes = len(word) > 5 and vocabulary["{~pii.WORD_ENDINGS}"].ending(word) is not None
    return describes and not (is_expected or is_provider or words("pii.TOWARDS").issuperset(previous))
