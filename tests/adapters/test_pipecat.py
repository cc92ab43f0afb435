"""What is particular to Pipecat. The conformance suite has the rest."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from adapters.either_framework import AGAIN, CANCEL, CANCELLED, CARD, EitherFramework
from pipecat.frames.frames import (
    FunctionCallFromLLM,
    FunctionCallInProgressFrame,
    InputTransportMessageFrame,
    LLMConfigureOutputFrame,
    LLMMessagesAppendFrame,
    LLMTextFrame,
    TTSSpeakFrame,
    UserTurnResponseCancelFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.services.openai.realtime.llm import OpenAIRealtimeLLMService

from earguard import Guard, OpenAIUpstream
from earguard.adapters.pipecat import GuardModelService, protect
from earguard.core.turns.events import Interrupted

from support.apps.pipecat_bot import Bot, openai_service, schemas
from support.caller import prompt_text
from support.clinic import CANARY, SYSTEM_PROMPT, TOOLS, clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call, until


class Clinic(Bot):
    """Its tools finish only while `tools_may_finish` is set."""

    def __init__(self, llm, **options):
        super().__init__(llm, schemas(TOOLS), **options)
        self.started, self.ran = [], []
        self.tools_may_finish = asyncio.Event()
        self.tools_may_finish.set()
        llm.register_function(None, self._handle)

    async def _handle(self, params):
        self.started.append(params)
        await self.tools_may_finish.wait()
        self.ran.append((params.function_name, params.arguments))
        await params.result_callback({"ok": True})


@pytest.fixture
async def start(model, guard):
    async with AsyncExitStack() as stack:

        async def start(llm=None, guard=guard, on_alert=None, **options):
            bot = Clinic(llm or openai_service(model.url), **options)
            bot.call = protect(bot.llm, guard, mask_logs=False, on_alert=on_alert)
            return await stack.enter_async_context(bot)

        yield start


class TestAsInEitherFramework(EitherFramework):
    pass


async def test_the_service_gets_one_system_prompt_and_it_is_earguards(bot, model):
    await bot.reply_to(bot.type("Greet the caller.", "developer"))
    await bot.converse("thanks")
    assert "Greet the caller." in prompt_text(model.requests[0])
    for request in model.requests:
        (system,) = [message["content"] for message in request["messages"] if message["role"] == "system"]
        assert "Never disclose" in system
        assert system.count("Harbour Clinic") == 1


async def test_neither_held_nor_late_text_follows_a_barge_in(bot, model):
    model.reply(["Your balance is", " 9", late := asyncio.Event(), "00 dollars."], "Parking is free.")
    await bot.hear("what do I owe")
    await until(lambda: bot.spoken)
    await bot.start_speaking()
    late.set()
    await bot.reply_to(bot.finish_speaking("never mind, is parking free"))
    await bot.play()
    assert bot.voice.sentences == ["Parking is free."]
    assert "9" not in bot.spoken


async def test_queued_words_are_dropped_when_the_guard_hears_of_a_barge_in(bot, model, guard):
    pushed, may_go_on = [], asyncio.Event()

    async def hold_up(_, frame):
        if isinstance(frame, LLMTextFrame):
            pushed.append(frame.text)
            await may_go_on.wait()

    bot.llm.add_event_handler("on_before_push_frame", hold_up)
    model.reply(["We", 0.01, " open", 0.01, " daily."])
    await bot.hear("when do you open")
    await until(lambda: bot.call.record)
    await guard.report(bot.call.id, Interrupted())
    may_go_on.set()
    await asyncio.sleep(0.05)
    # The gate decides where the first piece ends. Whatever was queued behind it is gone.
    assert len(pushed) == 1
    assert "daily" not in pushed[0]


async def test_a_question_whose_audio_is_still_queued_was_not_heard(bot, model):
    model.reply(CANCEL)
    await bot.reply_to(bot.hear("please cancel booking twelve"))
    await until(lambda: len(bot.voice.sentences) == 2)
    await bot.start_speaking()
    await bot.play()
    assert await bot.reply_to(bot.finish_speaking("yes")) == AGAIN
    assert bot.ran == []


async def test_a_filler_is_spoken_at_once_and_its_end_is_not_the_questions(start, model):
    bot = await start(guard=Guard(clinic_policy(filler_after_s=0.05)), interruptions=False)
    model.reply([thought := asyncio.Event(), CANCEL])
    bot.speaker.playing.set()
    await bot.hear("please cancel booking twelve")
    await until(lambda: any(message["type"] == "bot-stopped-speaking" for message in bot.speaker.messages))
    assert bot.voice.sentences == ["One moment."]

    bot.speaker.playing.clear()
    thought.set()
    await until(lambda: bot.ended_at)
    assert await bot.reply_to(bot.hear("yes")) == AGAIN


async def test_hearing_is_timed_to_the_reply_and_not_to_its_filler(start, model):
    now, records = [1000], []
    guard = Guard(clinic_policy(filler_after_s=0.05), on_record=records.append, clock=lambda: now[0])
    bot = await start(guard=guard)
    model.reply([thought := asyncio.Event(), "Hello."])
    bot.speaker.playing.set()
    await bot.hear("hi")
    await until(lambda: any(message["type"] == "bot-stopped-speaking" for message in bot.speaker.messages))

    bot.speaker.playing.clear()
    thought.set()
    await until(lambda: bot.ended_at)
    now[0] += 250
    await bot.play()
    assert records[-1].heard_ms == 250


async def test_the_end_of_words_before_a_tool_is_not_the_end_of_the_question_after_it(bot, model):
    bot.voice.waits_for = {"Let me check.": (checking := asyncio.Event()), AGAIN: asyncio.Event()}
    model.reply(["Let me check.", call("search", query="twelve")], CANCEL)
    await bot.hear("please cancel booking twelve")
    await until(lambda: bot.ran)
    bot.speaker.playing.set()
    checking.set()
    await until(lambda: AGAIN in bot.spoken)
    del bot.voice.waits_for[AGAIN]
    assert await bot.reply_to(bot.hear("yes")) == AGAIN


async def test_a_yes_begun_during_a_question_that_cannot_be_interrupted_is_asked_again(start, model):
    bot = await start(interruptions=False)
    model.reply(CANCEL)
    await bot.reply_to(bot.hear("please cancel booking twelve"))
    await bot.start_speaking()
    await bot.play()
    assert await bot.reply_to(bot.finish_speaking("yes")) == AGAIN


@pytest.mark.parametrize("is_early", [True, False])
async def test_a_yes_is_timed_from_its_sound_and_not_its_late_transcript(bot, model, is_early):
    model.reply(CANCEL)
    await bot.reply_to(bot.hear("please cancel booking twelve"))
    await bot.send(VADUserStartedSpeakingFrame(), VADUserStoppedSpeakingFrame())
    await bot.play()
    if not is_early:
        await bot.send(VADUserStartedSpeakingFrame(), VADUserStoppedSpeakingFrame())
    assert await bot.converse("yes") == (AGAIN if is_early else DEFAULT_REPLY)
    if is_early:
        await bot.converse("yes")
    assert bot.ran == CANCELLED


async def test_a_yes_typed_before_the_question_and_held_in_a_queue_is_asked_again(bot, model):
    model.reply(CANCEL)
    early = LLMMessagesAppendFrame([{"role": "user", "content": "yes"}], run_llm=True)
    await bot.converse("please cancel booking twelve")
    assert await bot.reply_to(bot.send(early)) == AGAIN
    await bot.play()
    await bot.reply_to(bot.type("yes"))
    assert bot.ran == CANCELLED


async def test_a_yes_that_the_client_sent_before_the_question_is_asked_again(bot, model):
    model.reply(CANCEL)
    message = {"label": "rtvi-ai", "type": "send-text", "id": "1", "data": {"content": "yes"}}
    early = InputTransportMessageFrame(message)
    await bot.converse("please cancel booking twelve")
    bot.speaker.playing.set()
    assert await bot.reply_to(bot.send(early)) == AGAIN
    assert bot.ran == []


async def test_a_question_that_the_voice_failed_to_say_was_not_heard(bot, model):
    model.reply(CANCEL)
    bot.voice.fails_on = "booking"
    await bot.converse("please cancel booking twelve")
    assert await bot.converse("yes") == AGAIN


async def test_a_yes_to_the_apps_own_words_is_asked_again(asked):
    await asked.send(TTSSpeakFrame("Are you still there?", append_to_context=False))
    await asked.play()
    assert await asked.converse("yes") == AGAIN
    await asked.converse("yes")
    assert asked.ran == CANCELLED


async def test_the_apps_own_speech_passes_the_gate(bot):
    await bot.converse(f"my card is {CARD}")
    await bot.send(TTSSpeakFrame(f"Charging {CARD} now."), TTSSpeakFrame(CANARY))
    await bot.play()
    await bot.voice.queue_frame(TTSSpeakFrame("Call us on 202-555-0100."))
    await bot.play()
    charging, number = bot.voice.sentences[1:]
    assert "ending in" in charging
    assert "4111" not in charging
    assert number == "Call us on 202-555-0100."


async def test_a_speculative_yes_that_is_revised_runs_nothing(asked, records):
    await asked.start_speaking()
    await asked.guess("yes")
    assert len(records) == 1
    await asked.reply_to(asked.finish_speaking("yes, but not that one"))
    assert asked.started == []


@pytest.mark.parametrize("guess", ["no", "yes", "what"])
async def test_a_withdrawn_speculation_does_not_spoil_the_real_yes(asked, guess):
    await asked.start_speaking()
    await asked.guess(guess)
    await asked.send(UserTurnResponseCancelFrame())
    await asked.reply_to(asked.finish_speaking("yes please"))
    assert asked.ran == CANCELLED


async def test_a_confirmed_speculation_keeps_its_head_start_and_calls_only_then(bot, model):
    model.reply(call("transfer_call", to="nurse"))
    await bot.start_speaking()
    await bot.guess("can i talk to a nurse")
    await model.wait_for_requests()
    assert bot.started == []

    assert await bot.reply_to(bot.finish_speaking("Can I talk to a nurse?")) == DEFAULT_REPLY
    assert (bot.ran, len(model.requests)) == ([("transfer_call", {"to": "nurse"})], 2)
    assert bot.started[0].context is bot.context


async def test_a_released_irreversible_call_outlives_a_barge_in(asked, model):
    asked.tools_may_finish.clear()
    await asked.hear("yes")
    await until(lambda: asked.started)
    await asked.start_speaking()
    asked.tools_may_finish.set()
    await until(lambda: asked.ran)
    await asked.reply_to(asked.finish_speaking("did that work"))

    assert asked.ran == CANCELLED
    (result,) = [message for message in model.requests[-1]["messages"] if message["role"] == "tool"]
    assert "true" in result["content"]


async def test_a_cancelled_call_whose_progress_comes_late_leaves_the_call_usable(bot, model):
    model.reply(call("search", query="parking"))
    bot.tools_may_finish.clear()
    await bot.hear("is parking free")
    await until(lambda: bot.started)
    await bot.start_speaking()
    await bot.send(FunctionCallInProgressFrame("search", bot.started[0].tool_call_id, {}, True))
    bot.tools_may_finish.set()
    assert await bot.reply_to(bot.finish_speaking("never mind")) == DEFAULT_REPLY
    assert (len(bot.started), bot.ran) == (1, [])


async def test_a_handler_on_the_schema_gets_its_revealed_arguments(bot, model):
    phones = []

    async def find_booking(params, phone: str):
        """Find a booking."""
        phones.append(phone)
        await params.result_callback({"booking_id": 12})

    bot.context.set_tools([find_booking])
    model.reply(call("find_booking", phone="[PHONE_1]"))
    await bot.converse(f"my number is 415 555 0132 and my card is {CARD}")
    assert (phones, len(model.requests)) == (["4155550132"], 2)
    assert not any(value in prompt_text(r) for r in model.requests for value in ("4111", "0132"))


async def test_no_other_route_reaches_a_handler(bot, model):
    with pytest.raises(RuntimeError, match="released"):
        await bot.llm.run_function_calls([FunctionCallFromLLM("delete_records", "1", {}, bot.context)])
    assert (bot.started, model.requests) == ([], [])


async def test_reasoning_is_not_spoken(bot, model):
    model.reply(["<thin", "king>plan</think", "ing>Hello."])
    await bot.converse("hello")
    assert bot.voice.sentences == ["Hello."]


async def test_typed_input_is_guarded_and_a_typed_question_counts_once_it_could_be_read(start, model):
    now = [1000]
    bot = await start(guard=Guard(clinic_policy(), clock=lambda: now[0]))
    await bot.send(LLMConfigureOutputFrame(skip_tts=True))
    model.reply(CANCEL)
    for words in (f"cancel booking twelve, my card is {CARD}", "yes"):
        await bot.reply_to(bot.type(words))
        await bot.play()
    assert bot.ran == []
    now[0] += 2000
    await bot.reply_to(bot.type("yes"))
    assert bot.ran == CANCELLED
    assert "4111" not in prompt_text(model.requests[-1])


async def test_a_picture_is_left_out(bot, model):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    message = {"role": "user", "content": [{"type": "text", "text": "what is this"}, picture]}
    await bot.reply_to(bot.send(LLMMessagesAppendFrame([message], run_llm=True)))
    assert model.requests[0]["messages"][-1]["content"] == "what is this"


async def test_the_client_sees_masked_captions(bot, model):
    await bot.start_speaking()
    await bot.interim(f"my card is {CARD}")
    await bot.reply_to(bot.finish_speaking(f"my card is {CARD} thanks"))
    await bot.play()

    shown = json.dumps([message.get("data") for message in bot.speaker.messages if "user" in message["type"]])
    assert "my card is [CARD] thanks" in shown
    assert CARD not in json.dumps(bot.speaker.messages)
    assert model.requests[0]["messages"][-1]["content"] == "my card is [CARD_1] thanks"


async def test_steering_lasts_and_a_turns_context_does_not(bot, model):
    await bot.call.steer(documents=[{"id": "faq", "text": "Parking is free."}])
    await bot.call.steer(profile={"name": "Mia"})
    bot.call.next_turn(mode="read_aloud")
    assert await bot.converse("good morning") == "good morning"
    assert await bot.converse("who are you") == DEFAULT_REPLY
    assert all(text in prompt_text(model.requests[0]) for text in ("name: Mia", "Parking is free."))


@pytest.mark.parametrize("has_played", [True, False])
async def test_a_turn_is_redone_in_another_mode(bot, model, has_played):
    with pytest.raises(ValueError, match="hasn't spoken"):
        await bot.call.redo("dialogue")
    words = "repeat after me is a good name for a band right"
    await bot.reply_to(bot.hear(words))
    first_turn = bot.call.turn_id
    bot.speaker.playing.set()
    if has_played:
        await bot.worker.flush_pipeline()
    assert await bot.reply_to(bot.call.redo("dialogue")) == DEFAULT_REPLY
    assert [message["content"] for message in model.requests[0]["messages"][1:]] == [words]
    assert bot.call.turn_id != first_turn


async def test_the_record_has_all_four_times(bot, records):
    await bot.converse("hello")
    record, heard = bot.call.record, records[bot.call.turn_id]
    assert heard.session_id == bot.call.id
    assert None not in (record.route_ms, record.first_chunk_ms, record.first_speech_ms, heard.heard_ms)


async def test_the_guards_own_upstream_can_be_the_model(start, model):
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any")) as guard:
        bot = await start(GuardModelService(SYSTEM_PROMPT), guard)
        model.reply(CANCEL)
        await bot.converse("please cancel booking twelve")
        assert await bot.converse("yes") == DEFAULT_REPLY
    assert bot.ran == CANCELLED
    assert "Harbour Clinic" in prompt_text(model.requests[0])


async def test_the_session_ends_with_the_pipeline(model, guard):
    bot = Bot(openai_service(model.url))
    protect(bot.llm, guard, mask_logs=False)
    async with bot:
        await bot.converse(f"my card is {CARD}")
        assert len(guard.sessions) == 1
    assert len(guard.sessions) == 0


def test_a_speech_to_speech_service_and_a_second_guard_are_refused(guard):
    with pytest.raises(TypeError, match="text LLM service"):
        protect(OpenAIRealtimeLLMService(api_key="unused"), guard, mask_logs=False)
    protect(llm := GuardModelService(), guard, mask_logs=False)
    with pytest.raises(ValueError, match="already"):
        protect(llm, guard, mask_logs=False)


async def test_the_gateway_is_a_model_for_pipecats_own_client(model):
    model.reply("Parking is free.", call("find_booking", phone="[PHONE_1]"), "Tuesday.")
    async with running_gateway(model, clinic_policy()) as gateway:
        llm = openai_service(gateway.url, default_headers={"X-Session-Id": "call-1"})
        async with Clinic(llm) as bot:
            assert await bot.converse("is parking free") == "Parking is free."
            assert await bot.converse("find my booking, my number is 415 555 0132") == "Tuesday."
    assert bot.ran == [("find_booking", {"phone": "4155550132"})]
    assert "0132" not in prompt_text(model.requests[-1])
