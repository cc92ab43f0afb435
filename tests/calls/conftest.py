import pytest

from earguard import Guard, OpenAIUpstream

from support.caller import Caller, Clock
from support.clinic import SYSTEM_PROMPT, TOOLS, clinic_policy
from support.gateway import running_gateway


@pytest.fixture
async def gateway(model):
    async with running_gateway(model, clinic_policy()) as running:
        yield running


@pytest.fixture
def caller(gateway):
    return Caller(gateway)


@pytest.fixture
async def guard(model):
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), clock=Clock()) as running:
        yield running


@pytest.fixture
def session(guard):
    return guard.session("call-1", system_prompt=SYSTEM_PROMPT, tools=TOOLS)
