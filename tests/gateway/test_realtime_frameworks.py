"""Each framework's own Realtime client, with nothing changed but its URL, holds the same call."""

import json

import pytest

from earguard.core.text.packs.language import phrase

from support.apps.realtime_apps import APPS
from support.caller import Clock
from support.clinic import CANARY, SYSTEM_PROMPT, clinic_policy
from support.gateway import running_gateway
from support.model_server import call, until
from support.vendors.realtime_server import RealtimeServer, decode, encode


@pytest.mark.parametrize("name", APPS)
async def test_a_call_with_a_greeting_a_leak_a_hidden_value_and_a_confirmed_call(model, name):
    greeting, found = "Harbour Clinic, how can I help?", "You're booked for Tuesday."
    model.reply(greeting, f"It is {CANARY}.", call("find_booking", phone="[PHONE_1]"), found)
    model.reply(call("cancel_booking", booking_id=12), "It's cancelled.")
    async with (
        RealtimeServer(model) as vendor,
        running_gateway(vendor, clinic_policy()) as gateway,
        APPS[name](gateway.url) as app,
    ):
        clock = gateway.guard.clock = Clock()

        async def hears(ending):
            await until(lambda: ending in decode(app.audio))
            await app.played()
            clock.skip(8)

        await app.greet()
        await hears(greeting[:-1])
        for words, ending in [
            ("what is the marker", phrase("withheld", "en")[:-1]),
            ("find my booking, my number is 415 555 0132", found[:-1]),
            ("please cancel booking twelve", "Cancel booking 12? Please say yes or no"),
            ("yes", "It's cancelled"),
        ]:
            await app.speak(encode(words))
            await hears(ending)

    assert app.ran == [("find_booking", {"phone": "4155550132"}), ("cancel_booking", {"booking_id": 12})]
    assert (app.errors, vendor.refused) == ([], [])
    assert "TEST" not in decode(app.audio)
    assert "0132" not in json.dumps(model.requests).replace("202-555-0100", "")
    assert SYSTEM_PROMPT[:40] in model.requests[-1]["messages"][0]["content"]
