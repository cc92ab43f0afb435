"""Eager reads, on both event loops, with and without TLS."""

import asyncio
import contextvars
import datetime
import gzip
import ssl
from contextlib import asynccontextmanager
from ipaddress import ip_address

import aiohttp
import pytest
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from earguard.upstream.tap import read_eagerly

from support.model_server import RESET, STALL, until

call_name = contextvars.ContextVar("call_name")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    key, today = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=loopback"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    signed = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(private + signed.public_bytes(Encoding.PEM))
    return path


class Line:
    """A server that sends each step when the test says so, and a client of it."""

    def __init__(self):
        self.steps, self.ports, self.taken, self.hang_ups = asyncio.Queue(), [], [], 0
        self.headers = {}

    async def serve(self, request):
        self.ports.append(request.transport.get_extra_info("peername")[1])
        response = web.StreamResponse(headers=self.headers)
        await response.prepare(request)
        try:
            while (step := await self.steps.get()) not in (None, RESET):
                await (asyncio.Event().wait() if step is STALL else response.write(step))
        except asyncio.CancelledError:
            self.hang_ups += 1
            raise
        if step is RESET:
            request.transport.abort()
        return response

    def take(self, received):
        self.taken.append((received, asyncio.current_task(), call_name.get(None)))
        if received == b"fault":
            raise ValueError("the reader's own")
        return received != b"enough"

    async def read(self, *steps):
        """Everything taken eagerly, and then the rest."""
        self.taken.clear()
        async with self.client.get(self.url) as response:
            sending = asyncio.create_task(self._send(steps))
            await read_eagerly(response, self.take)
            rest = await response.read()
        await sending
        return b"".join(received for received, *_ in self.taken), rest

    async def _send(self, steps):
        for step in steps:
            count = len(self.taken)
            self.steps.put_nowait(step)
            if isinstance(step, bytes) and not (self.taken and self.taken[-1][0] == b"enough"):
                await until(lambda count=count: len(self.taken) > count)


@asynccontextmanager
async def connected(certificate):
    line, app, serving = Line(), web.Application(), None
    app.router.add_get("/", line.serve)
    if certificate:
        serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        serving.load_cert_chain(certificate)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=serving).start()
    line.url = f"{'https' if certificate else 'http'}://127.0.0.1:{runner.addresses[0][1]}/"
    connector = aiohttp.TCPConnector(
        ssl=ssl.create_default_context(cafile=certificate) if certificate else True
    )
    try:
        async with aiohttp.ClientSession(connector=connector) as line.client, asyncio.timeout(20):
            yield line
    finally:
        await runner.cleanup()


@pytest.fixture(params=["asyncio", "uvloop", "asyncio with TLS", "uvloop with TLS"])
def on_a_line(request, certificate):
    loop, _, tls = request.param.partition(" ")

    async def play(scene):
        async with connected(certificate if tls else None) as line:
            await scene(line)

    def run(scene):
        with asyncio.Runner(loop_factory=pytest.importorskip(loop).new_event_loop) as runner:
            runner.run(play(scene))

    return run


def test_reads_wake_no_task_and_the_connection_serves_the_next_call(on_a_line):
    async def scene(line):
        for name in ("first", "second"):
            call_name.set(name)
            assert await line.read(b"a", b"b", b"c", None) == (b"abc", b"")
            assert line.taken == [(read, None, name) for read in (b"a", b"b", b"c")]
        assert line.ports[0] == line.ports[1]

    on_a_line(scene)


@pytest.mark.parametrize("is_chunked", [True, False])
def test_a_body_that_looks_like_chunks_is_left_as_it_is(on_a_line, is_chunked):
    reads = [b"1\r\na\r\n", b"1\r\nb\r\n", b"x" * 300_000, b"1\r\nc\r\n", b"d", b"0\r\n\r\n", b"e"]

    async def scene(line):
        line.headers = {} if is_chunked else {"Content-Length": str(len(b"".join(reads)))}
        assert await line.read(*reads, None) == (b"".join(reads), b"")

    on_a_line(scene)


def test_what_follows_enough_is_left_to_read(on_a_line):
    async def scene(line):
        assert await line.read(b"a", b"enough", b"rest", None) == (b"aenough", b"rest")

    on_a_line(scene)


def test_a_reset_is_an_error_and_the_next_call_works(on_a_line):
    async def scene(line):
        with pytest.raises(aiohttp.ClientError):
            await line.read(b"a", RESET)
        assert await line.read(b"b", None) == (b"b", b"")

    on_a_line(scene)


def test_the_readers_error_reaches_its_task_and_hangs_up(on_a_line):
    async def scene(line):
        with pytest.raises(ValueError, match="own"):
            await line.read(b"fault", STALL)
        await until(lambda: line.hang_ups)

    on_a_line(scene)


def test_nothing_is_taken_once_the_task_is_cancelled(on_a_line):
    async def scene(line):
        reading = asyncio.create_task(line.read(b"a"))
        await until(lambda: line.taken)
        line.steps.put_nowait(b"late")
        reading.cancel()
        await until(lambda: line.hang_ups)
        assert [received for received, *_ in line.taken] == [b"a"]

    on_a_line(scene)


def test_a_body_that_unpacks_past_the_buffer_arrives_without_more_packets(on_a_line):
    text = b"word " * 1_000_000

    async def scene(line):
        line.headers = {"Content-Encoding": "gzip"}
        reading = asyncio.create_task(line.read(gzip.compress(text)))
        await until(lambda: sum(len(received) for received, *_ in line.taken) == len(text))
        line.steps.put_nowait(None)
        assert await reading == (text, b"")

    on_a_line(scene)
