"""Who can reach the console."""

import re
from importlib.resources import files
from typing import get_args

import aiohttp
import pytest

from earguard.core.envelope import Origin, Task
from earguard.core.routing.alerts import Alert
from earguard.core.turns.session.record import ToolFate
from earguard.gateway.server import Settings, StartupError
from earguard.ops.audit.feedback import FeedbackKind

from support.audit import record, store
from support.gateway import running_gateway
from support.serve import addresses, command

TOKEN = {"Authorization": "Bearer token"}
ROUTES = [
    *(("GET", path) for path in ("turns", "turns/t1", "call?session_id=a", "policies", "charts", "feedback")),
    ("GET", "feedback/f1"),
    ("POST", "feedback/f1/resolve"),
    ("POST", "feedback/f1/reopen"),
]


@pytest.mark.parametrize("api_key", [None, "key"])
async def test_every_route_needs_the_token_and_its_own_site(model, api_key):
    async with running_gateway(
        model, api_key=api_key, console_token="token", console_hosts=("Ops.example",)
    ) as gw:
        store(gw.audit, record())
        for method, path in ROUTES:
            allowed = 404 if "f1" in path else 200
            for headers, status in [
                ({}, 401),
                ({"Authorization": "Bearer key"}, 401),
                (TOKEN | {"Host": "other.example"}, 403),
                (TOKEN | {"Origin": "http://other.example"}, 403),
                (TOKEN | {"Origin": "http://127.0.0.1:1"}, 403),
                (TOKEN | {"Origin": "null"}, 403),
                (TOKEN, allowed),
                (TOKEN | {"Host": "ops.example", "Origin": "https://ops.example"}, allowed),
            ]:
                async with gw.http.request(method, f"/console/api/{path}", headers=headers) as response:
                    assert response.status == status, (path, headers)
        assert (await gw.http.get("/console/", headers={"Host": "other.example"})).status == 403
        page = await gw.http.get("/console")
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert (page.url.path, page.headers["Referrer-Policy"]) == ("/console/", "no-referrer")
        assert (await gw.http.get("/metrics", headers=TOKEN)).status == (401 if api_key else 200)
        for path in (
            "turns?past=x",
            "turns?only=x",
            "turns?language=x",
            "call",
            "charts?mode=x",
            "turns?sesion=a",
            "charts?hours=0",
            "charts?hours=²",
            "feedback?status=x",
        ):
            assert (await gw.http.get(f"/console/api/{path}", headers=TOKEN)).status == 400


def test_the_token_is_not_the_clients_key(tmp_path):
    with pytest.raises(StartupError, match="another EARGUARD_CONSOLE_TOKEN"):
        Settings("127.0.0.1", 0, tmp_path, api_key="same", console_token="same")


@pytest.mark.parametrize("chosen", ["", "my-own-token"])
async def test_the_link_is_printed_and_the_token_is_not_logged(model, tmp_path, chosen):
    arguments = "--upstream", model.url, "--port", "0"
    async with command(tmp_path, *arguments, EARGUARD_CONSOLE_TOKEN=chosen) as process:
        page, _, printed = (await addresses(process))[1].partition("#token=")
        assert printed == "" if chosen else len(printed) == 32
        async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {chosen or printed}"}) as http:
            assert (await http.get(f"{page}api/turns")).status == 200
        process.terminate()
        assert (chosen or printed).encode() not in b"".join(await process.communicate())


def test_both_languages_have_every_phrase():
    texts = [
        files("earguard.ops.console").joinpath(f"static/words/{code}.js").read_text("utf-8")
        for code in ("en", "zh")
    ]
    english, chinese = (re.findall(r"^  (\w+):", text, re.MULTILINE) for text in texts)
    assert english == chinese
    assert {*Task, *Alert, *Origin, *get_args(ToolFate), *get_args(FeedbackKind)} <= set(english)
