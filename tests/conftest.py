import signal

import pytest

from support.model_server import ModelServer

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server
