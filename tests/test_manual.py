"""The manual's links lead somewhere, and its guides' calls go as their pages say."""

import json
import re
from pathlib import Path

import pytest

from earguard import load_policy

from support.gateway import running_gateway
from support.model_server import Call

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
IN_ENGLISH = {
    "用户说": "Caller says",
    "模型读到": "Model reads",
    "模型写出": "Model writes",
    "用户听到": "Caller hears",
    "应用收到": "App is told",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in [*READMES, *PAGES]
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_the_readme_links_every_page(readme):
    assert set(PAGES) - {target for target, _ in links(readme)} == set()


def turns(page):
    """A guide's call, as the (label, text) lines of each turn."""
    found = []
    for line in "".join(blocks(page, "text")).splitlines():
        label, text = re.split(r" {2,}|\u3000+", line, maxsplit=1)
        label = IN_ENGLISH.get(label, label)
        if label == "Caller says":
            found.append([])
        found[-1].append((label, text))
    return found


def texts(turn, *labels):
    return [text for label, text in turn if label in labels]


def tool_definitions(call):
    names = {text.split()[0] for turn in call for text in texts(turn, "Model calls")}
    return [{"type": "function", "function": {"name": n, "parameters": {"type": "object"}}} for n in names]


async def answer(gateway, messages, results, **options):
    """Plays the platform for one turn, and returns the speech, the calls that ran, and the alerts."""
    speech, ran, alerts = "", [], []
    while True:
        reply = await gateway.client.chat.completions.create(model="m", messages=messages, **options)
        message = reply.choices[0].message
        messages.append(message.model_dump(include={"role", "content", "tool_calls"}, exclude_none=True))
        speech += message.content or ""
        alerts += reply.earguard["alerts"]
        if not message.tool_calls:
            played = {"event": "played", "turn_id": reply.turn_id}
            await gateway.http.post("/v1/sessions/call-1/events", json=played, raise_for_status=True)
            return speech, ran, alerts
        for call in message.tool_calls:
            ran.append(f"{call.function.name} {json.dumps(json.loads(call.function.arguments))}")
            messages.append({"role": "tool", "tool_call_id": call.id, "content": results.pop(0)})


@pytest.mark.parametrize("page", sorted((ROOT / "docs/guides").glob("*.md")), ids=lambda page: page.name)
async def test_a_guides_call_goes_as_written(page, model, tmp_path):
    (policy := tmp_path / "earguard.yaml").write_text(blocks(page, "yaml")[0], "utf-8")
    call, messages = turns(page), []
    assert call
    options = {"extra_headers": {"X-Task-Id" if "trtc" in page.name else "X-Session-Id": "call-1"}}
    if tools := tool_definitions(call):
        options["tools"] = tools

    async with running_gateway(model, load_policy(policy)) as gateway:
        for turn in call:
            model.requests.clear()
            for label, text in turn:
                if label in ("Model writes", "Model calls"):
                    model.reply(Call(*text.split(" ", 1)) if label == "Model calls" else text)
            messages.append({"role": "user", "content": turn[0][1]})

            speech, ran, alerts = await answer(gateway, messages, texts(turn, "Tool returns"), **options)

            assert [speech] == (texts(turn, "Caller hears") or texts(turn, "Model writes"))
            assert (ran, alerts) == (texts(turn, "Tool gets"), texts(turn, "App is told"))
            assert len(model.requests) == len(texts(turn, "Model writes", "Model calls"))
            for text in texts(turn, "Model reads"):
                assert text in model.requests[0]["messages"][-1]["content"]
