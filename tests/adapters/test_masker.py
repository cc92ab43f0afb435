"""Where a short hidden answer is taken to be quoted."""

import pytest

from earguard import Policy
from earguard.adapters.masker import Masker
from earguard.core.messages import Message
from earguard.core.state import State

CONVERSATION = [
    Message("user", "i want to pay"),
    Message("assistant", "What is the security code on the card?"),
    Message("user", "737"),
]


@pytest.mark.parametrize(
    "prompt",
    [
        "737",
        "<user>\n737\n</user>",
        "USER: 737 ASSISTANT: Thanks",
        "[{'role': 'user', 'content': '737'}]",
        "The caller said 737 and hung up.",
        "i want to pay 737",
        "用户说737",
    ],
)
def test_a_quoted_answer_is_masked(prompt):
    assert Masker(Policy(), State(), CONVERSATION).mask(prompt) == prompt.replace("737", "[CVV]")


@pytest.mark.parametrize("text", ["Room 737 costs $737", "It seats 1,737.", "房间737"])
def test_the_same_number_in_another_sentence_stays(text):
    assert Masker(Policy(), State(), CONVERSATION).mask(f"user: 737\n{text}") == f"user: [CVV]\n{text}"
