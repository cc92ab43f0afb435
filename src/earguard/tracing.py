"""OpenTelemetry spans for a turn's four stages, made afterwards from its record. They hold no text."""

import asyncio
import os
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from opentelemetry import trace
from opentelemetry.context import Context

from earguard.core.turns.session.record import TurnRecord

_STAGES = ("route", "first_chunk", "first_speech", "heard")
_ENDPOINT_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_TURNS_REMEMBERED = 5000


@dataclass(slots=True)
class _Traced:
    parent: Context
    until_ns: int
    stages: set[str] = field(default_factory=set)


class Spans:
    """Give `add` to `Guard(on_record=...)`."""

    def __init__(self, provider: trace.TracerProvider | None = None) -> None:
        self._tracer = trace.get_tracer("earguard", tracer_provider=provider)
        # A turn is recorded again when its playback is reported.
        self._turns: OrderedDict[str, _Traced] = OrderedDict()

    def add(self, record: TurnRecord) -> None:
        ids = {"earguard.request_id": record.request_id, "earguard.turn_id": record.turn_id}
        times = {stage: getattr(record, f"{stage}_ms") for stage in _STAGES}
        lengths_ns = {stage: round(ms * 1e6) for stage, ms in times.items() if ms is not None}
        turn = self._turns.get(record.turn_id) or self._begin(record, ids, sum(lengths_ns.values()))
        for stage, length_ns in lengths_ns.items():
            if stage not in turn.stages:
                turn.stages.add(stage)
                start_ns, turn.until_ns = turn.until_ns, turn.until_ns + length_ns
                name = f"earguard.{stage}"
                self._tracer.start_span(name, turn.parent, attributes=ids, start_time=start_ns).end(
                    turn.until_ns
                )

    def _begin(self, record: TurnRecord, ids: dict[str, str], length_ns: int) -> _Traced:
        codes = ("task", "route_reason", "result", "policy_version")
        attributes = ids | {f"earguard.{name}": str(getattr(record, name)) for name in codes}
        start_ns = record.created_at_ms * 1_000_000
        span = self._tracer.start_span("earguard.turn", attributes=attributes, start_time=start_ns)
        span.end(start_ns + length_ns)
        parent = trace.set_span_in_context(trace.NonRecordingSpan(span.get_span_context()), Context())
        turn = self._turns[record.turn_id] = _Traced(parent, start_ns)
        if len(self._turns) > _TURNS_REMEMBERED:
            self._turns.popitem(last=False)
        return turn


@asynccontextmanager
async def configured_spans() -> AsyncIterator[Spans | None]:
    """Spans for the process's own provider, or else for an OTLP endpoint in the environment, or else None."""
    if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider):
        yield Spans()
    elif not any(map(os.environ.get, _ENDPOINT_VARIABLES)):
        yield None
    else:
        try:
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
        except ImportError:
            raise ValueError(
                "An OTLP endpoint is set, so install earguard with its 'tracing' extra"
            ) from None
        service = {"service.name": os.environ.get("OTEL_SERVICE_NAME") or "earguard"}
        provider = TracerProvider(resource=Resource.create(service))
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        try:
            yield Spans(provider)
        finally:
            await asyncio.to_thread(provider.shutdown)
