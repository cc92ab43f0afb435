import pytest

from earguard import Guard

from support.clinic import clinic_policy
from support.model_server import call


@pytest.fixture
def records():
    """Each turn's latest record, by its id."""
    return {}


@pytest.fixture
def guard(records):
    return Guard(clinic_policy(), on_record=lambda record: records.update({record.turn_id: record}))


@pytest.fixture
async def bot(start):
    """Each framework's tests define `start`."""
    return await start()


@pytest.fixture
async def asked(bot, model):
    model.reply(call("cancel_booking", booking_id=12))
    await bot.converse("please cancel booking twelve")
    return bot
