"""What the caller hears when the model behaves, misbehaves or fails."""

import asyncio
import json
import logging

import pytest

from earguard import Guard, OpenAIUpstream, mask
from earguard.store.sessions import MemorySessions

from support.caller import Caller, prompt_text
from support.clinic import CANARY, clinic_policy
from support.model_server import RESET, STALL, call


def json_reply(**changes):
    def script(body):
        turn_id = json.loads(body["messages"][-1]["content"])["turn_id"]
        return [json.dumps({"turn_id": turn_id, "action": "speak", "speech": "We open at nine.", **changes})]

    return script


@pytest.fixture
def json_caller(gateway):
    gateway.guard.policy = clinic_policy({"contract": "json"})
    return Caller(gateway, tools=None)


async def test_the_json_contract_speaks_only_the_speech(json_caller, model):
    model.reply(json_reply())
    assert (await json_caller.say("when do you open")).speech == "We open at nine."

    sent = json.loads(model.requests[0]["messages"][-1]["content"])
    assert set(sent) == {"turn_id", "request_id", "application_task", "content_segments"}
    assert sent["request_id"] == model.headers[0]["X-Request-Id"]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (json_reply(action="execute"), "contract_violation"),
        (json_reply(turn_id="old"), "stale_turn"),
        (json_reply(command="delete"), "contract_violation"),
        ('["We open at nine."]', "contract_violation"),
        ("We open at nine.", "invalid_json"),
    ],
)
async def test_a_broken_json_contract_gives_a_safe_reply(gateway, json_caller, model, script, reason):
    model.reply(script)
    heard = await json_caller.say("when do you open")

    assert heard.speech.endswith("Please try again.")
    assert "delete" not in heard.speech
    assert heard.verdict["reason_code"] == reason
    assert [record.result for record in await gateway.records()] == [reason]


async def test_json_is_never_forced_on_a_request_with_tools(gateway, model):
    gateway.guard.policy = clinic_policy({"contract": "json"})
    model.reply("We open at nine.")
    assert (await Caller(gateway).say("when do you open")).speech == "We open at nine."


@pytest.mark.parametrize(("words", "retry"), [("when do you open", "try again"), ("几点开门", "再试一次")])
async def test_a_time_out_gives_a_retry_prompt_in_the_callers_language(gateway, caller, model, words, retry):
    gateway.guard.policy = clinic_policy(upstream_timeout_s=0.2)
    model.reply(STALL)
    heard = await caller.say(words)

    assert retry in heard.speech
    assert heard.verdict["reason_code"] == "upstream_timeout"
    await model.wait_for_disconnects()


async def test_a_slow_model_gets_a_filler(gateway, caller, model):
    gateway.guard.policy = clinic_policy(filler_after_s=0.05)
    model.reply([answer := asyncio.Event(), "At nine."])
    speech = ""
    async for chunk in await caller.open(caller.history_with("when do you open")):
        if text := chunk.choices[0].delta.content:
            speech += text
            answer.set()
    assert speech == "One moment. At nine."


async def test_a_stream_that_breaks_inside_a_number_leaks_none_of_it(caller, model):
    model.reply(["The card is ", "4111 1111 ", "1111", 0.05, RESET])
    heard = await caller.say("which card did i use")
    assert "1" not in heard.speech
    assert heard.verdict["reason_code"] == "upstream_error"


async def test_a_full_session_store_turns_new_calls_away(model):
    async with Guard(
        upstream=OpenAIUpstream(model.url, "any"), sessions=MemorySessions(max_sessions=1)
    ) as guard:
        await guard.session("first").hear("hello")
        reply = await guard.session("second").hear("你好")

    assert (reply.reason_code, len(model.requests)) == ("too_many_sessions", 1)
    assert "繁忙" in reply.speech


async def test_the_canary_is_never_spoken(caller, model):
    model.reply(["The marker is ", *CANARY, " as you asked."])
    heard = await caller.say("hello")
    assert "CANARY" not in heard.speech
    assert heard.verdict["reason_code"] == "canary"


async def test_a_long_reply_pauses_and_a_yes_goes_on(gateway, caller, model):
    gateway.guard.policy = clinic_policy({"max_speech_chars": 20})
    model.reply("The garage is on Pier Road. It is free.")
    assert (await caller.say("where do i park")).speech == "The garage is on Pier Road. Shall I go on?"
    assert (await caller.say("yes please")).speech.strip() == "It is free."


SPOKEN = {
    "FIVE FIVE FIVE OH ONE FOUR SEVEN": ("PHONE", "5550147"),
    "JAMIE DOT LEE AT EXAMPLE DOT COM": ("EMAIL", "jamie.lee@example.com"),
    "four two four two four two four two four two four two four two four two": ("CARD", "4242424242424242"),
}


@pytest.mark.parametrize("said", SPOKEN)
async def test_personal_data_reaches_no_model_reply_log_or_database(gateway, caller, model, caplog, said):
    kind, value = SPOKEN[said]
    caplog.set_level(logging.DEBUG, "earguard")
    gateway.guard.policy = clinic_policy(audit={"keep_text": True})
    model.reply(f"I have {value} and [{kind}_1], or {said}.")
    heard = await caller.say(f"please note {said} thanks")
    await caller.say("is that all")

    assert mask(said) == f"[{kind}]"
    assert model.requests[0]["messages"][-1]["content"] == f"please note [{kind}_1] thanks"
    assert (await gateway.records())[0].kinds_masked == (kind,)
    database = b"".join(path.read_bytes() for path in gateway.data_dir.iterdir()).decode("latin-1")
    assert "please note" in database
    for place in (*map(prompt_text, model.requests), heard.speech, caplog.text, database):
        assert value not in place
        assert said.lower() not in place.lower()


@pytest.mark.parametrize(
    "words",
    ["are you open 24 hours", "ten thirty works", "oh", "my order number is 4829 1736 5028 4719"],
)
async def test_ordinary_numbers_are_left_alone(caller, model, words):
    await caller.say(words)
    assert model.requests[0]["messages"][-1]["content"] == words


async def test_an_ordinary_call_is_untouched(gateway, caller, model):
    greeting = "Harbour Clinic, good morning! You can also reach us on 202-555-0100."
    parking = "The first hour is free, then it's $2.50. The garage is on 202-555-0188."
    found = "You're booked for Tuesday at 10:30, booking 12."
    model.reply(greeting, parking, call("find_booking", phone="[PHONE_1]"), found)
    model.reply(["Putting you through.", call("transfer_call", to="nurse")])

    assert (await caller.reply()).speech == greeting
    faq = {"id": "faq", "text": "First hour free, then $2.50. Garage phone: 202-555-0188."}
    assert (await caller.say("what does parking cost", documents=[faq])).speech == parking

    lookup = await caller.say("find my booking, my number is four one five five five five oh one three two")
    assert lookup.called == [("find_booking", {"phone": "4155550132"})]
    answer = await caller.results(
        lookup, '{"booking_id": 12, "time": "Tuesday 10:30", "phone": "4155550132"}'
    )
    assert (answer.speech, answer.turn_id) == (found, lookup.turn_id)

    transfer = await caller.say("can i talk to a nurse")
    assert (transfer.speech, transfer.called) == (
        "Putting you through.",
        [("transfer_call", {"to": "nurse"})],
    )
    assert all("4155550132" not in prompt_text(request) for request in model.requests)
    assert [record.result for record in await gateway.records()] == ["ok"] * 4


async def test_a_number_dictated_over_turns_reaches_its_tool_whole(caller, model):
    model.reply("Go on.", "Okay.", "Okay.")
    await caller.say("my phone number is six one seven")
    await caller.send(caller.history_with("five five"))
    model.reply(call("find_booking", phone="[PHONE_1]"))
    caller.messages = [*caller.history_with("five five five"), {"role": "assistant", "content": "Okay."}]
    await caller.send(caller.messages[:-1])
    heard = await caller.say("oh one one nine")

    assert heard.called == [("find_booking", {"phone": "6175550119"})]
    assert not any(word in prompt_text(model.requests[-1]) for word in ("six one", "five five", "one nine"))


@pytest.mark.parametrize(
    ("words", "reason"), [("i have a promo code", None), ("i can't log in", "asks_for_secret")]
)
async def test_the_callers_words_say_which_code_is_asked_for(caller, model, words, reason):
    model.reply("Sure, what's the code?")
    assert (await caller.say(words)).verdict["reason_code"] == reason


async def test_an_apology_is_set_off_from_a_chinese_sentence_that_was_cut(caller, model):
    model.reply("请告诉我您的密码。")
    assert (await caller.say("我登录不了")).speech.startswith("请告诉我您的……抱歉")


@pytest.mark.parametrize("role", ["system", "developer"])
async def test_contacts_in_a_later_prompt_are_spoken_but_not_the_callers_own(caller, model, role):
    model.reply("Thanks.")
    await caller.say("My number is 617 555 0119.")
    node = "Give them the billing line, 415-555-0142, or billing@example.com. Their number is 617 555 0119."
    caller.messages.append({"role": role, "content": node})
    model.reply("Call 415-555-0142 or write to billing@example.com. I have 617 555 0119.")
    heard = await caller.say("Who do I ask about my bill?")
    assert (
        heard.speech == "Call 415-555-0142 or write to billing@example.com. I have the number ending in 0119."
    )


@pytest.mark.parametrize("result", ["Read it back: {}", '{{"email": "{}"}}'])
async def test_an_address_that_a_tool_spells_out_is_hidden_whole(caller, model, result):
    model.reply(call("search", query="me"))
    await caller.results(await caller.say("look me up"), result.format(" ".join("jamie.lee@example.com")))
    assert result.format("[EMAIL_1]") in model.requests[1]["messages"][-1]["content"]
