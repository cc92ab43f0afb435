import pytest

from earguard import OpenAIUpstream


@pytest.fixture
async def upstream(model):
    client = OpenAIUpstream(model.url)
    yield client
    await client.close()
