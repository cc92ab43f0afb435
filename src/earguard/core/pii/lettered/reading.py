"""Reading letters and digits as one run. Its `digits` then hold the letters too, in capitals."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, NUMBER, SOUNDALIKE, WRITTEN, ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_PAUSE = "[ ,.、/*]|{numbers.FILLERS pii.SPELLING_ASIDES letters.MARKS}"
_NO_GROUPS = (
    "letters.NOT_LETTERS",
    "pii.COMMON_WORDS",
    "pii.LABELS",
    "pii.SPELLING_ASIDES",
    "numbers.FILLERS",
    "numbers.CORRECTIONS",
)
_LATIN, _CAPITALS = re.compile("[A-Za-z]"), re.compile("[A-Z]{2}|[0-9] A")
# A group of capitals in "MEAL-SOCATW-PAX0", but no number word in "FIVE-FIVE".
_HYPHENATED = re.compile("[A-Z]++(?:-[A-Z]{2,12}){0,3}-[A-Z]*+[0-9]")
_LETTER_O = "(?<=[0-9])o|o(?=[0-9]|,? {pii.SPELLING_LINKS} o[a-z]{2})"
_IN_WRITTEN_CODE = re.compile("[A-Z]++(?:[0-9]|-[A-Z0-9]{3})|(?<=[0-9])[A-Z]{2}")
_AFTER_FIGURE, _AFTER_HYPHEN = re.compile("(?<=[0-9_])"), re.compile("(?<=[0-9]-)")
# A recogniser that writes the B of "then a B" as a capital would write the letter A so too.
_ARTICLE = re.compile(r"(?<=[a-z] )a [A-Z]\b")
_BEFORE_FIGURE = re.compile("-?[0-9]|_")
_LONGEST_GROUP, _WHOLE_GROUP = 5, 6


class _Letters:
    def __init__(self, vocabulary: Vocabulary) -> None:
        spelling = vocabulary[Spelling]
        alphabet = {word: word[0] for word in vocabulary.words("pii.SPELLING_ALPHABET")}
        self.names = alphabet | vocabulary.keys_by_phrase("letters.NAMES") | spelling.letters
        self.repeats, self.symbols = spelling.repeats, spelling.symbols
        symbol = any_of(name for name, sign in self.symbols.items() if sign in "-_")
        self.symbol = vocabulary[f"[_-]|{symbol}"]
        self.gap = vocabulary[f"(?:{_PAUSE}|{self.symbol.pattern}){{0,8}}"]
        sure = any_of(self.names.keys() - vocabulary.words("letters.DOUBTFUL", "pii.LETTER_WORDS"))
        number = f"[0-9]|{any_of(vocabulary[number_words].openers)}"
        alone = f"(?<![a-z'])(?:[b-hj-z](?![a-z'])|[ai][ ,]{{0,2}}(?:{number}))"
        initials = re.escape("".join({name[0] for name in self.names}))
        self.clue = vocabulary[f"(?=[a-z0-9{initials}])(?:[a-z]-?[0-9]|[0-9]-?[a-z]|{alone}|{sure})"]
        # A letter may be doubled, and may come with an example: "double b", "d as in david".
        self.word = vocabulary[
            rf"(?<![a-z'])(?:(?P<repeat>{any_of(self.repeats)}) (?=[a-z]\b))?"
            rf"(?:(?P<initial>[a-z]|{any_of(self.names)}),? {{pii.SPELLING_LINKS}} (?P<example>[a-z]{{3,}})"
            rf"|(?P<word>{{numbers.CORRECTIONS}}|{any_of(self.names)}|[a-z]++(?!')))"
        ]


def may_have_letters(context: Context, start: int, end: int, as_names: bool) -> bool:
    if (_LATIN if as_names else _CAPITALS).search(context.raw, start, end):
        return True
    return context.vocabulary[_Letters].clue.search(context.folded, start, end) is not None


def lettered_runs(
    context: Context, place: tuple[int, int] | None = None, *, as_names: bool = False
) -> Iterator[NumberRun]:
    """Each stretch of letters and digits. A user name may also hold uncommon words, "_" and "-"."""
    letters, text = context.vocabulary[_Letters], context.text
    stretches: list[list[Part]] = []
    for part in _parts(context, *(place or (0, len(text))), as_names):
        last = stretches[-1][-1] if stretches else None
        if last and letters.gap.fullmatch(text, last.end, part.start) and not _are_apart(last, part, text):
            if as_names and last.digits and (symbol := letters.symbol.search(text, last.end, part.start)):
                # A recogniser puts hyphens between spelled letters.
                is_said = symbol[0] != "-" or len(last.digits + part.digits) > 2
                sign = letters.symbols.get(symbol[0], symbol[0]) if is_said else ""
                part = Part(part.start, part.end, sign + part.digits, part.role)
            stretches[-1].append(part)
        else:
            stretches.append([part])
    for stretch in stretches:
        if parts := _trimmed(stretch, context):
            yield run_of(parts)


def has_mismatch(run: NumberRun, context: Context) -> bool:
    """Whether a letter's example begins with another: "B as in Paul" may be either. So may a lone "O"."""
    has_o = any(context.raw[part.start : part.end] == "O" and part.digits == "0" for part in run.parts)
    if has_o and not run.digits.isdigit():
        return True
    letters = context.vocabulary[_Letters]
    examples = (letters.word.fullmatch(context.text, part.start, part.end) for part in run.parts)
    pairs = ((said["initial"], said["example"]) for said in examples if said and said["example"])
    return any(letters.names.get(initial, initial) != example[0] for initial, example in pairs)


def _parts(context: Context, position: int, limit: int, as_names: bool) -> list[Part]:
    """A letter that was spelled has the role of a number word, and one that may be a word is a SOUNDALIKE."""
    letters, meanings = context.vocabulary[_Letters], context.vocabulary[number_words].meanings
    first, last = (bisect_left(context.runs, edge, key=lambda run: run.start) for edge in (position, limit))
    parts = [part for run in context.runs[first:last] for part in run.parts]
    parts = [part for part in parts if not _is_letter_o(part, context)]
    taken = {place for part in parts for place in range(part.start, part.end)}
    while said := letters.word.search(context.text, position, limit):
        word, (start, end) = said["initial"] or said["word"], said.span()
        letter, example = letters.names.get(word, word), said["example"] or ""
        # In "K for seven", the link is a digit and no example follows.
        if example in meanings and example[0] != letter:
            end, example = said.end("initial"), ""
        position = end
        if start in taken or (end - 1 in taken and not example) or _ARTICLE.match(context.raw, start):
            continue
        role, digit = meanings.get(word, (WRITTEN, ""))
        # In "HOTEL-Y81DDJ" and "EL1234", a letter's name is only letters.
        is_written = len(word) > 1 and word.isascii() and _IN_WRITTEN_CODE.match(context.raw, start)
        if len(letter) == 1 and not is_written:
            is_word = context.text[start:end] in context.words("pii.LETTER_WORDS", "letters.DOUBTFUL")
            is_word = is_word and not _is_letter_a(start, end, context)
            role = SOUNDALIKE if is_word else NUMBER
            is_as_written = word == letter and not said["repeat"] and context.raw[start].isalpha()
            written = context.raw[start] if is_as_written else letter
            written *= int(letters.repeats.get(said["repeat"], 1))
            parts.append(Part(start, end, written if as_names else written.upper(), role))
        elif _is_group(start, end, context, as_names):
            parts.append(Part(start, end, context.raw[start:end] if as_names else word.upper(), WRITTEN))
        elif role in (ZERO, SOUNDALIKE, CORRECTION):
            parts.append(Part(start, end, digit, role))
    return sorted(parts)


def _is_letter_o(part: Part, context: Context) -> bool:
    """It is no zero in "A7O4", "letter O" or "O as in Oscar"."""
    if context.text[part.start : part.end] != "o":
        return False
    return bool(
        context.match_at(_LETTER_O, part.start) or context.match_up_to("{letters.MARKS} ?", part.start)
    )


def _is_letter_a(start: int, end: int, context: Context) -> bool:
    """An article is neither a capital amid small letters, nor the first word of an answer."""
    if context.text[start:end] != "a":
        return False
    is_capital = context.raw[start] == "A" and not context.is_in_capitals
    return is_capital or not context.match_up_to("[a-z],? ", start, 3)


def _is_group(start: int, end: int, context: Context, as_names: bool) -> bool:
    """Whether a word is letters of a value: it touches a figure, or is in capitals among other words."""
    word, raw = context.text[start:end], context.raw[start:end]
    if _AFTER_FIGURE.match(context.text, start):
        return True
    is_joined = bool(_BEFORE_FIGURE.match(context.text, end) or _AFTER_HYPHEN.match(context.text, start))
    is_joined = is_joined or (raw.isupper() and _HYPHENATED.match(context.raw, start) is not None)
    if not is_joined and (word in context.words(*_NO_GROUPS) or word in context.vocabulary[_Letters].symbols):
        return False
    stands_out = raw.isupper() and (len(word) < 4 or context.has_han or not context.is_in_capitals)
    is_short = len(word) <= _LONGEST_GROUP or (is_joined and raw.isupper())
    if not as_names and not (is_short and (is_joined or stands_out)):
        return False
    # "ZIP" and "ATE" are words, whatever their case.
    if not is_joined and (word in context.vocabulary[number_words].meanings or context.reader.has_cue(word)):
        return False
    # They also run a cue into its number: "QQ826574903", "is4471".
    is_lead = not raw.isupper() and word in context.words("pii.LABELS", "pii.COPULAS")
    return not is_lead and not any(cue.firm and cue.kind != OTHER for cue in context.reader.cues_in(word))


def _are_apart(last: Part, part: Part, text: str) -> bool:
    """A full stop parts all but single characters, and a comma parts a long group from its neighbour."""
    gap, longest = text[last.end : part.start], max(len(last.digits), len(part.digits))
    if CORRECTION in (last.role, part.role):
        return False
    return (". " in gap and longest > 1) or ("," in gap and longest >= _WHOLE_GROUP)


def _trimmed(parts: list[Part], context: Context) -> list[Part]:
    """Without the words at its edges that only sound like letters or digits, or an amount that follows."""
    first, last = 0, len(parts)
    has_letters = any(part.digits.isalpha() for part in parts[1:-1])
    while first < last and not _opens(parts[first], has_letters, context):
        first += 1
    while first < last and not _closes(parts[last - 1], has_letters, context):
        last -= 1
    return parts[first:last]


def _opens(part: Part, has_letters: bool, context: Context) -> bool:
    word, is_parted = context.text[part.start : part.end], context.text[part.end : part.end + 1] == ","
    if is_parted and not has_letters and word in context.words("letters.FIRST_NAMES"):
        return False
    if not part.digits or part.role not in (ZERO, SOUNDALIKE):
        return bool(part.digits)
    if part.role == ZERO:
        return not is_parted
    if word in context.words("letters.DOUBTFUL"):
        return has_letters and not is_parted and not context.match_up_to("[a-z] ", part.start, 2)
    return len(word) == 1 and word.isascii() and word not in context.words("pii.HESITATIONS")


def _closes(part: Part, has_letters: bool, context: Context) -> bool:
    if part.digits.isdigit():
        return part.role != SOUNDALIKE and not context.unit_follows(part.end)
    # As in "482913, Mike here" and "4829啊B站发的".
    is_in_speech = context.text[part.start : part.end] in context.words("letters.FIRST_NAMES") or (
        context.match_up_to("{numbers.FILLERS}", part.start) and context.match_at("[一-鿿]", part.end)
    )
    if part.role != SOUNDALIKE:
        return bool(part.digits) and (
            has_letters or not (is_in_speech and context.match_at(r" ?\w", part.end))
        )
    is_name = context.text[part.start : part.end] in context.words("letters.DOUBTFUL")
    return (has_letters or not is_name) and not context.match_at(r"[ ']?[^\W0-9]", part.end)
