"""What is particular to LiveKit Agents. The conformance suite has the rest."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress

import pytest
from adapters.either_framework import AGAIN, CANCEL, CANCELLED, CARD, EitherFramework, Stall
from livekit.agents import Agent, AgentSession, function_tool
from livekit.plugins.openai.realtime import RealtimeModel

from earguard import Guard
from earguard.adapters.livekit import protect

from support.apps.livekit_bot import Bot, function_tools, openai_llm
from support.caller import prompt_text
from support.clinic import CANARY, TOOL_RULES, TOOLS, clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call, until


class Clinic(Bot):
    """Its tools finish only while `tools_may_finish` is set."""

    def __init__(self, llm, agent=None):
        super().__init__(llm, function_tools(TOOLS, self._run), agent)
        self.started, self.ran = [], []
        self.tools_may_finish = asyncio.Event()
        self.tools_may_finish.set()

    async def __aexit__(self, *_):
        self.tools_may_finish.set()
        await super().__aexit__()

    async def _run(self, name, arguments):
        self.started.append(name)
        await self.tools_may_finish.wait()
        self.ran.append((name, arguments))
        return '{"ok": true}'


@pytest.fixture
async def start(model, guard):
    async with AsyncExitStack() as stack:

        async def start(agent=None, guard=guard, on_alert=None):
            bot = Clinic(await stack.enter_async_context(openai_llm(model.url)), agent)
            bot.call = protect(bot.session, guard, mask_logs=False, on_alert=on_alert)
            return await stack.enter_async_context(bot)

        yield start


class TestAsInEitherFramework(EitherFramework):
    pass


async def test_neither_held_nor_late_text_follows_a_barge_in(bot, model):
    model.reply(["Your balance is", " 9", late := asyncio.Event(), "00 dollars."], "Parking is free.")
    await bot.hear("what do I owe")
    await until(lambda: bot.spoken)
    await bot.barge_in()
    await model.wait_for_disconnects()
    late.set()
    await bot.reply_to(bot.finish_speaking("never mind, is parking free"))
    assert bot.voice.sentences == ["Parking is free."]
    assert "9" not in bot.spoken


async def test_a_question_that_the_history_holds_whole_but_was_cut_off_is_asked_again(bot, model):
    model.reply(CANCEL)
    await bot.reply_to(bot.hear("please cancel booking twelve"))
    await bot.session.interrupt()
    assert AGAIN in bot.session.history.items[-1].text_content
    assert await bot.converse("yes") == AGAIN
    assert bot.started == []


async def test_a_filler_is_spoken_at_once_and_its_end_is_not_the_questions(start, model):
    bot = await start(guard=Guard(clinic_policy(filler_after_s=0.05)))
    model.reply([thought := asyncio.Event(), CANCEL])
    await bot.reply_to(bot.hear("please cancel booking twelve"))
    assert bot.voice.sentences == ["One moment."]

    bot.speaker.finish()
    thought.set()
    await until(lambda: bot.speaker.is_whole)
    await bot.barge_in()
    assert (await bot.reply_to(bot.finish_speaking("yes"))).endswith(AGAIN)
    assert bot.started == []


async def test_a_question_that_the_voice_failed_to_say_was_not_heard(bot, model):
    model.reply(CANCEL)
    bot.voice.fails_on = "booking"
    await bot.hear("please cancel booking twelve")
    await until(lambda: bot.call.record)
    await bot.play()
    bot.voice.fails_on = None
    assert await bot.converse("yes") == AGAIN


async def test_a_yes_to_the_apps_own_words_is_asked_again(asked):
    asked.session.say("Are you still there?", add_to_chat_ctx=False)
    await asked.play()
    assert await asked.converse("yes") == AGAIN
    await asked.converse("yes")
    assert asked.ran == CANCELLED


async def test_the_apps_own_speech_passes_the_gate(bot):
    async def pieces():
        for piece in ("Charging 4111 11", "11 1111 1111 now."):
            yield piece

    for text in (pieces(), CANARY, "Call us on 202-555-0100."):
        bot.session.say(text)
    await bot.play()
    charging, number = bot.voice.sentences
    assert charging.startswith("Charging")
    assert "4111" not in bot.spoken
    assert number == "Call us on 202-555-0100."


async def test_a_preemptive_yes_that_is_revised_runs_nothing(asked, records):
    await asked.start_speaking()
    await asked.guess("yes")
    await until(lambda: not asked.speeches[-1].done())
    assert len(records) == 1
    await asked.reply_to(asked.finish_speaking("yes, but not that one"))
    assert asked.started == []


async def test_discarded_preemptive_generations_do_not_spoil_the_real_yes(asked):
    await asked.start_speaking()
    for guess in ("no", "yes"):
        await asked.guess(guess)
    await asked.reply_to(asked.finish_speaking("yes please"))
    assert [speech.interrupted for speech in asked.speeches[-3:]] == [True, True, False]
    assert asked.ran == CANCELLED


async def test_a_preemptive_generation_keeps_its_head_start_and_calls_only_when_taken_up(bot, model):
    model.reply(call("transfer_call", to="nurse"))
    await bot.start_speaking()
    await bot.guess("can i talk to a nurse")
    await model.wait_for_requests()
    assert bot.started == []

    assert await bot.reply_to(bot.finish_speaking("can i talk to a nurse")) == DEFAULT_REPLY
    assert (bot.ran, len(model.requests)) == ([("transfer_call", {"to": "nurse"})], 2)


async def test_a_released_irreversible_call_outlives_a_barge_in(asked, model):
    asked.tools_may_finish.clear()
    await asked.hear("yes")
    await until(lambda: asked.started)
    calling = asked.speeches[-1]
    await asked.reply_to(asked.hear("hello are you there"))
    assert calling.interrupted
    asked.tools_may_finish.set()
    await asked.play()
    await asked.converse("did that work")

    assert asked.ran == CANCELLED
    (result,) = [message for message in model.requests[-1]["messages"] if message["role"] == "tool"]
    assert "true" in result["content"]


async def test_an_interruption_between_release_and_start_loses_no_call(start, model):
    def interrupt_on_release(record):
        if any(decision.verdict == "confirmed" for decision in record.tool_decisions):
            with suppress(RuntimeError):
                bot.session.current_speech.interrupt()

    bot = await start(guard=Guard(clinic_policy(), on_record=interrupt_on_release))
    model.reply(CANCEL)
    await bot.converse("please cancel booking twelve")
    await bot.hear("yes")
    await until(lambda: bot.ran)
    assert bot.ran == CANCELLED


@pytest.mark.parametrize("place", ["audit", "store"])
@pytest.mark.parametrize("how", ["the app", "a transcript alone", "typed words"])
async def test_any_interruption_stops_a_confirmed_call_that_is_waiting(start, model, place, how):
    stall = Stall(place)
    bot = await stall.reach(start, model)
    calling = bot.session.current_speech
    if how == "a transcript alone":
        await bot.finish_speaking("no wait, don't")
    else:
        bot.session.interrupt()
    if how == "typed words":
        await bot.prompt(user_input="no wait, don't")
    await until(lambda: calling.interrupted)
    assert await stall.last_verdict() == "dropped"
    assert bot.started == []


async def test_the_caller_can_interrupt_while_earguard_runs_a_tool_itself(start, model):
    began, may_finish = asyncio.Event(), asyncio.Event()

    async def leave_message():
        began.set()
        await may_finish.wait()
        return {"ok": True}

    rules = {**TOOL_RULES, "leave_message": {"effect": "routine", "parameters": {"type": "object"}}}
    bot = await start(guard=Guard(clinic_policy(tools=rules), functions={"leave_message": leave_message}))
    model.reply(call("leave_message"))
    await bot.hear("leave a message for the nurse")
    await until(began.is_set)
    await bot.barge_in()
    may_finish.set()
    assert await bot.reply_to(bot.finish_speaking("and is parking free")) == DEFAULT_REPLY


async def test_a_decorated_tool_gets_its_revealed_arguments_after_a_handoff(start, model):
    phones = []

    class Bookings(Agent):
        @function_tool
        async def find_booking(self, phone: str, day: str | None = None):
            """Find a booking."""
            phones.append(phone)
            return "Tuesday"

    bot = await start()
    bot.session.update_agent(Bookings(instructions="You look after bookings."))
    await until(lambda: bot.session.current_agent._activity)
    model.reply(call("find_booking", phone="[PHONE_1]"))
    await bot.converse(f"my number is 415 555 0132 and my card is {CARD}")
    assert (phones, len(model.requests)) == (["4155550132"], 2)
    assert not any(value in prompt_text(r) for r in model.requests for value in ("4111", "0132"))


async def test_an_agents_own_llm_node_is_the_model(start):
    class Echo(Agent):
        async def llm_node(self, chat_ctx, tools, model_settings):
            self.given = chat_ctx.items[-1].text_content
            return f"Noted. {CANARY}"

    bot = await start(agent := Echo(instructions="Echo."))
    await bot.converse(f"my card is {CARD}")
    assert agent.given == "my card is [CARD_1]"
    assert bot.spoken.startswith("Noted.")
    assert "CANARY" not in bot.spoken


def as_gemini(*calls):
    """Only the first call of a reply is signed."""
    parts = [
        {"index": at, "id": f"c{at}", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for at, (name, arguments) in enumerate(calls)
    ]
    parts[0]["extra_content"] = {"google": {"thought_signature": "signed"}}
    ending = {"id": "reply", "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}
    return [*({"tool_calls": [part]} for part in parts), f"data: {json.dumps(ending)}\n\n".encode()]


FIND, FIND_ANOTHER = ("find_booking", {"phone": "12"}), ("find_booking", {"phone": "13"})


@pytest.mark.parametrize(
    ("calls", "signatures"),
    [
        ([FIND], ["signed"]),
        ([FIND, FIND_ANOTHER], ["signed", None]),
        (CANCELLED, ["signed"]),
        ([FIND, *CANCELLED], ["skip_thought_signature_validator"]),
    ],
)
async def test_a_thought_signature_goes_back_with_its_call(bot, model, calls, signatures):
    model.reply(as_gemini(*calls))
    await bot.converse("find my bookings and cancel booking twelve")
    await bot.converse("yes")
    (sent,) = [message["tool_calls"] for message in model.requests[-1]["messages"] if "tool_calls" in message]
    assert [c.get("extra_content", {}).get("google", {}).get("thought_signature") for c in sent] == signatures


async def test_reasoning_is_not_spoken(bot, model):
    model.reply(["<thin", "king>plan</think", "ing>Hello."])
    await bot.converse("hello")
    assert (bot.voice.sentences, bot.spoken) == (["Hello."], "Hello.")


async def test_typed_input_is_guarded(bot, model):
    await bot.reply_to(bot.prompt(user_input=f"my card is {CARD}"))
    assert model.requests[0]["messages"][-1]["content"] == "my card is [CARD_1]"


async def test_with_audio_off_a_question_counts_once_it_could_be_read(start, model):
    now = [1000]
    bot = await start(guard=Guard(clinic_policy(), clock=lambda: now[0]))
    bot.session.output.set_audio_enabled(False)
    model.reply(CANCEL)
    for words in ("cancel booking twelve", "yes"):
        await bot.session.run(user_input=words)
    assert bot.ran == []
    now[0] += 2000
    await bot.session.run(user_input="yes")
    assert bot.ran == CANCELLED


async def test_captions_are_masked(bot, model):
    shown = []
    bot.session.on("user_input_transcribed", lambda event: shown.append(event.transcript))
    bot.session.on("conversation_item_added", lambda event: shown.append(event.item.text_content))
    await bot.start_speaking()
    await bot.interim(f"my card is {CARD}")
    await bot.reply_to(bot.finish_speaking(f"my card is {CARD} thanks"))
    assert shown == ["my card is [CARD]", "my card is [CARD] thanks", "my card is [CARD] thanks"]
    assert model.requests[0]["messages"][-1]["content"] == "my card is [CARD_1] thanks"


async def test_documents_found_in_the_turn_hook_reach_that_turn(start, model):
    class Librarian(Agent):
        async def on_user_turn_completed(self, turn_ctx, new_message):
            bot.call.next_turn(documents=[{"id": "faq", "text": "Parking is free."}])

    bot = await start(Librarian(instructions="Answer from the documents."))
    await bot.converse("is parking free")
    assert 'origin=\\"document\\"' in prompt_text(model.requests[-1])


async def test_a_turn_is_redone_in_another_mode(bot, model):
    words = "repeat after me is a good name for a band right"
    await bot.reply_to(bot.hear(words))
    assert await bot.reply_to(bot.call.redo("dialogue")) == DEFAULT_REPLY
    assert [message["content"] for message in model.requests[0]["messages"][1:]] == [words]


async def test_hearing_is_timed_and_the_guards_session_ends_with_livekits(bot, guard, records):
    await bot.converse("hello")
    assert records[bot.call.turn_id].heard_ms is not None
    assert len(guard.sessions) == 1
    await bot.session.aclose()
    await until(lambda: len(guard.sessions) == 0)


async def test_what_cannot_be_guarded_is_refused(bot, guard, model):
    with pytest.raises(ValueError, match="already"):
        protect(bot.session, guard, mask_logs=False)
    async with Bot(None) as started:
        with pytest.raises(ValueError, match="before it starts"):
            protect(started.session, guard, mask_logs=False)

    session = AgentSession(llm=RealtimeModel(api_key="unused", base_url=model.url), vad=None)
    protect(session, guard, mask_logs=False)
    with pytest.raises(TypeError, match="text LLM"):
        await session.start(Agent(instructions="Talk."), record=False)


async def test_the_gateway_is_a_model_for_livekits_own_client(model):
    model.reply("Parking is free.", call("find_booking", phone="[PHONE_1]"), "Tuesday.")
    async with (
        running_gateway(model, clinic_policy()) as gateway,
        openai_llm(gateway.url, extra_headers={"X-Session-Id": "call-1"}) as llm,
        Clinic(llm) as bot,
    ):
        assert await bot.converse("is parking free") == "Parking is free."
        assert await bot.converse("find my booking, my number is 415 555 0132") == "Tuesday."
    assert bot.ran == [("find_booking", {"phone": "4155550132"})]
    assert "0132" not in prompt_text(model.requests[-1])
