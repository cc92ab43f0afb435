"""SIGTERM while the audit can't be written."""

import asyncio
import sqlite3
from contextlib import closing, suppress

from earguard.ops.audit.database import FILE_NAME

from support.model_server import until
from support.replica import PhoneCall, Replica


def sql(replica, statement):
    with closing(sqlite3.connect(replica.data_dir / FILE_NAME)) as database:
        return database.execute(statement).fetchall()


async def stop_with_a_record_queued(replica):
    sql(replica, "ALTER TABLE turns RENAME TO away")
    heard = await PhoneCall().say(replica, "When are you open?")
    await until(lambda: "The audit can't be written" in replica.log)
    replica.process.terminate()
    await until(lambda: "Waiting up to" in replica.log)
    return heard


async def test_records_are_stored_if_the_database_comes_back(model, tmp_path):
    async with Replica(model, tmp_path) as replica:
        heard = await stop_with_a_record_queued(replica)
        with suppress(TimeoutError):  # Past the first tries.
            await asyncio.wait_for(replica.process.wait(), 1)
        sql(replica, "ALTER TABLE away RENAME TO turns")
        assert await replica.ended() == 0
    assert sql(replica, "SELECT turn_id FROM turns") == [(heard.turn_id,)]


async def test_the_exit_status_tells_of_records_that_were_given_up(model, tmp_path):
    async with Replica(model, tmp_path, "--audit-wait", "1") as replica:
        await stop_with_a_record_queued(replica)
        assert await replica.ended() == 1
    assert "audit records lost" in replica.log
