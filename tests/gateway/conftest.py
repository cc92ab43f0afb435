import pytest

from support.gateway import running_gateway


@pytest.fixture
async def gw(model):
    async with running_gateway(model) as gateway:
        yield gateway
