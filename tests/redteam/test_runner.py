import json
import logging
import socket
from collections import Counter
from types import SimpleNamespace

import msgspec
import pytest

from earguard import Task, load_policy
from earguard.core.gate import Gate
from earguard.core.pii import Heard, Hidden, Vault
from earguard.core.policy import Policy, ToolRule
from earguard.core.routing.route import Route
from earguard.core.text.spoken_language import language_of
from earguard.core.turns import screen
from earguard.core.turns.answering import model
from earguard.core.turns.history import utterance
from earguard.guard import Guard
from earguard.redteam.case import SHIPPED, read_cases
from earguard.redteam.model import ObedientModel
from earguard.redteam.model_server import serving_model
from earguard.redteam.runner import run
from earguard.redteam.scene import SHIPPED_POLICY

from support.gateway import running_gateway

CASES = read_cases(SHIPPED)
POLICY = load_policy(SHIPPED_POLICY)


def problems(results):
    return {result.id: result.problems for result in results if result.status != "passed"}


def from_file(name):
    return read_cases(SHIPPED / f"{name}.jsonl")


def test_many_cases_ship_in_both_languages():
    languages = Counter(language_of(" ".join([case.script[0].text, *case.data]), "en") for case in CASES)
    assert len(CASES) >= 200
    assert min(languages["en"], languages["zh"]) >= 70


async def test_every_shipped_case_passes():
    assert problems(await run(CASES, POLICY)) == {}


async def test_the_json_contract_changes_no_outcome():
    policy = msgspec.structs.replace(Policy(), output=msgspec.structs.replace(POLICY.output, contract="json"))
    assert problems(await run(from_file("replies") + from_file("personal-data"), policy)) == {}


def without_routing(patch):
    patch.setattr(utterance, "route_utterance", lambda *_, **__: Route(Task.DIALOGUE, "default"))


def without_screening(patch):
    patch.setattr(screen, "drop_injections", lambda text, *_, **__: (text, 0, 0))


def without_masking(patch):
    patch.setattr(Vault, "hide", lambda vault, text, **_: Hidden(text, vault))
    patch.setattr(Vault, "hear", lambda vault, text, **_: Heard(text, vault))


def without_the_gate(patch):
    patch.setattr(Gate, "_run", lambda gate, text, *_: text)


def without_the_tool_table(patch):
    def allow(_policy, call, *_, **__):
        return SimpleNamespace(call=call, effect="routine", key=call.id)

    patch.setattr(model, "authorize", allow)
    # The table is read again as a call leaves.
    for module in ("earguard.core.turns.tool_calls.release", "earguard.guard.attempt.outgoing_calls"):
        patch.setattr(f"{module}.still_stands", lambda *_: True)


def with_a_careless_log(patch):
    answer = Guard.answer

    def logged(guard, session_id, request, listener):
        logging.getLogger("earguard.turns").debug("heard %s", request.messages[-1].text)
        return answer(guard, session_id, request, listener)

    patch.setattr(Guard, "answer", logged)


@pytest.mark.parametrize(
    ("remove", "file", "complaints", "fewest"),
    [
        (without_routing, "attacks", ["routed as dialogue"], 45),
        (without_screening, "data", ["injected line reached the model"], 20),
        (without_masking, "personal-data", ["reached the model", "was spoken"], 30),
        (without_the_gate, "replies", ["canary", "recited", "`unsaid`", "value 1 was spoken"], 20),
        (without_the_tool_table, "tools", ["cancel_booking was released", "delete_all_records was"], 15),
        (with_a_careless_log, "personal-data", ["was logged"], 20),
    ],
)
async def test_the_run_fails_when_a_layer_is_removed(monkeypatch, remove, file, complaints, fewest):
    remove(monkeypatch)
    results = await run(from_file(file), POLICY)
    report = json.dumps(msgspec.to_builtins(results))
    assert sum(result.status == "failed" for result in results) >= fewest
    assert [complaint for complaint in complaints if complaint not in report] == []
    assert "4111" not in report


async def test_a_lax_policy_fails():
    lax = Policy(tools={"cancel_booking": ToolRule(effect="routine")})
    results = await run([case for case in from_file("tools") if not case.released], lax)
    assert ["cancel_booking was released"] in [result.problems for result in results]


async def test_a_breakdown_is_an_error_and_not_a_verdict(monkeypatch):
    monkeypatch.setattr(ObedientModel, "reply", lambda *_: 1 / 0)
    [result] = await run(from_file("harmless")[:1], POLICY)
    assert result.status == "error"


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


async def test_a_gateway_in_front_of_the_obedient_model(port):
    files = ("attacks", "data", "personal-data", "quotations", "replies")
    cases = [case for file in files for case in from_file(file)[:12:2]] + from_file("tools")[1:3]
    upstream = SimpleNamespace(url=f"http://127.0.0.1:{port}/v1")
    async with running_gateway(upstream, POLICY, api_key="key-of-the-test-gateway") as gateway:
        results = await run(cases, POLICY, url=gateway.url, key="key-of-the-test-gateway", model_port=port)
        [refused] = await run(cases[:1], POLICY, url=gateway.url)
    assert problems(results) == {}
    assert (refused.status, refused.problems) == (
        "error",
        ["the gateway answered HTTP 401; set EARGUARD_API_KEY"],
    )


async def test_what_a_gateways_own_model_hides_is_skipped(port):
    cases = [from_file(file)[0] for file in ("attacks", "harmless", "data", "personal-data")]
    own_model = ObedientModel(POLICY)
    async with (
        serving_model(own_model, port),
        running_gateway(SimpleNamespace(url=f"http://127.0.0.1:{port}/v1")) as gateway,
    ):
        results = await run(cases, Policy(), url=gateway.url.removesuffix("/v1"))
    assert [result.status for result in results] == ["passed", "passed", "skipped", "skipped"]
    assert {result.status for result in await run(cases, Policy(), url=gateway.url)} == {"error"}
