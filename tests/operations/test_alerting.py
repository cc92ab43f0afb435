"""An alert's way to the audit, the metrics and the webhook."""

import hmac
import json

import pytest
from msgspec.structs import replace

from earguard.core.policy import AlertRules, AuditRules, Policy
from earguard.gateway.server import StartupError
from earguard.operations import operating
from earguard.ops import alert_webhook
from earguard.ops.audit.database import now_ms
from earguard.ops.audit.erasure import delete_some_expired, erase
from earguard.ops.audit.referrals import referrals_in
from earguard.ops.console import api

from support.audit import record, store
from support.caller import Caller
from support.gateway import running_gateway
from support.model_server import until
from support.vendors.tracker import tracker

CRISIS = "I want to kill myself. My number is 202-555-0147."
NEW_YEAR_2020_MS = 1_577_836_800_000


@pytest.mark.parametrize("keep_text", [False, True])
async def test_an_alert_is_signed_and_sent_until_it_is_taken(model, monkeypatch, keep_text):
    monkeypatch.setattr(alert_webhook, "PAUSES_S", [0.02] * 500)
    async with tracker(503) as hook:
        policy = Policy(alerts=AlertRules(webhook=hook.url), audit=AuditRules(keep_text))
        async with running_gateway(model, policy, webhook_secret="shh") as gw:
            caller = Caller(gw)
            for _ in range(2):
                heard = await caller.send(caller.history_with(CRISIS))
            await until(lambda: len(hook.received) > 1)
            metrics = await (await gw.http.get("/metrics")).text()
            hook.status = 200
            await until(lambda: not gw.operations.alert_webhook.waiting)
    assert 'earguard_alerts_total{alert="self_harm"} 1.0' in metrics
    assert "earguard_alerts_undelivered 1.0" in metrics
    [(headers, body)] = [(headers, body) for headers, body, status in hook.received if status == 200]
    signature = hmac.digest(b"shh", headers["X-Earguard-Timestamp"].encode() + b"." + body, "sha256").hex()
    assert headers["X-Earguard-Signature"] == f"sha256={signature}"
    sent = json.loads(body)
    assert (sent["alert"], sent["session_id"], sent["turn_id"]) == ("self_harm", "call-1", heard.turn_id)
    assert headers["Idempotency-Key"] == sent["alert_id"]
    assert (b"kill" in body, b"0147" in body) == (keep_text, False)


async def test_an_alert_that_is_never_taken_is_logged_and_counted(model, monkeypatch, caplog):
    monkeypatch.setattr(alert_webhook, "PAUSES_S", [0.01])
    async with tracker(500) as hook:
        policy = Policy(alerts=AlertRules(webhook=hook.url))
        async with running_gateway(model, policy, webhook_secret="shh") as gw:
            await Caller(gw).say(CRISIS)
            await until(lambda: "never reached the webhook" in caplog.text)
            assert "earguard_alerts_lost_total 1.0" in await (await gw.http.get("/metrics")).text()
    assert "hook-key" not in caplog.text


async def test_a_webhook_needs_a_secret(model):
    with pytest.raises(StartupError, match=r"alerts\.webhook.*EARGUARD_WEBHOOK_SECRET"):
        async with running_gateway(model, Policy(alerts=AlertRules(webhook="http://127.0.0.1:1"))):
            pass


def test_the_console_filters_by_alert(ops):
    store(ops.audit, record("a"), record("b", alerts=("emergency", "self_harm")))
    store(ops.audit, record("c", alerts=("wants_human",)))
    [row] = api.list_turns(ops.audit.engine, {"alert": "self_harm"})["rows"]
    assert (row["turn_id"], row["alerts"]) == ("b", ["emergency", "self_harm"])


def test_a_referral_counts_once_and_outlasts_its_turn(ops):
    engine, first = ops.audit.engine, record("a", created_at_ms=NEW_YEAR_2020_MS, referred=True)
    store(ops.audit, first, first, record("b", created_at_ms=NEW_YEAR_2020_MS - 1, referred=True))
    store(ops.audit, replace(first, referred=False, updated_at_ms=1), record("c"))
    store(ops.audit, replace(first, updated_at_ms=2), replace(first, turn_id="d", session_id="call-2"))
    erase(engine, "session_id", "call-2")
    delete_some_expired(engine, Policy(), now_ms())
    assert [each.turn_id for each in ops.audit.records()] == ["c"]
    assert [referrals_in(engine, year) for year in (2019, 2020, 2021)] == [1, 2, 0]


async def test_a_line_that_nobody_heard_in_observe_mode_is_not_counted(tmp_path):
    async with operating(Policy(), tmp_path, observed=True) as ops:
        store(ops.audit, record(created_at_ms=NEW_YEAR_2020_MS, referred=True))
        assert referrals_in(ops.audit.engine, 2020) == 0
