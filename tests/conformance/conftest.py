from contextlib import AsyncExitStack
from importlib import import_module
from pathlib import Path

import pytest

from support.clinic import TOOLS, clinic_policy

DRIVERS = sorted(path.stem for path in Path(__file__).with_name("drivers").glob("*.py"))


@pytest.fixture(params=DRIVERS)
async def dial(request, model):
    """Start a call through each driver in turn."""
    driver_class = import_module(f"conformance.drivers.{request.param}").DRIVER
    async with AsyncExitStack() as stack:

        async def start(policy=None, tools=TOOLS):
            driver = driver_class(model, policy or clinic_policy(), tools)
            await driver.open(stack)
            return driver

        yield start


@pytest.fixture
async def line(dial):
    return await dial()
