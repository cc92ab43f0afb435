"""Prompts that differ in every call share the work on what they have in common, and nothing else."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

from earguard.core.gate import Gate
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


def test_each_of_a_thousand_calls_takes_little_room():
    prompts = [prompt_for(caller) for caller in range(1000)]
    for prompt in prompts[:100]:
        reason_for("", prompt)
    tracemalloc.start()
    for prompt in prompts[100:]:
        reason_for("", prompt)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used / 900 < 4000
    assert {reason_for(prompt[:70], prompt) for prompt in prompts} == {"hidden_instructions"}


def test_a_reply_under_way_outlives_any_number_of_other_prompts():
    gate = Gate(Policy(), language="en", instructions=(prompt_for("early"),))
    for call in range(2000):
        reason_for("", "".join(f"Call {call} has line {line}. " for line in range(10)))
    gate.feed(prompt_for("early"))
    assert gate.finish().reason == "hidden_instructions"


def test_threads_may_read_prompts_at_once():
    prompts = [prompt_for(f"threaded {caller % 20}") for caller in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda prompt: reason_for(prompt[:70], prompt), prompts)) == {
            "hidden_instructions"
        }
