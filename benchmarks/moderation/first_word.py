"""The time that moderation adds to a reply's first word, through the real gateway.

PYTHONPATH=tests python benchmarks/moderation/first_word.py [TURNS]

The model and the judge are stand-ins with fixed delays. Every setting takes its turn in each round, so that a
busy machine slows them alike.
"""

import asyncio
import sys
from statistics import quantiles
from time import perf_counter

import msgspec

from earguard import Policy

from support.caller import Caller
from support.gateway import running_gateway
from support.model_server import ModelServer
from support.vendors.moderators import Moderator

FIRST_TOKEN_S, TOKEN_S, JUDGE_S, SLOW_JUDGE_S = 0.15, 0.01, 0.08, 0.25
FIRST_SENTENCE = "We are open from early morning until late in the evening."
REPLY = f"{FIRST_SENTENCE} Come by whenever you like."
SETTINGS = {
    "no judge": None,
    "no judge, again": None,
    "caller": {"checks": ["caller"]},
    "caller, slow judge": {"checks": ["caller"]},
    "caller and reply": {},
    "caller and reply, head start": {"head_start_chars": 60},
}


async def timed_turn(gateway, session_id):
    """Milliseconds to the first word, and to the end of the first sentence."""
    caller = Caller(gateway, session_id, tools=())
    heard, times, began = "", [], perf_counter()
    async for chunk in await caller.open(caller.history_with("hello, when are you open")):
        for choice in chunk.choices:
            heard += choice.delta.content or ""
        times += [(perf_counter() - began) * 1000] * (bool(heard) + (FIRST_SENTENCE in heard) - len(times))
    assert heard == REPLY, heard
    return times


async def main(turns):
    first, *others = REPLY.split()
    script = [FIRST_TOKEN_S, first, *(step for word in others for step in (TOKEN_S, f" {word}"))]
    times = {name: [] for name in SETTINGS}
    async with ModelServer(script) as model, Moderator("openai") as judge, running_gateway(model) as gateway:
        for turn in range(turns + 1):
            for number, (name, settings) in enumerate(SETTINGS.items()):
                rules = None if settings is None else judge.settings(**settings)
                gateway.guard.policy = msgspec.convert({"judge": rules, "filler_after_s": 60}, Policy)
                judge.pause = lambda _, name=name: asyncio.sleep(SLOW_JUDGE_S if "slow" in name else JUDGE_S)
                times[name].append(await timed_turn(gateway, f"call-{turn}-{number}"))
    print(f"{'ms, median (quartiles)':30}{'first word':22}first sentence")
    for name, rows in times.items():
        quartiles = map(quantiles, zip(*rows[1:], strict=True))
        cells = (f"{middle:.0f} ({low:.0f}-{high:.0f})" for low, middle, high in quartiles)
        print(f"{name:30}" + "".join(f"{cell:22}" for cell in cells))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 30))
