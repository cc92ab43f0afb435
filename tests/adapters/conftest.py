import pytest

from earguard import Guard

from support.clinic import clinic_policy
from support.model_server import ModelServer


@pytest.fixture
async def model():
    async with ModelServer() as server:
        yield server


@pytest.fixture
def records():
    """Each turn's latest record, by its id."""
    return {}


@pytest.fixture
def guard(records):
    return Guard(clinic_policy(), on_record=lambda record: records.update({record.turn_id: record}))
