import pytest

from support.model_server import ModelServer


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server
