import json
import warnings
from xml.etree import ElementTree

import pytest
import yaml
from aiohttp import ClientSession
from conformance.drivers.gateway import Plain
from tencentcloud.trtc.v20190722.models import StartAIConversationRequest
from twilio.request_validator import RequestValidator
from twilio.twiml.voice_response import VoiceResponse
from typer.testing import CliRunner

from earguard import Policy, load_policy
from earguard.cli import app

from support.clinic import TOOLS, tool
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call
from support.vendors.phone import Retell, Twilio


def init(*arguments):
    return CliRunner().invoke(app, ["init", *map(str, arguments)], catch_exceptions=False)


def config(platform, url="https://guard.example"):
    return json.loads(init("--platform", platform, "--url", url).stdout)


def test_tencents_own_sdk_knows_every_field():
    printed, request = config("trtc"), StartAIConversationRequest()
    with warnings.catch_warnings(action="error"):  # The SDK only warns of a field that it doesn't know.
        request.from_json_string(json.dumps(printed))
    assert request._serialize() == printed

    llm = json.loads(request.LLMConfig)
    assert request.AgentConfig.FilterOneWord is False
    assert (llm["History"], llm["HistoryMode"], llm["Streaming"]) == (50, 1, True)
    assert llm["Timeout"] > Policy().upstream_timeout_s
    assert llm["APIUrl"] == "https://guard.example/v1/chat/completions"


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
def test_vapi_gets_a_base_url_and_sends_its_call(path):
    model = config("vapi", f"https://guard.example{path}")["model"]
    assert (model["url"], model["metadataSendMode"]) == ("https://guard.example/v1", "variable")


def test_elevenlabs_neither_speculates_nor_falls_back_to_an_unguarded_model():
    conversation = config("elevenlabs")["conversation_config"]
    assert conversation["turn"]["speculative_turn"] is False
    assert conversation["agent"]["prompt"]["backup_llm_config"] == {"preference": "disabled"}


async def test_agoras_url_works_only_once_it_names_a_session(dial):
    line = await dial(Plain)
    properties = config("agora", line.gateway.url)["properties"]
    assert properties["parameters"]["eager_llm_response"] is False

    url, body = properties["llm"]["url"], {"messages": [{"role": "user", "content": "hello"}]}
    assert (await line.gateway.http.post(url, json=body)).status == 400
    assert (await line.gateway.http.post(url.replace("{{session_id}}", "a1"), json=body)).status == 200


async def test_each_printed_socket_url_answers_a_call(model):
    async with running_gateway(model, api_key="YOUR_EARGUARD_API_KEY", twilio_auth_token="token") as gw:
        url = config("retell", gw.url)["response_engine"]["llm_websocket_url"]
        async with ClientSession() as http, Retell().dial(http, f"{url}/call-1") as phone:
            assert await phone.say("hello") == DEFAULT_REPLY

        twiml = init("--platform", "twilio", "--url", gw.url).stdout
        url = ElementTree.fromstring(twiml).find("Connect/ConversationRelay").get("url")
        signed = {"X-Twilio-Signature": RequestValidator("token").compute_signature(url, {})}
        async with ClientSession() as http, Twilio().dial(http, url, headers=signed) as phone:
            assert await phone.say("hi") == DEFAULT_REPLY


def test_twilios_own_sdk_writes_the_same_twiml():
    twiml = VoiceResponse()
    twiml.connect().conversation_relay(
        url="wss://a&b.example/v1/twilio", dtmf_detection=True, interruptible="any", events="speaker-events"
    )
    printed = init("--platform", "twilio", "--url", "https://a&b.example").stdout
    assert ElementTree.canonicalize(printed, strip_text=True) == ElementTree.canonicalize(str(twiml))


def test_openais_clients_get_the_gateways_url_and_send_no_traces():
    environment = config("openai-agents")
    assert environment["OPENAI_BASE_URL"] == "https://guard.example/v1"
    assert environment["OPENAI_AGENTS_DISABLE_TRACING"] == "1"
    assert config("realtime")["url"] == "wss://guard.example/v1/realtime?model=YOUR_MODEL"


async def test_volcengine_names_each_call_and_xiaozhis_shared_url_names_none(dial):
    gw = (await dial(Plain)).gateway
    body = {"messages": [{"role": "user", "content": "hello"}], "stream": True, "round_id": 3}
    llm = config("volcengine", gw.url)["Config"]["LLMConfig"]
    assert llm["Prefill"] is False
    assert (await gw.http.post(llm["Url"], json=body)).status == 400
    reply = await gw.http.post(llm["Url"].replace("{{session_id}}", "a1"), json=body)
    assert (await reply.text()).endswith("data: [DONE]\n\n")

    printed = yaml.safe_load(init("--platform", "xiaozhi", "--url", gw.url).stdout)
    assert printed["LLM"][printed["selected_module"]["LLM"]]["base_url"] == gw.url


@pytest.mark.parametrize("arguments", [("--url", "guard.example"), ("--tools", "tools.json")])
def test_wrong_options_are_named(arguments):
    result = init("--platform", "vapi", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert arguments[0] in result.stderr


@pytest.fixture
def draft(tmp_path):
    def run(definitions, encoding="utf-8"):
        source, target = tmp_path / "tools.json", tmp_path / "policy.yaml"
        text = definitions if isinstance(definitions, str) else json.dumps(definitions, indent=1)
        source.write_text(text, encoding, newline="\r\n")
        result = init(target, "--tools", source)
        assert target.exists() == (result.exit_code == 0)
        return load_policy(target) if target.exists() else result.stderr

    return run


def test_only_the_platforms_hang_up_and_transfer_tools_are_routine(draft):
    routine = [
        tool("end_call", message="string"),
        tool("transfer_to_number", transfer_number="string"),
        {"type": "endCall"},
        {"type": "transferCall", "function": {"name": "to_nurse"}},
    ]
    others = [tool("transfer_money", **{"to\nwhom": "string"}), tool("yes"), tool("12"), {"name": "办事"}]
    effects = {
        name: rule.effect for name, rule in draft({"tools": routine + others}, "utf-8-sig").tools.items()
    }
    assert effects == {
        **dict.fromkeys(["end_call", "transfer_to_number", "endCall", "to_nurse"], "routine"),
        **dict.fromkeys(["transfer_money", "yes", "12", "办事"], "irreversible"),
    }


async def test_a_draft_works_unedited(draft, dial, model):
    line = await dial(Plain, draft(TOOLS))
    model.reply(call("cancel_booking", booking_id=12))
    assert "12" in await line.say("cancel booking twelve")
    await line.play()
    await line.say("yes")
    assert line.ran == [("cancel_booking", {"booking_id": 12})]


@pytest.mark.parametrize(
    ("definitions", "encoding", "cause"),
    [
        (TOOLS, "utf-16", "isn't UTF-8"),
        (TOOLS, "utf-16-le", "isn't UTF-8"),
        ("", "utf-8", "expected a JSON list"),
        ([tool("a\nb")], "utf-8", "tool 1's name must"),
        ([], "utf-8", "no tools"),
        ([{"type": "web_search"}], "utf-8", "tool 1 has no name"),
        ([tool("a"), tool("a")], "utf-8", "two tools are named a"),
    ],
)
def test_unusable_definitions_get_their_cause(draft, definitions, encoding, cause):
    assert cause in draft(definitions, encoding)
