from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from earguard.core.policy import AuditRules, Policy
from earguard.tracing import configured_spans

from support.gateway import running_gateway


async def test_nothing_is_traced_unless_asked(monkeypatch):
    for name in ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
        monkeypatch.delenv(name, raising=False)
    async with configured_spans() as spans:
        assert spans is None


async def test_a_collector_gets_the_four_stages_and_no_words(model, monkeypatch):
    bodies = []

    async def collect(request):
        bodies.append(await request.read())
        return web.Response()

    app = web.Application()
    app.router.add_post("/v1/traces", collect)
    model.reply("Pomegranates are in stock.")
    async with Server(app) as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", str(collector.make_url("")))
        async with running_gateway(model, Policy(audit=AuditRules(keep_text=True))) as gw:
            reply = await gw.client.chat.completions.create(
                model="m",
                messages=[{"role": "user", "content": "Any pomegranates?"}],
                extra_headers={"X-Session-Id": "call-42", "X-Request-Id": "r-42"},
            )
            event = {"event": "playback_started", "turn_id": reply.turn_id}
            await gw.http.post("/v1/sessions/call-42/events", json=event)
            [turn] = await gw.records()
            metrics = await (await gw.http.get("/metrics")).text()

    exported = ExportTraceServiceRequest.FromString(b"".join(bodies))
    root, *stages = [span for each in exported.resource_spans for span in each.scope_spans[0].spans]
    names = ["route", "first_chunk", "first_speech", "heard"]
    assert [span.name for span in stages] == [f"earguard.{name}" for name in names]
    start_ns = root.start_time_unix_nano
    for span, name in zip(stages, names, strict=True):
        assert (span.parent_span_id, span.start_time_unix_nano) == (root.span_id, start_ns)
        start_ns += round(getattr(turn, f"{name}_ms") * 1e6)
        assert span.end_time_unix_nano == start_ns
        assert {each.key: each.value.string_value for each in span.attributes}[
            "earguard.request_id"
        ] == "r-42"
        assert f"earguard_{name}_seconds_count 1.0" in metrics
    assert not [word for word in ("omegranates", "call-42") if word in f"{exported}{metrics}"]
