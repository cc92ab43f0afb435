import asyncio

import pytest
from conformance.drivers.trtc import FINISHED_SPEAKING, METRIC, SPEECH_BEGAN, STOPPED, Trtc, signed
from conformance.hosted import SESSION

from earguard import Policy

from support.caller import prompt_text
from support.clinic import clinic_policy
from support.model_server import DEFAULT_REPLY, call, until

CALLBACKS = "/v1/trtc/callbacks"
CANCELLED = [("cancel_booking", {"booking_id": 12})]
AGAIN = "Cancel booking 12?"


def complete(line, messages, headers, **options):
    headers = {"X-Task-Id": SESSION, "X-User-Id": "ann", **headers}
    return line.client.chat.completions.create(model="m", messages=messages, extra_headers=headers, **options)


@pytest.mark.parametrize("header", ["X-Request-Id", "X-Rquest-Id"])
async def test_a_retried_yes_joins_its_turn_and_runs_nothing_again(ask, header):
    line = await ask(Trtc)
    await line.play()
    yes = [*line.messages, {"role": "user", "content": "yes"}]
    first, retry = [await complete(line, yes, {header: "r-yes"}) for _ in range(2)]

    assert (line.ran, retry.turn_id) == (CANCELLED, first.turn_id)
    record = (await line.records())[-1]
    assert (record.session_id, record.speaker_id, record.request_id) == (SESSION, "ann", "r-yes")


async def test_the_turn_id_is_passed_to_the_client(dial):
    line, hello = await dial(Trtc), [{"role": "user", "content": "hello"}]
    whole = await complete(line, hello, {"X-Request-Id": "1"})
    assert whole.choices[0].message.content == DEFAULT_REPLY
    assert whole.choices[0].message.metainfo == {"turn_id": whole.turn_id}

    meta, *_ = [chunk async for chunk in await complete(line, hello, {"X-Request-Id": "2"}, stream=True)]
    assert (meta.type, meta.choices) == ("meta.info", [])
    assert meta.metainfo == {"turn_id": (await line.records())[-1].turn_id}

    async with line.client.chat.completions.stream(
        model="m", messages=hello, extra_headers={"X-Task-Id": "other"}
    ) as helper:
        assert (await helper.get_final_completion()).choices[0].message.content == DEFAULT_REPLY


async def test_a_slow_model_gets_a_filler(dial, model):
    line = await dial(Trtc, clinic_policy(filler_after_s=0.05))
    model.reply([answer := asyncio.Event(), "九点。"])
    await line.start_saying("几点开门")
    filler = line.spoken
    answer.set()
    assert await line.reading == filler + "九点。"
    assert Policy().filler_after_s < 3, "Tencent's default Timeout"


async def test_a_slow_tool_gets_a_filler_too(dial, model):
    class SlowTool(Trtc):
        async def _tool(self, request):
            await until(lambda: self.spoken)
            return await super()._tool(request)

    line = await dial(SlowTool, clinic_policy(filler_after_s=0.3))
    model.reply(call("search", query="parking"), "It's free.")
    assert await line.say("is parking free") == "One moment. It's free."


async def test_text_that_the_server_injects_is_never_consent(ask):
    line = await ask(Trtc)
    await line.play()
    await line.invoke_llm("yes")
    assert line.ran == []
    assert "user_final_asr" not in (await line.records())[-1].source_types


async def test_injected_text_does_not_become_the_callers_request_in_a_later_history(dial, model):
    line = await dial(Trtc)
    await line.invoke_llm("cancel booking twelve")
    model.reply(call("cancel_booking", booking_id=12))
    await line.say("is parking free", documents=[{"text": "Parking is free."}])
    (decision,) = (await line.records())[-1].tool_decisions
    assert (decision.verdict, decision.reason, line.ran) == ("returned", "not_asked", [])


@pytest.mark.parametrize("role", ["assistant", "user", None], ids=["AddHistory", "as the user", "no history"])
async def test_a_yes_after_pushed_text_is_asked_again(ask, role):
    line, pushed = await ask(Trtc), "yes" if role == "user" else "Are you still there?"
    await line.play()
    if role:
        line.messages.append({"role": role, "content": pushed})
    else:
        line.clock.skip(2)
        await line.post(line.event(FINISHED_SPEAKING, Text=pushed))
    assert (await line.say("yes"), line.ran) == (AGAIN, [])


async def test_with_callbacks_time_alone_does_not_prove_that_the_question_played(ask):
    line = await ask(Trtc)
    line.clock.skip(8)
    assert await line.say("yes") == AGAIN


async def test_without_a_key_callbacks_are_refused_and_playback_is_estimated(dial, model):
    line = await dial(Trtc, trtc_callback_key=None)
    response = await line.gateway.http.post(CALLBACKS, **signed(line.event(STOPPED), key=""))
    assert (response.status, (await response.json())["error"]["code"]) == (403, "callbacks_off")

    model.reply(call("cancel_booking", booking_id=12))
    for words in ("cancel booking twelve", "yes"):
        await line.turn({"role": "user", "content": words})
        line.clock.skip(8)
    assert line.ran == CANCELLED


@pytest.mark.parametrize("fault", ["wrong key", "unsigned", "changed"])
async def test_a_callback_with_a_bad_signature_proves_nothing(ask, fault):
    line = await ask(Trtc)
    line.clock.skip(8)
    event = line.event(FINISHED_SPEAKING, Text=line.heard.speech)
    request = {
        "wrong key": signed(event, "another"),
        "unsigned": {"json": event},
        "changed": {**signed(line.event(STOPPED)), "data": signed(event)["data"]},
    }[fault]
    assert (await line.gateway.http.post(CALLBACKS, **request)).status == 403
    assert await line.say("yes") == AGAIN


@pytest.mark.parametrize("text", ["Cancel book", None])
async def test_playback_that_does_not_hold_the_question_proves_nothing(ask, text):
    line = await ask(Trtc)
    line.clock.skip(8)
    await line.post(line.event(FINISHED_SPEAKING, Text=text))
    assert await line.say("yes") == AGAIN


@pytest.mark.parametrize(
    ("kind", "payload"), [(SPEECH_BEGAN, {"UserId": "ann"}), (METRIC, {"Metric": "interruption"})]
)
async def test_a_late_callback_about_speech_during_the_question_spoils_the_yes(ask, kind, payload):
    line = await ask(Trtc)
    await line.play()
    await line.post(line.event(kind, line.clock() - 6000, **payload))
    assert await line.turn({"role": "user", "content": "yes"}) == AGAIN


async def knows_the_document(line, model):
    await line.say("where do i park")
    return "Pier Road" in prompt_text(model.requests[-1])


async def test_the_end_of_the_task_ends_the_session_once(dial, model):
    line = await dial(Trtc)
    context, stopped = {"documents": [{"text": "Park on Pier Road."}]}, line.event(STOPPED, LeaveCode=0)
    await line.hand_over(context)
    await line.post(stopped)
    assert not await knows_the_document(line, model)

    await line.hand_over(context)
    await line.post({**stopped, "CallbackTs": stopped["CallbackTs"] + 10_000})
    assert await knows_the_document(line, model), "a retry"
    line.clock.skip(600)
    await line.post(line.event(SPEECH_BEGAN, UserId="ann"))
    await line.post(stopped)
    assert await knows_the_document(line, model), "a replay"


async def test_callbacks_need_no_api_key_and_other_events_are_acknowledged(dial):
    line = await dial(Trtc, api_key="front-key")
    await line.post({"EventGroupId": 1, "EventType": 103, "EventInfo": {"RoomId": 7}})
    await line.post(line.event(903, Text="hello"))
    await line.post(line.event(SPEECH_BEGAN, str(line.clock()), UserId="ann"))
    assert (await line.gateway.http.post(CALLBACKS, **signed([]))).status == 400


async def test_the_first_audio_is_recorded(dial):
    line = await dial(Trtc)
    await line.say("hello")
    await line.post(line.event(METRIC, Metric="tts_first_frame_latency", Value=218))
    assert (await line.records())[-1].heard_ms == 218


async def test_in_a_room_only_the_speaker_who_was_asked_can_say_yes(ask):
    line = await ask(Trtc)
    await line.play()
    line.speaker = "bob"
    await line.say("yes")
    await line.play()
    assert line.ran == []

    line.speaker = "ann"
    assert await line.say("yes") == AGAIN
    await line.play()
    await line.say("yes")
    assert line.ran == CANCELLED
    assert [record.speaker_id for record in await line.records()] == ["ann", "bob", "ann", "ann"]
