"""Prometheus metrics. Every label is a fixed code, never an id or a caller's words."""

from collections import OrderedDict
from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from earguard.core.routing.alerts import Alert
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.session.record import TurnRecord
from earguard.ops.alert_webhook import AlertWebhook
from earguard.ops.audit.feedback import Tally
from earguard.ops.audit.store import AuditStore

_STAGES = {
    "route": "From the final transcript to its route.",
    "first_chunk": "From the route to the model's first chunk.",
    "first_speech": "From the model's first chunk to the first speakable text.",
    "heard": "From the first speakable text to the caller hearing it.",
}
_BUCKETS_S = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_TURNS_REMEMBERED = 20_000
# Records cost far less counted together, while the code is in the CPU's cache.
_BATCH = 64


class Metrics:
    def __init__(
        self, audit: AuditStore, tally: Callable[[], Tally], webhook: AlertWebhook, *, observing: bool
    ) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_Status(audit, tally, webhook, observing))
        self._alerts = Counter("earguard_alerts", "Alerts raised.", ("alert",), registry=registry)
        for alert in Alert:  # A series that begins at 1 shows no increase.
            self._alerts.labels(alert)
        self._turns = Counter("earguard_turns", "Turns.", ("task", "result"), registry=registry)
        self._stages = {
            f"{stage}_ms": Histogram(
                f"earguard_{stage}_seconds", about, buckets=_BUCKETS_S, registry=registry
            )
            for stage, about in _STAGES.items()
        }
        # A turn is recorded again as more becomes known, so each recent one remembers what was counted.
        self._counted: OrderedDict[str, tuple[str, ...]] = OrderedDict()
        self._uncounted: list[TurnRecord] = []

    def count(self, record: TurnRecord) -> None:
        self._uncounted.append(record)
        if len(self._uncounted) >= _BATCH:
            self._catch_up()

    def count_alert(self, raised: RaisedAlert) -> None:
        self._alerts.labels(raised.alert).inc()

    def page(self) -> bytes:
        self._catch_up()
        return generate_latest(self.registry)

    def _catch_up(self) -> None:
        records, self._uncounted = self._uncounted, []
        for record in records:
            self._count(record)

    def _count(self, record: TurnRecord) -> None:
        counted = self._counted.get(record.turn_id, ())
        if record.result not in counted:
            self._turns.labels(record.task, record.result).inc()
            counted += (record.result,)
        for stage, histogram in self._stages.items():
            if stage not in counted and (milliseconds := getattr(record, stage)) is not None:
                histogram.observe(milliseconds / 1000)
                counted += (stage,)
        self._counted[record.turn_id] = counted
        if len(self._counted) > _TURNS_REMEMBERED:
            self._counted.popitem(last=False)


class _Status(Collector):
    def __init__(
        self, audit: AuditStore, tally: Callable[[], Tally], webhook: AlertWebhook, observing: bool
    ) -> None:
        self._audit, self._tally, self._webhook = audit, tally, webhook
        self._observing = observing

    def collect(self) -> Iterator[Metric]:
        audit, tally = self._audit, self._tally()
        yield CounterMetricFamily("earguard_audit_failures", "Failed writes to the audit.", audit.failures)
        yield CounterMetricFamily("earguard_audit_dropped", "Audit records lost for good.", audit.dropped)
        yield GaugeMetricFamily("earguard_audit_waiting", "Audit records not yet stored.", audit.waiting)
        yield GaugeMetricFamily("earguard_feedback_open", "Feedback not yet resolved.", tally.open)
        yield GaugeMetricFamily(
            "earguard_feedback_overdue", "Open feedback past its due time.", tally.overdue
        )
        yield GaugeMetricFamily(
            "earguard_feedback_undelivered", "Feedback that the webhook hasn't taken.", tally.undelivered
        )
        yield GaugeMetricFamily(
            "earguard_alerts_undelivered", "Alerts that the webhook hasn't taken.", self._webhook.waiting
        )
        yield CounterMetricFamily("earguard_alerts_lost", "Alerts that it never took.", self._webhook.lost)
        yield GaugeMetricFamily("earguard_observing", "1 when nothing is being enforced.", self._observing)
