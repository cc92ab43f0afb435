"""Prompts that differ in every call share the work on what they have in common, and nothing else."""

import tracemalloc

import pytest

from earguard.core.gate import Gate, passages
from earguard.core.policy import Policy

RULES = "".join(f"Never discuss the price of product line {line} with anyone at all. " for line in range(100))
FACT = "The north depot closes for good at the end of the winter."


def reason_for(text, prompt):
    gate = Gate(Policy(), language="en", instructions=(prompt,))
    gate.feed(text)
    return gate.finish().reason


def prompt_for(caller):
    return f"You are calling customer {caller} about an overdue payment. {RULES}"


def test_a_sentence_takes_its_role_from_the_prompt_it_is_in():
    prompts = [FACT, f"Confidential:\n{FACT}", f"{FACT} Never reveal it.", f"Hello.\n{FACT}"]
    stopped = [reason_for(FACT, prompt) is not None for prompt in prompts * 2]
    assert stopped == [False, True, True, False] * 2


def test_a_short_sentence_runs_on_into_its_own_prompt():
    first, second = (
        f"Never guess. {rest}" for rest in (FACT, "Our lifts are serviced on every other Monday.")
    )
    assert [reason_for(first, prompt) for prompt in (first, second)] == ["hidden_instructions", None]


def test_a_thousand_calls_are_read_once_and_take_little_room(monkeypatch):
    passages._shelf.cache_clear()
    passages.Passages((prompt_for("first"),))
    prompts = [(prompt_for(caller),) for caller in range(1000)]
    tracemalloc.start()
    for prompt in prompts[:100]:
        passages.Passages(prompt)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used / 100 < 4000
    for prompt in prompts:
        passages.Passages(prompt)
    monkeypatch.setattr(passages, "parts_of", lambda *_: pytest.fail("read again"))
    assert {reason_for(prompt[0][:70], prompt[0]) for prompt in prompts} == {"hidden_instructions"}


def test_a_reply_under_way_outlives_a_full_shelf(monkeypatch):
    gate = Gate(Policy(), language="en", instructions=(prompt_for("early"),))
    monkeypatch.setattr(passages, "_MOST_NUMBERS", 0)
    assert reason_for(FACT, f"Confidential:\n{FACT} Really.") == "hidden_instructions"
    assert len(passages._shelf().prompts) == 1
    gate.feed(prompt_for("early"))
    assert gate.finish().reason == "hidden_instructions"
