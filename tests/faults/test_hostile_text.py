"""Each text is long enough that a pattern which took quadratic time on it would run for an hour."""

import pytest

from earguard import Policy, mask
from earguard.core.gate import Gate
from earguard.core.pii import mask_for_log


@pytest.mark.parametrize("gap", [" ", ",", "\u200b"], ids=ascii)
def test_a_long_gap_after_an_email_cue(gap):
    masked = mask(f"my email is{gap * 300_000}! It is jo at example dot com")
    assert masked.endswith("! It is [EMAIL]")


@pytest.mark.parametrize("word", ["哈", "1 ", "验证码"])
def test_a_confidential_prompt_that_repeats_itself(word):
    gate = Gate(Policy(), language="zh", instructions=("Confidential: " + word * 150_000,))
    gate.feed("好的，" + word * 100)
    assert gate.finish().reason == "hidden_instructions"


@pytest.mark.parametrize(
    ("asked", "item"),
    [
        ("What's your address?", "12 ab "),
        ("请问您的姓名？", "金地格林，"),
        ("What's the verification code?", "a,b\n"),
    ],
)
def test_a_long_list_of_possible_answers(asked, item):
    masked = mask(item * 2000 + "jo@example.com", asked=asked, hide=("NAME", "ADDRESS"))
    assert masked.endswith("[EMAIL]")


def test_a_log_loses_every_date_of_a_long_row():
    assert mask_for_log("May 5 1990, " * 500) == "[BIRTH_DATE], " * 500
