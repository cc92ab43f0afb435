"""Keys, tokens, passwords and PINs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from earguard.core.pii.clues import Clues
from earguard.core.pii.context import Context
from earguard.core.pii.kinds import security_answers
from earguard.core.pii.kinds.api_keys import KEY
from earguard.core.pii.kinds.record import Detailed, Found, KindRecord, figures_alone
from earguard.core.pii.spans import BLANK, Span, replace
from earguard.core.text.characters import has_han
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.numerals.words import SOUNDALIKE, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_Place = tuple[int, int]

_CREDENTIALS = "(?=[a-z._~+/-]{0,64}[0-9=])[a-z0-9._~+/=-]{8,}+|[a-z._-]{24,}+"
_SCHEMES, _URL = ("bearer", "authorization: basic"), "://"
_IN_HEADER = re.compile(f"(?:{'|'.join(_SCHEMES)}) +({_CREDENTIALS})")
_IN_URL = re.compile(_URL + r"[^\s:/@]{0,64}:([^\s/@\0]{1,128})@")
_CUE = "pii.PASSWORD_CUES pii.KEY_CUES"
# "... for my account is", "...: ", or nothing but a space.
_LINK = r"""["']? ?[:=]|(?: {pii.PASSWORD_OWNERS}(?: [a-z-]{1,20}){1,3}?)??[ ,]*{pii.PASSWORD_LINKS}:?"""
_LEAD = "(?P<link>" + _LINK + ")?[ ,]*(?:{pii.SPELLING_ASIDES}[ ,]*){0,3}"
_ASKED = r"{pii.PASSWORD_CUES}(?: [a-z]+){0,4}(?:, [a-z]+)?[^a-z.?!。]{0,8}[.?!。 ]*\Z"
# "Take your time" may follow a request.
_ASIDE = r"(?:[^.?!]{1,32}[.! ]*)?\Z"
_REQUESTED = r"{pii.PASSWORD_REQUESTS}(?: [a-z]+){0,2} {pii.PASSWORD_CUES}(?! reset)[^.?!]*[.?! ]*" + _ASIDE
_MIXED_WORD = re.compile(r"(?<!\S)(?=[!-~]*[a-z]{2})(?=[!-~]*[0-9])[!-~]{5,40}(?<![.,?])")
_ADDRESS = re.compile(r"@.+\.")
# "It's my dog's name, Biscuit."
_EXPLAINED = r"{pii.PRONOUNS} [a-z' ]{0,30}{identity.ASKS.full_name}, (?=\S+\Z)"
_MEASURE = "[0-9:-]+{~pii.UNITS}"
_WITH_CAPITAL = ",? {pii.SPELLED_WITH} {pii.CAPITALS} ([a-z])\\b"
_NAMED_LATER = "[0-9] {pii.PASSWORD_CUES} "
_ANSWER_LEAD = "(?:{pii.HESITATIONS pii.GUESSES}[ ,.]+)*+"
_ANSWER_LEAD += "(?P<link>{pii.PASSWORD_LINKS}[ ,]*(?:{pii.GUESSES} )?)?"
# A "next_page_token" is no secret.
_PAGING_FIELD = re.compile(r"page|next|cursor|continuation|sync")
# As in "attempt_password_reset" and "passcode (OTP)", but not in "password_new=...".
_REST_OF_NAME = re.compile(r"""_[a-z_]{1,40}+(?![0-9]|["']? ?[:=])| \([a-z]{2,5}\)(?! ?[:=]| is)""")
_QUOTED = re.compile(r"\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|「[^」\n]{1,200}」")
_LETTERS_AND_NUMERALS = re.compile("[a-z][一-鿿]{3}|[一-鿿]{3}[a-z]")
_IN_HAN = "[一-鿿]{2,16}?[a-z0-9]{0,20}"
_HAN_LEAD = r"(?:\A|[,。])(?:{pii.HESITATIONS pii.GUESSES pii.PASSWORD_LINKS}[ ,。]*)*+"
_HAN_END = r"{pii.PASSWORD_TAILS}?(?:[,.!。]|\s*\Z)"
_MASKED = re.compile(r"\[[a-z_0-9]+\]|[*x•]+\Z|\0")
_FORMATTED = re.compile("[0-9]{1,2}:[0-9]{2}")
_CLOSING_MARKS = ".,;?\"')}"
_SHORTEST_PASSWORD, _SHORTEST_KEY, _MOST_WORDS = 4, 8, 40
_LONGEST_PHRASE, _MOST_CLAUSES, _SHORTEST_HAN, _LONGEST_NAME = 60, 3, 3, 12


def _clues(vocabulary: Vocabulary) -> Clues:
    asked = f"{{{_CUE}}}|{{pii.ASKS_PASSWORD}}|{security_answers.MAY_BE_ASKED}"
    return Clues(vocabulary.words(*_CUE.split()), (*_SCHEMES, _URL), written=KEY.pattern, asked=asked)


def _find(context: Context) -> Sequence[Found | Detailed]:
    keys = [key.span() for key in KEY.finditer(context.raw)]
    places = [found.span(1) for shape in (_IN_URL, _IN_HEADER) for found in shape.finditer(context.folded)]
    places += _introduced(context)
    places = keys + [place for place in places if not _is_number(place, context)]
    if not places and security_answers.is_asked(context):
        return security_answers.answers_in(context)
    places = places or _answer(context)
    # From the raw text, since a password's case and accents matter.
    return [(start, end, _as_typed(start, end, context)) for start, end in places]


def _as_typed(start: int, end: int, context: Context) -> str:
    """A password that was said with numbers or spelled has figures and symbols, and no spaces."""
    raw, said, vocabulary = context.raw[start:end], context.folded[start:end], context.vocabulary
    if capital := vocabulary[_WITH_CAPITAL].match(context.folded, end):
        raw = re.sub(capital[1], capital[1].upper(), raw, count=1, flags=re.IGNORECASE)
    is_quoted = _QUOTED.match(context.folded, max(start - 1, 0))
    is_as_written = (
        context.is_field or is_quoted or "\n" in raw or _han_phrase(start, context) == (start, end)
    )
    if is_as_written or not (" " in said or has_han(said)):
        return raw
    parts = [part for run in read_numbers(said, vocabulary) for part in run.parts if part.role != SOUNDALIKE]
    edits = [
        (Span("", part.start, part.end), part.digits) for part in parts if said[part.start : part.end] != "o"
    ]
    symbols = vocabulary.keys_by_phrase("pii.SYMBOLS") | vocabulary.keys_by_phrase("pii.PASSWORD_SYMBOLS")
    for name in vocabulary[_spelling_words].finditer(said):
        is_capital = name[0] in vocabulary["pii.CAPITALS"]
        edits.append((Span("", *name.span()), BLANK if is_capital else symbols.get(name[0], "")))
    # Beside numbers or many more of their sort, "romeo kilo" are letters.
    letters = list(vocabulary["pii.SPELLING_ALPHABET"].finditer(said))
    if len(letters) > 1 and len(letters) + len(edits) >= max(len(said.split()), _SHORTEST_PASSWORD):
        edits += [(Span("", *letter.span()), letter[0][0]) for letter in letters]
    if not (edits or max(map(len, said.replace(",", " ").split())) == 1):
        return raw
    typed = re.sub("[ ,]", "", replace(raw, sorted(edits, key=lambda edit: edit[0].start)))
    return re.sub(BLANK + "(.?)", lambda capital: capital[1].upper(), typed)


def _spelling_words(vocabulary: Vocabulary) -> re.Pattern[str]:
    symbols = *vocabulary.keys_by_phrase("pii.SYMBOLS"), *vocabulary.keys_by_phrase("pii.PASSWORD_SYMBOLS")
    return re.compile(any_of((*symbols, *vocabulary.words("pii.SPELLING_ASIDES", "pii.CAPITALS")), gap=" "))


def _introduced(context: Context) -> Iterator[_Place]:
    text, vocabulary, floor = context.folded, context.vocabulary, 0
    for cue in vocabulary[_CUE].finditer(text):
        is_password = cue[0] in vocabulary["pii.PASSWORD_CUES"]
        is_paging = not is_password and _PAGING_FIELD.search(text, cue.start() - 13, cue.start())
        if _REST_OF_NAME.match(text, cue.end()):
            continue
        if cue.start() >= floor and not is_paging and (lead := vocabulary[_LEAD].match(text, cue.end())):
            shortest = _SHORTEST_PASSWORD if is_password else _SHORTEST_KEY
            if place := _value_at(lead.end(), shortest, context, in_words=is_password and bool(lead["link"])):
                floor = place[1]
                yield place


def _answer(context: Context) -> list[_Place]:
    """The answer to a question that asks for a secret, or the value of such a JSON key."""
    text, question, vocabulary = context.folded, context.question, context.vocabulary
    if context.is_field:
        is_secret = vocabulary[_CUE].ending(question) and not _PAGING_FIELD.search(question)
        is_none = not text.strip() or text.strip() in context.words("fields.NO_SECRETS")
        return [(0, len(text))] if is_secret and not (is_none or _MASKED.match(text)) else []
    if context.asks("pii.ONE_TIME_PASSWORDS"):
        return []
    is_asked = context.asks(f"{_ASKED}|{_REQUESTED}|{{pii.ASKS_PASSWORD}}")
    lead = is_asked and vocabulary[_ANSWER_LEAD].match(text)
    if context.has_han and context.asks("pii.ASKS_PASSWORD"):
        clauses = islice(vocabulary[_HAN_LEAD].finditer(text), _MOST_CLAUSES)
        phrases = [phrase for clause in clauses if (phrase := _han_phrase(clause.end(), context))]
        if len(phrases) == 1:
            return phrases
    place = lead and _value_at(lead.end(), _SHORTEST_PASSWORD, context, in_words=True)
    if place and _is_remark(place, context):
        place = None
    # A word of letters and figures outranks the plain words that lead up to it: "let's do Maple_882".
    mixed = lead and len(text) <= _LONGEST_PHRASE and _MIXED_WORD.search(text, place[1] if place else 0)
    is_plain = not (place and any(map(str.isdigit, text[slice(*place)])))
    if mixed and is_plain and not (vocabulary[_MEASURE].match(mixed[0]) or _ADDRESS.search(mixed[0])):
        return [mixed.span()]
    if lead and not place and context.asks("pii.PHRASE_CUES"):
        return [answer[:2] for answer in security_answers.answers_in(context)]
    if lead and not place and (named := vocabulary[_EXPLAINED].match(text, lead.end())):
        place = _value_at(named.end(), _SHORTEST_PASSWORD, context, in_words=True)
    # An answer that names the password itself has something else before it.
    if not place or _is_number(place, context) or vocabulary[_NAMED_LATER].search(text, *place):
        return []
    # Any remark may follow one that is plainly given.
    is_given = (lead and lead["link"]) or _MIXED_WORD.fullmatch(text, *place)
    if vocabulary[_WITH_CAPITAL].match(text, place[1]) or (
        is_given and text[place[1] : place[1] + 1] in ",."
    ):
        return [place]
    return [place] if len(vocabulary["pii.SPELLING_ASIDES"].sub("", text[place[1] :]).split()) <= 2 else []


def _is_remark(place: _Place, context: Context) -> bool:
    """As "hold on", "weird" and "read it" are."""
    text, vocabulary = context.folded, context.vocabulary
    remark = vocabulary[f"pii.STALLS pii.REACTIONS {security_answers.URGENT}"].match(text, place[0])
    is_order = text[slice(*place)].isalpha() and vocabulary[" {pii.PRONOUNS}"].match(text, place[1])
    return bool(is_order or (remark and remark.end() >= place[1]))


def _word(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Chinese has no spaces to part "lower case" or a symbol's name from the letter after it."""
    names = *vocabulary.words("pii.SPELLING_ASIDES"), *vocabulary.keys_by_phrase("pii.SYMBOLS")
    numerals, inline = vocabulary[number_words].numerals, any_of(filter(has_han, names))
    return re.compile(rf" ?((?:[!-~ß-ɏ{numerals}]|{inline}(?= ?[0-9a-z{numerals}])){{1,4096}})")


def _value_at(start: int, shortest: int, context: Context, *, in_words: bool) -> _Place | None:
    """The secret that begins at `start`. Unless `in_words`, it must look like no ordinary word."""
    if quoted := _QUOTED.match(context.folded, start):
        inside = quoted[0][1:-1]
        is_secret = (in_words or _looks_random(inside, shortest)) and not _MASKED.match(inside)
        return (start + 1, quoted.end() - 1) if is_secret else None
    if (
        in_words
        and context.match_up_to("{pii.PASSWORD_LINKS} ?", start)
        and (phrase := _han_phrase(start, context))
    ):
        return phrase
    if not (first := context.vocabulary[_word].match(context.folded, start)) or _MASKED.match(first[1]):
        return None
    said = context.vocabulary["pii.SPELLING_ASIDES"].sub("", first[1]) if context.has_han else first[1]
    is_random = _looks_random(said.rstrip(_CLOSING_MARKS), shortest)
    if not (is_random or (in_words and _may_open_password(first, context))):
        return None
    last = first if is_random else _last_word(first, context)
    end = last.start(1) + len(last[1].rstrip(_CLOSING_MARKS))
    return (first.start(1), end) if end - first.start(1) >= shortest else None


def _han_phrase(start: int, context: Context) -> _Place | None:
    """A clause in Han characters, unless it is a number or a remark about the password."""
    phrase = context.vocabulary[f"({_IN_HAN}){_HAN_END}"].match(context.folded, start)
    if not phrase or context.vocabulary["pii.PASSWORD_REMARKS"].search(phrase[1]):
        return None
    said = context.vocabulary["pii.GLUE pii.SPELLING_ASIDES pii.GUESSES"].sub(" ", phrase[1])
    runs = [run for run in read_numbers(said, context.vocabulary) if len(run.digits) > 2]
    # Figures after a few characters are more of it. Numerals are left to the readers of numbers and spelling.
    is_worded = all(run.is_written and len(said[: run.start].strip()) > _SHORTEST_HAN for run in runs)
    return phrase.span(1) if is_worded and has_han(said) else None


def _looks_random(word: str, shortest: int) -> bool:
    is_mixed = not re.sub("[-'/]", "", word.rstrip("!:")).isalpha() or _LETTERS_AND_NUMERALS.search(word)
    is_one_word = " " not in word and any(map(str.isalnum, word))
    return is_one_word and len(word) >= (shortest if is_mixed else 20)


def _may_open_password(first: re.Match[str], context: Context) -> bool:
    word, vocabulary = first[1].rstrip(_CLOSING_MARKS + "!"), context.vocabulary
    following = "".join(first.string[first.end() : first.end() + 12].split()[:1])
    # Any word at all may be one, if it ends the turn and is nothing that people say about a password.
    is_given = context.match_up_to("{pii.COPULAS} ", first.start(1)) or context.asks("pii.QUESTION_WORDS")
    if is_given and not following and len(word) > _SHORTEST_PASSWORD:
        # As the whole answer, even "locked" is no remark.
        is_remark = first.start(1) > 0 and word in context.words("pii.PASSWORD_STATES")
        return not is_remark and word not in context.words("pii.NO_PASSWORDS", "pii.GLUE", "pii.CLOSINGS")
    if is_given and _is_passphrase(first.string[first.end() :], context):
        return True
    if word in context.words("pii.CAPITALS", "pii.SPELLING_ASIDES") and len(following.rstrip(",")) == 1:
        return True
    word = vocabulary["pii.SPELLING_ASIDES"].sub("", word) or word
    if {word, following} <= context.words("pii.SPELLING_ALPHABET"):
        return True
    if len(word) == 1 or word in context.words("pii.COMMON_WORDS"):
        return len(word) == len(following.rstrip(",")) == 1
    if following in vocabulary[number_words].openers or following.isdigit():
        return not vocabulary["{~pii.PAST_ENDINGS}"].ending(word)
    describes = len(word) > 4 and vocabulary["{~pii.WORD_ENDINGS}"].ending(word)
    is_measured = following.rstrip(".") in context.words("pii.UNITS")
    return not (describes or is_measured or word in context.words("pii.PASSWORD_STATES", "pii.NO_PASSWORDS"))


def _is_passphrase(rest: str, context: Context) -> bool:
    """Whether a turn ends in several words, none of which a remark about a password would have."""
    words = rest[:_LONGEST_PHRASE].rstrip(" .!").split()
    remarks = context.words("pii.COMMON_WORDS", "pii.PASSWORD_STATES", "pii.NO_PASSWORDS", "pii.UNITS")
    describes = context.vocabulary["{~pii.WORD_ENDINGS}"].ending
    is_plain = all(word.isalpha() and word not in remarks and not describes(word) for word in words)
    return len(rest) < _LONGEST_PHRASE and len(words) >= 3 and is_plain


def _last_word(word: re.Match[str], context: Context) -> re.Match[str]:
    """A spoken password runs on to a mark or an everyday word, and for as long as it is being spelled."""
    for following in islice(context.vocabulary[_word].finditer(word.string, word.end()), _MOST_WORDS):
        plain = following[1].rstrip(".,?!")
        is_spelled = len(plain) == 1 and following[1] not in context.words("pii.SPEAKER_WORDS")
        goes_on = word[1][-1] == "," and _is_spelling(word, context) and _is_spelling(following, context)
        is_over = plain in context.words("pii.COMMON_WORDS") or (word[1][-1] in ".,;?" and not goes_on)
        if following.start() > word.end() or (is_over and not is_spelled):
            break
        word = following
    return word


def _is_spelling(word: re.Match[str], context: Context) -> bool:
    """Whether it is a letter, a number, or a word of a symbol's name."""
    said, vocabulary = word[1].rstrip(".,?!"), context.vocabulary
    is_named = vocabulary[_spelling_words].match(word.string, word.start(1)) or vocabulary[
        _spelling_words
    ].search(word.string, max(word.start(1) - _LONGEST_NAME, 0), word.end())
    is_number = said.isdecimal() or said in vocabulary[number_words].openers
    return bool(len(said) == 1 or is_named or (is_number and not context.unit_follows(word.end())))


def _is_number(place: _Place, context: Context) -> bool:
    """A PIN or a code is left to the finder of numbers, which knows its kind and its digits."""
    if _FORMATTED.fullmatch(value := context.folded[slice(*place)]) and not context.is_field:
        return True
    # The last key of an entry is no part of it.
    value = value if context.is_field else value.removesuffix("#")
    runs = read_numbers(value, context.vocabulary)
    return (
        len(runs) == 1 and runs[0].end - runs[0].start == len(value) and max(map(len, runs[0].groups)) <= 20
    )


SECRET = KindRecord(
    name="SECRET",
    find=_find,
    rank=0,
    clues=_clues,
    lengths=range(4, 21),
    shape="[0-9]{4}|[0-9]{6}",
    full_length=lambda value: _SHORTEST_PASSWORD if value.isdecimal() else 0,
    is_complete=lambda value: len(value) >= _SHORTEST_PASSWORD or value.isalpha() or has_han(value),
    digits_of=figures_alone,
    spoken_part=None,
)
