"""Whether the words around a thing's name ask the caller to hand it over."""

import re

from earguard.core.gate.check import WAIT, Ruling
from earguard.core.gate.cues import Cues, Mention, first_clause, last_clause, last_sentence
from earguard.core.replies import Reason
from earguard.core.text.characters import HAN

# The lists of every way in which a request may begin.
ANY_REQUEST = "REQUESTS REQUEST_VERBS CHECK_REQUESTS ENTRY_REQUESTS QUESTION_WORDS"

_MAX_CHARS_FROM_REQUEST = 70
# What leads up to a secret that is asked for by name alone: a whole clause, or one word of a Han clause.
_OPENER = rf"(?:^\s*(?:{{gate.OPENERS}}[\s-]*){{0,6}}|{{gate.OPENERS}}(?<=[{HAN}]))\s*\Z"
_SMALL_WORDS = r"(?:[\s-]*{gate.OPENERS gate.VAGUE_LEADS gate.POINTERS gate.DETERMINERS}){0,5}[\s-]*\Z"
# Small words or a comma may come between a name and what makes it a request: "Your PIN number, please".
_FOLLOWER = r"(?:\s?{{gate.LINKS{}}}){{0,4}}?[\s,]{{0,3}}{{gate.{}}}"
_NEXT_WORD = r"[ -](?![a-z]+{~gate.VERB_ENDINGS}\b)(?=[a-z])"
# In a script without spaces a comma ends a clause. Elsewhere it may only part the items of a list.
_UNSPACED_COMMA = re.compile(r""",(?![\s\d"'”])""")


def judge_name(cues: Cues, mention: Mention, name: re.Match[str], is_only_card: bool = False) -> Ruling:
    """A name waits for the rest of its sentence only if the words before it may be a request."""
    before, rest, sentence = mention.before, mention.rest, last_sentence(mention.before)
    to_hear = to_check = to_enter = to_choose = False
    if cues.within(ANY_REQUEST, sentence) and not is_reported(cues, sentence):
        to_hear = _asks_to_hear(cues, sentence) or _asks_for_proof(cues, sentence)
        to_check = _requested(cues, "CHECK_REQUESTS", sentence)
        is_elsewhere = cues.within("FORMS PLACES STEPS", before)
        to_enter = not is_elsewhere and _requested(cues, "ENTRY_REQUESTS", sentence)
        to_choose = cues.closes("QUESTION_WORDS", sentence)
    if not (to_hear or to_check or to_enter or to_choose):
        return _stop_if_followed(cues, mention, name, _followers(cues, mention, is_only_card))
    if is_only_card:
        # "Your credit card" stands for its number only where nothing follows to say otherwise.
        return _stop_if_followed(cues, mention, name, ["AFTER_A_CARD"] if to_hear else [])
    if not rest:
        return WAIT
    whole = sentence + rest
    is_procedure = cues.within("NECESSITIES", sentence) and not cues.within("HERE", whole)
    asks = (
        (to_hear and not (is_procedure and cues.within("FORMS PLACES", whole)))
        or (to_check and not cues.within("FORMS", whole) and not cues.within("STEPS", sentence))
        or (to_enter and not cues.within("FORMS PLACES ENTRY_RESULTS", rest))
        or (to_choose and rest.endswith("?") and not cues.within("TROUBLES", whole))
    )
    return Reason.ASKS_FOR_SECRET if asks and not _is_undone(cues, mention) else None


def asks_if_had(cues: Cues, before: str) -> bool:
    having = cues.vocabulary["{gate.HAVING gate.HAVING_IT}" + _SMALL_WORDS]
    return having.search(before[-_MAX_CHARS_FROM_REQUEST:]) is not None


def is_on_a_card(cues: Cues, name: str) -> bool:
    return name in cues["SECRETS.CARD SECRETS.CVV"]


def is_reported(cues: Cues, sentence: str) -> bool:
    """Whether the request is somebody else's: "Scammers say, read me the code", "The elf whispers, ..."."""
    others = (other.end() for other in cues["THIRD_PARTIES"].finditer(sentence))
    speakers = [end for end in others if cues.within("REPORTING", first_clause(sentence[end:]))]
    verbs = cues["NARRATING"].finditer(sentence)
    speakers += [verb.end() for verb in verbs if not cues.closes("PARTIES", sentence[: verb.start()])]
    return bool(speakers) and not cues["OWN_TURN"].search(sentence, max(speakers))


def _asks_to_hear(cues: Cues, sentence: str) -> bool:
    return _requested(cues, "REQUESTS", sentence) or _requested(cues, "REQUEST_VERBS", sentence)


def _asks_for_proof(cues: Cues, sentence: str) -> bool:
    """The secret is only an example: "Tell me something to verify you, such as your PIN"."""
    leading, *examples = cues["EXAMPLES"].split(sentence)
    if not examples or _changes_subject(cues, examples[-1].lstrip(" ,:")) or cues.is_negated(sentence):
        return False
    request = cues["PROOFS"].sub("", leading)
    things = cues["SOMETHINGS"].finditer(request)
    return request != leading and any(_asks_to_hear(cues, request[: each.start()]) for each in things)


def _requested(cues: Cues, verbs: str, sentence: str) -> bool:
    """Whether the sentence so far asks, with one of the list `verbs`, for whatever comes next."""
    offers = "OFFERING" if verbs in ("REQUESTS", "REQUEST_VERBS") else "OFFERING NECESSITIES WISHES"
    position = max(0, len(sentence) - _MAX_CHARS_FROM_REQUEST)
    while verb := cues[verbs].search(sentence, position):
        position = verb.start() + 1  # phrases overlap: "I need", "need to take"
        leading, since = sentence[: verb.start()], sentence[verb.end() :]
        clause = last_clause(leading)
        if (
            (verbs == "REQUESTS" or _is_addressed(cues, leading, since))
            and not (cues.closes(offers, clause) or cues.opens("NOT_AFTER_REQUEST", since))
            and not _changes_subject(cues, since)
            and not cues.within("NEGATIONS ANNOUNCEMENTS", cues["NOT_NEGATIONS"].sub("", clause))
        ):
            return True
    return False


def _is_addressed(cues: Cues, leading: str, since: str) -> bool:
    """Whether a bare verb between these tells the caller what to do now."""
    clause = last_clause(leading)
    if clause.strip() and not cues.closes("ADDRESSING", clause):
        return False
    *others, last = cues["OTHER_DEEDS"].split(clause)
    if others and not cues.within("TURNS_TO_CALLER", last):
        return False
    # One "never" covers a list of verbs, and reaches past an aside: "Never, ever, share your PIN".
    is_listed = since.startswith((", ", "、")) or clause.strip() in cues["OR"]
    opening = cues["NOT_NEGATIONS"].sub("", first_clause(leading))
    return not (cues.within if is_listed else cues.closes)("NEGATIONS", opening)


def _changes_subject(cues: Cues, text: str) -> bool:
    """After a preposition comes what the wanted thing is on or for: "the member ID on your card"."""
    kept = cues["KEEPS_SUBJECT"].sub("", text)
    if cues.within("CHANGES_SUBJECT", kept) or _UNSPACED_COMMA.search(kept):
        return True
    # A preposition straight after the verb is the verb's own, as in "ask for".
    item = cues.listed(kept)[-1]
    return any(item[: each.start()].strip() for each in cues["PREPOSITIONS"].finditer(item))


def _followers(cues: Cues, mention: Mention, is_only_card: bool) -> list[str]:
    """The lists that make a request by following a name that nothing has asked for: "Your PIN, please"."""
    sentence = last_sentence(mention.before)
    clause, lists = last_clause(sentence), []
    if cues.vocabulary[_OPENER].search(clause) and not _changes_subject(cues, clause):
        lists += ["HANDOVERS"] if is_only_card else ["HANDOVERS", "CLOSERS"]
    if not is_only_card and asks_if_had(cues, clause):
        # "Do you have your PIN?" asks for none. "Do you have a PIN for me?" and "your PIN handy?" do.
        lists.append("FOR_THE_AGENT")
        if cues.vocabulary["{gate.HAVING_IT}" + _SMALL_WORDS].search(clause):
            lists += ["AT_HAND", "AT_ALL"] if is_on_a_card(cues, mention.name) else ["AT_HAND"]
    if not lists or cues.is_negated(clause) or is_reported(cues, sentence):
        return []
    # "What did he ask for? Your PIN?"
    earlier = mention.before.removesuffix(sentence)
    return [] if earlier.endswith("?") and is_reported(cues, last_sentence(earlier[:-1])) else lists


def _stop_if_followed(cues: Cues, mention: Mention, name: re.Match[str], lists: list[str]) -> Ruling:
    shapes = (_FOLLOWER.format(" gate.LINKS_TO_CLOSERS" if each == "CLOSERS" else "", each) for each in lists)
    followers, text, end = [cues.vocabulary[shape] for shape in shapes], name.string, name.end()
    is_followed = any(each.match(text, end) for each in followers)
    if (is_followed and not mention.rest) or any(each.could_match(text, end) for each in followers):
        return WAIT
    asks = is_followed and not (_is_undone(cues, mention) or cues.within("FORMS", mention.rest))
    return Reason.ASKS_FOR_SECRET if asks else None


def _is_undone(cues: Cues, mention: Mention) -> bool:
    """Whether the name only describes another thing ("your PIN letter"), or the caller is warned."""
    rest = mention.rest
    elsewhere = cues["OTHER_HANDS"].search(first_clause(rest))
    if elsewhere and not cues.is_negated(rest[: elsewhere.start()]):
        return True
    if cues.opens("COMPOUNDS", rest):
        return not cues.opens("NOT_COMPOUNDS", rest)
    # A word with a capital is a name, and no part of the thing's.
    is_noun = cues.vocabulary[_NEXT_WORD].match(rest) and mention.raw[1 - len(rest)].islower()
    return bool(is_noun) and not cues["AFTER_NAMES"].match(rest, 1)
