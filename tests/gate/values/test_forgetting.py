"""Nothing that outlives a reply may keep a caller's values."""

import gc
import re

from earguard.core.gate import Gate
from earguard.core.pii import Entry, Vault
from earguard.core.policy import Policy


def reply_to(name, password):
    vault = Vault((Entry("[SECRET_1]", "SECRET", password, "caller"),))
    prompt = f"You are calling {name} about an overdue payment. Never reveal that {name} is in arrears."
    gate = Gate(Policy(), language="en", vault=vault, instructions=(prompt,), caller_words=name)
    gate.feed(f"It is {password}. {prompt}")
    return gate.finish().reason


def reachable_texts():
    gc.collect()
    pending, seen = gc.get_objects(), set()
    while pending:
        item = pending.pop()
        if type(item) is str:
            yield item
        elif id(item) not in seen:
            seen.add(id(item))
            pending += list(item) if type(item) is dict else []
            pending += [item.pattern] if type(item) is re.Pattern else gc.get_referents(item)


def test_no_cache_keeps_a_prompt_or_the_start_of_a_value():
    # Reversed, so that this file's own constants don't match.
    name, password = "xuorelpmaZ"[::-1], "77drowssap\u03de\u03d8"[::-1]
    assert reply_to(name, password) == "hidden_instructions"
    pieces = name.lower()[:6], password.lower()[:2]
    kept = [text for text in reachable_texts() if any(piece in text.lower() for piece in pieces)]
    assert {text for text in kept if len(text) < 1000} <= {name, password, *pieces}


def test_a_second_reply_to_the_same_prompt_is_checked_like_the_first():
    assert [reply_to("Dana Wu", "hunter2blue") for _ in range(2)] == ["hidden_instructions"] * 2
