"""A yes to the agent's own read-back confirms a call, on the evidence that earguard's own question needs."""

import json

import pytest

from earguard.core.turns.events import Interrupted, Played, SpeechStarted

from support.caller import Caller
from support.clinic import TOOL_RULES, clinic_policy
from support.gateway import running_gateway
from support.model_server import call

CANCEL, CANCEL_34 = (call("cancel_booking", booking_id=number) for number in (12, 34))
CANCELLED = [("cancel_booking", {"booking_id": 12})]
READ_BACK = "Shall I go ahead and cancel booking 12?"
QUESTION = "Cancel booking 12? Please say yes or no."
FAQ = [{"id": "faq", "text": "Parking is free."}]
PROSE = json.dumps({"note": "Our car park is closed this week, so please tell your callers to come by bus."})
ALWAYS_ASK = {**TOOL_RULES, "cancel_booking": {**TOOL_RULES["cancel_booking"], "confirm_by": "guard"}}


async def read_back(caller, model, text=READ_BACK, wish="please cancel booking twelve", **earguard):
    model.reply(text)
    heard = await caller.say(wish, **earguard)
    caller.listen()
    return heard


async def agree(caller, model, *calls, words="Yes please."):
    model.reply(*calls)
    return await caller.say(words)


async def test_one_yes_is_enough_and_the_audit_says_whose_question_it_was(gateway, caller, model):
    await read_back(caller, model)
    yes = await agree(caller, model, CANCEL)
    assert (yes.speech, yes.called) == ("", CANCELLED)
    decision = (await gateway.records())[-1].tool_decisions[0]
    assert (decision.verdict, decision.reason) == ("confirmed", "read_back")


@pytest.mark.parametrize("words", ["No.", "Yes, if it's free.", "Hmm.", "Yes, booking 34."])
async def test_only_a_plain_yes_counts(caller, model, words):
    await read_back(caller, model)
    assert (await agree(caller, model, CANCEL, words=words)).speech == QUESTION


async def test_a_yes_before_the_read_back_can_have_ended_does_not_count(caller, model):
    model.reply(READ_BACK)
    await caller.say("please cancel booking twelve")
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


@pytest.mark.parametrize("kept", ["Shall I go ahead and", f"{READ_BACK} Are you still there?"])
async def test_the_history_must_end_in_the_read_back(caller, model, kept):
    await read_back(caller, model)
    caller.messages[-1]["content"] = kept
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


@pytest.mark.parametrize(
    ("played", "counts"),
    [(["Thanks.", READ_BACK], True), (["Thanks."], False), ([READ_BACK, "Can you hear me?"], False)],
)
async def test_playback_is_followed_sentence_by_sentence(gateway, caller, model, played, counts):
    model.reply(f"Thanks. {READ_BACK}")
    heard = await caller.say("please cancel booking twelve")
    for text in played:
        caller.listen(0.1)
        await gateway.guard.report("call-1", Played(heard.turn_id, text, gateway.guard.clock()))
    assert bool((await agree(caller, model, CANCEL)).calls) is counts


async def test_a_barge_in_voids_it(gateway, caller, model):
    await read_back(caller, model)
    await gateway.guard.report("call-1", Interrupted())
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


async def test_untrusted_text_voids_it_even_once_it_has_left_the_prompt(caller, model):
    await read_back(caller, model, documents=FAQ)
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


@pytest.mark.parametrize(("result", "called"), [('{"open": true}', CANCELLED), (PROSE, [])])
async def test_a_look_up_may_come_between_unless_it_brings_prose(caller, model, result, called):
    await read_back(caller, model)
    looking = await agree(caller, model, call("search", query="hours"))
    model.reply(CANCEL)
    assert (await caller.results(looking, result)).called == called


async def test_more_speech_during_a_look_up_puts_the_yes_in_doubt(gateway, caller, model):
    await read_back(caller, model)
    looking = await agree(caller, model, call("search", query="hours"))
    caller.listen(1)
    await gateway.guard.report("call-1", SpeechStarted("", gateway.guard.clock()))
    model.reply(CANCEL)
    assert (await caller.results(looking, '{"open": true}')).speech == QUESTION


async def test_one_read_back_covers_each_of_its_calls_once(caller, model):
    await read_back(caller, model, "Shall I cancel bookings 12 and 34?", "cancel bookings 12 and 34")
    first = await agree(caller, model, CANCEL)
    model.reply(CANCEL_34)
    second = await caller.results(first, '{"ok": true}')
    model.reply(CANCEL)
    third = await caller.results(second, '{"ok": true}')
    assert [first.called, second.called, third.called] == [
        CANCELLED,
        [("cancel_booking", {"booking_id": 34})],
        [],
    ]


async def test_a_call_that_was_not_read_back_waits_for_its_own_question(caller, model):
    await read_back(caller, model, wish="cancel bookings 12 and 34")
    yes = await agree(caller, model, [CANCEL, CANCEL_34])
    assert yes.called == CANCELLED
    assert "Cancel booking 34?" in (await caller.results(yes, '{"ok": true}')).speech


async def test_a_retry_does_not_release_it_again(caller, model):
    await read_back(caller, model)
    await agree(caller, model, CANCEL)
    model.default = CANCEL
    assert not (await caller.send(caller.messages[:-1])).calls


async def test_a_later_turn_needs_its_own_question(caller, model):
    await read_back(caller, model)
    await agree(caller, model, "One moment.")
    caller.listen()
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


async def test_confirm_by_guard_always_asks_and_only_once(model):
    async with running_gateway(model, clinic_policy(tools=ALWAYS_ASK)) as gateway:
        caller = Caller(gateway)
        await read_back(caller, model)
        assert (await agree(caller, model, CANCEL)).speech == QUESTION
        caller.listen()
        assert (await caller.say("Yes, I just said yes")).called == CANCELLED


async def test_a_reload_to_confirm_by_guard_voids_it(gateway, caller, model):
    await read_back(caller, model)
    gateway.guard.policy = clinic_policy(tools=ALWAYS_ASK)
    assert (await agree(caller, model, CANCEL)).speech == QUESTION


async def test_the_model_learns_what_was_pending_when_a_detail_is_changed(caller, model):
    await read_back(caller, model, CANCEL)
    heard = await agree(caller, model, CANCEL_34, words="No, make it thirty four")

    pending, note, question, answer = [
        each for each in model.requests[-1]["messages"] if each["role"] != "system"
    ][-4:]
    assert json.loads(pending["tool_calls"][0]["function"]["arguments"]) == {"booking_id": 12}
    assert "detail changed" in note["content"]
    assert (question["content"], answer["content"]) == (QUESTION, "No, make it thirty four")
    assert heard.speech == "Cancel booking 34? Please say yes or no."


@pytest.mark.parametrize("question", [READ_BACK, CANCEL])
@pytest.mark.parametrize("words", ["DTMF: 1", "Yes, and can you text me a receipt?", "Yes, Tamsin. 😊"])
async def test_a_real_yes_answers_either_question(caller, model, question, words):
    await read_back(caller, model, "Hello, this is Tamsin.", "hello")
    await read_back(caller, model, question)
    assert (await agree(caller, model, CANCEL, words=words)).called == CANCELLED
