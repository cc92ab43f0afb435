import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.turns.session.record import ToolDecision, TurnRecord
from earguard.ops.audit.database import FILE_NAME, AuditError, open_database, sqlite_url
from earguard.ops.audit.schema import metadata, turns
from earguard.ops.audit.store import AuditStore

from support.model_server import until

RECORD = TurnRecord(
    session_id="通话'); DROP TABLE turns;--",
    turn_id="t0",
    request_id="r",
    speaker_id="amy",
    created_at_ms=1_800_000_000_000,
    policy_version="v1",
    task=Task.DIALOGUE,
    route_reason="default",
    source_types=(Origin.USER_FINAL_ASR, Origin.DOCUMENT),
    output_action="speak",
    kinds_masked=("CARD",),
    lines_dropped=2,
    tool_decisions=(ToolDecision("wipe", "denied", "unlisted"),),
    route_ms=0.25,
)


def turn(number, **fields):
    return replace(RECORD, turn_id=f"t{number}", created_at_ms=number, **fields)


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data 100%?#"


@pytest.fixture
def audit(data_dir):
    with closing(AuditStore(sqlite_url(data_dir))) as store:
        yield store


def sql(data_dir, statement):
    with closing(sqlite3.connect(data_dir / FILE_NAME, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


async def test_a_record_is_stored_without_being_flushed(audit):
    audit.write(RECORD)
    await until(audit.records)
    assert audit.records() == [RECORD]
    assert audit.records("another session") == []


@pytest.mark.parametrize("same_batch", [True, False])
def test_a_later_record_replaces_the_row_but_keeps_its_times(audit, same_batch):
    audit.write(replace(RECORD, first_chunk_ms=90.0))
    if not same_batch:
        audit.flush()
    later = replace(RECORD, result="interrupted", output_action=None, heard_ms=300.0)
    audit.write(replace(later, route_ms=None))
    audit.flush()
    assert audit.records() == [replace(later, first_chunk_ms=90.0)]


def test_a_replica_that_writes_late_adds_its_times_and_nothing_else(audit):
    later = replace(RECORD, result="interrupted", route_ms=None, updated_at_ms=2)
    audit.write(later)
    audit.write(replace(RECORD, updated_at_ms=1))
    audit.flush()
    assert audit.records() == [replace(later, route_ms=RECORD.route_ms)]


def test_closing_stores_everything_and_reopening_keeps_it(data_dir):
    for first in (0, 1200):
        with closing(AuditStore(sqlite_url(data_dir))) as audit:
            for number in range(first, first + 1200):
                audit.write(turn(number))
    assert sql(data_dir, "SELECT count(*) FROM turns") == [(2400,)]


def test_migrations_build_the_schema_and_it_holds_every_field(data_dir):
    engine = open_database(sqlite_url(data_dir))
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()
    assert set(turns.c.keys()) == {*TurnRecord.__struct_fields__, "observed", "policy_id"}


def test_files_are_private(audit, data_dir):
    audit.write(RECORD)
    audit.flush()
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in data_dir.iterdir()} == {0o600}


async def test_an_outage_is_counted_and_heals_itself(data_dir, caplog):
    with closing(AuditStore(sqlite_url(data_dir), queue_size=2)) as audit:
        sql(data_dir, "ALTER TABLE turns RENAME TO away")
        for number in range(3):
            audit.write(turn(number, caller_text="my words"))
        await until(lambda: audit.failing)
        assert (audit.waiting, audit.dropped) == (2, 1)
        sql(data_dir, "ALTER TABLE away RENAME TO turns")
        await until(lambda: not audit.failing)
        assert [record.turn_id for record in audit.records()] == ["t0", "t1"]
        assert audit.failures >= 1
    assert "no such table" in caplog.text
    assert "my words" not in caplog.text


def test_a_deleted_database_is_made_again(audit, data_dir):
    audit.write(turn(1))
    audit.flush()
    shutil.rmtree(data_dir)
    audit.write(turn(2))
    audit.flush()
    assert sql(data_dir, "SELECT turn_id FROM turns") == [("t2",)]


def test_one_unstorable_record_does_not_hold_up_the_rest(audit):
    for record in (turn(1), turn(2, speaker_id="\udcff"), turn(3)):
        audit.write(record)
    assert audit.flush()
    assert ([record.turn_id for record in audit.records()], audit.dropped) == (["t1", "t3"], 1)


def test_a_newer_schema_is_refused(audit, data_dir):
    sql(data_dir, "UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(AuditError, match="newer"):
        AuditStore(sqlite_url(data_dir))


def test_something_else_in_the_way_is_refused_and_left_alone(tmp_path):
    file = tmp_path / FILE_NAME
    file.write_text("notes " * 100)
    with pytest.raises(AuditError, match="not a database"):
        AuditStore(sqlite_url(tmp_path))
    with pytest.raises(AuditError, match="a file is in the place"):
        AuditStore(sqlite_url(file))
    assert file.read_text() == "notes " * 100
