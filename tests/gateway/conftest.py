import pytest

from support.gateway import running_gateway
from support.model_server import ModelServer


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server


@pytest.fixture
async def gw(model):
    async with running_gateway(model) as gateway:
        yield gateway
