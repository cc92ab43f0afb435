"""No complaint or note is lost, in a real browser."""

import itertools

import pytest
from playwright.async_api import expect
from yarl import URL

from earguard.core.reasons import why
from earguard.ops.audit.feedback import find_items
from earguard.ops.feedback.desk import Submission

from support.audit import record, store
from support.console import link, press, visit
from support.gateway import running_gateway

pytestmark = pytest.mark.asyncio(loop_scope="module")

_numbers = itertools.count()


async def complaints(gateway, count=1):
    turn = record(f"turn-{next(_numbers)}")
    store(gateway.audit, turn)
    filed = [Submission(turn.turn_id, "wrong_answer", f"Complaint {n}") for n in range(count)]
    return [await gateway.operations.submit(each) for each in filed]


def card(page, item):
    return page.locator(".item", has_text=item.feedback_id)


def stored(gateway, item):
    return find_items(gateway.audit.engine, "all", 0, feedback_id=item.feedback_id)[0]


async def has_status(page, item, status):
    await expect(card(page, item).locator(".title .badge")).to_have_text(status)


@pytest.mark.parametrize("pause_ms", [0, 200])
async def test_a_double_click_resolves_one_item_which_can_be_reopened(gw, page, pause_ms):
    items = await complaints(gw, 3)
    await visit(page, gw, "feedback")
    await card(page, items[1]).get_by_role("button", name="Resolve").dblclick(delay=pause_ms)
    await has_status(page, items[1], "Resolved")
    assert [bool(stored(gw, item).resolved_at_ms) for item in items] == [False, True, False]
    await expect(page.locator(".problem:not(:empty)")).to_have_count(0)
    await press(card(page, items[1]), "Reopen")
    await has_status(page, items[1], "Open")
    assert stored(gw, items[1]).resolved_at_ms is None


async def test_the_second_operator_is_told_and_neither_note_is_lost(gw, page, browser):
    [item] = await complaints(gw)
    other = await browser.new_page(locale="en-US")
    for each, note in ((other, "Rang back"), (page, "Fixed the prompt")):
        await visit(each, gw, "feedback")
        await card(each, item).get_by_label("Note").fill(note)
    await press(card(other, item), "Resolve")
    await has_status(other, item, "Resolved")
    await other.close()
    await press(card(page, item), "Resolve")
    await expect(card(page, item).get_by_role("alert")).to_contain_text("Somebody else resolved this first")
    await expect(card(page, item)).to_contain_text("NoteRang backYour unsaved noteFixed the prompt")
    await press(card(page, item), "Reopen")
    await press(card(page, item), "Resolve")
    await has_status(page, item, "Resolved")
    assert stored(gw, item).resolution == "Rang back\nFixed the prompt"
    assert await page.evaluate("localStorage.length") == 0


async def test_a_draft_stays(gw, page):
    item, another = await complaints(gw, 2)
    await visit(page, gw, "feedback")
    note = card(page, item).get_by_role("textbox")
    await note.fill("Half a thought")
    await press(card(page, another), "Resolve")
    await has_status(page, another, "Resolved")
    await card(page, item).get_by_role("link", name=item.turn_id).click()
    await expect(page.locator(".detail")).to_be_visible()
    await expect(note).to_have_value("Half a thought")
    await page.go_back()
    await press(page, "中文")
    await has_status(page, item, "待处理")
    await expect(note).to_have_value("Half a thought")
    await page.reload()
    await expect(note).to_have_value("Half a thought")


async def test_a_note_outlives_a_restart(upstream, page, tmp_path):
    async with running_gateway(upstream, data_dir=tmp_path) as gw:
        [item] = await complaints(gw)
        await visit(page, gw, "feedback")
        await page.get_by_label("Note").fill("Rang back")
    await press(page, "Resolve")
    await expect(page.get_by_role("alert")).to_contain_text("earguard isn't answering")
    async with running_gateway(upstream, data_dir=tmp_path, port=URL(gw.url).port) as gw:
        await press(page, "Resolve")
        await page.get_by_label("Console token").fill(link(gw))
        await press(page, "Sign in")
        await press(page, "Resolve")
        await has_status(page, item, "Resolved")
        assert stored(gw, item).resolution == "Rang back"


async def test_the_place_stays_far_down_the_list(gw, page):
    item = (await complaints(gw, 8))[0]
    await visit(page, gw, "feedback")
    turn = card(page, item).get_by_role("link", name=item.turn_id)
    await card(page, item).evaluate("node => node.scrollIntoView({block: 'center'})")
    y = (await turn.bounding_box())["y"]
    assert await page.evaluate("scrollY") > 1000
    await turn.click()
    await expect(page.locator(".detail")).to_be_visible()
    await page.go_back()
    await expect(turn).to_be_focused()
    await press(card(page, item), "Resolve")
    await has_status(page, item, "Resolved")
    await expect(card(page, item)).to_be_focused()
    assert (await turn.bounding_box())["y"] == pytest.approx(y, abs=2)


async def test_a_card_says_what_stopped_the_reply(gw, page):
    store(gw.audit, record("leak", result="canary", output_action="refuse"))
    item = await gw.operations.submit(Submission("leak", "wrongly_blocked"))
    await visit(page, gw, "feedback")
    await expect(card(page, item).locator(".steps li")).to_have_count(1)
    await expect(card(page, item)).to_contain_text(why("canary").sentence)


async def test_a_card_has_its_id_session_and_time(gw, page):
    [item] = await complaints(gw)
    await visit(page, gw, "feedback")
    await expect(card(page, item)).to_contain_text(f"Feedback id{item.feedback_id}")
    await expect(card(page, item).locator("dt:text('Filed') + dd time")).to_be_visible()
    await card(page, item).get_by_role("link", name="call-1").click()
    await expect(page.locator(".timeline")).to_contain_text(item.comment)
