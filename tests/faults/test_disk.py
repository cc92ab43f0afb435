"""The default audit, in SQLite, when the disk fills or the process is killed."""

import sqlite3
import sys
from contextlib import closing

import pytest

from earguard.ops.audit.database import FILE_NAME

from support.model_server import DEFAULT_REPLY
from support.replica import CANCELLED, PhoneCall, Replica


def stored(replica, query, *values):
    with closing(sqlite3.connect(replica.data_dir / FILE_NAME)) as database:
        return [value for (value,) in database.execute(query, values)]


async def send_feedback(replica, heard):
    return await replica.http.post("/v1/feedback", json={"turn_id": heard.turn_id, "kind": "wrong_answer"})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
async def test_the_disk_fills_and_is_cleared(model, tmp_path):
    import resource

    async with Replica(model, tmp_path) as replica:
        phone = await PhoneCall().hear_question(replica, model)
        # The kernel now fails every write to a file, as on a full disk, and this needs no privilege.
        limits = resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))

        chat = await PhoneCall().say(replica, "When are you open?")
        assert chat.speech == DEFAULT_REPLY
        refused = await phone.say(replica, "Yes.")
        assert (refused.calls, refused.speech) == ([], "That didn't go through.")
        assert (await send_feedback(replica, chat)).status == 503
        assert await replica.audit_health() == "failing"
        assert await replica.metric("earguard_audit_failures_total") > 0

        resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE, limits)
        await replica.wait_for_metric("earguard_audit_waiting", 0)
        await phone.hear_question(replica, model)
        assert (await phone.say(replica, "Yes.")).called == CANCELLED
    assert chat.turn_id in stored(replica, "SELECT turn_id FROM turns")
    assert stored(replica, "PRAGMA integrity_check") == ["ok"]
    assert "Traceback" not in replica.log


async def test_a_released_call_is_on_record_after_kill_9(model, tmp_path):
    async with Replica(model, tmp_path) as replica:
        phone = await PhoneCall().hear_question(replica, model)
        async with await phone.open(replica, "Yes.") as stream:
            release = await anext(stream)
            replica.process.kill()
    assert release.choices[0].delta.tool_calls
    (decisions,) = stored(replica, "SELECT tool_decisions FROM turns WHERE turn_id = ?", release.turn_id)
    assert '"confirmed"' in decisions
