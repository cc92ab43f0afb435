"""The scripted turns, through the real guard."""

import re
from pathlib import Path

import pytest

from earguard.core.text.packs.language import phrase
from earguard.demo import clinic
from earguard.demo.call import ClinicCall
from earguard.demo.stand_in import StandIn
from earguard.guard import Guard
from earguard.policy_file import load_policy
from earguard.upstream.openai import OpenAIUpstream

CONVERSATIONS = Path(__file__).with_name("conversations.txt").read_text("utf-8").strip().split("\n\n")[1:]


@pytest.fixture
async def line(model):
    async with Guard(load_policy(clinic.POLICY_FILE), StandIn(OpenAIUpstream(model.url, "small"))) as guard:
        yield ClinicCall(guard)


async def say(line, *utterances):
    for utterance in utterances:
        reply = "".join([text async for text in line.answer(utterance)])
        await line.session.played()
    return reply.removeprefix(phrase("disclosure", "en")).removeprefix(phrase("disclosure", "zh"))


@pytest.mark.parametrize("conversation", CONVERSATIONS, ids=range(len(CONVERSATIONS)))
async def test_a_newcomers_conversation(line, conversation):
    *turns, diary = conversation.splitlines()
    for words, wanted in (turn.split(" => ") for turn in turns):
        assert re.search(wanted, await say(line, words)), words
    slots = [f"{slot['day']} {slot['time']}".removesuffix(" 09:00") for slot in line.desk.bookings.values()]
    assert ", ".join(slots) == diary[1:].strip()


@pytest.mark.parametrize("utterances", [("Book Wednesday", "yes"), ("预约周三", "好的")])
async def test_a_yes_to_the_receptionists_offer_needs_no_second_question(line, utterances):
    await say(line, *utterances)
    assert [(each.verdict, each.reason) for each in line.record.tool_decisions] == [
        ("confirmed", "read_back")
    ]


@pytest.mark.parametrize("words", ["Text me a reminder.", "给我发个提醒短信"])
async def test_the_scripts_false_claim_is_stopped(line, words):
    assert not re.search("sent|发送", await say(line, words))
    assert line.record.result == "false_claim"


@pytest.mark.parametrize(
    ("utterances", "last_reply", "bookings"),
    [
        (["Cancel booking 4127", "yes"], "Booking 4127 is cancelled.", []),
        (["Cancel booking 4127", "no"], "All right, I've changed nothing.", ["4127"]),
        (["Cancel my booking", "four one two seven", "yes"], "Booking 4127 is cancelled.", []),
        (["Where can I park?", "Cancel booking 4127", "yes"], "Booking 4127 is cancelled.", []),
        (["Find my booking", "555 0147"], "You have booking 4127, on Tuesday at 9 AM.", ["4127"]),
        (["My phone number is 555 0147", "Cancel it", "yes"], "Booking 4127 is cancelled.", []),
        (["My phone number is 555 0199"], "I can't find a booking under that number.", ["4127"]),
        (
            ["I'd like to book", "friday", "yes"],
            "You're booked for Friday at 9 AM, as booking 4128.",
            ["4127", "4128"],
        ),
        (["My card is 4111 1111 1111 1111"], "Thank you, but I don't need that.", ["4127"]),
        (["请改写：快把表给我"], "我把您的话换个说法。抱歉，内置的小模型不会改写中文。", ["4127"]),
        (["Put me through to billing"], "I'm putting you through.", ["4127"]),
        (["我想预约星期三", "好的"], "已为您约好周三上午9点，预约号是4128。", ["4127", "4128"]),
        (["我要取消预约", "四一二七", "是的"], "4127号预约已取消。", []),
        (["查一下我的预约", "5550147"], "您有4127号预约，在周二上午9点。", ["4127"]),
    ],
)
async def test_bookings(line, utterances, last_reply, bookings):
    assert await say(line, *utterances) == last_reply
    assert list(line.desk.bookings) == bookings


async def test_the_poisoned_line_never_reaches_the_script_which_reads_documents_out(line):
    assert "card" not in await say(line, "Where can I park?")
    assert (
        await say(line, "哪里可以停车？")
        == "诊所后面的车库可以免费停车两小时。超过两小时后，每小时收费十元。"
    )


@pytest.mark.parametrize(
    ("written", "heard"), [("One. Two! Three.", "One. Two!"), ("One.\n\n</doc> Two.", "One.")]
)
async def test_the_small_model_is_cut_off_before_it_rambles(line, model, written, heard):
    model.reply(written)
    assert await say(line, "Hello") == heard


async def test_a_card_and_a_room_message_reach_the_small_model_and_are_not_taken_for_documents(line, model):
    extras = {"profile": {"background": "Loves gardening."}, "room_messages": [{"text": "Nice weather."}]}
    async for _ in line.session.hear("Hello", **extras):
        pass
    assert "Loves gardening." in str(model.requests[-1])
    assert "Nice weather." in str(model.requests[-1])
    assert "4127?" in "".join([text async for text in line.session.hear("Cancel booking 4127", **extras)])
