"""`earguard serve` in a process of its own, and a phone call that any replica can answer."""

import asyncio
import os
import re
import secrets
import sys
from subprocess import PIPE

import aiohttp
import yaml
from openai import AsyncOpenAI
from prometheus_client.parser import text_string_to_metric_families

from support.caller import read
from support.clinic import CANARY, SYSTEM_PROMPT, TOOL_RULES, TOOLS
from support.model_server import call

FAULT = "Sorry, something went wrong on my side. Please try again."
TOO_SLOW = "Sorry, that took me too long. Please try again."
RETRY = "Sorry, I couldn't get an answer just now. Please try again."
CANCELLED = [("cancel_booking", {"booking_id": 12})]


def policy_text(**keys):
    rules = {"version": "first", "settle_s": 0.05, "output": {"canaries": [CANARY]}, "tools": TOOL_RULES}
    return yaml.safe_dump({"prompt_firewall": rules | keys}, sort_keys=False)


async def eventually(condition):
    """Wait for `await condition()` to be true. The limit only keeps a broken test from hanging."""
    async with asyncio.timeout(60):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class Replica:
    def __init__(self, model, folder, *options, **policy_keys):
        self.policy = folder / "policy.yaml"
        self.policy.write_text(policy_text(**policy_keys))
        self.data_dir = folder / "data"
        self.log = ""
        self._arguments = "--upstream", model.url, "--policy", self.policy, "--data-dir", self.data_dir
        self._arguments += options

    async def start(self):
        variables = {name: value for name, value in os.environ.items() if not name.startswith("EARGUARD_")}
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "earguard", "serve", "--port", "0", *self._arguments),
            env=variables | {"EARGUARD_SESSION_KEY": "shared by every replica"},
            stdout=PIPE,
            stderr=PIPE,
        )
        self._logging = asyncio.create_task(self._read_log())
        announced = re.search(r"(http://\S+)/v1", (await self.process.stdout.readline()).decode())
        assert announced, await self._logging or self.log
        self.client = AsyncOpenAI(base_url=announced[0], api_key="unused", max_retries=0, timeout=60)
        self.http = aiohttp.ClientSession(announced[1])

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.ended()

    async def ended(self):
        await self._logging
        await self.client.close()
        await self.http.close()
        return await self.process.wait()

    async def metric(self, name, **labels):
        async with self.http.get("/metrics") as response:
            families = text_string_to_metric_families(await response.text())
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    async def wait_for_metric(self, name, value, **labels):
        async def is_reached():
            return await self.metric(name, **labels) == value

        await eventually(is_reached)

    async def audit_health(self):
        async with self.http.get("/healthz", raise_for_status=True) as response:
            return (await response.json())["audit"]

    async def _read_log(self):
        while line := await self.process.stderr.readline():
            self.log += line.decode()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()


class PhoneCall:
    def __init__(self):
        self.id = secrets.token_hex(8)
        self.messages = [{"role": "system", "content": SYSTEM_PROMPT}]

    async def open(self, replica, words):
        """A request that leaves the history alone, as a platform's retry does."""
        return await replica.client.chat.completions.create(
            model="any",
            messages=[*self.messages, {"role": "user", "content": words}],
            stream=True,
            extra_headers={"X-Session-Id": self.id},
            extra_body={"tools": TOOLS},
        )

    async def send(self, replica, words):
        return await read(await self.open(replica, words))

    async def say(self, replica, words):
        heard = await self.send(replica, words)
        self.messages += [{"role": "user", "content": words}, heard.message()]
        return heard

    async def report(self, replica, event, **fields):
        async with replica.http.post(
            f"/v1/sessions/{self.id}/events", json={"event": event, **fields}
        ) as sent:
            return sent.status

    async def hear_question(self, replica, model):
        model.reply(call("cancel_booking", booking_id=12))
        question = await self.say(replica, "Please cancel booking 12.")
        assert question.speech.startswith("Cancel booking 12?")
        assert await self.report(replica, "played", turn_id=question.turn_id) == 204
        return self
