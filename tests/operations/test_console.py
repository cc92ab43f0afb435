"""Who can reach the console, and its page in a real browser."""

import re
from importlib.resources import files

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect

from earguard.core.turns.session.record import ToolDecision
from earguard.gateway.server import Settings, StartupError
from earguard.ops.feedback.desk import Submission

from support.audit import record, store
from support.clinic import CANARY, clinic_policy
from support.gateway import running_gateway
from support.serve import addresses, command
from support.servers import program

TOKEN = {"Authorization": "Bearer token"}
ROUTES = [
    *(("GET", path) for path in ("turns", "turns/t1", "policies", "charts", "feedback")),
    ("POST", "feedback/f1/resolve"),
]
HOSTILE = "<img src=x onerror=alert(1)>\"'</code><script>alert(2)</script>&open=#token=x"

expect.set_options(timeout=30_000)


@pytest.mark.parametrize("api_key", [None, "key"])
async def test_every_route_needs_the_token_and_its_own_site(model, api_key):
    async with running_gateway(
        model, api_key=api_key, console_token="token", console_hosts=("Ops.example",)
    ) as gw:
        store(gw.audit, record())
        for method, path in ROUTES:
            allowed = 404 if method == "POST" else 200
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
        files("earguard.ops.console").joinpath(f"static/{code}.js").read_text("utf-8")
        for code in ("en", "zh")
    ]
    english, chinese = (re.findall(r"^  (\w+):", text, re.MULTILINE) for text in texts)
    assert english == chinese and "turns" in english


@pytest.fixture
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program("chromium"))
        yield await browser.new_page(locale="en-US")
        await browser.close()


async def test_an_operator_follows_feedback_to_its_turn_and_rules(model, page):
    problems, urls = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda problem: problems.append(problem))
    page.on("request", lambda request: urls.append(request.url))
    async with running_gateway(model, clinic_policy(version=HOSTILE, feedback={"owner": HOSTILE})) as gw:
        texts = dict.fromkeys(
            ("session_id", "request_id", "speaker_id", "caller_text", "policy_version"), HOSTILE
        )
        times = {"route_ms": 100.0, "first_chunk_ms": 200.0, "first_speech_ms": 100.0}
        decision = ToolDecision(HOSTILE, "denied", "unlisted", HOSTILE)
        store(gw.audit, record("mine", task="reject", tool_decisions=(decision,), **texts, **times))
        store(gw.audit, *(record(f"t{n}", policy_version=HOSTILE) for n in range(59)))
        await gw.operations.submit(Submission("mine", "wrongly_blocked", HOSTILE))

        await page.goto(gw.operations.console_link(gw.url))
        rows = page.locator("tbody tr")
        await expect(rows).to_have_count(50)
        assert gw.operations.token not in page.url
        await page.get_by_role("link", name="Older").click()
        await expect(rows).to_have_count(10)
        await page.get_by_label("Session").fill(HOSTILE)
        await page.get_by_role("button", name="Filter").click()
        await expect(rows).to_have_count(1)

        await page.get_by_role("link", name="Feedback").click()
        await expect(page.locator(".item blockquote")).to_have_text(HOSTILE)
        await page.get_by_role("link", name="mine").click()
        detail = page.locator(".detail")
        await expect(detail).to_contain_text(f"Caller{HOSTILE}")
        await expect(detail.locator(".figure")).to_have_text(["100 ms", "200 ms", "100 ms", "Not measured"])
        first, second, _ = [await bar.bounding_box() for bar in await detail.locator(".bar").all()]
        assert second["x"] == pytest.approx(first["x"] + first["width"], abs=1)
        assert second["width"] == pytest.approx(2 * first["width"], abs=1)
        await detail.locator("summary").click()
        await expect(detail.locator("pre")).to_contain_text("asked_by: [cancel, call off, 取消]")
        assert CANARY not in await page.content()
        assert await page.locator("main img, main script").count() == 0
        await detail.get_by_role("button", name="Resolve").click()
        await expect(detail.locator(".item .badge")).to_have_text("Resolved")

        await page.set_viewport_size({"width": 360, "height": 700})
        for tab, selector, text in [
            ("Charts", ".rate", "Refused1.7%"),
            ("Policies", "h2", HOSTILE),
            ("Turns", "tbody", "Dialogue"),
        ]:
            await page.get_by_role("link", name=tab, exact=True).click()
            await expect(page.locator(selector).first).to_contain_text(text)
            assert await page.locator("main img, main script").count() == 0
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360
        await page.get_by_role("button", name="中文").click()
        await expect(page.get_by_role("button", name="筛选")).to_be_visible()
        assert problems == []
        assert all(
            url.startswith(gw.url.removesuffix("v1")) and gw.operations.token not in url for url in urls
        )


async def test_an_operator_finds_an_alert(model, page):
    async with running_gateway(model) as gw:
        store(gw.audit, record("a"), record("b", alerts=("self_harm",), referred=True))
        await page.goto(gw.operations.console_link(gw.url))
        await page.get_by_label("Alert").select_option("self_harm")
        await page.get_by_role("button", name="Filter").click()
        await expect(page.locator("tbody tr")).to_have_count(1)
        await page.locator("tbody tr", has_text="Self-harm").click()
        await expect(page.locator(".detail")).to_contain_text("AlertSelf-harmHelp lineGiven")


async def test_signing_in_by_hand(model, page):
    async with running_gateway(model, console_token="a+b &c") as gw:
        await page.goto(gw.url.replace("/v1", "/console"))
        for token, answer in (("wrong", "was refused"), ("a+b &c", "No turns yet")):
            await page.get_by_label("Console token").fill(token)
            await page.get_by_role("button", name="Sign in").click()
            await expect(page.locator("main")).to_contain_text(answer)
