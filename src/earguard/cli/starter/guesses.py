"""What a tool's definition suggests about its effect, and about the personal data that it takes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from earguard.core.pii import Kind
from earguard.core.pii.cues import CueReader
from earguard.core.policy import ToolEffect
from earguard.core.text.characters import fold, has_han
from earguard.core.text.terms import PAUSE, STOP, Terms, terms_of
from earguard.core.text.text import read
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import VERBS
from earguard.data import language_codes

_READING = "drafting.LOOKING_UP drafting.MAY_LOOK_UP"
_DEEPEST, _READ_CHARS = 6, 1000
# What a description says before it comes to examples and conditions.
_GIST = re.compile(r"[^.。;；\n]*")
# How a Chinese description may lead up to its verb: 根据订单号查询.
_LEAD_IN = 12


class Guess(NamedTuple):
    effect: ToolEffect
    why: str


VERIFIES = Guess("routine", "it seems to verify the caller")
ENDS_CALL = Guess("routine", "it seems to hang up or hand the call over")
_SENDS_CODE = Guess("routine", "it seems to send the caller a code")
_IS_SLIGHT = Guess("routine", "it seems harmless, and easy to undo")
_CHANGES = Guess("irreversible", "it seems to change something")
_UNKNOWN = Guess("irreversible", "nothing shows what it does; write read if it only looks something up")


class Personal(NamedTuple):
    """An argument that seems to hold personal data, or only the last digits of some."""

    path: str
    kinds: list[str]
    is_part: bool


def guess_effect(name: str, description: str, arguments: dict[str, Any]) -> Guess:
    named, described = _terms(" ".join(key_words(name))), _terms(description)
    gist = next(described.split(frozenset({STOP})), described)
    if _joins_a_change(named):
        return _CHANGES
    if named.is_in("drafting.SLIGHT") and not (takes_money(arguments) or _joins_a_change(described.stems())):
        return _IS_SLIGHT
    # Only where the name has no verb that we know may the description speak for it.
    is_verbless = not _changes(named, 0) and not named.ends(_READING)
    for words in () if takes_money(arguments) else (named, gist)[: 1 + is_verbless]:
        if guess := _routine(words, is_name=words is named):
            return _CHANGES if guess is VERIFIES and _also_changes(described) else guess
    if named.has("drafting.NOT_LOOKING_UP") or _also_changes(described):
        return _CHANGES
    if _names_look_up(named):
        return Guess("read", "its name says that it looks something up")
    is_noun = named.ends("prose.ALSO_NOUNS") and named.ends_with("drafting.FACTS")
    if _changes(named, 0) and not is_noun:
        return _CHANGES
    if _describes_look_up(gist) and not named.has("drafting.ONLY_DESCRIBING"):
        return Guess("read", "its description says that it looks something up")
    return _UNKNOWN


def takes_money(arguments: dict[str, Any]) -> bool:
    return any(_terms(" ".join(key_words(name))).has("tools.MONEY_NAMES") for name in arguments)


def is_bookkeeping(name: str, schema: object) -> bool:
    """Whether an argument only files the call under one of the business's own reasons."""
    if not (isinstance(schema, dict) and "enum" in schema):
        return False
    is_described_so = bool(_terms(str(schema.get("description", ""))).ends("drafting.REASONS"))
    return is_described_so or _terms(" ".join(key_words(name))).ends_with("drafting.REASONS")


def notes_in(arguments: dict[str, Any]) -> Iterator[Personal]:
    """The free texts that sum a call up, in which a model repeats how to reach the caller."""
    for name, schema in arguments.items():
        is_free = isinstance(schema, dict) and "enum" not in schema
        if is_free and _terms(" ".join(key_words(name))).ends_with("drafting.NOTES"):
            yield Personal(name, [str(Kind.PHONE), str(Kind.EMAIL)], is_part=False)


def is_scratch_pad(name: str) -> bool:
    return _terms(" ".join(key_words(name))).is_in("drafting.SCRATCH_PADS")


def _routine(words: Terms, *, is_name: bool) -> Guess | None:
    is_silent = words.vocabulary["^{tools.SILENT_TOOLS}$"].search(" ".join(words))
    if is_silent or words.ends("drafting.ENDING_CALLS") or words.ends_with("drafting.ENDING_CALLS"):
        return None if words.ends(_READING) else ENDS_CALL
    roots = words.stems()
    if roots.has("drafting.SENDING") and words.has("drafting.CODES") and not words.ends(_READING):
        return _SENDS_CODE if not _changes(words, 0) or roots.ends("drafting.SENDING") else None
    names_identity = words.ends_with("drafting.IDENTITY") if is_name else words.has("drafting.IDENTITY")
    is_verifying = roots.ends("drafting.VERIFYING") and names_identity
    return VERIFIES if is_verifying or words.is_in("drafting.VERIFICATIONS") else None


def _names_look_up(named: Terms) -> bool:
    if named.ends("drafting.ONLY_DESCRIBING") or named.ends_with("drafting.OBTAINED"):
        return False
    if named.ends(_READING):
        return True
    # As in order_lookup and crm_get_customer, but not save_search.
    starts = [start for start, _ in named.spans("drafting.LOOKING_UP")]
    is_noun = named.ends("tools.THINGS")
    return bool(starts) and (bool(is_noun) or not any(_changes(named, at) for at in range(starts[0])))


def _describes_look_up(gist: Terms) -> bool:
    roots = gist.stems()
    start = max(roots.ends("drafting.PREAMBLES"), default=0)
    if has_han("".join(gist)) and gist.ends("drafting.MEANS", start):
        return any(at <= _LEAD_IN for at, _ in gist.spans("drafting.LOOKING_UP"))
    is_obtained = gist.like(gist[: start + 3]).has("drafting.OBTAINED") and not gist.has("drafting.FACTS")
    return bool(roots.ends(_READING, start)) and not is_obtained and not gist.has("drafting.NOT_LOOKING_UP")


def _joins_a_change(words: Terms) -> bool:
    return any(_changes(words, end) for _, end in words.spans("drafting.JOINING"))


def _also_changes(described: Terms) -> bool:
    """Whether a sentence begins with a change, or goes on to one: "Find the error and link it"."""
    roots = described.stems()
    joined = [end for start, end in described.spans("drafting.JOINING") if not _is_nor(described, start)]
    for at in (0, *joined, *(at + 1 for at, term in enumerate(described) if term in (STOP, PAUSE))):
        for end in () if roots.ends(f"{_READING} drafting.VERIFYING", at) else _changes(roots, at):
            is_han = has_han(described[at]) and end - at > 1 and (at == 0 or at in joined)
            if described.ends("prose.OBJECTS", end) or (
                is_han and not described.ends("prose.AFTER_NOUNS", end)
            ):
                return True
    return False


def _is_nor(described: Terms, at: int) -> bool:
    """Whether a joining word carries a denial on: "It won't fetch anything or change the order"."""
    breaks = (place for place in range(at) if described[place] in (STOP, PAUSE))
    clause = described.like(described[max(breaks, default=-1) + 1 : at])
    return bool(described.ends("drafting.OR", at)) and clause.has("drafting.DOES_NOT")


def _changes(words: Terms, at: int) -> list[int]:
    """Where each verb of change that begins at `at` ends."""
    return words.ends(VERBS, at) + words.ends("drafting.CHANGING", at)


def personal_arguments(
    schema: object, root: object = None, path: tuple[str, ...] = (), above: frozenset[int] = frozenset()
) -> Iterator[Personal]:
    """Each argument that seems to hold a hidden kind, however deep in objects, lists and choices it lies."""
    forms = list(_forms(schema, root := root or schema))
    if not above.isdisjoint(map(id, forms)):
        return  # a schema that holds itself
    fields = [item for form in forms for item in _table(form, "properties").items()]
    for name, field in fields if len(path) < _DEEPEST else ():
        yield from personal_arguments(field, root, (*path, name), above.union(map(id, forms)))
    if path and not fields and not any("enum" in form or form.get("type") == "boolean" for form in forms):
        about = " ".join(str(form.get(key, "")) for form in forms for key in ("format", "description"))
        if (found := _personal(path, about)).kinds:
            yield found


def _forms(schema: object, root: object) -> Iterator[dict[str, Any]]:
    """A schema, and those that it refers to, lists or chooses from."""
    waiting, seen = [schema], set()
    for form in waiting:
        if isinstance(form, dict) and id(form) not in seen:
            seen.add(id(form))
            yield form
            *_, table, name = ["", *str(form.get("$ref", "")).split("/")]
            waiting += form.get("items"), _table(root, table).get(name)
            choices = (form.get(key) for key in ("anyOf", "oneOf", "allOf"))
            waiting += (choice for listed in choices if isinstance(listed, list) for choice in listed)


def _table(schema: object, key: str) -> dict[str, Any]:
    table = schema.get(key) if isinstance(schema, dict) else None
    return table if isinstance(table, dict) else {}


def _personal(path: tuple[str, ...], about: str) -> Personal:
    name, gist = " ".join(key_words(path[-1])), "".join(_GIST.findall(about.strip())[:1])
    if _terms(name).is_in("fields.PARTS fields.EMPTY"):
        name = " ".join(key_words(" ".join(path[-2:])))
    named = _terms(name)
    if named.ends_with("drafting.IMPERSONAL"):
        # The whole name may be a cue all the same, as national_id is.
        kinds = _kinds_in(name) - _kinds_in(name.rpartition(" ")[0]) if " " in name else set()
    else:
        kinds = (_kinds_in(name) or _kinds_in(gist)) | _spelled_out(named, _terms(gist))
        if named.is_in("drafting.VAGUE"):
            kinds |= _kinds_in(gist) & {Kind.NATIONAL_ID}
    # "The code sent to your phone" and card_pin name a second kind only to say which code it is.
    kinds = next(({code} for code in (Kind.OTP, Kind.CVV, Kind.SECRET) if code in kinds), kinds)
    is_part = named.has("drafting.PARTS") or _terms(gist).has("drafting.PARTS")
    hidden = [str(kind) for kind in Kind if kind in kinds and kind.record.is_hidden]
    return Personal(".".join(path), hidden, is_part)


def _spelled_out(named: Terms, gist: Terms) -> set[str]:
    """The kinds whose name a description completes: to_account is "The payee's account number"."""
    return {kind for start, _, kind in gist.rows("drafting.HOLDERS") if gist[start] in named[-1:]}


def _kinds_in(text: str) -> set[str]:
    words = _terms(text)
    plain = re.sub(words.vocabulary.pattern("drafting.FALSE_CUES"), ",", fold(text).replace("-", " "))
    cues = words.vocabulary[CueReader].cues_in(plain)
    return {cue.kind for cue in cues if cue.firm} | {kind for _, _, kind in words.rows("drafting.HOLDERS")}


def _terms(text: str) -> Terms:
    text = text[:_READ_CHARS]
    return terms_of(text, read(text, language_codes()).vocabulary)
