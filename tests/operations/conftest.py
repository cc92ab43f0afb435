import secrets

import pytest

from earguard.core.policy import Policy
from earguard.operations import operating

from support.servers import PostgresServer


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    name = f"test_{secrets.token_hex(6)}"
    postgres.execute(f"CREATE DATABASE {name}")
    return postgres.url(name)


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """What `--database` would be given."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None


@pytest.fixture
async def ops(tmp_path, database):
    async with operating(Policy(), tmp_path, database=database) as operations:
        yield operations
