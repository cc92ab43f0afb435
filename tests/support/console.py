"""Driving the console's page."""

from playwright.async_api import expect


def link(gateway):
    return gateway.operations.console_link(gateway.url)


async def visit(page, gateway, address="turns"):
    if "/console/" not in page.url:
        await page.goto(link(gateway))
        await expect(page.get_by_role("search")).to_be_visible()
    await page.goto(f"{page.url.partition('#')[0]}#{address}")
    await settled(page)


async def settled(page):
    """Wait until the page shows what its address asks for."""
    await page.evaluate("new Promise(requestAnimationFrame)")
    await expect(page.locator("main[aria-busy]")).to_have_count(0)


async def press(within, name):
    await within.get_by_role("button", name=name, exact=True).click()
