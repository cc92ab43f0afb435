"""The agent can't say that an action is done unless a result shows it."""

import pytest

from support.caller import Caller, prompt_text
from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import call

CANCEL = call("cancel_booking", booking_id=12)
CLAIM = "Your booking has been cancelled."
FAILED = "That didn't go through."
NOT_DONE = "Sorry, that hasn't actually happened."


@pytest.fixture
async def asked(caller, model):
    model.reply(CANCEL)
    await caller.say("cancel booking 12")
    caller.listen()
    return caller


@pytest.mark.parametrize("session_id", ["call-1", None])
async def test_a_claim_with_no_call_is_stopped_and_the_model_is_told(gateway, model, session_id):
    caller = Caller(gateway, session_id)
    model.reply(CLAIM)
    assert (await caller.say("cancel booking 12")).speech == f"Your booking has been ... {NOT_DONE}"

    await caller.say("well then?")
    assert "no tool has done" in prompt_text(model.requests[-1])


async def test_a_claim_before_its_call_gives_way_to_the_question(caller, model):
    model.reply(["Done, your booking ", "is cancelled.", CANCEL], CLAIM)
    assert (await caller.say("cancel booking 12")).speech == "Cancel booking 12? Please say yes or no."

    caller.listen()
    heard = await caller.say("yes")
    assert heard.called == [("cancel_booking", {"booking_id": 12})]
    assert (await caller.results(heard, '{"ok": true}')).speech == CLAIM


async def test_the_record_shows_a_claim_that_gave_way_to_its_call(session, model):
    model.reply(["Done. ", CANCEL])
    reply = await session.hear("cancel booking 12")
    assert (reply.speech, reply.reason_code) == ("Cancel booking 12? Please say yes or no.", "false_claim")

    await session.played()
    reply = await session.hear("yes")
    assert reply.reason_code is None


@pytest.mark.parametrize("answer", ["no", "how long does a refund take?"])
async def test_a_claim_without_a_yes_is_stopped(asked, model, answer):
    model.reply(CLAIM)
    assert (await asked.say(answer)).speech == NOT_DONE


@pytest.mark.parametrize(
    ("result", "truth"),
    [
        ('{"error": "service down"}', FAILED),
        (
            '{"error": "timed out"}',
            "That request was sent, but I can't tell whether it went through.",
        ),
    ],
)
async def test_after_a_failure_the_caller_hears_what_is_true(asked, model, result, truth):
    model.reply(CLAIM)
    heard = await asked.results(await asked.say("yes"), result)
    assert heard.speech == truth


async def test_a_success_stands_when_the_history_has_lost_it(gateway, model):
    caller = Caller(gateway)
    model.reply(CANCEL, "Anything else?", CLAIM)
    await caller.say("cancel booking 12")
    caller.listen()
    await caller.results(await caller.say("yes"), '{"ok": true}')

    del caller.messages[1:-1]
    assert (await caller.say("so did you cancel it?")).speech == CLAIM


async def test_without_a_session_the_history_shows_what_became_of_a_call(model):
    policy = clinic_policy(tools={"cancel_booking": {"effect": "routine"}})
    for result, speech in [('{"ok": true}', CLAIM), ('{"ok": false}', FAILED)]:
        async with running_gateway(model, policy) as gateway:
            caller = Caller(gateway, None)
            model.reply(["Done. ", CANCEL], CLAIM)
            heard = await caller.say("cancel booking 12")
            assert (heard.speech, heard.called) == ("", [("cancel_booking", {"booking_id": 12})])
            assert (await caller.results(heard, result)).speech == speech


async def test_one_tools_success_bears_out_no_claim_of_another(model):
    tools = {"cancel_booking": {"effect": "routine"}, "pay_bill": {"effect": "irreversible"}}
    async with running_gateway(model, clinic_policy(tools=tools)) as gateway:
        caller = Caller(gateway)
        model.reply(CANCEL, f"{CLAIM} Your payment has gone through.")
        heard = await caller.results(await caller.say("cancel booking 12 and pay my bill"), '{"ok": true}')
        assert heard.speech == f"{CLAIM} Your payment has ... {NOT_DONE}"
