"""One browser and one gateway for each file. A test that shares the gateway keeps to its own session."""

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import ModelServer
from support.servers import program

expect.set_options(timeout=30_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program("chromium"))
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    context, errors = await browser.new_context(locale="en-US"), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield await context.new_page()
    await context.close()
    assert errors == []


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def upstream():
    async with ModelServer() as server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def gw(upstream):
    async with running_gateway(upstream, clinic_policy()) as gateway:
        yield gateway
