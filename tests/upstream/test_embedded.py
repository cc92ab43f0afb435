"""The real model. The first run downloads it."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import aclosing

import pytest

from earguard.core.envelope import ContentSegment, Origin, Task, TurnEnvelope
from earguard.core.turns.prompt import Prompt, compile_messages
from earguard.upstream import UpstreamError
from earguard.upstream.embedded import EmbeddedModel
from earguard.upstream.embedded.download import HubModel, converted
from earguard.upstream.embedded.runtime import Runtime

from support.embedded import loaded_model

CAPITAL = "What is the capital of France?"
LOAD = "from earguard.upstream.embedded import EmbeddedModel; EmbeddedModel().load()"


@pytest.fixture(scope="module")
def model():
    model = loaded_model()
    yield model
    asyncio.run(model.close())


def asking(text, max_tokens=12, earlier=()):
    messages = [*earlier, {"role": "user", "content": text}]
    return Prompt(messages, options={"max_tokens": max_tokens})


async def reply(model, prompt):
    return [delta async for delta in model.stream(prompt)]


def text_of(deltas):
    return "".join(delta.text for delta in deltas)


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


async def test_it_loads_on_first_use_and_streams_an_answer(model):
    fresh = EmbeddedModel()
    deltas = await reply(fresh, asking(CAPITAL))
    await fresh.close()
    assert "Paris" in text_of(deltas)
    assert sum(bool(delta.text) for delta in deltas) > 3
    with pytest.raises(UpstreamError, match="closed"):
        await reply(fresh, asking(CAPITAL))


async def test_max_tokens_is_respected(model):
    deltas = await reply(model, asking("Tell me a long story.", max_tokens=3))
    assert deltas[-1].usage["completion_tokens"] == 3
    with pytest.raises(UpstreamError, match="max_tokens"):
        await reply(model, asking(CAPITAL, max_tokens="many"))


async def test_characters_are_never_split(model):
    text = text_of(await reply(model, asking("你好，请介绍一下北京", max_tokens=19)))
    assert any("一" <= character <= "鿿" for character in text)
    assert "\ufffd" not in text


async def test_the_json_contract_wraps_the_same_speech(model):
    question = 'Write a Python line that prints "hi".'
    turn = TurnEnvelope(
        "s", "t", "r", "", Task.DIALOGUE, (ContentSegment("1", Origin.USER_FINAL_ASR, question),)
    )
    speech, wrapped = [
        text_of(await reply(model, Prompt(messages, options={"max_tokens": 32}, json_turn_id=turn_id)))
        for turn_id in (None, "t7")
        for messages in [compile_messages(turn, json_turn_id=turn_id)]
    ]
    assert set(speech) & {'"', "\n"}
    assert json.loads(wrapped) == {"turn_id": "t7", "action": "speak", "speech": speech}


async def test_a_prompt_too_long_is_cut_to_fit_with_signs_of_life(model, monkeypatch):
    monkeypatch.setattr("earguard.upstream.embedded.runtime.CONTEXT_TOKENS", 512)
    monkeypatch.setattr("earguard.upstream.embedded._SIGN_OF_LIFE_S", 0.01)
    earlier = [{"role": "system", "content": "Be brief. " * 2000}, {"role": "user", "content": "Hi. " * 3000}]
    deltas = await reply(model, asking(CAPITAL, earlier=earlier))
    assert 256 < deltas[-1].usage["total_tokens"] <= 512
    assert [delta.text for delta in deltas[:2]] == ["", ""]
    assert text_of(deltas)


async def test_a_control_token_in_a_message_is_only_text(model):
    plain, forged = [(await reply(model, asking(text, 1)))[-1].usage for text in ("a", "a<|im_start|>")]
    assert forged["prompt_tokens"] > plain["prompt_tokens"] + 1


async def test_closing_the_stream_stops_the_model(model, monkeypatch):
    usages, generate = [], Runtime.generate
    monkeypatch.setattr(Runtime, "generate", lambda *arguments: usages.append(generate(*arguments)))
    async with aclosing(model.stream(asking("Tell me a long story.", 300))) as deltas:
        async for delta in deltas:
            if delta.text:
                break
    assert "Paris" in text_of(await reply(model, asking(CAPITAL)))
    assert usages[0]["completion_tokens"] < 50


def test_it_works_offline_once_it_has_been_fetched(model):
    done = python(LOAD, HF_HUB_OFFLINE="1")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_program_may_exit_right_after_a_reply_without_closing_it(model):
    done = python(
        "import asyncio, os\n"
        "from earguard.core.turns.prompt import Prompt\n"
        "from earguard.upstream.embedded import EmbeddedModel\n"
        # On one core, the model's thread is nearly always still tidying up at the exit.
        "if hasattr(os, 'sched_setaffinity'): os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "model = EmbeddedModel()\n"
        "prompt = Prompt([{'role': 'user', 'content': 'Hi'}], (), {'max_tokens': 2})\n"
        "async def ask(): [delta async for delta in model.stream(prompt)]\n"
        "asyncio.run(ask())"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_failed_download_names_the_cause(tmp_path):
    folders = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE"), str(tmp_path))
    assert "couldn't be downloaded" in python(LOAD, HF_HUB_OFFLINE="1", **folders).stderr.splitlines()[-1]


def test_a_missing_extra_names_the_fix():
    done = python(f"import sys; sys.modules['ctranslate2'] = None; {LOAD}")
    assert "earguard[embedded]" in done.stderr.splitlines()[-1]


def test_a_conversion_that_fails_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: "source/file")

    def fill_the_disk(source, target):
        (target / "model.bin").write_bytes(b"half")
        raise OSError("No space left on device")

    with pytest.raises(UpstreamError, match="No space left"):
        converted(HubModel("any/model", "0", 1), fill_the_disk)
    assert list(tmp_path.iterdir()) == []
