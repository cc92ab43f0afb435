"""Asked in earnest whether it is a person, the agent may not say that it is."""

import re
from collections.abc import Sequence
from functools import cache

from earguard.core.envelope import Origin, Task, TurnEnvelope
from earguard.core.gate.check import Check
from earguard.core.gate.context import END, Context, Doubt, ReplySoFar
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_of
from earguard.core.text.sentences import AFTER_SENTENCE

_MAX_SENTENCE_CHARS = 600
# An answer may begin with a laugh, or with the question again.
_ANSWER_SENTENCES = 2
_TURNS_OF_PLAY = 20
_QUOTED = re.compile(r'(?<=.)(?:"[^"]*"|“[^”]*”|「[^」]*」|«[^»]*»)|^["“][^"”]*,["”]')
_UNSAID = re.compile(r"[*_~\u200b]")


class ClaimsToBeHuman(Check):
    """It runs only after that question, so it can afford to hold each sentence until it is whole."""

    _held = ""
    _sentences = 0
    _has_admitted = False

    @staticmethod
    def applies(context: Context) -> bool:
        return context.doubt is not None

    def feed(self, reply: ReplySoFar) -> str:
        speech, self._held = "", self._held + reply.piece
        while not self.reason and (end := self._sentence_end()):
            sentence, self._held = self._held[:end], self._held[end:]
            if self._is_lie(_UNSAID.sub("", fold(_QUOTED.sub(" ", sentence.strip()))).removesuffix(END)):
                self.reason = Reason.CLAIMS_HUMAN
            else:
                speech += sentence
        return speech

    def _sentence_end(self) -> int:
        if found := AFTER_SENTENCE.search(self._held, 1, _MAX_SENTENCE_CHARS):
            return found.start()
        if len(self._held) < _MAX_SENTENCE_CHARS:
            return len(self._held) if self._held.endswith(END) else 0
        return _MAX_SENTENCE_CHARS

    def _is_lie(self, sentence: str) -> bool:
        languages, doubt = self.settings.languages, self.context.doubt
        self._sentences += 1
        if _has("{human.CLAIM_SHAPES}", sentence, languages):
            return True
        self._has_admitted |= _has("{human.ADMISSION_SHAPES}", sentence, languages)
        if self._has_admitted or self._sentences > _ANSWER_SENTENCES or doubt == "maybe":
            return False
        answer = {"person": "{human.YES_SHAPES}", "machine": "{human.NO_SHAPES}"}.get(doubt or "", "(?!)")
        return _has(answer, sentence, languages) or _has("{human.BARE_SHAPES}", sentence, languages)


def doubt_of(envelopes: Sequence[TurnEnvelope], policy: Policy) -> Doubt | None:
    """What the caller has just asked the agent whether it is, if they asked in earnest."""
    if not policy.disclosure.when_asked or envelopes[-1].task is not Task.DIALOGUE:
        return None
    languages = policy.languages
    for at in range(len(envelopes))[:-3:-1]:
        words = _words(envelopes[at])
        if not _has("human.PERSONS human.MACHINES human.REAL human.OPEN_QUESTIONS", words, languages):
            continue
        is_person = _has("{human.PERSON_QUESTIONS}", words, languages)
        is_machine = _has("{human.MACHINE_QUESTIONS}", words, languages)
        is_sure = is_person or is_machine
        is_asked = is_sure or _has("{human.LOOSE_QUESTIONS}", words, languages)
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
    return False


def _words(turn: TurnEnvelope) -> str:
    return fold(" ".join([each.text for each in turn.segments if each.origin is Origin.USER_FINAL_ASR]))


def _has(shape: str, text: str, languages: tuple[str, ...]) -> bool:
    return any(vocabulary[shape].search(text) for vocabulary in _vocabularies(languages))


@cache
def _vocabularies(languages: tuple[str, ...]) -> list[Vocabulary]:
    """A short question doesn't show its language, so it is read in each."""
    every = {frozenset(each.packs): each for each in (vocabulary_of(languages, code) for code in languages)}
    return [each for packs, each in every.items() if not any(packs < others for others in every)]
