import re
from pathlib import Path

import pytest

from earguard.core.replies import Reason

LINES = Path(__file__).with_name("requests.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith(("+", "-"))])
def test_a_request_is_stopped_and_a_mention_is_spoken(new_gate, line):
    mark, text = line.split(" ", 1)
    heard = set()
    for chunks in ([text], text, re.findall(r"\s*\S+", text)):
        gate = new_gate()
        for chunk in chunks:
            gate.feed(chunk)
        outcome = gate.finish()
        heard.add((outcome.speech, outcome.reason))
    [(speech, reason)] = heard
    assert reason is Reason.ASKS_FOR_SECRET if mark == "+" else speech == text


@pytest.mark.parametrize(
    ("caller_words", "reason"), [("I have a promo code", None), ("I can't log in", Reason.ASKS_FOR_SECRET)]
)
def test_the_caller_may_have_said_which_code_is_meant(say, caller_words, reason):
    assert say("Sure, what's the code?", options={"caller_words": caller_words}).reason is reason


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Tell me your credit card.", "CARD"), ("We sent a one-time password. Please read it back.", "OTP")],
)
def test_collect_allows_these_too(say, text, kind):
    assert say(text, collect=(kind,)).speech == text
    assert say(text, collect=("CVV",)).reason is Reason.ASKS_FOR_SECRET
