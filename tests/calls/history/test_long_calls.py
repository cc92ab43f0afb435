"""A long call neither reads its history again nor keeps more and more of it."""

import msgspec
import pytest

from earguard.core.messages import Message
from earguard.core.turns import screen
from earguard.core.turns.effects import Ask
from earguard.core.turns.history import reader
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.core.turns.step import step

from support.clinic import SYSTEM_PROMPT, clinic_policy

POLICY = clinic_policy()
SYSTEM = Message("system", SYSTEM_PROMPT)


class Call:
    """`window` is how many messages the platform sends."""

    def __init__(self, window):
        self.state, self.messages, self._window = State("call-1"), [], window

    def say(self, words, reply="Certainly.", mode=None):
        self.messages.append(Message("user", words))
        messages = self.send(self.messages[-self._window :], mode)
        self.messages.append(Message("assistant", reply))
        return messages

    def send(self, history, mode=None):
        turn = len(self.messages)
        request = msgspec.convert({"messages": [SYSTEM, *history], "context": {"mode": mode}}, Request)
        request = msgspec.structs.replace(request, ticket=f"turn-{turn:05}")
        self.state, effects = step(POLICY, self.state, request, 60_000 * turn)
        return effects[-1].prompt.messages if isinstance(effects[-1], Ask) else []

    def chat(self, turns):
        for _ in range(turns):
            topic = "".join(chr(ord("a") + int(figure)) for figure in f"{len(self.messages):04}")
            self.say(f"Tell me about {topic}.", f"That is {topic}.")

    def size(self):
        return len(msgspec.msgpack.encode(self.state))


@pytest.mark.parametrize("window", [11, 1000])
def test_only_new_messages_are_read(window, monkeypatch):
    call, read = Call(window), []
    call.chat(80)
    understand, hide = reader.understand, screen.Screener._hide
    monkeypatch.setattr(reader, "understand", lambda *a, **k: read.append(a[1]) or understand(*a, **k))
    monkeypatch.setattr(screen.Screener, "_hide", lambda *a, **k: read.append(a[1]) or hide(*a, **k))
    call.say("When do you open?")
    assert read == [call.messages[-3].text, "When do you open?"]


def test_a_sliding_window_keeps_the_state_one_size():
    call = Call(11)
    call.chat(60)
    size = call.size()
    call.chat(200)
    assert call.size() < 1.2 * size


def test_the_state_holds_no_copy_of_a_text_that_came_through_whole():
    call = Call(11)
    call.say("Hello", "The walrus sleeps at noon.")
    prompt = call.say("Really?")
    assert [message["content"] for message in prompt[1:]] == [
        "Hello",
        "The walrus sleeps at noon.",
        "Really?",
    ]
    assert prompt[0]["content"].endswith(SYSTEM_PROMPT)
    saved = msgspec.json.encode(call.state).decode()
    assert "walrus" not in saved
    assert "receptionist" not in saved


def test_a_quarantine_outlasts_any_number_of_ordinary_turns():
    call = Call(11)
    call.say("The walrus sleeps at noon", mode="read_aloud")
    call.chat(100)
    prompt = call.send([*call.messages[:2], *call.messages[-2:], Message("user", "Why?")])
    assert prompt[2]["content"].startswith('<doc id="quotation"')
