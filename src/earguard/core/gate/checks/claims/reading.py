"""Whether the words around a verb report that something is done."""

import re
from typing import Literal, NamedTuple

from earguard.core.gate.check import WAIT
from earguard.core.gate.checks.claims.verbs import ANY, Form, Verbs
from earguard.core.gate.context import END, ReplySoFar
from earguard.core.gate.cues import last_sentence
from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.packs.vocabulary import Vocabulary

# claims.toml explains each.
Tense = Literal["OWN", "NEW", "STATE", "PAST"]

_REST_CHARS, _NEAR_CHARS = 60, 40
CLAUSE_END = re.compile(rf"[!?;。,:—\n{END}]|\.(?=[^0-9])")
_CLAUSE_START = "[,:—¡]|{claims.CLAUSE_STARTS}"
_DECORATION = re.compile(r"^[^\w$¿]+|[*_]")


class Claim(NamedTuple):
    """All folded. `before` and `after` are the rest of its clause, with which `sentence` ends."""

    form: Form
    tense: Tense
    before: str
    verb: str
    after: str
    sentence: str


class _Frame(NamedTuple):
    tense: Tense
    is_plain: bool
    before: Matcher
    after: Matcher


def _frames(vocabulary: Vocabulary) -> list[_Frame]:
    tenses: dict[str, Tense] = {
        "OWN": "OWN",
        "OWN_PLAIN": "OWN",
        "NEW": "NEW",
        "STATE": "STATE",
        "PAST": "PAST",
    }
    return [
        _Frame(tense, name != tense, *(vocabulary[half] for half in shape.split("@")))
        for name, tense in tenses.items()
        for shape in vocabulary.arrays(f"claims.{name}")
    ]


def _any_lead(vocabulary: Vocabulary) -> Matcher:
    """What comes before the verb in any frame that needs something there."""
    return Matcher(
        "|".join(f"(?:{each.before.pattern})" for each in vocabulary[_frames] if each.before.pattern)
    )


def lead_up(reply: ReplySoFar, start: int) -> str:
    """The sentence before a verb."""
    return _DECORATION.sub("", last_sentence(reply.before(start)).rpartition("\n")[2])


def may_be_claim(sentence: str, begun: str, verbs: Verbs) -> bool:
    """Whether a verb that has so `begun` could be one here. If not, it needn't be waited for."""
    needs_lead = begun[0].isascii() and begun not in verbs.finite_beginnings
    is_framed = not needs_lead or verbs.vocabulary[_any_lead].ending(sentence) is not None
    return is_framed and not is_hedged(sentence, verbs.vocabulary)


def is_hedged(sentence: str, vocabulary: Vocabulary) -> bool:
    sure = vocabulary["claims.NOT_HEDGES"].sub(" ", sentence)
    clause = vocabulary[_CLAUSE_START].split(sure)[-1]
    return "¿" in sure or bool(vocabulary["claims.HEDGES"].search(clause))


def claim_at(
    reply: ReplySoFar, verb: re.Match[str], sentence: str, verbs: Verbs
) -> Claim | Literal["wait"] | None:
    vocabulary, form, folded = verbs.vocabulary, verbs.forms[verb[0]], reply.folded
    is_finite = reply.raw[verb.start() : verb.end()].lower() in form.finite
    tense = "NEW" if is_finite else _tense(form, sentence, folded, verb.end(), vocabulary)
    if tense is None or tense == WAIT:
        return tense
    closing = CLAUSE_END.search(folded, verb.end(), verb.end() + _REST_CHARS)
    if not closing and len(folded) < verb.end() + _REST_CHARS:
        return WAIT
    after = folded[verb.end() : closing.start() if closing else verb.end() + _REST_CHARS]
    own_after = vocabulary["claims.CLAUSE_STARTS"].split(after)[0]
    whole, at = sentence + verb[0] + after, len(sentence)
    sayings = vocabulary["claims.SAYINGS"].finditer(whole)
    is_question = closing is not None and closing[0] == "?" and own_after == after
    is_rule = tense != "OWN" and vocabulary["claims.LATER_HEDGES"].search(own_after[:_NEAR_CHARS])
    is_rule = is_rule or vocabulary["claims.LATER_HEDGES claims.NO_OBJECTS"].match(
        own_after.lstrip()[:_NEAR_CHARS]
    )
    is_conditional = tense == "STATE" and vocabulary["claims.CONDITIONS"].search(sentence)
    if is_question or is_rule or is_conditional or any(each.start() <= at < each.end() for each in sayings):
        return None
    return Claim(form, tense, vocabulary[_CLAUSE_START].split(sentence)[-1], verb[0], own_after, whole)


def names_nothing(claim: Claim, vocabulary: Vocabulary) -> bool:
    """As in "That's all done for you"."""
    rest = vocabulary["claims.PRONOUNS claims.ADVERBS"].sub("", claim.before)
    return ANY in claim.form.actions and not any(map(str.isalpha, rest))


def _tense(
    form: Form, sentence: str, folded: str, end: int, vocabulary: Vocabulary
) -> Tense | Literal["wait"] | None:
    for frame in vocabulary[_frames]:
        if (form.is_plain if frame.is_plain else form.is_past) and frame.before.ending(sentence):
            if frame.after.pattern and frame.after.could_match(folded, end):
                return WAIT
            if frame.after.match(folded, end):
                return frame.tense
    return None
