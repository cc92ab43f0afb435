"""Queries, charts, policies and retention, in SQLite and in PostgreSQL."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from earguard.core.policy import AuditRules, FeedbackRules, Policy
from earguard.core.turns.session.record import ToolDecision
from earguard.operations import operating
from earguard.ops.audit.charts import chart_data
from earguard.ops.audit.database import FILE_NAME, audit_url, now_ms
from earguard.ops.audit.erasure import delete_some_expired
from earguard.ops.audit.feedback import find_items
from earguard.ops.audit.policies import find_policies
from earguard.ops.audit.schema import metadata
from earguard.ops.audit.store import AuditStore
from earguard.ops.audit.turns import TurnFilter, all_turns, find_turn
from earguard.ops.console import api
from earguard.ops.feedback.desk import Submission

from support.audit import drop_alerts, record, store
from support.clinic import CANARY, clinic_policy
from support.model_server import until

DAY_MS = 86_400_000


def ids(rows):
    return [row["turn_id"] for row in rows]


def test_the_migrations_build_the_schema(ops):
    with ops.audit.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_pages_miss_and_repeat_nothing_when_times_are_equal(ops):
    now = now_ms()
    store(ops.audit, *(record(f"t{n:03}", created_at_ms=now + n // 70) for n in range(150)))
    seen, past = [], ""
    while past is not None:
        page = api.list_turns(ops.audit.engine, {"past": past, "task": "dialogue"})
        seen, past = seen + ids(page["rows"]), page["next"]
    assert seen == [f"t{n:03}" for n in reversed(range(150))]


def test_an_export_keeps_to_its_period_across_pages(ops):
    now = now_ms()
    store(ops.audit, *(record(f"t{n:04}", created_at_ms=now + n) for n in range(2100)))
    rows = all_turns(ops.audit.engine, TurnFilter({}, now + 10, now + 2090))
    assert ids(rows) == [f"t{n:04}" for n in range(10, 2090)]


def test_a_nul_does_not_keep_a_turn_out_of_the_audit(ops):
    store(ops.audit, record(session_id="a\0b", caller_text="c\0d"))
    assert ids(all_turns(ops.audit.engine, TurnFilter({"session_id": "a\0b"}))) == ["t1"]


def test_turns_are_found_by_kind(ops):
    store(
        ops.audit,
        record("plain"),
        record("rejected", task="reject"),
        record("stopped", output_action="refuse"),
        record("held", tool_decisions=(ToolDecision("pay", "held"),)),
        record("named", tool_decisions=(ToolDecision("held", "denied", hint='"verdict":"held"'),)),
    )
    for kind, found in (("refused", {"rejected", "stopped"}), ("held", {"held"})):
        assert set(ids(all_turns(ops.audit.engine, TurnFilter(kind=kind)))) == found
    assert api.list_policies(ops.audit.engine, {})["rows"][0]["last_used_ms"]


def test_charts(ops):
    ops.use_policy(Policy(version="next"))
    store(ops.audit, *(record(f"t{n}", route_ms=float(n)) for n in range(1, 101)))
    store(
        ops.audit,
        record("a", policy_version="next", task="reject", output_action="refuse"),
        record("b", policy_version="next", result="canary", output_action="refuse"),
        record("c", policy_version="next", task="clarify", output_action="clarify"),
        record("d", policy_version="next", task="clarify", route_reason="failure"),
        record(
            "old", policy_version="next", task="reject", route_ms=1e6, created_at_ms=now_ms() - 2 * DAY_MS
        ),
    )
    data = chart_data(ops.audit.engine, now_ms() - DAY_MS, now_ms() + 1)
    assert (
        data["overall"]["route_ms"] == data["points"][-1]["route_ms"] == {"p50": 50, "p95": 95, "turns": 100}
    )
    assert data["overall"]["heard_ms"] is data["points"][0]["route_ms"] is None
    rates = {row["version"]: (row["turns"], row["refused"], row["clarified"]) for row in data["rates"]}
    assert rates == {"default": (100, 0, 0), "next": (4, 2, 1)}


def test_observed_turns_are_charted_however_many_were_enforced_since(ops, monkeypatch):
    monkeypatch.setattr("earguard.ops.audit.charts.TURNS_A_FIGURE", 2)
    ops.audit.observed = True
    store(ops.audit, record("trial", route_ms=9.0, created_at_ms=now_ms() - 1000))
    ops.audit.observed = False
    store(ops.audit, *(record(f"t{n}", route_ms=1.0) for n in range(3)))
    data = api.show_charts(ops.audit.engine, {"mode": "observed"})
    assert (data["overall"]["route_ms"]["p50"], data["rates"][0]["turns"]) == (9, 1)


async def test_two_policies_under_one_name_each_keep_their_turns(ops):
    began = []
    for name, limit in (("first", 100), ("second", 200)):
        await asyncio.sleep(0.003)
        ops.use_policy(Policy(version="v1", max_segment_chars=limit))
        began.append(record(name, policy_version="v1"))
    store(ops.audit, *began)
    shown = [api.show_turn(ops.audit.engine, {"turn_id": each.turn_id})["policy"] for each in began]
    assert [policy.rules["max_segment_chars"] for policy in shown] == [100, 200]
    assert find_policies(ops.audit.engine, "v1") == shown[::-1]


def test_a_stored_policy_has_no_canary_or_key(ops):
    key = "sk-proj-Zq81mWv02Lk4Xy7TnB5cRd93"
    ops.audit.use_policy(
        clinic_policy(
            version="v1",
            system_prompt=f"Be kind. Marker {CANARY.lower()}. Our API key is {key}.",
            judge={"url": "https://judge.example/v1?key=plainword"},
            feedback={"webhook": "https://hooks.example/services/otherword"},
        )
    )
    store(ops.audit, record(policy_version="v1"))
    [policy] = find_policies(ops.audit.engine)
    text = msgspec.json.encode(policy).decode().lower()
    assert not [each for each in (CANARY, key, "plainword", "otherword") if each.lower() in text]
    assert policy.rules["system_prompt"].startswith("Be kind.")
    assert policy.rules["feedback"]["webhook"] == "https://hooks.example/[HIDDEN]"
    assert policy.rules["tools"]["transfer_call"]["allow"] == {"to": ["nurse", "billing"]}
    assert policy.rules["output"]["max_speech_chars"] == 800


async def test_old_turns_are_deleted_by_default(tmp_path, database):
    with closing(AuditStore(audit_url(tmp_path, database))) as audit:
        store(audit, *(record(f"t{days}", created_at_ms=now_ms() - days * DAY_MS) for days in (29, 31)))
    async with operating(Policy(), tmp_path, database=database) as ops:
        await until(lambda: not find_turn(ops.audit.engine, "t31"))
        assert find_turn(ops.audit.engine, "t29")


async def test_the_default_period_spares_rows_that_a_longer_one_kept(ops):
    ops.use_policy(Policy(version="year", audit=AuditRules(retention_days=365)))
    store(ops.audit, record("t1", policy_version="year"), record("t2", policy_version="year"))
    engine, week = ops.audit.engine, Policy(audit=AuditRules(retention_days=7))
    assert delete_some_expired(engine, Policy(), now_ms() + 100 * DAY_MS) == 0
    assert delete_some_expired(engine, week, now_ms() + 100 * DAY_MS) == 2

    store(ops.audit, record("t3", policy_version="year"))
    assert delete_some_expired(engine, Policy(), now_ms() + 366 * DAY_MS) == 1


async def test_feedback_outlives_its_turn_but_not_its_own_retention(ops):
    store(ops.audit, record())
    item = await ops.submit(Submission("t1", "wrong_answer"))
    policy = Policy(audit=AuditRules(retention_days=1), feedback=FeedbackRules(retention_days=3))
    for days, left in ((2, [item]), (4, [])):
        assert delete_some_expired(ops.audit.engine, policy, now_ms() + days * DAY_MS) == 1
        assert find_items(ops.audit.engine, "all", 0) == left
        shown = api.list_feedback(ops.audit.engine, {})["rows"]
        assert [row["why"][0]["code"] for row in shown] == ["default"] * len(left)


@pytest.mark.parametrize(
    "sample", sorted(Path(__file__).with_name("samples").glob("*.sql")), ids=lambda p: p.stem
)
def test_a_database_from_each_earlier_version_opens(sample, tmp_path):
    """Never edit a sample. Add one for each new schema."""
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old:
        old.executescript(sample.read_text("utf-8"))
    with closing(AuditStore(audit_url(tmp_path, None))) as audit:
        with audit.engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        shown = api.show_turn(audit.engine, {"turn_id": "sample-turn"})
        assert shown["turn"]["caller_text"] == "取消12号预订，我的电话是[PHONE_1]"
        assert shown["policy"].rules["tools"]["cancel_booking"]["effect"] == "irreversible"
        assert [item["kind"] for item in shown["feedback"]] == ["wrong_answer"]
        store(audit, record())
        assert {each.turn_id for each in audit.records()} == {"sample-turn", "t1"}
        assert shown["turn"]["tool_decisions"][0]["verdict"] == "held"


def test_a_first_version_row_is_migrated_and_takes_later_records(tmp_path, database):
    url = audit_url(tmp_path, database)
    with closing(AuditStore(url)) as audit:
        store(audit, first := record())
        with audit.engine.begin() as connection:
            drop_alerts(connection)
            connection.exec_driver_sql("ALTER TABLE turns DROP COLUMN updated_at_ms")
            connection.exec_driver_sql("ALTER TABLE turns DROP COLUMN lines_watched")
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0001'")
    with closing(AuditStore(url)) as audit:
        assert audit.records() == [first]
        later = msgspec.structs.replace(first, result="interrupted", updated_at_ms=1)
        store(audit, later, first)
        assert audit.records() == [later]
