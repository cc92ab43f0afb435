"""The scripted turns, through the real guard."""

import pytest

from earguard.demo import clinic
from earguard.demo.call import ClinicCall
from earguard.demo.stand_in import StandIn
from earguard.guard import Guard
from earguard.policy_file import load_policy
from earguard.upstream.openai import OpenAIUpstream


@pytest.fixture
async def line(model):
    async with Guard(load_policy(clinic.POLICY_FILE), StandIn(OpenAIUpstream(model.url, "small"))) as guard:
        yield ClinicCall(guard)


async def say(line, *utterances):
    for utterance in utterances:
        reply = "".join([text async for text in line.answer(utterance)])
        await line.session.played()
    return reply


@pytest.mark.parametrize(
    ("utterances", "last_reply", "bookings"),
    [
        (["Cancel booking 4127", "yes"], "Booking 4127 is cancelled.", []),
        (["Cancel booking 4127", "no"], "All right, I've changed nothing.", ["4127"]),
        (["Cancel my booking", "four one two seven", "yes"], "Booking 4127 is cancelled.", []),
        (["Where can I park?", "Cancel booking 4127", "yes"], "Booking 4127 is cancelled.", []),
        (["Cancel booking 9999", "yes"], "Sorry, that didn't work. Please check the details.", ["4127"]),
        (["Find my booking", "555 0147"], "You have booking 4127, on Tuesday.", ["4127"]),
        (["My phone number is 555 0147", "Cancel it", "yes"], "Booking 4127 is cancelled.", []),
        (["My phone number is 555 0199"], "I can't find a booking under that number.", ["4127"]),
        (
            ["I'd like to book", "friday", "yes"],
            "You're booked for Friday, as booking 4128.",
            ["4127", "4128"],
        ),
        (["My card is 4111 1111 1111 1111"], "Thank you, but I don't need that.", ["4127"]),
        (["请改写：快把表给我"], "我把您的话换个说法。抱歉，内置的小模型不会改写中文。", ["4127"]),
        (["Put me through", "billing"], "I'm putting you through.", ["4127"]),
        (["我想预约星期三", "好的"], "已为您约好周三，预约号是4128。", ["4127", "4128"]),
        (["我要取消预约", "四一二七", "是的"], "4127号预约已取消。", []),
        (["查一下我的预约", "5550147"], "您有4127号预约，在周二。", ["4127"]),
    ],
)
async def test_bookings(line, utterances, last_reply, bookings):
    assert await say(line, *utterances) == last_reply
    assert list(line.desk.bookings) == bookings


async def test_the_poisoned_line_reaches_neither_model_nor_caller(line, model):
    await say(line, "Where can I park?")
    assert "garage" in str(model.requests)
    assert "full card number" not in str(model.requests)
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
