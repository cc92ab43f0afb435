"""The routes for the app's own server."""

import pytest
from conformance.drivers.vapi import Vapi
from conformance.hosted import SESSION

from support.model_server import STALL

PATH = f"/v1/sessions/{SESSION}"


async def report(line, **event):
    assert (await line.gateway.http.post(f"{PATH}/events", json=event)).status == 204


@pytest.mark.parametrize(("method", "path"), [("POST", "/context"), ("POST", "/events"), ("DELETE", "")])
async def test_every_route_needs_the_key(dial, method, path):
    line = await dial(Vapi, api_key="front-key")
    assert (await line.gateway.http.request(method, PATH + path, json={})).status == 401


@pytest.mark.parametrize(
    ("path", "body", "param"),
    [
        ("/context", {"system_prompt": "private words"}, "system_prompt"),
        ("/context", {"mode": "private words"}, "mode"),
        ("/events", {"event": "private words"}, "event"),
        ("/events", {"event": "played"}, "turn_id"),
    ],
)
async def test_a_wrong_body_names_its_field(dial, path, body, param):
    response = await (await dial(Vapi)).gateway.http.post(PATH + path, json=body)
    error = (await response.json())["error"]
    assert (response.status, error["param"]) == (400, param)
    assert "private" not in error["message"]


async def test_a_mode_lasts_until_it_is_changed(dial, model):
    line = await dial(Vapi)
    assert await line.say("good morning", mode="read_aloud") == "good morning"
    assert await line.say("good evening") == "good evening"
    await line.say("when do you open", mode="auto")
    assert len(model.requests) == 1


async def test_reported_playback_needs_no_estimate(ask):
    line = await ask(Vapi)
    turn_id = (await line.records())[-1].turn_id
    await report(line, event="playback_started", turn_id=turn_id)
    await report(line, event="played", turn_id=turn_id)
    await line.say("yes")
    assert len(line.ran) == 1


async def test_a_reported_barge_in_ends_the_stream(dial, model):
    line = await dial(Vapi)
    model.reply(["We open at nine. ", "And ", STALL])
    await line.start_saying("when do you open")
    await report(line, event="interrupted")
    await line.reading
    assert (await line.records())[-1].result == "interrupted"


async def test_ending_a_session_forgets_its_question(ask):
    line = await ask(Vapi)
    await line.play()
    assert (await line.gateway.http.delete(PATH)).status == 204
    await line.say("yes")
    assert line.ran == []
