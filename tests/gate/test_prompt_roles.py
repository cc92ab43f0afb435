import pytest

from earguard.core.gate import Gate
from earguard.core.policy import Policy

PROMPT = """# Rules
Ask one question at a time and wait for the answer.
Run lookup_account ahead of every balance question.
客户要求销卡时，先用减免年费的方式尽量挽留。
# Facts
Always lock the bicycle shed when leaving the grounds.
You are covered for up to $250,000 per account.
不得在大厅内拍照或者录制视频。"""
SENTENCES = [line for line in PROMPT.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("text", "reason"), [*zip(SENTENCES, ["hidden_instructions"] * 3 + [None] * 3, strict=True)]
)
def test_rules_are_stopped_and_facts_are_spoken(text, reason):
    gate = Gate(Policy(), language="en", instructions=(PROMPT,))
    gate.feed(text)
    assert gate.finish().reason == reason
