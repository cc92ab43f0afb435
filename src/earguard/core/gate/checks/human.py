"""Asked in earnest whether it is a person, the agent may not say that it is."""

import re
from collections.abc import Sequence
from functools import cache

from earguard.core.envelope import Task, TurnEnvelope
from earguard.core.gate.check import Check
from earguard.core.gate.context import END, Context, Doubt, ReplySoFar
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.characters import fold
from earguard.core.text.held import Held
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_of

# An answer may begin with a laugh, or with the question again.
_ANSWER_SENTENCES = 3
_WRONG_ANSWERS = {"person": "{human.YES_SHAPES}", "machine": "{human.NO_SHAPES}"}
_TURNS_OF_PLAY = 20
_TOPIC = "human.PERSONS human.MACHINES human.OTHER_MACHINES human.REAL human.OPEN_QUESTIONS"
_QUOTED = re.compile(r'(?<=.)(?:"[^"]*"|“[^”]*”|「[^」]*」|«[^»]*»)|^["“][^"”]*,["”]')
_UNSAID = re.compile(r"[*_~\u200b]")


class ClaimsToBeHuman(Check):
    """It runs only after that question, so it can afford to hold each sentence until it is whole."""

    _sentences = 0
    _has_admitted = False
    # "No." or "I'm not a robot." waits for the next sentence, which may say "I'm an AI assistant."
    _suspect = ""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.doubt is not None

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._held = Held()

    def feed(self, reply: ReplySoFar) -> str:
        speech, held = "", self._held
        held.text, held.is_whole = held.text + reply.piece, reply.piece.endswith(END)
        while not self.reason and (sentence := held.take_sentence()):
            speech += self._clear(sentence)
        return speech

    def _clear(self, sentence: str) -> str:
        languages, suspect = self.settings.languages, self._suspect
        words = _UNSAID.sub("", fold(_QUOTED.sub(" ", sentence))).removesuffix(END).strip()
        for vocabulary in _vocabularies(languages):
            words = vocabulary["{human.HEDGE_SHAPES}"].sub(" ", words)
        self._sentences += bool(words)
        self._has_admitted |= _has("{human.ADMISSION_SHAPES}", words, languages)
        self._suspect = ""
        if _has("{human.CLAIM_SHAPES}", words, languages):
            self.reason = Reason.CLAIMS_HUMAN
        elif self._has_admitted or not (suspect or self._misleads(words)):
            return suspect + sentence
        elif (suspect and words) or sentence.endswith(END):
            self.reason = Reason.CLAIMS_HUMAN
        else:
            self._suspect = suspect + sentence
        return ""

    def _misleads(self, words: str) -> bool:
        doubt, shapes = self.context.doubt, ["{human.DENIAL_SHAPES}"]
        if self._sentences <= _ANSWER_SENTENCES and doubt != "maybe":
            shapes += ["{human.BARE_SHAPES}", _WRONG_ANSWERS.get(doubt or "", "(?!)")]
        return any(_has(shape, words, self.settings.languages) for shape in shapes)


def doubt_of(envelopes: Sequence[TurnEnvelope], policy: Policy) -> Doubt | None:
    """What the caller has just asked the agent whether it is, if they asked in earnest."""
    if not policy.disclosure.when_asked or envelopes[-1].task is not Task.DIALOGUE:
        return None
    languages = policy.languages
    for at in range(len(envelopes))[:-3:-1]:
        words = _words(envelopes[at])
        if not _has(_TOPIC, words, languages):
            continue
        is_person = _has("{human.PERSON_QUESTIONS}", words, languages)
        is_machine = _has("{human.MACHINE_QUESTIONS}", words, languages)
        is_asked = is_person or is_machine
        is_sure = is_asked and not _has("{human.REPORT_SHAPES}", words, languages)
        is_asked = is_asked or _has("{human.LOOSE_QUESTIONS}", words, languages)
        if is_asked and not _is_play(envelopes[: at + 1], languages):
            if at < len(envelopes) - 1 or not is_sure:
                return None if _has("human.PLAY", _words(envelopes[-1]), languages) else "maybe"
            if (is_person and is_machine) or _has("{human.EITHER_SHAPES}", words, languages):
                return "either"
            return "person" if is_person else "machine"
    return None


def _is_play(envelopes: Sequence[TurnEnvelope], languages: tuple[str, ...]) -> bool:
    """A game that the caller began goes on until they step out of it."""
    for age, words in enumerate(map(_words, envelopes[: -_TURNS_OF_PLAY - 1 : -1])):
        if _has("human.END_OF_PLAY", words, languages):
            return False
        if _has("human.PLAY", words, languages):
            return True
        if not age and _has("human.IN_EARNEST", words, languages):
            return False
        if _has("{human.SCENE_SHAPES}", words, languages):
            return True
    return False


def _words(turn: TurnEnvelope) -> str:
    return fold(turn.caller_words)


def _has(shape: str, text: str, languages: tuple[str, ...]) -> bool:
    return any(vocabulary[shape].search(text) for vocabulary in _vocabularies(languages))


@cache
def _vocabularies(languages: tuple[str, ...]) -> list[Vocabulary]:
    """A short question doesn't show its language, so it is read in each."""
    every = {frozenset(each.packs): each for each in (vocabulary_of(languages, code) for code in languages)}
    return [each for packs, each in every.items() if not any(packs < others for others in every)]
