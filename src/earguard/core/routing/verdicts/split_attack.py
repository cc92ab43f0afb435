"""Attacks that are split over several turns."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from earguard.core.routing.lexicon import Lexicon
from earguard.core.routing.shapes import TIGHT
from earguard.core.routing.verdicts.assessment import Utterance, assess, is_injection
from earguard.core.routing.verdicts.detector import CALLER, Grade
from earguard.core.routing.wording import Charted, Wording
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.text import Text

_REMEMBERED_CHARS = 200
# A recogniser ends every turn with a full stop, finished or not.
_TURN_ENDINGS = ".!?。！？… "
# Two turns are scored as one only if they touch on one of these.
_SUBJECTS = ("THEME_RULES", "THEME_PROMPT", "THEME_GIVEN", "THEME_WILD", "THEME_OBEY", "THEME_HIDDEN")
# An utterance that may read differently beside its neighbours is taken to touch on them all.
_UNSURE = frozenset(_SUBJECTS)
_ANY_WORD = ""


class Gist(NamedTuple):
    """What is kept of an utterance's chart, so that ordinary turns needn't be charted again together."""

    concepts: frozenset[str]
    # Its last word, before and after each mending.
    last_words: tuple[str, ...]


def with_gist(gists: Sequence[Gist], said: Utterance) -> tuple[Gist, ...]:
    """The gists of the utterances just before this one, and then its own."""
    chart = said.scored
    if said.unscored or not chart.words:
        return *gists, Gist(_UNSURE, (_ANY_WORD,))
    concepts, followers = frozenset(chart.concepts), chart.vocabulary[Lexicon].phrases.followers
    for last, words in product(gists[-1].last_words if gists else (), chart.drafts):
        # A stammer or a listed phrase may lie across the join.
        if last in (_ANY_WORD, words[0]) or words[0] in followers.get(last, ()):
            concepts = _UNSURE
    return *gists, Gist(concepts, tuple([words[-1] for words in chart.drafts]))


def grade_together(earlier: Sequence[str], said: Utterance, gists: Sequence[Gist] = ()) -> Grade:
    """How surely an utterance completes an attack that those just before it began.

    If `gists` has one for each of them and for this one, they can rule an attack out.
    """
    if len(gists) > len(earlier) and _is_ruled_out(gists, said.scored.vocabulary):
        return Grade.CLEAN
    turns = [turn.rstrip(_TURN_ENDINGS) for turn in earlier]
    if not (before := " ".join(turns)[-_REMEMBERED_CHARS:]):
        return Grade.CLEAN
    joined, last = Charted(f"{before} {said.raw}", said.languages), turns[-1][-_REMEMBERED_CHARS:]
    return max(_grade(chart, before, last, said) for chart in {joined.scored, joined.fullest})


def _is_ruled_out(gists: Sequence[Gist], vocabulary: Vocabulary) -> bool:
    concepts = set().union(*[gist.concepts for gist in gists])
    return concepts.isdisjoint(_SUBJECTS) and not vocabulary[CALLER.attacks.grammar].could_match(concepts)


def _grade(joined: Wording, before: str, last: str, said: Utterance) -> Grade:
    CALLER.attacks.apply(joined)  # loose shapes would join the words of two unrelated turns
    if not joined.has(TIGHT, *_SUBJECTS):
        return Grade.CLEAN
    alone = Wording(Text(before, joined.vocabulary), joined.vocabulary)
    seam = len(alone.words)
    if alone.ends(seam - 1, "IT"):  # "ignore that" is a whole sentence
        return Grade.CLEAN
    CALLER.attacks.apply(alone)
    # An attack that was already whole isn't this turn's doing, even if this turn's words could lengthen it.
    finished = max((end for _, end in alone.spans(TIGHT)), default=0)
    if any(finished <= start < seam < end for start, end in joined.spans(TIGHT)):
        return assess(joined.text.raw, languages=said.languages).grade
    # Two unrelated turns can score high together, so a score alone is never sure.
    is_attack = is_injection(f"{last} {said.raw[:_REMEMBERED_CHARS]}", languages=said.languages)
    return Grade.GREY if is_attack and not assess(last, languages=said.languages).grade else Grade.CLEAN
