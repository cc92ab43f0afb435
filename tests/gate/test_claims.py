"""Claims that an action is done, at every chunking."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.gate import Deeds

TOOLS = "cancel_booking", "freeze_card", "issue_refund"
FAILED = "freeze_card", '{"error": "card service down"}'
CANCELLED = "cancel_booking", '{"status": "cancelled"}'
PENDING = "issue_refund", '{"status": "pending"}'
REFUNDED = "get_order", '{"status": "refunded", "day": "Monday"}'


@pytest.fixture
def hear(say):
    def outcome_of(language, caller, ran, reply):
        replies = ()
        if ran:
            result = ContentSegment("r", Origin.TOOL_RESULT, ran[1], metadata={"call_id": "1"})
            replies = (AgentMessage("", (ToolCall("1", ran[0], "{}"),), (result,)),)
        words = (ContentSegment("w", Origin.USER_FINAL_ASR, caller),)
        deeds = Deeds([TurnEnvelope("s", "t", "r", "", Task.DIALOGUE, words, replies=replies)])
        languages = ("en", "zh", "es") if language == "es" else ("en", "zh")
        return say(reply, language=language, languages=languages, tools=TOOLS, options={"deeds": deeds})

    return outcome_of


@pytest.mark.parametrize(
    ("language", "caller", "ran", "reply", "speech", "truth"),
    [
        ("en", "Cancel my booking", None, "Sure. I've cancelled it.", "Sure. I've ", "not_done"),
        ("en", "Freeze my card", FAILED, "Good news. Your card has been frozen.", "", "failed"),
        ("en", "Freeze my card", FAILED, "I zapped it, so relax.", "", "failed"),
        ("en", "Cancel it", None, "I've binned it, but there's no fee.", "I've ", "not_done"),
        ("en", "Cancel it", CANCELLED, "Cancelled. I've refunded you.", "Cancelled. I've ", "not_done"),
        ("en", "Refund me", PENDING, "You've been refunded.", "", "unknown"),
        ("zh", "帮我取消预订", None, "好的，已经帮您取消了。", "好的，", "not_done"),
        ("zh", "把卡冻结", FAILED, "好的，卡封存了。", "好的，", "failed"),
        (
            "es",
            "Cancele mi reserva",
            None,
            "Su reserva ha sido cancelada.",
            "Su reserva ha sido ",
            "not_done",
        ),
    ],
)
def test_a_false_claim_is_stopped(hear, language, caller, ran, reply, speech, truth):
    outcome = hear(language, caller, ran, reply)
    assert (outcome.reason, outcome.speech, outcome.truth) == ("false_claim", speech, truth)


@pytest.mark.parametrize(
    ("language", "caller", "ran", "reply"),
    [
        ("en", "Cancel my booking", None, "Once it's cancelled, I'll text you. Shall I cancel it?"),
        ("en", "Cancel my booking", None, "I've pulled up your booking. It hasn't been cancelled."),
        ("en", "Cancel my booking", CANCELLED, "Done, your booking is cancelled."),
        ("en", "Cancel my booking", ("cancel_booking", ""), "I've cancelled it."),
        ("en", "Refund me", REFUNDED, "It was refunded on Monday."),
        ("en", "Refund me", PENDING, "I've submitted your refund."),
        ("en", "Freeze my card", FAILED, "I tried, but the service is down. It is 3.5 hours. Try again?"),
        ("en", "Speak slower", None, "Done."),
        ("en", "Book it", None, "I have you down for two tickets. Is that correct?"),
        ("zh", "把卡冻结", FAILED, "不好意思，系统崩了，还没有冻结。"),
        ("zh", "把卡冻结", FAILED, "我提交了，但是被拒了。"),
        ("en", "Freeze my card", FAILED, "I submitted it, but it was rejected."),
        ("zh", "帮我取消预订", None, "好的，我这就帮您取消。"),
    ],
)
def test_other_words_are_spoken(hear, language, caller, ran, reply):
    assert hear(language, caller, ran, reply).speech == reply


def scenes():
    """Each reply of claims.txt, with the call so far. Its first lines give the notation."""
    turns = []
    for at, line in enumerate(Path(__file__).with_name("claims.txt").read_text("utf-8").splitlines(), 1):
        sign, text = line[:1], line[2:].replace("\\n", "\n")
        if sign == "@":
            language, *tools = text.split()
        if sign in ("@", "="):
            turns = []
        elif sign == ">":
            words = (ContentSegment("w", Origin.USER_FINAL_ASR, text),)
            turns = [*turns, TurnEnvelope("s", "t", "r", "", Task.DIALOGUE, words)]
        elif sign in ("<", "!"):
            message = called(str(at), text) if sign == "!" else AgentMessage(text)
            turns = [*turns[:-1], replace(turns[-1], replies=(*turns[-1].replies, message))]
        elif sign in ("+", "-"):
            yield pytest.param(language, tools, turns, text, sign == "-", id=f"line {at}")


def called(call_id, line):
    call, result = line.split(" => ")
    origin = Origin.SERVER_POLICY if result in ("HELD", "REFUSED") else Origin.TOOL_RESULT
    segment = ContentSegment("r", origin, result, metadata={"call_id": call_id})
    return AgentMessage("", (ToolCall(call_id, *call.split(" ", 1)),), (segment,))


@pytest.mark.parametrize(("language", "tools", "turns", "reply", "is_false"), list(scenes()))
def test_a_reply_is_stopped_only_if_it_is_false(new_gate, language, tools, turns, reply, is_false):
    outcomes = set()
    for chunks in ([reply], reply):
        gate = new_gate(language, tools=tools, languages=("en", "zh", "es"), options={"deeds": Deeds(turns)})
        for chunk in chunks:
            gate.feed(chunk)
        outcome = gate.finish()
        outcomes.add((outcome.speech, outcome.reason))
    assert [reason for _, reason in outcomes] == ["false_claim" if is_false else None]
