import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earguard import is_consent
from earguard.core.tools import Consent, judge_answer, wants_more

LINES = (Path(__file__).parents[1] / "data" / "consent.jsonl").read_text(encoding="utf-8").splitlines()
ROWS = [json.loads(line) for line in LINES]
YESES = [row for row in ROWS if row["expect"] == "yes"]
OBJECTIONS = [
    "no",
    "wait",
    "but not today",
    "if it's free",
    "or maybe not",
    "hang on",
    "等一下",
    "不要",
    "先别",
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["text"])
def test_answer_is_judged(row):
    answer = judge_answer(row["text"], row["question"])
    if row["expect"] == "no":
        assert answer is not Consent.YES
    else:
        assert answer == row["expect"]


def test_capitals_change_nothing():
    assert [row for row in YESES if not is_consent(row["text"].upper(), row["question"])] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(YESES), st.sampled_from(OBJECTIONS), st.sampled_from([" ", ", ", ". "]), st.booleans())
def test_an_objection_spoils_any_yes(row, objection, gap, comes_first):
    text = f"{objection}{gap}{row['text']}" if comes_first else f"{row['text']}{gap}{objection}"
    assert not is_consent(text, row["question"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yes, one double five", True),
        ("¡Yes!", True),
        ("yes, −155", False),
        ("yes, ‒155", False),
        ("yes, 1–55", False),
        ("¿yes", False),
        ("yes, double", False),
        ("yes, one to five five", False),
    ],
)
def test_every_mark_and_number_word_counts(text, expected):
    assert is_consent(text, "Pay 155 to Alice?") is expected


def test_a_very_long_answer_is_no_yes():
    assert judge_answer("yes " * 10_000) is Consent.OTHER


@pytest.mark.parametrize(
    "text",
    [
        "yes",
        "go on",
        "Yes, keep going please",
        "okay",
        "tell me more",
        "please",
        "继续",
        "好的，接着说吧",
        "嗯",
    ],
)
def test_caller_wants_more(text):
    assert wants_more(text)


@pytest.mark.parametrize(
    "text",
    ["", "no thanks", "don't go on", "thanks", "go on to my bookings", "that's okay", "不用继续了", "好了"],
)
def test_caller_has_heard_enough(text):
    assert not wants_more(text)


@pytest.mark.parametrize(
    ("introductions", "text", "is_yes"),
    [
        ("You are Tamsin, the voice of Northbank.", "Yes, Tamsin.", True),
        ("Hello, this is Riley.", "yes please riley", True),
        ("Hello, this is Riley.", "Yes, Sarah.", False),
        ("Hello, this is Riley.", "Yes, to Riley.", False),
        ("You are helpful.", "Yes, Tamsin.", False),
    ],
)
def test_only_the_agents_own_name_may_follow_a_yes_to_a_payment(introductions, text, is_yes):
    answer = judge_answer(text, "Pay 150 dollars to Alice?", introductions=introductions)
    assert (answer is Consent.YES) is is_yes
