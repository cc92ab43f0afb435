"""Reading letters and digits as one run. Its `digits` then hold the letters too, in capitals."""

from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, NUMBER, SOUNDALIKE, WRITTEN, ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_PAUSE = "[ ,.、/*]|{numbers.FILLERS pii.SPELLING_ASIDES}"
_NO_GROUPS = "pii.COMMON_WORDS", "pii.LABELS", "pii.SPELLING_ASIDES", "numbers.FILLERS", "numbers.CORRECTIONS"
_LONGEST_GROUP, _WHOLE_GROUP = 5, 6


class _Letters:
    def __init__(self, vocabulary: Vocabulary) -> None:
        spelling = vocabulary[Spelling]
        self.names = {word: word[0] for word in vocabulary.words("pii.SPELLING_ALPHABET")} | spelling.letters
        self.repeats, self.symbols = spelling.repeats, spelling.symbols
        symbol = any_of(name for name, sign in self.symbols.items() if sign in "-_")
        self.symbol = vocabulary[f"[_-]|{symbol}"]
        self.gap = vocabulary[f"(?:{_PAUSE}|{self.symbol.pattern}){{0,8}}"]
        # A letter may be doubled, and may come with an example: "double b", "d as in david".
        self.word = vocabulary[
            rf"(?<![a-z'])(?:(?P<repeat>{any_of(self.repeats)}) (?=[a-z]\b))?"
            rf"(?:(?P<initial>[a-z]),? {{pii.SPELLING_LINKS}} (?P=initial)[a-z]+"
            rf"|(?P<word>{{numbers.CORRECTIONS}}|{any_of(self.names)}|[a-z]++(?!')))"
        ]


def lettered_runs(context: Context, *, as_names: bool = False) -> Iterator[NumberRun]:
    """Each stretch of letters and digits. A user name may also hold uncommon words, "_" and "-"."""
    letters, text = context.vocabulary[_Letters], context.text
    stretches: list[list[Part]] = []
    for part in _parts(context, as_names):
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


def _parts(context: Context, as_names: bool) -> list[Part]:
    """A letter that was spelled has the role of a number word, and one that may be a word is a SOUNDALIKE."""
    letters, meanings = context.vocabulary[_Letters], context.vocabulary[number_words].meanings
    parts = [part for run in context.runs for part in run.parts]
    taken = {place for part in parts for place in range(part.start, part.end)}
    for said in letters.word.finditer(context.text):
        if said.start() in taken or said.end() - 1 in taken:
            continue
        word, (start, end) = said["initial"] or said["word"], said.span()
        role, digit = meanings.get(word, (WRITTEN, ""))
        if len(letter := letters.names.get(word, word)) == 1:
            is_word = said[0] in context.words("pii.LETTER_WORDS")
            written = context.raw[start] if as_names and len(word) == 1 and not said["repeat"] else letter
            written *= int(letters.repeats.get(said["repeat"], 1))
            parts.append(
                Part(start, end, written if as_names else written.upper(), SOUNDALIKE if is_word else NUMBER)
            )
        elif _is_group(start, end, context, as_names):
            parts.append(Part(start, end, context.raw[start:end] if as_names else word.upper(), WRITTEN))
        elif role in (ZERO, SOUNDALIKE, CORRECTION):
            parts.append(Part(start, end, digit, role))
    return sorted(parts)


def _is_group(start: int, end: int, context: Context, as_names: bool) -> bool:
    """Whether a word is letters of a value: it touches a figure, or is in capitals among other words."""
    word, raw = context.text[start:end], context.raw[start:end]
    if context.match_up_to("[0-9_]", start, 1):
        return True
    is_joined = bool(context.match_at("-?[0-9]|_", end) or context.match_up_to("[0-9]-", start, 2))
    if not is_joined and (word in context.words(*_NO_GROUPS) or word in context.vocabulary[_Letters].symbols):
        return False
    # Some recognisers write everything in capitals.
    stands_out = raw.isupper() and (len(word) < 4 or context.has_han or not context.raw.isupper())
    if not as_names and (len(word) > _LONGEST_GROUP or not (is_joined or stands_out)):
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
    text = context.text
    while parts and (
        not parts[0].digits or (parts[0].role in (ZERO, SOUNDALIKE) and not _opens(parts, context))
    ):
        parts = parts[1:]
    while parts:
        last = parts[-1]
        is_doubtful = last.role == SOUNDALIKE and (
            last.digits.isdigit() or text[last.end : last.end + 2].strip().isalpha()
        )
        is_amount = last.digits.isdigit() and context.unit_follows(last.end)
        if last.digits and not is_doubtful and not is_amount:
            break
        parts = parts[:-1]
    return parts


def _opens(parts: list[Part], context: Context) -> bool:
    word = context.text[parts[0].start : parts[0].end]
    if parts[0].role == ZERO:
        return context.text[parts[0].end : parts[0].end + 1] != ","
    return len(word) == 1 and word.isascii() and word not in context.words("pii.HESITATIONS")
