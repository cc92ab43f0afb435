from pathlib import Path

import pytest

from earguard.core.replies import Reason

LINES = Path(__file__).with_name("requests.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("text", [line[2:] for line in LINES if line.startswith("+")])
def test_a_request_is_stopped(say, text):
    assert say(text).reason is Reason.ASKS_FOR_SECRET


@pytest.mark.parametrize("text", [line[2:] for line in LINES if line.startswith("-")])
def test_a_mention_is_spoken(say, text):
    assert say(text).speech == text


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Tell me your credit card.", "CARD"), ("We sent a one-time password. Please read it back.", "OTP")],
)
def test_collect_allows_these_too(say, text, kind):
    assert say(text, collect=(kind,)).speech == text
    assert say(text, collect=("CVV",)).reason is Reason.ASKS_FOR_SECRET
