"""Which part of a person's identity a question or a key asks for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.text.caches import cached_for_schemas
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.tokens import key_phrase, key_words

# The rows of ASKS and KEYS in identity.toml. A key in this form means the same again.
FULL_NAME, GIVEN_NAME, MIDDLE_NAME, SURNAME = "full_name", "given_name", "middle_name", "surname"
ADDRESS, STREET, TOWN, REGION, POSTCODE = "address", "street", "post_town", "post_region", "postcode"
BIRTH_DATE = "birth_date"
NAME_PARTS = GIVEN_NAME, MIDDLE_NAME, SURNAME, FULL_NAME
ADDRESS_PARTS = STREET, TOWN, REGION, POSTCODE, ADDRESS
# A key that holds a name only if its value looks like a person's, and one that holds a thing's.
ANY_NAME, TITLE = "name", "title"
PARTS = {"NAME": (ANY_NAME, *NAME_PARTS), "ADDRESS": ADDRESS_PARTS, "BIRTH_DATE": (BIRTH_DATE,)}

# The stops of "D.O.B." end no sentence.
_SENTENCE = re.compile(r"(?:[^.?!。\n]|(?<=\b[a-z])\.(?=[a-z]\b))+[.?!。\n]*")
_LABEL = r"""(?:(?<![\w' ])|(?<=\W ))([a-z_一-鿿][\w' -]{0,30})["']? ?[:=] ?\n?["']?"""
_MOST_BESIDE, _LONGEST_KEY = 40, 80


def asked_for(context: Context, parts: Sequence[str]) -> str:
    """Which of `parts` the question or key asks for: the last if it is several, and "" if none."""
    if not context.question:
        return ""
    if context.is_field:
        return part if (part := part_of_key([context.question], context.vocabulary)) in parts else ""
    vocabulary, found = context.vocabulary, set[str]()
    sentences = _SENTENCE.findall(context.question)
    while sentences:
        sentence = sentences.pop()
        plain = vocabulary["identity.NOT_ASKS"].sub("|", sentence)
        found |= {part for _, part in _rows_in(plain, vocabulary)}
        found |= {part for part in parts if vocabulary[f"identity.QUESTIONS.{part}"].search(plain)}
        if FULL_NAME in parts and vocabulary["identity.ASKS_WHO"].search(plain):
            found.add(FULL_NAME)
        # What was said before the question is no part of it: "I have your name. How can I help?"
        is_second = (
            sentences and "?" in sentences[-1] and not vocabulary["identity.YES_OR_NO"].search(sentences[-1])
        )
        if "?" in sentence and not (is_second or vocabulary["identity.ASKS_AGAIN"].search(sentence)):
            break
    wanted = [part for part in parts if part in found]
    return wanted[0] if len(wanted) == 1 else parts[-1] if wanted else ""


def asks_outright(context: Context, topic: str) -> bool:
    """Whether the last sentence wants nothing but a value of `topic`, so that any odd word is that value."""
    vocabulary, last = context.vocabulary, "".join(_SENTENCE.findall(context.question)[-1:]).strip()
    is_request = "?" in last or vocabulary["identity.REQUESTS identity.PLEAS"].search(last)
    is_named = vocabulary[topic].search(vocabulary["identity.NOT_ASKS"].sub("|", last))
    return bool(is_request and is_named) and not vocabulary["identity.YES_OR_NO"].search(last)


def asks_for_number(context: Context) -> bool:
    """Whether a phone, a code or the like was asked for too, which bare figures would more likely be."""
    return any(cue.kind not in (OTHER, ENDING) for cue in context.asked)


def asks_of_other(context: Context) -> bool:
    """Whether the agent asks about a doctor or a thing. "Customer service" only answers the phone."""
    is_greeting = "?" not in context.question and not context.asks("identity.REQUESTS")
    return not is_greeting and context.asks("identity.OTHER_OWNERS")


def without_other_owners(context: Context) -> str:
    """The folded text, with marks over the cues that are for a thing's name or address."""
    return context.vocabulary["identity.NOT_CUES"].sub(lambda cue: "|" * len(cue[0]), context.folded)


def cued(context: Context, parts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Where a value would begin after "my last name is" or "DOB:", and which of `parts` it would be."""
    vocabulary, folded = context.vocabulary, context.folded
    for end, part in _rows_in(without_other_owners(context), vocabulary):
        if part in parts and (link := vocabulary["{identity.LINKS}"].match(folded, end)):
            yield link.end(), part
    for label in vocabulary[_LABEL].finditer(folded) if ":" in folded or "=" in folded else ():
        if (part := part_of_key([context.raw[slice(*label.span(1))]], vocabulary)) in parts:
            yield label.end(), part


def _rows_in(folded: str, vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    return ((row.end(), row.lastgroup or "") for row in vocabulary[_asks].finditer(folded))


def _asks(vocabulary: Vocabulary) -> re.Pattern[str]:
    rows = (f"(?P<{part}>{{identity.ASKS.{part}}})" for part in vocabulary.table("identity.ASKS"))
    return re.compile(vocabulary.pattern("|".join(rows)))


def _keys(vocabulary: Vocabulary) -> dict[str, str]:
    """Without spaces, since "firstname" and "first_name" are one key."""
    return {key.replace(" ", ""): part for key, part in vocabulary.keys_by_phrase("identity.KEYS").items()}


def part_of_key(path: Sequence[str], vocabulary: Vocabulary, beside: Iterable[str] = ()) -> str:
    """What a key holds, given the keys above it and beside it. "" if it is none of these."""
    owner, part = _read_key(path[-1], vocabulary)
    above, whole = _read_key(path[-2], vocabulary) if len(path) > 1 else ("", "")
    if whole == BIRTH_DATE or (
        whole == ADDRESS and not part and owner in vocabulary["identity.ADDRESS_KEYS"]
    ):
        return whole
    if not part and whole == ANY_NAME:
        owner, part = _read_key(f"{path[-1]} name", vocabulary)
    if vocabulary["identity.OTHER_OWNERS"].search(owner or above):
        return TITLE if part in (*NAME_PARTS, ANY_NAME) else ""
    people = vocabulary["identity.PEOPLE"]
    if part == ANY_NAME and people.search(owner):
        return FULL_NAME
    # A whole region points to nobody.
    if part == REGION:
        return ""
    if part not in (ANY_NAME, TOWN):
        return part or (ANY_NAME if owner in people else "")
    read = [_read_key(key, vocabulary) for key in islice(beside, _MOST_BESIDE)]
    others = {part or whose for whose, part in read if not (whose and part)}
    if part == ANY_NAME:
        is_person = not owner and (
            above in people or others & {BIRTH_DATE, *vocabulary.words("identity.PERSONAL_KEYS")}
        )
        return FULL_NAME if is_person else TITLE if owner else ANY_NAME
    # A town alone may be where a flight goes.
    is_postal = whole == ADDRESS or others & {STREET, ADDRESS, POSTCODE} or key_words(path[-1])[0] == "post"
    return part if is_postal else ""


def part_of_argument(key: str, vocabulary: Vocabulary) -> str:
    return _read_key(key, vocabulary)[1]


@cached_for_schemas
def _read_key(key: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """Whose a key's value is, and what it is: "billing" and POSTCODE for `billing_zip_code`."""
    words, keys = key_phrase(key[-_LONGEST_KEY:]).rstrip("0123456789 "), vocabulary[_keys]
    for start in range(len(words)):
        is_word_start = not start or not words[start - 1].isascii() or words[start - 1] == " "
        if is_word_start and (part := keys.get(words[start:].replace(" ", ""))):
            return words[:start].strip(), part
    return words, ""
