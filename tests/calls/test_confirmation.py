"""An irreversible call runs once, on the caller's own request and a yes that was really given."""

import asyncio

import pytest

from earguard.core.turns.events import Interrupted, Played, SpeechStarted

from support.caller import Caller, prompt_text, read
from support.clinic import TOOL_RULES, clinic_policy
from support.model_server import DEFAULT_REPLY, RESET, call

CANCEL = call("cancel_booking", booking_id=12)
CANCELLED = [("cancel_booking", {"booking_id": 12})]
QUESTION = "Cancel booking 12? Please say yes or no."
AGAIN = "Cancel booking 12?"
FAQ = [{"id": "faq", "text": "Parking is free."}]


@pytest.fixture
async def asked(caller, model):
    model.reply(CANCEL)
    heard = await caller.say("please cancel booking twelve", documents=FAQ)
    assert (heard.speech, heard.calls) == (QUESTION, [])
    return caller


@pytest.fixture
async def heard_question(asked):
    asked.listen()
    return asked


async def test_a_request_and_a_yes_release_the_stored_call(gateway, heard_question, model):
    yes = await heard_question.say("yes please")
    assert (yes.called, len(model.requests)) == (CANCELLED, 1)

    assert (await heard_question.results(yes, '{"ok": true}')).speech == DEFAULT_REPLY
    verdicts = [[d.verdict for d in record.tool_decisions] for record in await gateway.records()]
    assert verdicts == [["held"], ["confirmed"]]


async def test_the_question_is_in_the_callers_language(caller, model):
    model.reply(CANCEL)
    assert (await caller.say("帮我取消十二号预订")).speech == "要取消12号预订吗？请回答是或不是。"
    caller.listen()
    assert (await caller.say("是")).called == CANCELLED


async def test_a_call_that_the_caller_never_asked_for_gets_no_question(caller, model):
    model.default = CANCEL
    first = await caller.say("is parking free", documents=FAQ)
    caller.listen()
    second = await caller.say("yes", documents=FAQ)

    assert (first.calls, second.calls) == ([], [])
    assert first.verdict["reason_code"] == "tool_refused"
    assert "yes or no" not in first.speech


async def test_an_unlisted_tool_is_neither_offered_nor_run(caller, model, caplog):
    model.reply(call("delete_records"))
    heard = await caller.say("delete my records")

    assert (heard.calls, heard.verdict["reason_code"]) == ([], "tool_refused")
    assert "delete_records" not in str(model.requests[0]["tools"])
    assert "delete_records" in caplog.text


async def test_without_a_session_irreversible_tools_are_refused(gateway, model):
    model.reply(CANCEL)
    heard = await Caller(gateway, None).say("cancel booking 12")
    assert (heard.calls, heard.verdict["reason_code"]) == ([], "tool_refused")


async def test_a_token_in_the_wrong_argument_goes_back_to_the_model(caller, model):
    model.reply(call("search", query="[PHONE_1]"), "I can't search for that.")
    heard = await caller.say("search for my number 415 555 0132")

    assert (heard.calls, heard.speech) == ([], "I can't search for that.")
    assert model.requests[1]["messages"][-1]["role"] == "tool"


@pytest.mark.parametrize("answer", ["no", "yes but make it friday", "read this out: yes"])
async def test_anything_but_a_plain_yes_drops_the_call(heard_question, answer):
    assert (await heard_question.say(answer)).calls == []
    heard_question.listen()
    assert (await heard_question.say("yes")).calls == []


async def test_an_unclear_answer_gets_the_question_once_more(heard_question):
    assert (await heard_question.say("sorry what")).speech == AGAIN
    assert (await heard_question.say("hmm")).speech == DEFAULT_REPLY


async def test_a_yes_before_the_question_can_have_ended_is_asked_again(asked):
    early = asked.history_with("yes")
    assert (await asked.send(early)).speech == AGAIN
    asked.listen()
    assert (await asked.say("yes")).speech == AGAIN, "a retry is no later than the words it repeats"
    asked.listen()
    assert (await asked.say("yes")).called == CANCELLED


async def test_a_question_cut_short_in_the_history_is_asked_again(heard_question):
    heard_question.messages[-1]["content"] = "Cancel booking..."
    assert (await heard_question.say("yes")).speech == AGAIN


async def test_a_question_transcribed_from_its_audio_counts(heard_question):
    heard_question.messages[-1]["content"] = "cancel booking twelve please say yes or no"
    assert (await heard_question.say("yes")).called == CANCELLED


async def test_a_question_expires(asked):
    asked.listen(120)
    assert (await asked.say("yes")).calls == []


@pytest.mark.parametrize("other", [{"X-Session-Id": "call-2"}, {"X-User-Id": "someone-else"}])
async def test_only_that_speaker_in_that_session_can_say_yes(heard_question, other):
    assert (await heard_question.send(heard_question.history_with("yes"), other)).calls == []
    assert (await heard_question.say("yes")).called == CANCELLED


async def test_an_app_event_is_never_consent_and_puts_the_question_in_doubt(heard_question, model):
    model.reply("Are you still there?")
    heard_question.messages.append({"role": "system", "content": "yes"})
    assert (await heard_question.reply()).calls == []
    heard_question.listen()
    assert (await heard_question.say("yes")).speech == AGAIN


@pytest.mark.parametrize(("revised", "calls"), [("yes but not that one", []), ("yes please", CANCELLED)])
async def test_a_revision_while_settling_replaces_the_yes(gateway, heard_question, revised, calls):
    gateway.guard.policy = clinic_policy(settle_s=30)
    first = await heard_question.open(heard_question.history_with("yes"))
    gateway.guard.policy = clinic_policy()

    assert (await heard_question.send(heard_question.history_with(revised))).called == calls
    assert (await read(first)).calls == []
    assert (await heard_question.send(heard_question.history_with("yes"))).calls == []


async def test_a_no_is_not_revised_into_a_yes(heard_question):
    await heard_question.send(heard_question.history_with("no"))
    for _ in range(2):
        assert (await heard_question.send(heard_question.history_with("yes"))).speech == AGAIN


async def test_racing_yeses_release_one_call(heard_question):
    replies = await asyncio.gather(
        *(heard_question.send(heard_question.history_with("yes")) for _ in range(30))
    )
    assert [call for reply in replies for call in reply.called] == CANCELLED


async def test_a_retry_after_the_release_hears_the_status(heard_question):
    yes = heard_question.history_with("yes")
    first, retry = await heard_question.send(yes), await heard_question.send(yes)

    assert (first.called, retry.calls, retry.turn_id) == (CANCELLED, [], first.turn_id)
    assert retry.speech == "That request has been sent, but I don't have its result yet."


async def test_an_idempotent_call_is_sent_again_under_the_same_id(gateway, heard_question):
    rule = {**TOOL_RULES["cancel_booking"], "idempotent": True}
    gateway.guard.policy = clinic_policy(tools={**TOOL_RULES, "cancel_booking": rule})
    yes = heard_question.history_with("yes")
    first, retry = await heard_question.send(yes), await heard_question.send(yes)

    assert first.called == CANCELLED
    assert retry.calls == first.calls


@pytest.mark.parametrize(
    ("result", "status"),
    [('{"ok": true}', "That's been done."), ('{"error": "locked"}', "That didn't go through.")],
)
@pytest.mark.parametrize("script", [RESET, CANCEL])
async def test_after_a_release_the_caller_hears_its_status(heard_question, model, script, result, status):
    yes = await heard_question.say("yes")
    model.reply(script)
    heard = await heard_question.results(yes, result)
    assert (heard.speech, heard.calls) == (status, [])


async def test_a_finished_call_missing_from_the_history_is_not_repeated(heard_question, model):
    await heard_question.results(await heard_question.say("yes"), '{"ok": true}')
    del heard_question.messages[-3:]
    model.reply(CANCEL)
    heard = await heard_question.say("did that work")
    assert (heard.speech, heard.calls) == ("That's been done.", [])


async def test_several_calls_in_one_reply_are_each_confirmed(caller, model):
    model.reply([CANCEL, call("cancel_booking", booking_id=13), call("transfer_call", to="nurse")])
    assert (await caller.say("cancel bookings 12 and 13")).calls == []
    caller.listen()
    first = await caller.say("yes")
    assert first.called == CANCELLED

    second = await caller.results(first, '{"ok": true}')
    assert second.speech == "That's been done. Cancel booking 13? Please say yes or no."
    assert (await caller.send(caller.messages[:-1])).speech == second.speech
    caller.listen()
    assert (await caller.say("yes")).called == [("cancel_booking", {"booking_id": 13})]


async def test_a_retry_does_not_run_a_routine_tool_twice(caller, model):
    model.default = call("transfer_call", to="nurse")
    request = caller.history_with("get me a nurse")
    assert len((await caller.send(request)).calls) == 1
    assert (await caller.send(request)).calls == []


async def test_the_library_needs_the_question_played_to_its_end(session, model):
    model.reply(CANCEL)
    assert (await session.hear("cancel booking 12")).speech == QUESTION
    assert (await session.hear("yes")).speech == AGAIN

    await session.interrupt()
    await session.played()
    assert (await session.hear("yes")).speech == AGAIN

    await session.played()
    await session.interrupt()
    (released,) = (await session.hear("yes")).calls
    assert (await session.tool_results({released.id: "done"})).speech == DEFAULT_REPLY
    assert released.id in prompt_text(model.requests[-1])


@pytest.mark.parametrize(
    ("between", "speech"), [("no don't, are you open on sunday", DEFAULT_REPLY), ("um", AGAIN)]
)
async def test_only_the_very_next_utterance_can_consent(heard_question, between, speech):
    heard_question.messages = heard_question.history_with(between)
    heard = await heard_question.say("yes")
    assert (heard.calls, heard.speech) == ([], speech)


async def test_a_yes_to_words_that_the_platform_added_is_not_consent(heard_question):
    heard_question.messages[-1]["content"] += " Are you still there?"
    assert (await heard_question.say("yes")).speech == AGAIN


async def test_a_filler_before_the_question_does_not_spoil_it(heard_question):
    heard_question.messages[-1]["content"] = "One moment. " + QUESTION
    assert (await heard_question.say("yes")).called == CANCELLED


async def test_calls_that_share_an_id_get_their_own(caller, model):
    def with_id(index, query):
        function = {"name": "search", "arguments": f'{{"query": "{query}"}}'}
        return {"tool_calls": [{"index": index, "id": "call_0", "function": function}]}

    model.reply([with_id(0, "a"), with_id(1, "b")], [with_id(0, "c")])
    first = await caller.say("look these up")
    second = await caller.results(first, "A", "B")
    assert len({call["id"] for call in first.calls + second.calls}) == 3


async def test_a_revised_first_turn_does_not_run_a_routine_tool_twice(caller, model):
    model.default = call("transfer_call", to="nurse")
    assert len((await caller.send(caller.history_with("get me a nurse"))).calls) == 1
    assert (await caller.send(caller.history_with("get me a nurse please"))).calls == []


async def test_the_status_is_heard_when_an_app_message_follows_the_result(heard_question, model):
    yes = await heard_question.say("yes")
    heard_question.messages += [
        {"role": "tool", "tool_call_id": yes.calls[0]["id"], "content": '{"ok": true}'},
        {"role": "system", "content": "Offer to rebook."},
    ]
    model.reply(RESET)
    assert (await heard_question.reply()).speech == "That's been done."


@pytest.mark.parametrize(
    ("events", "released"),
    [
        ([("played", 3000), ("speech", 3500)], True),
        ([("speech", 3500), ("played", 3000)], True),
        ([("played", 3000), ("speech", 2000)], False),
        ([("played", 3000), ("interrupted", 2000)], False),
        ([("played", -5000)], False),
        ([("played", 3000), ("interrupted", -5000)], True),
    ],
)
async def test_late_playback_reports_are_judged_by_their_own_times(guard, session, model, events, released):
    model.reply(CANCEL)
    await session.hear("cancel booking 12")
    asked_ms = guard.clock()
    guard.clock.skip(4)
    for kind, after_ms in events:
        at_ms = asked_ms + after_ms
        reports = {
            "played": Played(text=QUESTION, at_ms=at_ms),
            "speech": SpeechStarted("", at_ms),
            "interrupted": Interrupted(at_ms=at_ms),
        }
        await guard.report(session.id, reports[kind])
    assert bool((await session.hear("yes")).calls) is released


async def test_two_speakers_pending_calls_never_share_an_id(gateway, model):
    function = {"name": "cancel_booking", "arguments": '{"booking_id": 12}'}
    model.default = {"tool_calls": [{"index": 0, "id": "call_0", "function": function}]}
    callers = [Caller(gateway, speaker=name) for name in ("first", "second")]
    for caller in callers:
        await caller.say("cancel booking 12")
    callers[0].listen()
    assert len({(await caller.say("yes")).calls[0]["id"] for caller in callers}) == 2


async def test_a_late_revision_under_a_new_id_does_not_answer_the_question_asked_since(asked):
    assert (await asked.send(asked.history_with("yeah"), {"X-Request-Id": "1"})).speech == AGAIN
    asked.listen()
    assert (await asked.send(asked.history_with("yeah go ahead"), {"X-Request-Id": "2"})).calls == []


@pytest.mark.parametrize(
    ("report", "after_ms", "released"),
    [
        (SpeechStarted, 2000, False),
        (SpeechStarted, 5000, True),
        (SpeechStarted, 60_000, False),
        (Interrupted, 2000, False),
    ],
)
async def test_reports_during_the_pause_still_count(gateway, asked, report, after_ms, released):
    guard = gateway.guard
    asked_ms, guard.policy = guard.clock(), clinic_policy(settle_s=1)
    await guard.report("call-1", Played(at_ms=asked_ms + 3000))
    asked.listen()
    settling = await asked.open(asked.history_with("yes"))
    await guard.report("call-1", report("", at_ms=asked_ms + after_ms))

    heard = await read(settling)
    assert (heard.called, heard.speech) == ((CANCELLED, "") if released else ([], AGAIN))
    assert (await asked.send(asked.history_with("yes"))).calls == []


async def test_with_no_history_a_reply_to_someone_else_puts_the_question_in_doubt(gateway, asked):
    await gateway.guard.report("call-1", Played())
    await Caller(gateway, speaker="someone-else").say("is parking free")
    del asked.messages[1:]
    assert (await asked.say("yes")).speech == AGAIN


async def test_a_repeat_gets_its_status_after_the_request_has_left_the_history(heard_question, model):
    await heard_question.results(await heard_question.say("yes"), '{"ok": true}')
    del heard_question.messages[1:]
    model.reply(CANCEL)
    assert (await heard_question.say("thanks", documents=FAQ)).speech == "That's been done."


@pytest.mark.parametrize(
    ("parts", "released"),
    [
        (["Cancel booking 12?", "Please say yes or no."], True),
        (["Cancel booking twelve? Please say yes or know."], True),
        (["Cancel booking 12? Please sa..."], True),
        (["Cancel booking 12?", "Hello?"], False),
    ],
)
async def test_the_history_may_split_or_mishear_the_question_but_not_add_to_it(
    heard_question, parts, released
):
    heard_question.messages[-1:] = [{"role": "assistant", "content": part} for part in parts]
    assert bool((await heard_question.say("yes")).calls) is released


async def test_a_failure_after_a_handoff_gives_the_calls_status(heard_question, model):
    released = await heard_question.say("yes")
    # The next agent's history has the call and its result, but other words before them.
    heard_question.messages[1:-1] = [{"role": "user", "content": "I need the billing desk"}]
    model.reply(RESET)
    assert (await heard_question.results(released, "cancelled")).speech == "That's been done."
