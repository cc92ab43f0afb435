"""Where a spoken mailbox begins, among the words before its at sign."""

import re

from earguard.core.pii.kinds.email.spelling import Spelling

# In "my work one jen at ...", the "one" is no digit.
STAND_IN = "{pii.PRONOUNS} (?!{pii.EMAIL_CUES pii.LEAD_INS pii.LABELS})[a-z]{3,12} {pii.STAND_INS} "
_REACH = 24


def mailbox_start(before: str, most: int, question: str, spelling: Spelling) -> int:
    """Walk back from the at sign for as long as the words hang together, and then `most` more."""
    pieces = list(spelling.piece.finditer(before))
    words, first = ["", *(piece[0] for piece in pieces)], len(pieces)
    while first and spelling.fits(spelling.any_symbols.get(words[first], words[first])):
        if before.startswith(". ", pieces[first - 1].start()):
            break
        is_joined = first == len(pieces) or pieces[first - 1].end() == pieces[first].start()
        if not (is_joined or _hangs_on(words[first - 1 :], spelling)):
            loose = (at for at in range(max(0, first - most), first) if _opens(pieces, at, first, spelling))
            first = next(loose, first)
            break
        first -= 1
    start = pieces[first].start() if first < len(pieces) else len(before)
    if stand_in := spelling.vocabulary[STAND_IN + "(?!{pii.DOTS})(?=[a-z])"].search(
        before, max(start - _REACH, 0)
    ):
        start = max(start, stand_in.end())
    # In "mándelo a eme ge ..." the "a" is no letter.
    is_sent = spelling.vocabulary["pii.SENDING"].search(f"{question} {before[:start]}")
    towards = is_sent and spelling.vocabulary["{pii.TOWARDS} +(?=[a-z])"].match(before, start)
    return towards.end() if towards and words[first] not in spelling.words("pii.COPULAS") else start


def _hangs_on(words: list[str], spelling: Spelling) -> bool:
    """Whether `words[1]` is part of the mailbox, given that `words[2]`, which follows it, is."""
    (previous, word, following), letter_words = words[:3], spelling.words("pii.LETTER_WORDS")
    if word in spelling.any_symbols or following in spelling.any_symbols:
        return word in letter_words or word not in spelling.words("pii.LEAD_INS")
    if word in letter_words:
        return spelling.is_spelling(following) or spelling.is_letter(previous) or previous in spelling.repeats
    in_amount = word in spelling.words("numbers.SCALE_JOINERS") and {previous, following} <= spelling.numbers
    if in_amount or spelling.is_spelling(word) or previous in spelling.symbols:
        return True
    # A number belongs to the word before it; so does one letter, but not a word that is then spelled out.
    is_initial = len(words) == 3 and spelling.is_letter(following) and following not in letter_words
    is_number = following.isdigit() or (following in spelling.numbers and following != "o")
    return word not in spelling.everyday and (is_number or (is_initial and following.islower()))


def _opens(pieces: list[re.Match[str]], first: int, stop: int, spelling: Spelling) -> bool:
    """Whether words with nothing to join them on, like "john" in "it's john smith at", begin the address."""
    words, previous = [piece[0] for piece in pieces], pieces[first - 1][0] if first else ""
    is_first = first + 1 == stop and not spelling.fits(previous)
    is_name = words[first] in spelling.words("identity.GIVEN_NAMES")
    if not (is_first or is_name or previous in spelling.words("pii.LEAD_INS")):
        return False
    is_spelled_out = sum(map(spelling.is_letter, words[stop : stop + 2])) == 2
    is_dotted = "." in map(spelling.any_symbols.get, words[stop:], words[stop:])
    is_given = previous in spelling.words("pii.COPULAS") and not spelling.describes(words[stop - 1])
    is_parted = "," in pieces[0].string[pieces[first].start() : pieces[stop].start()]
    are_names = all(spelling.fits(word) and word not in spelling.everyday for word in words[first:stop])
    return are_names and not (is_spelled_out or is_parted) and (is_given or not is_dotted)


def is_about_a_site(word: str, before: str, host: str, question: str, spelling: Spelling) -> bool:
    """Whether "<word> at <host>" is no address, as in "I bought it at example.com"."""
    if not re.fullmatch("[a-z]{2,}", word):
        return False
    previous, words = before.split()[-1:], spelling.words
    is_expected = spelling.has_cue(f"{question} {before}")
    is_provider = spelling.vocabulary["pii.MAIL_PROVIDERS"].match(host)
    if words("pii.ARTICLES").intersection(previous):
        return not is_provider
    if word in spelling.everyday:
        may_be_mailbox = (is_expected or word in words("pii.MAILBOXES")) and word not in words("pii.PRONOUNS")
        return not (may_be_mailbox and words("pii.LEAD_INS").issuperset(previous))
    is_likely = is_expected or is_provider or words("pii.TOWARDS").issuperset(previous)
    return not is_likely and len(word) > 5 and spelling.describes(word) is not None
