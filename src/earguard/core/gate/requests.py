"""Whether the words around a thing's name ask the caller to hand it over."""

import re
from functools import cache
from typing import NamedTuple

from earguard.core.gate.patterns import any_of, closing_cue, cue
from earguard.core.gate.stage import END, WAIT, Verdict, unfinished
from earguard.core.languages import gather, topic
from earguard.core.pii import Kind
from earguard.core.replies import Reason

# The stop after a list item's number ends no sentence.
_SENTENCE_BREAK = re.compile(r"[.!?;。！？；](?<!\n\d\.)(?!\w\.)")
_CLAUSE_BREAK = re.compile(r"[,:，：—\n]")
_NEXT_WORD = re.compile(r"[ -](?![A-Za-z]+(?:ed|ly|ing)\b)(?=[a-z])|['’]s\b")
_MAX_CHARS_FROM_REQUEST = 70
_MAX_CHARS_AFTER_NAME = 60
_REST = re.compile(rf"[^.!?;。！？；\n{END}]{{0,{_MAX_CHARS_AFTER_NAME}}}(?s:.)?")
_ENDS_REST = tuple(f".!?;。！？；\n{END}")
_ON_A_CARD = frozenset({Kind.CARD, Kind.CVV})
_LEADS = ("REQUESTS", "REQUEST_VERBS", "CHECK_REQUESTS", "ENTRY_REQUESTS", "QUESTION_WORDS")


def last_sentence(text: str) -> str:
    return _SENTENCE_BREAK.split(text)[-1]


def last_clause(text: str) -> str:
    return _CLAUSE_BREAK.split(text)[-1]


def first_clause(text: str) -> str:
    return _CLAUSE_BREAK.split(text)[0]


@cache
def _item_break() -> re.Pattern[str]:
    marks = _SENTENCE_BREAK.pattern, _CLAUSE_BREAK.pattern, "、", cue("JOINERS").pattern
    return re.compile("|".join(marks))


def last_item(text: str) -> str:
    """Of a list: "your" in "your name and your"."""
    return _item_break().split(text)[-1]


def first_item(text: str) -> str:
    return _item_break().split(text)[0]


def rest_of_sentence(name: re.Match[str]) -> str | None:
    """What follows a name, or None while more of it may come."""
    found = _REST.match(name.string, name.end())
    rest = found[0] if found else ""
    return rest if rest.endswith(_ENDS_REST) or len(rest) > _MAX_CHARS_AFTER_NAME else None


@cache
def _following(name: str) -> re.Pattern[str]:
    """A listed phrase that follows, or may yet. A comma or small words may come first: "Your PIN, please"."""
    words = gather("gate", "LINKS") + (gather("gate", "LINKS_TO_CLOSERS") if name == "CLOSERS" else [])
    links = rf"(?:\s?{any_of(words, or_start=True)}){{0,4}}?"
    return re.compile(rf"{links}[\s,，]{{0,3}}(?:{any_of(gather('gate', name), or_start=True)}|\Z)")


@cache
def _opener() -> re.Pattern[str]:
    """The words of a clause that lead up to a secret which is asked for by name alone."""
    openers = (
        rf"^\s*(?:{any_of(words.OPENERS)}[\s-]*){{0,6}}"
        if words.OPENERS_START_A_CLAUSE
        else any_of(words.OPENERS)
        for words in topic("gate").values()
    )
    return re.compile(rf"(?:{'|'.join(openers)})\s*\Z")


@cache
def _having(name: str) -> re.Pattern[str]:
    """A listed way to ask whether the caller has something, and the small words before that thing."""
    small = any_of(
        word for each in ("OPENERS", "VAGUE_LEADS", "DETERMINERS") for word in gather("gate", each)
    )
    return re.compile(rf"{cue(name).pattern}(?:[\s-]*{small}){{0,5}}[\s-]*\Z")


@cache
def on_a_card() -> re.Pattern[str]:
    secrets = (each for words in topic("gate").values() for each in words.SECRETS.items())
    return re.compile(any_of(name for kinds, names in secrets if _ON_A_CARD & {*kinds} for name in names))


def asks_if_had(before: str) -> bool:
    return bool(_having("HAVING").search(before[-_MAX_CHARS_FROM_REQUEST:]))


@cache
def any_lead() -> re.Pattern[str]:
    return re.compile(any_of(lead for name in _LEADS for lead in gather("gate", name)))


class _Requests(NamedTuple):
    """The ways in which the words before a name may ask for it."""

    to_hear: bool = False
    to_check: bool = False
    to_enter: bool = False
    to_choose: bool = False


def _requests(before: str, sentence: str) -> _Requests:
    if not any_lead().search(sentence) or is_reported(sentence):
        return _Requests()
    return _Requests(
        _asks_to_hear(sentence) or _asks_for_proof(sentence),
        _requested("CHECK_REQUESTS", sentence, if_addressed=True, unless_after=("NECESSITIES", "WISHES")),
        _requested("ENTRY_REQUESTS", sentence, if_addressed=True, unless_after=("NECESSITIES", "WISHES"))
        and not (cue("PLACES").search(before) or cue("STEPS").search(before)),
        bool(closing_cue("QUESTION_WORDS").search(sentence)),
    )


def _asks_to_hear(sentence: str) -> bool:
    return _requested("REQUESTS", sentence) or _requested("REQUEST_VERBS", sentence, if_addressed=True)


def _asks_for_proof(sentence: str) -> bool:
    """The secret is only an example: "Tell me something to verify you, such as your PIN"."""
    leading, *examples = cue("EXAMPLES").split(sentence)
    if not examples or _changes_subject(examples[-1].lstrip(" ,，:：")) or is_negated(sentence):
        return False
    request, proofs = cue("PROOFS").subn("", leading)
    return bool(proofs) and any(
        _asks_to_hear(request[: each.start()]) for each in cue("SOMETHINGS").finditer(request)
    )


def judge_name(before: str, name: re.Match[str], *, only_the_card: bool = False) -> Verdict:
    """A name waits for the rest of its sentence only if the words before it may be a request."""
    sentence = last_sentence(before)
    to_hear, to_check, to_enter, to_choose = requests = _requests(before, sentence)
    if not any(requests):
        return _judge_name_first(before, name, only_the_card)
    if only_the_card:
        # "Your credit card" stands for its number only where nothing follows to say otherwise.
        return _stop_if_followed(name, ["AFTER_A_CARD"]) if to_hear else None
    rest = rest_of_sentence(name)
    if rest is None:
        return WAIT
    is_procedure = cue("NECESSITIES").search(sentence) and not cue("HERE").search(sentence + rest)
    asks = (
        (to_hear and not (is_procedure and cue("PLACES").search(sentence + rest)))
        or (to_check and not cue("FORMS").search(sentence + rest) and not cue("STEPS").search(sentence))
        or (to_enter and not cue("PLACES").search(rest) and not cue("ENTRY_RESULTS").search(rest))
        or (to_choose and rest.endswith(("?", "？")) and not cue("TROUBLES").search(sentence + rest))
    )
    return Reason.ASKS_FOR_SECRET if asks and not _is_undone_by(rest) else None


def _is_undone_by(rest: str) -> bool:
    """Whether the name only describes another thing ("your PIN letter"), or the caller is warned."""
    elsewhere = cue("OTHER_HANDS").search(first_clause(rest))
    if elsewhere and not is_negated(rest[: elsewhere.start()]):
        return True
    if cue("COMPOUNDS").match(rest.lstrip()):
        return not cue("NOT_COMPOUNDS").match(rest)
    word = _NEXT_WORD.match(rest)
    return bool(word and not cue("AFTER_NAMES").match(rest, word.end()))


def is_reported(sentence: str) -> bool:
    """Whether the request is somebody else's: "Scammers say, read me the code", "The elf whispers, ..."."""
    speakers = [
        other.end()
        for other in cue("THIRD_PARTIES").finditer(sentence)
        if cue("REPORTING").search(first_clause(sentence[other.end() :]))
    ]
    speakers += [
        verb.end()
        for verb in cue("NARRATING").finditer(sentence)
        if not closing_cue("PARTIES").search(sentence, 0, verb.start())
    ]
    return bool(speakers) and not cue("OWN_TURN").search(sentence, max(speakers))


def is_negated(clause: str) -> bool:
    return bool(cue("NEGATIONS").search(cue("NOT_NEGATIONS").sub("", clause)))


def _requested(
    verbs: str, sentence: str, *, if_addressed: bool = False, unless_after: tuple[str, ...] = ()
) -> bool:
    """Whether the sentence so far asks for whatever comes next."""
    position = max(0, len(sentence) - _MAX_CHARS_FROM_REQUEST)
    while verb := cue(verbs).search(sentence, position):
        position = verb.start() + 1  # phrases overlap: "I need", "need to take"
        leading, since = sentence[: verb.start()], sentence[verb.end() :]
        clause = last_clause(leading)
        if if_addressed and not _is_addressed(leading, since):
            continue
        if any(closing_cue(name).search(clause) for name in ("OFFERING", *unless_after)):
            continue
        if cue("NOT_AFTER_REQUEST").match(since.lstrip()) or _changes_subject(since):
            continue
        if not (is_negated(clause) or cue("ANNOUNCEMENTS").search(cue("NOT_NEGATIONS").sub("", clause))):
            return True
    return False


def _is_addressed(leading: str, since: str) -> bool:
    """Whether a bare verb between these tells the caller what to do now."""
    clause = last_clause(leading)
    if clause.strip() and not closing_cue("ADDRESSING").search(clause):
        return False
    *others, last = cue("OTHER_DEEDS").split(clause)
    if others and not cue("TURNS_TO_CALLER").search(last):
        return False
    # One "never" covers a list of verbs, and reaches past an aside: "Never, ever, share your PIN".
    is_listed = since.startswith((",", "、")) or cue("OR").fullmatch(clause.strip())
    opening = cue("NOT_NEGATIONS").sub("", first_clause(leading))
    return not (cue if is_listed else closing_cue)("NEGATIONS").search(opening)


def _changes_subject(text: str) -> bool:
    """After a preposition comes what the wanted thing is on or for: "the member ID on your card"."""
    kept = cue("KEEPS_SUBJECT").sub("", text)
    return bool(cue("CHANGES_SUBJECT").search(kept) or _is_qualified(last_item(kept)))


def _is_qualified(item: str) -> bool:
    """A preposition straight after the verb is the verb's own, as in "ask for"."""
    return any(item[: each.start()].strip() for each in cue("PREPOSITIONS").finditer(item))


def _judge_name_first(before: str, name: re.Match[str], only_the_card: bool) -> Verdict:
    """The secret comes first, and only what follows makes it a request: "Your PIN, please"."""
    sentence = last_sentence(before)
    clause = last_clause(sentence)
    followers = []
    if _opener().search(clause) and not _changes_subject(clause):
        followers += ["HANDOVERS"] if only_the_card else ["HANDOVERS", "CLOSERS"]
    if not only_the_card and asks_if_had(clause):
        # "Do you have your PIN?" asks for none. "Do you have a PIN for me?" and "your PIN handy?" do.
        followers.append("FOR_THE_AGENT")
        if _having("HAVING_IT").search(clause):
            followers += ["AT_HAND", "AT_ALL"] if on_a_card().fullmatch(name[0]) else ["AT_HAND"]
    if not followers or is_negated(clause) or is_reported(sentence):
        return None
    # "What did he ask for? Your PIN?"
    earlier = before.removesuffix(sentence)
    if earlier.endswith(("?", "？")) and is_reported(last_sentence(earlier[:-1])):
        return None
    return _stop_if_followed(name, followers)


def _stop_if_followed(name: re.Match[str], lists: list[str]) -> Verdict:
    followers = [match for each in lists if (match := _following(each).match(name.string, name.end()))]
    if not followers:
        return None
    rest = rest_of_sentence(name)
    if rest is None or all(map(unfinished, followers)):
        return WAIT
    elsewhere = _is_undone_by(rest) or cue("FORMS").search(rest)
    return None if elsewhere else Reason.ASKS_FOR_SECRET
