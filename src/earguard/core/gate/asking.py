"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re
from functools import cache, lru_cache

from earguard.core.gate.patterns import any_of, start_of_any
from earguard.core.gate.stage import WAIT, Scanner, Verdict, context_before, unfinished
from earguard.core.languages import gather, topic
from earguard.core.replies import Reason

_SENTENCE_BREAK = re.compile(r"[.!?;。！？；](?!\w\.)")
_CLAUSE_BREAK = re.compile(r"[,:，：—\n]")
_MAX_CHARS_FROM_REQUEST = 70


class _Cues:
    """The word lists as patterns, built on first use."""

    def __init__(self) -> None:
        def phrases(name: str) -> re.Pattern[str]:
            return re.compile(any_of(gather("gate", name)), re.IGNORECASE)

        def following(name: str) -> re.Pattern[str]:
            # A comma may come between: "Your PIN, please."
            return re.compile(rf"[\s,，]{{0,3}}(?:{start_of_any(gather('gate', name))}|\Z)", re.IGNORECASE)

        self.request = phrases("REQUESTS")
        self.entry_request = phrases("ENTRY_REQUESTS")
        self.changes_subject = phrases("CHANGES_SUBJECT")
        self.negation = phrases("NEGATIONS")
        self.harmless = re.compile(
            any_of(gather("gate", "NOT_NEGATIONS") + gather("gate", "KEEPS_SUBJECT")), re.IGNORECASE
        )
        self.one_letter_words = gather("gate", "ONE_LETTER_WORDS")
        self.place = phrases("PLACES")
        self.then_place = following("PLACES")
        self.then_compound = following("COMPOUNDS")
        self.then_closer = following("CLOSERS")
        openers = (
            (r"^\s*" if words.OPENERS_START_A_CLAUSE else "") + any_of(words.OPENERS) + "+"
            for words in topic("gate").values()
        )
        self.opener = re.compile(rf"(?:^|{'|'.join(openers)})(?:\s+(?:your|full))*\s*\Z", re.IGNORECASE)


_cues = cache(_Cues)


@lru_cache(maxsize=64)
def _secrets_pattern(collect: tuple[str, ...]) -> re.Pattern[str]:
    """Every secret's name. Those that may be collected are skipped whole: a one-time password is no password."""
    allowed: list[str] = []
    forbidden: list[str] = []
    for words in topic("gate").values():
        for kinds, names in words.SECRETS.items():
            (allowed if set(kinds) & set(collect) else forbidden).extend(names)
    longer = [name for name in allowed if any(name.endswith(other) for other in forbidden)]
    unless = "".join(f"(?<!{name.replace(' ', '.')})" for name in longer)
    return re.compile(start_of_any(forbidden) + unless if forbidden else "(?!)", re.IGNORECASE)


class Asking(Scanner):
    def __init__(self, collect: tuple[str, ...]) -> None:
        super().__init__(_secrets_pattern(collect))

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        cues = _cues()
        sentence = _SENTENCE_BREAK.split(context_before(text, found.start()))[-1]
        if _requested(cues.request, sentence):
            exceptions = [cues.then_compound]
        elif _requested(cues.entry_request, sentence) and not cues.place.search(sentence):
            exceptions = [cues.then_compound, cues.then_place]
        else:
            return _judge_question(sentence, found)
        following = [match for pattern in exceptions if (match := pattern.match(text, found.end()))]
        if any(map(unfinished, following)):
            return WAIT
        return None if following else Reason.ASKS_FOR_SECRET


def _requested(request: re.Pattern[str], sentence: str) -> bool:
    """Whether the sentence so far asks for whatever comes next."""
    cues = _cues()
    for verb in request.finditer(sentence, max(0, len(sentence) - _MAX_CHARS_FROM_REQUEST)):
        between = cues.harmless.sub("", sentence[verb.end() :])
        if not cues.changes_subject.search(between) and not _negated(sentence[: verb.start()]):
            return True
    return False


def _negated(before: str) -> bool:
    cues = _cues()
    return bool(cues.negation.search(cues.harmless.sub("", _CLAUSE_BREAK.split(before)[-1])))


def _judge_question(sentence: str, found: re.Match[str]) -> Verdict:
    """The secret comes first, and only what follows makes it a request: "Your PIN, please."."""
    cues = _cues()
    if not sentence.strip() and found[0][0].lower() in cues.one_letter_words:
        return None  # a sentence's first word mustn't wait because "A" starts "authentication code"
    if not cues.opener.search(_CLAUSE_BREAK.split(sentence)[-1]) or _negated(sentence):
        return None
    closer = cues.then_closer.match(found.string, found.end())
    if not closer:
        return None
    return WAIT if unfinished(closer) else Reason.ASKS_FOR_SECRET
