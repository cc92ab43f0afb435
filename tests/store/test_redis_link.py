"""Failover, Sentinel, TLS and ACLs, on real Redis servers."""

import asyncio
import subprocess
from contextlib import asynccontextmanager, suppress

import pytest
from redis import RedisError
from redis.asyncio import Redis

from earguard.gateway.server import StartupError
from earguard.store.redis_sessions import RedisSessions
from earguard.store.sessions import StoreError

from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY
from support.replica import CANCELLED, FAULT, PhoneCall, eventually
from support.servers import RedisServer, SentinelServer, free_port, program

PASSWORD = "s3cret-word"
# The user that docs/operations.md gives.
ACL = (
    "~earguard:* &earguard:* +get +set +del +getrange +zadd +zrem +zcount +zremrangebyscore +pttl +pexpire "
    "+time +evalsha +script|load +publish +subscribe +ping +info +select"
)


async def ask(server, *command):
    async with Redis.from_url(server.url) as client:
        return await client.execute_command(*command)


@pytest.fixture
async def pair(tmp_path):
    async with (
        RedisServer(tmp_path, "--repl-diskless-sync-delay", 0) as primary,
        RedisServer(tmp_path, "--replicaof", "127.0.0.1", primary.port) as standby,
    ):

        async def is_in_step():
            return (await ask(standby, "INFO"))["master_link_status"] == "up"

        await eventually(is_in_step)
        yield primary, standby


def gateway_on(model, url):
    return running_gateway(model, clinic_policy(settle_s=0.05), redis=url, session_key="key")


async def wait_for_store(gateway, state):
    async def is_reached():
        return (await (await gateway.http.get("/healthz", raise_for_status=True)).json())["store"] == state

    await eventually(is_reached)
    assert (await gateway.http.get("/readyz")).status == (200 if state == "ok" else 503)


async def check_calls_go_on(gateway, model, asked_before):
    await wait_for_store(gateway, "ok")
    assert (await asked_before.say(gateway, "Yes.")).calls == []
    phone = await PhoneCall().hear_question(gateway, model)
    assert (await phone.say(gateway, "Yes.")).called == CANCELLED


async def test_a_name_that_moves_to_the_new_primary_is_followed(pair, model, caplog):
    leads_to = pair[0]

    async def copy(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        """Like a DNS name, it leaves open connections where they are."""
        answers, requests = await asyncio.open_connection("127.0.0.1", leads_to.port)
        await asyncio.gather(copy(reader, requests), copy(answers, writer))

    async with (
        await asyncio.start_server(forward, "127.0.0.1", 0) as name,
        gateway_on(model, f"redis://127.0.0.1:{name.sockets[0].getsockname()[1]}") as gateway,
    ):
        phone = await PhoneCall().hear_question(gateway, model)
        await ask(pair[1], "REPLICAOF", "NO", "ONE")
        await ask(pair[0], "REPLICAOF", "127.0.0.1", pair[1].port)
        await wait_for_store(gateway, "failing")
        assert (await PhoneCall().say(gateway, "Hello?")).speech == FAULT
        assert "read-only replica" in caplog.text
        leads_to = pair[1]
        await check_calls_go_on(gateway, model, phone)


@pytest.mark.parametrize("fault", ["killed", "handed over"])
async def test_sentinels_lead_to_the_new_primary(pair, model, tmp_path, fault):
    async with SentinelServer(tmp_path, pair[0], "sentinel down-after-milliseconds calls 1500") as sentinel:
        url = f"redis+sentinel://127.0.0.1:{free_port()},127.0.0.1:{sentinel.port}/calls/2"
        async with gateway_on(model, url) as gateway:
            phone = await PhoneCall().hear_question(gateway, model)

            async def knows_standby():
                async with Redis.from_url(sentinel.url) as client:
                    known = await client.sentinel_slaves("calls")
                return known and known[0]["master-link-status"] == "ok"

            async def has_moved():
                with suppress(RedisError):  # A promotion closes every connection.
                    return await ask(pair[1], "PUBSUB CHANNELS", "earguard:*")

            await eventually(knows_standby)
            await (pair[0].kill() if fault == "killed" else ask(sentinel, "SENTINEL", "FAILOVER", "calls"))
            await eventually(has_moved)
            await sentinel.kill()
            await check_calls_go_on(gateway, model, phone)


async def test_health_shows_a_full_redis(model, tmp_path):
    async with RedisServer(tmp_path) as redis, gateway_on(model, redis.url) as gateway:
        for limit, state in ((1, "failing"), (0, "ok")):
            await ask(redis, "CONFIG SET", "maxmemory", limit)
            await wait_for_store(gateway, state)


async def check_causes(causes):
    async def cause(url):
        async with sessions_at(url) as sessions:
            try:
                await sessions.connect()
            except StoreError as error:
                return str(error)
            return "works"

    for expected, found in zip(causes.values(), await asyncio.gather(*map(cause, causes)), strict=True):
        assert expected in found
        assert PASSWORD not in found


@asynccontextmanager
async def sessions_at(url):
    sessions = RedisSessions(url, "key")
    try:
        yield sessions
    finally:
        await sessions.close()


async def test_passwords_and_acls(model, tmp_path):
    async with (
        RedisServer(tmp_path) as redis,
        SentinelServer(tmp_path, redis, f"requirepass {PASSWORD}") as sentinel,
    ):
        users = {"whole": "", "deaf": "resetchannels", "keyless": "resetkeys", "unscripted": "-evalsha"}
        for user, lack in users.items():
            await ask(redis, "ACL SETUSER", user, "on", f">{PASSWORD}", *ACL.split(), *lack.split())
        place, watcher = f"127.0.0.1:{redis.port}", f"redis+sentinel://127.0.0.1:{sentinel.port}"
        await check_causes(
            {
                f"{watcher}/calls?sentinel_password={PASSWORD}": "works",
                f"{watcher}/other?sentinel_password={PASSWORD}": "no working primary of that name",
                f"{watcher}/calls": "sentinel_password",
                f"rediss://{place}": "use redis://",
            }
        )
        await ask(redis, "CONFIG SET", "requirepass", PASSWORD)
        await check_causes(
            {
                redis.url: "wants a password",
                f"redis://whole:not-{PASSWORD}@{place}": "refused the user name or password",
                f"redis://deaf:{PASSWORD}@{place}": "&earguard:*",
                f"redis://keyless:{PASSWORD}@{place}": "~earguard:*",
                f"redis://unscripted:{PASSWORD}@{place}": "run EVALSHA",
            }
        )
        async with gateway_on(model, f"redis://whole:{PASSWORD}@{place}/1") as gateway:
            phone = await PhoneCall().hear_question(gateway, model)
            assert (await phone.say(gateway, "Yes.")).called == CANCELLED
            assert (await gateway.http.delete(f"/v1/sessions/{phone.id}")).status == 204


def certificate(folder):
    files = folder / "tls.crt", folder / "tls.key"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=redis"
    options = "-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]
    subprocess.run([program("openssl"), *request.split(), *options], check=True, capture_output=True)
    return files


async def test_tls(model, tmp_path):
    (cert, key), port = certificate(tmp_path), free_port()
    files = "--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert
    async with RedisServer(tmp_path, "--tls-port", port, *files):
        trusting = f"rediss://127.0.0.1:{port}?ssl_ca_certs={cert}"
        await check_causes(
            {
                f"redis://127.0.0.1:{port}": "use rediss://",
                f"rediss://127.0.0.1:{port}": "isn't trusted",
                trusting: "client certificate",
                trusting.replace("127.0.0.1", "localhost"): "another host name",
                f"{trusting}.missing": "doesn't exist",
            }
        )
        async with gateway_on(model, f"{trusting}&ssl_certfile={cert}&ssl_keyfile={key}") as gateway:
            assert (await PhoneCall().say(gateway, "Hello?")).speech == DEFAULT_REPLY


@pytest.mark.parametrize(
    "url", ["redis+sentinel://{}", "redis+sentinel://{},/calls", "redis://{}?colour=red"]
)
async def test_a_wrong_url_stops_start_up(model, url):
    with pytest.raises(StartupError, match="Write --redis as"):
        async with gateway_on(model, url.format(f"127.0.0.1:{free_port()}")):
            pass
