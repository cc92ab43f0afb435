"""Ids and hashes survive log masking, and don't shelter personal data."""

import logging
import random
import uuid

import pytest

from earguard.core.pii import mask_for_log
from earguard.logs import MaskingFilter

LINES = {
    "Turn {} failed": 20,
    "{}": 20,
    "turn_id={} result=ok": 20,
    "Released call_{}.": 24,
    '{{"traceId": "{}"}}': 32,
    "Call {} ended": 32,
    "at commit {}": 40,
    "sha256:{}": 64,
    "Policy {} is now in force.": 12,
    "policy_id={}": 16,
}


@pytest.mark.parametrize("line", LINES)
def test_an_id_with_long_runs_of_digits_stays_whole(line):
    chance = random.Random(line)
    for _ in range(300):
        letters = [chance.choice("abcdef"), *chance.choices("0123456789" * 4 + "abcdef", k=LINES[line] - 1)]
        chance.shuffle(letters)
        text = line.format("".join(letters))
        assert mask_for_log(text) == text


def test_ids_stay_whole_as_arguments_and_fields():
    turn_id, other = "4222222222222deb8db1", str(uuid.UUID("41111111-1111-1111-8111-138001380001"))
    record = logging.makeLogRecord({"msg": "%s %s", "args": (turn_id, other), "turn_id": turn_id})
    MaskingFilter().filter(record)
    assert (record.getMessage(), record.turn_id) == (f"{turn_id} {other}", turn_id)


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Turn 4222222222222deb8db1 4111 1111 1111 1111", "4111"),
        ("Turn deb8db42222222222221 call 13800138000", "13800138000"),
        ("card 4111111111111111abcd", "4111111111111111"),
        ("卡号4111111111111111abcd", "4111111111111111"),
        ("got 4111111111111111a", "4111111111111111"),
        ("got 13800138000a", "13800138000"),
        ("session 4111111111111111", "4111111111111111"),
        ("api_key=4222222222222deb8db14222222222ab", "deb8db"),
        ("4222222222222deb8db1@example.com", "deb8db"),
        ("pay EE382200221020145685", "2200221020145685"),
    ],
)
def test_personal_data_beside_an_id_or_like_one_is_masked(text, hidden):
    assert hidden not in mask_for_log(text)
