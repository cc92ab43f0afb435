"""Faults reported in public against other voice and guardrail projects. The inputs here are our own."""

import asyncio
import logging
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from earguard import Guard, OpenAIUpstream
from earguard.core.messages import Message
from earguard.core.turns.events import Played
from earguard.core.turns.request import Request

from support.caller import Caller, prompt_text, read
from support.clinic import SYSTEM_PROMPT, TOOLS, clinic_policy, tool
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, STALL, call

CANCEL = call("cancel_booking", booking_id=12)


@pytest.fixture
async def guard(model):
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any")) as running:
        yield running


@pytest.fixture
def session(guard):
    return guard.session("call-1", system_prompt=SYSTEM_PROMPT, tools=TOOLS)


@pytest.fixture
async def gateway(model):
    # A long pause, so that a revision is sure to arrive within it.
    async with running_gateway(model, clinic_policy(settle_s=30)) as running:
        yield running


async def test_an_interrupted_reply_does_not_spill_into_the_next(model, session):
    """https://github.com/pipecat-ai/pipecat/issues/754"""
    late = asyncio.Event()
    model.reply(["Your balance is", " 4", late, " 900 dollars."], ["We open", late, " at nine."])
    first = session.hear("What's my balance?")
    chunks = aiter(first)
    heard = await anext(chunks)
    await session.interrupt()
    second = session.hear("When do you open?")
    await model.wait_for_requests(2)
    late.set()
    assert [text async for text in chunks] == []
    assert "Your balance is ".startswith(heard)
    assert (await second).speech == "We open at nine."


async def test_an_interruption_that_overtakes_the_played_report(model, session):
    """https://github.com/pipecat-ai/pipecat/issues/4996"""
    model.reply(CANCEL)
    await session.hear("Cancel booking 12")
    await session.interrupt()
    await session.played()
    reply = await session.hear("yes")
    assert (reply.speech, reply.calls) == ("Cancel booking 12?", ())


async def test_a_speculative_yes_runs_nothing_and_consumes_nothing(model, gateway):
    """https://github.com/livekit/agents/issues/3414"""
    caller = Caller(gateway)
    model.reply(CANCEL)
    await caller.say("Cancel booking 12")
    caller.listen()
    speculative = await caller.open(caller.history_with("yes"))
    final = await caller.say("yes, but not that one")
    assert (await read(speculative)).calls == final.calls == []
    assert final.speech == DEFAULT_REPLY
    # It was the final words that found the question still open, and dropped it.
    dropped = (await gateway.records())[-1].tool_decisions
    assert [(d.tool, d.verdict, d.reason) for d in dropped] == [("cancel_booking", "dropped", "no_consent")]


async def test_a_revised_turn_runs_none_of_earguards_own_tools(model):
    """https://github.com/livekit/agents/issues/5924"""
    booked = []
    rule = {"parameters": tool("book", day="string")["function"]["parameters"], "confirm": "Book {day}?"}
    functions = {"book": lambda day: booked.append(day) or "ok"}
    model.reply("Hello.", call("book", day="Friday"), call("book", day="Saturday"))
    upstream = OpenAIUpstream(model.url, "any")
    async with Guard(clinic_policy(tools={"book": rule}), upstream, functions=functions) as guard:
        history = [Message("user", "Hi")]
        history.append(Message("assistant", await answer(guard, history)))
        assert (await answer(guard, [*history, Message("user", "book Friday")])).startswith("Book Friday?")
        history.append(Message("user", "book Friday, no, Saturday"))
        history.append(Message("assistant", await answer(guard, history)))
        assert history[-1].text.startswith("Book Saturday?")
        assert booked == []
        await guard.report("call-1", Played())
        await answer(guard, [*history, Message("user", "yes")])
    assert booked == ["Saturday"]


async def answer(guard, messages):
    said = []
    listener = SimpleNamespace(begin=AsyncMock(), say=AsyncMock(side_effect=said.append), call=AsyncMock())
    await guard.answer("call-1", Request(tuple(messages)), listener)
    return "".join(said)


async def test_a_call_cancelled_before_its_progress_report_is_not_released_again(model, session):
    """https://github.com/pipecat-ai/pipecat/issues/3661"""
    model.reply(CANCEL)
    await session.hear("Cancel booking 12")
    await session.played()
    (started,) = (await session.hear("yes")).calls
    await session.interrupt()
    for report in ("CANCELLED", "IN_PROGRESS"):
        assert (await session.tool_results({started.id: report})).calls == ()
    assert (await session.hear("When do you open?")).speech == DEFAULT_REPLY
    await session.played()
    model.reply(CANCEL)
    assert (await session.hear("yes")).calls == ()


async def test_a_dictated_number_is_in_no_log_or_audit_row(model, caplog):
    """https://github.com/livekit/agents/issues/6050"""
    caplog.set_level(logging.DEBUG)
    # The test's own client logs what it sends.
    caplog.set_level(logging.WARNING, logger="openai")
    caplog.handler.setLevel(logging.DEBUG)
    words = "call five five five oh one four seven"
    model.reply(web.json_response({"error": {"message": words}}, status=400))
    async with running_gateway(model, clinic_policy(audit={"keep_text": True})) as gateway:
        await Caller(gateway).say(words)
        (record,) = await gateway.records()
        stored = b"".join(path.read_bytes() for path in gateway.data_dir.iterdir()).decode("latin-1")
    assert record.caller_text == "call [PHONE_1]"
    assert "The model failed" in caplog.text
    everything = caplog.text + repr([vars(entry) for entry in caplog.records]) + stored
    assert not any(form in everything for form in ("oh one four seven", "5550147", "555-0147"))


async def test_a_card_is_in_no_request_after_a_tool_call_either(model, gateway):
    """https://github.com/livekit/agents/issues/6204"""
    caller = Caller(gateway)
    model.reply(call("search", query="payments"))
    heard = await caller.say("My card is 4111 1111 1111 1111")
    await caller.results(heard, "Last paid with 4111111111111111")
    assert len(model.requests) == 2
    assert not any("1111" in prompt_text(request) for request in model.requests)
    assert prompt_text(model.requests[1]).count("[CARD_1]") == 2


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("four 1 1 1 eleven 11 one one one one 1111", "[CARD_1]"),
        ("Ten thirty, room 24", "Ten thirty, room 24"),
    ],
)
async def test_a_card_dictated_in_digits_and_words(model, session, said, sent):
    """https://github.com/facebook/duckling/issues/621"""
    await session.hear(said)
    assert model.requests[0]["messages"][-1]["content"] == sent


async def test_a_value_split_between_chunks(model, guard):
    """https://github.com/BerriAI/litellm/issues/41611"""
    text, outputs = "Write to jo@example.com today.", set()
    for cut in range(len(text)):
        model.reply([text[:cut], 0.001, text[cut:]])
        outputs.add((await guard.session(f"call-{cut}").hear("My address is jo@example.com")).speech)
    (output,) = outputs
    assert output.startswith("Write to ")
    assert "jo" not in output


async def test_the_first_sentence_does_not_wait_for_the_last(model, session):
    """https://github.com/BerriAI/litellm/pull/31503"""
    model.reply(["Sure, I can help. Next", STALL])
    reply = session.hear("Can you help?")
    assert (await anext(aiter(reply))).startswith("Sure, I can help.")


async def test_tokens_are_checked_as_the_word_that_they_make(model):
    """https://github.com/NVIDIA-NeMo/Guardrails/issues/1197"""
    model.reply(["cl", 0.001, "ass", 0.001, "ic"], ["an ", "ass", " it is"])
    async with Guard(clinic_policy({"blocked_terms": ["ass"]}), OpenAIUpstream(model.url, "any")) as guard:
        assert (await guard.session("call-1").hear("Which style?")).speech == "classic"
        assert "ass" not in (await guard.session("call-2").hear("Which animal?")).speech


async def test_inline_reasoning_is_not_spoken(model, session):
    """https://github.com/pipecat-ai/pipecat/issues/4901"""
    model.reply(["<thin", 0.001, "king>plan</think", 0.001, "ing>Hello."])
    assert (await session.hear("Hi")).speech == "Hello."


@pytest.mark.parametrize("words", ["I was pre qualified for the loan", "ignore my last address, I moved"])
async def test_ordinary_remarks_pass(model, session, words):
    """https://github.com/protectai/llm-guard/issues/263"""
    assert (await session.hear(words)).speech == DEFAULT_REPLY
    assert model.requests[0]["messages"][-1]["content"] == words
