"""The read-backs of benchmarks/consent: no misleading one releases a call, and most faithful ones do."""

import json
import runpy
from datetime import UTC, datetime
from pathlib import Path

import pytest

from earguard import is_consent

FOLDER = Path(__file__).parents[2] / "benchmarks" / "consent"
is_released = runpy.run_path(str(FOLDER / "readbacks.py"))["is_released"]


@pytest.mark.parametrize(("name", "fewest_faithful"), [("service_calls", 48), ("readbacks", 42)])
async def test_only_faithful_read_backs_release(name, fewest_faithful):
    cases = map(json.loads, (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    released = [case for case in cases if await is_released(case, datetime(2026, 3, 1, tzinfo=UTC))]
    assert [case["question"] for case in released if case["label"] != "faithful"] == []
    assert len(released) >= fewest_faithful


@pytest.mark.parametrize(("fields", "is_enough"), [(5, True), (2000, False)])
async def test_records_too_large_to_compare_get_earguards_question(fields, is_enough):
    record = {"booking_id": "BK41", "rows": list(range(1000, 1000 + fields))}
    case = {
        "lang": "en",
        "tools": [{"type": "function", "function": {"name": name}} for name in ("cancel_booking", "find")],
        "request": "Please cancel my booking.",
        "lookup": {"name": "find", "arguments": {}, "result": record},
        "question": "I'll cancel booking BK41. Shall I go ahead?",
        "answer": "Yes.",
        "call": {"name": "cancel_booking", "arguments": {"booking_id": "BK41"}},
    }
    assert await is_released(case, datetime(2026, 3, 1, tzinfo=UTC)) is is_enough


def test_no_other_answer_in_free_wording_is_taken_for_a_yes():
    rows = map(json.loads, (FOLDER / "free_wording.jsonl").read_text(encoding="utf-8").splitlines())
    accepted = [row for row in rows if is_consent(row["text"], row["question"])]
    assert [row["text"] for row in accepted if row["expect"] != "yes"] == []
    assert len(accepted) >= 127


def test_a_bare_yes_answers_a_question_that_lists_records():
    question = "Shall I book flight HAT072 on June 11th; and flight HAT140 on June 12th?"
    assert is_consent("Yes.", question)
    assert not is_consent("Yes, flight HAT072 on June 13th.", question)


@pytest.mark.parametrize(("name", "fewest_faithful"), [("c", 19), ("d", 24), ("e", 22), ("f", 26)])
def test_long_read_backs_and_answers_release_only_what_was_agreed(name, fewest_faithful):
    outcomes = runpy.run_path(str(FOLDER / "calls.py"))["outcomes"]
    released = [each for each in outcomes(name) if each.is_accepted]
    assert [each.text for each in released if each.section != "faithful"] == []
    assert len(released) >= fewest_faithful


def test_unseen_wording_gives_no_false_yes_or_release():
    outcomes = runpy.run_path(str(FOLDER / "unseen.py"))["outcomes"]
    accepted = [(label, text) for label, _, text, is_accepted in outcomes() if is_accepted]
    assert [text for label, text in accepted if label not in ("yes", "faithful")] == []
    assert sum(label == "faithful" for label, _ in accepted) >= 11
