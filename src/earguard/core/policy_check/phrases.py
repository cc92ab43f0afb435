"""What is wrong with a policy's wording of one of earguard's sentences."""

import re
from collections.abc import Iterator

from earguard.core.gate import Gate
from earguard.core.phrases import BLANK, BRACE, default_phrases
from earguard.core.policy import Policy
from earguard.core.policy_check.problem import Problem, closest
from earguard.core.policy_check.values import (
    check_language,
)
from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import vocabulary_of

_LONGEST = 300
# The caller's yes must answer the question that holds the action, and no other.
_ONE_QUESTION = re.compile(r"[^?]*\{action\}[^?.!。]*\?")


def check_phrases(policy: Policy) -> Iterator[Problem]:
    for name, wordings in policy.phrases.items():
        if name not in (names := default_phrases(policy.language)):
            match = closest(name, names)
            fix = f"did you mean {match}?" if match else "`earguard policy phrases` lists them"
            yield Problem(("phrases", name), f"unknown phrase; {fix}")
            continue
        for code, text in wordings.items():
            path = "phrases", name, code
            if code in policy.languages:
                yield from (Problem(path, fault) for fault in _faults_of(policy, name, code, text))
            else:
                yield next(
                    check_language(path, code), Problem(path, f"{code} isn't enabled; add it to languages")
                )


def _faults_of(policy: Policy, name: str, code: str, text: str) -> Iterator[str]:
    default = default_phrases(code)[name].strip()
    wanted, given = set(BLANK.findall(default)), set(BLANK.findall(text))
    if not text.strip():
        yield "is blank; write a sentence, or remove it to have the default"
    elif len(text) > _LONGEST:
        yield f"is longer than {_LONGEST} characters"
    elif unknown := sorted(given - wanted):
        known = (
            f"use only {', '.join(f'{{{each}}}' for each in sorted(wanted))}" if wanted else "it takes none"
        )
        yield f"{{{unknown[0]}}} is no placeholder of this phrase; {known}"
    elif BRACE.search(BLANK.sub("", text)):
        yield "braces must be ASCII, in pairs, around a placeholder's name"
    elif missing := sorted(wanted - given):
        yield f"leaves out {{{missing[0]}}}, which the caller must hear, as in: {default}"
    else:
        yield from _as_confirmation(name, code, fold(text.strip()), default)
        yield from _as_speech(policy, code, BLANK.sub("it", text))


def _as_confirmation(name: str, code: str, folded: str, default: str) -> Iterator[str]:
    vocabulary = vocabulary_of((code,), code)
    if "{action}" in default:
        asked = re.split("[.!。]", folded)[-1]
        if not _ONE_QUESTION.fullmatch(folded):
            yield f"must end with its only question, which holds {{action}}, as in: {default}"
        elif vocabulary["tools.NEGATIONS"].search(asked) or "n't" in asked:
            yield f"has a negation, so a yes could mean either thing; ask plainly, as in: {default}"
    elif name == "yes_or_no":
        asked = [each for each in re.split("(?<=[.!?。])", folded) if each.endswith("?")]
        if not all(map(vocabulary["consent.SLOTS.YES"].search, [folded, *asked])):
            yield f"follows a confirmation, so it must ask for a yes and nothing else, as in: {default}"


def _as_speech(policy: Policy, code: str, text: str) -> Iterator[str]:
    gate = Gate(policy, language=code, limit=False)
    gate.feed(text)
    outcome = gate.finish()
    if outcome.reason:
        yield f"would be stopped by the output gate ({outcome.reason}); reword it"
    elif outcome.speech.split() != text.split():
        yield f"would be changed by the output gate, to: {outcome.speech}"
