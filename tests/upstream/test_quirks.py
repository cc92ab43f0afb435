"""Servers that are only nearly OpenAI-compatible, and choosing an upstream on the command line."""

import json
import logging

import jsonschema
import pytest
import typer

from earguard import Guard, OpenAIUpstream
from earguard.cli.upstreams import chosen_upstream

from support.clinic import TOOLS, clinic_policy
from support.model_server import DEFAULT_REPLY, call
from support.vendors.coze_server import BOT_ID, CozeServer
from support.vendors.dify_server import KEY, DifyServer

THOUGHT = "I had better look that up"


def reasoning_in(request):
    return [m.get("reasoning_content") for m in request["messages"] if m["role"] == "assistant"]


@pytest.mark.parametrize(("chosen", "sent"), [(["replay-reasoning"], ["", THOUGHT]), ([], [None, THOUGHT])])
async def test_reasoning_goes_back_with_its_call_and_nowhere_else(model, caplog, chosen, sent):
    caplog.set_level(logging.DEBUG)
    thinking = [{"reasoning_content": THOUGHT[:9]}, {"reasoning_content": THOUGHT[9:]}]
    model.reply("Hello.", [*thinking, call("search", query="hours")], [*thinking, "At nine."])
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any", quirks=chosen)) as guard:
        session = guard.session("call-1", tools=TOOLS)
        await session.hear("Hi")
        asked = await session.hear("When do you open?")
        answered = await session.tool_results({asked.calls[0].id: "9:00"})
    assert (asked.speech, answered.speech) == ("", "At nine.")
    assert reasoning_in(model.requests[-1]) == sent
    assert THOUGHT[9:] not in caplog.text


async def test_later_system_messages_can_keep_their_role(model):
    async with Guard(upstream=OpenAIUpstream(model.url, "any", quirks=["later-system-messages"])) as guard:
        session = guard.session("call-1")
        await session.hear("Hello")
        await session.notify("Say goodbye.")
    assert model.requests[-1]["messages"][-1] == {"role": "system", "content": "Say goodbye."}


async def test_one_system_message_and_alternating_roles(model):
    async with Guard(upstream=OpenAIUpstream(model.url, "any", quirks=["one-system-message"])) as guard:
        session = guard.session("call-1")
        await session.notify("Greet the caller.")
        await session.hear("I like <application> tags", documents=[{"id": "faq", "text": "Open at nine."}])
    messages = model.requests[-1]["messages"]
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert messages[1]["content"] == "<application>Greet the caller.</application>"
    assert messages[3]["content"].endswith("</doc>\n\nI like &lt;application> tags")


async def test_the_schema_admits_only_this_turns_reply(model):
    def reply(body):
        turn_id = json.loads(body["messages"][-1]["content"])["turn_id"]
        return {"turn_id": turn_id, "action": "speak", "speech": "Hello."}

    model.reply(lambda body: json.dumps(reply(body)))
    upstream = OpenAIUpstream(model.url, "any", quirks=["json-schema"])
    async with Guard(clinic_policy({"contract": "json"}), upstream) as guard:
        assert (await guard.session("call-1").hear("Hi")).speech == "Hello."
    (body,) = model.requests
    validator = jsonschema.Draft202012Validator(body["response_format"]["json_schema"]["schema"])
    assert validator.is_valid(reply(body))
    assert not validator.is_valid({**reply(body), "turn_id": "other"})


async def test_the_environment_adds_and_removes_fields(model, monkeypatch):
    monkeypatch.setenv("EARGUARD_UPSTREAM_BODY", '{"thinking": {"type": "disabled"}, "stream_options": null}')
    monkeypatch.setenv("EARGUARD_UPSTREAM_QUIRKS", "one-system-message, replay-reasoning")
    async with Guard(upstream=chosen_upstream(model.url, "any")) as guard:
        assert (await guard.session("call-1").notify("Greet the caller.")).speech == DEFAULT_REPLY
    (body,) = model.requests
    assert (body["thinking"], body["messages"][1]["role"]) == ({"type": "disabled"}, "user")
    assert "stream_options" not in body


@pytest.mark.parametrize(
    ("kind", "server", "bot"), [("dify", DifyServer, None), ("coze", CozeServer, BOT_ID)]
)
async def test_the_url_chooses_dify_or_coze(kind, server, bot, monkeypatch):
    monkeypatch.setenv("EARGUARD_UPSTREAM_KEY", KEY)
    async with server() as agent, Guard(upstream=chosen_upstream(f"{kind}+{agent.url}", bot)) as guard:
        assert (await guard.session("call-1").hear("Hello")).speech == DEFAULT_REPLY


@pytest.mark.parametrize(
    ("url", "model_name", "variables", "complaint"),
    [
        ("dify+http://127.0.0.1/v1", None, {}, "EARGUARD_UPSTREAM_KEY"),
        ("dify+http://127.0.0.1/v1", "m", {"KEY": "k"}, "no --model"),
        ("dify+127.0.0.1", None, {"KEY": "k"}, "http or https"),
        ("coze+http://127.0.0.1", None, {"KEY": "k"}, "bot's id"),
        ("coze+http://127.0.0.1", "1", {"KEY": "k", "BODY": '{"a": 1}'}, "don't apply"),
        ("http://127.0.0.1/v1", None, {"BODY": "[]"}, "JSON object"),
        ("http://127.0.0.1/v1", None, {"BODY": '{"messages": []}'}, "'messages'"),
        ("http://127.0.0.1/v1", None, {"QUIRKS": "think"}, "'think'"),
    ],
)
def test_a_wrong_choice_names_its_cause(url, model_name, variables, complaint, monkeypatch, capsys):
    for name in ("KEY", "BODY", "QUIRKS"):
        monkeypatch.setenv(f"EARGUARD_UPSTREAM_{name}", variables.get(name, ""))
    with pytest.raises(typer.Exit):
        chosen_upstream(url, model_name)
    assert complaint in " ".join(capsys.readouterr().err.split())
