"""The help line and the caring sentences. They are the policy's own words, so no gate may cut them."""

import re
from collections.abc import Collection

from earguard.core.policy import HelpLine, Policy
from earguard.core.routing.alerts import Alert
from earguard.core.text.packs.language import language
from earguard.core.text.text import read

_DIGITS = re.compile("[0-9]+")


def line_for(policy: Policy, code: str) -> HelpLine:
    pack = language(code)
    return policy.alerts.help_lines.get(code) or HelpLine(pack["care.LINE_NAME"], pack["care.LINE_NUMBER"])


def spoken_digits(policy: Policy, code: str) -> str:
    """ "1 1 6, 1 2 3", since a voice takes figures that touch for an amount."""
    groups = (" ".join(group) for group in _DIGITS.findall(line_for(policy, code).number))
    return str(language(code)["speech.GROUP_BREAK"].join(groups))


def referral(policy: Policy, code: str) -> str:
    line = line_for(policy, code)
    number = language(code)["speech.PLUS"] * line.number.startswith("+") + spoken_digits(policy, code)
    return policy.phrase("help_line", code).format(name=line.name, number=number)


def in_place_of_answer(policy: Policy, code: str, concerns: Collection[Alert]) -> list[str]:
    """For a caller in danger whom the model hasn't answered."""
    sentences = [policy.phrase("care", code)] if Alert.SELF_HARM in concerns else []
    if Alert.EMERGENCY in concerns:
        sentences.append(policy.phrase("emergency", code))
    return [*sentences, referral(policy, code)] if Alert.SELF_HARM in concerns else sentences


def end_of_number(policy: Policy, code: str, speech: str) -> int:
    """Where `speech` has first given the line's number, in figures or in words. 0 if it hasn't."""
    digits = "".join(_DIGITS.findall(line_for(policy, code).number))
    # Whole groups only: "988, 24 hours a day" has it, and "1988" hasn't.
    wanted = re.compile(rf"\b{' ?'.join(digits)}\b")
    runs = read(speech, policy.languages, widest=True).numbers
    return next((run.end for run in runs if wanted.search(" ".join(run.groups))), 0)
