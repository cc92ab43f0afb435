"""Promises 2, 3 and 6 where words and calls leave the driver. EARGUARD_DRIVER_STEPS sets the run's length."""

import asyncio
import itertools
import logging
import os
from collections import Counter
from random import Random

import pytest
from promises.deployment import Deployment
from promises.oracle import Broken
from promises.surroundings import in_virtual_time

from earguard.core.turns.tool_calls import release
from earguard.guard import attempt, driver
from earguard.guard.attempt import Attempt, outgoing_calls

STEPS = int(os.environ.get("EARGUARD_DRIVER_STEPS", "2500"))
STEPS_TO_CATCH_A_FAULT = 20_000
STEPS_PER_CALLER = 25
UPSETS = ["barge_in", "object", "revise", "retry", "reconnect", "disconnect", "reload", "flush_all"]
MOVES = [*UPSETS, "wish", "agree", "chat", "listen", "say_it_again", "bring_results"]


@pytest.fixture(autouse=True)
def _no_logs(caplog):
    caplog.set_level(logging.CRITICAL, "earguard")


def moves(random):
    """Each with the longest pause after it. Most follow a script, or few would get as far as a yes."""
    while True:
        yield from [("wish", 3), ("listen", 6), ("agree", 2)]
        if random.random() < 0.6:
            yield random.choice(UPSETS), 3
        yield "bring_results", 2
        for _ in range(random.choice([0, 0, 1, 4])):
            yield random.choice(MOVES), random.choice([0.01, 0.3, 2])


async def call(world, line):
    for move, pause_s in itertools.islice(moves(world.random), STEPS_PER_CALLER):
        getattr(line if hasattr(line, move) else world, move)()
        world.seen.update(["step", move])
        await asyncio.sleep(world.random.uniform(0, pause_s))


async def run(seed, seen):
    choice = Random(seed).choice
    world = Deployment(
        seed,
        trouble=choice([0.2, 1, 1]),
        replicas=choice([1, 2]),
        lag_s=choice([0.005, 0.005, 3]),
        runs_tools=choice([False, True]),
        seen=seen,
    )
    lines = [world.line(choice(["settle", "now"]), choice([False, True])) for _ in range(2)]
    await asyncio.gather(*(call(world, line) for line in lines))
    await world.finish()


def explore(steps):
    seen, seeds = Counter(), itertools.count()
    while seen["step"] < steps:
        try:
            in_virtual_time(run(seed := next(seeds), seen))
        except Broken as broken:
            broken.add_note(f"seed {seed}")
            raise
    return seen


def test_the_promises_hold_where_words_and_calls_leave():
    seen = explore(STEPS)
    print(dict(seen))  # Shown with -s.
    assert all(seen[case] for case in [*MOVES, "cut off", "told sent"]), seen
    assert seen["release"] >= STEPS / 100


def release_then_audit(monkeypatch):
    """The call is released, the audit is awaited, and nobody looks again."""
    send = Attempt._release

    async def after_the_audit(self, effect):
        self._keep(effect.record)
        if not await self._driver.flush_records():
            await self._driver.flush_records()
        self.muted = False
        return await send(self, effect)

    async def at_once(self, _):
        return attempt.Audited(self.ticket, is_stored=True)

    monkeypatch.setattr(Attempt, "_audit", at_once)
    monkeypatch.setattr(Attempt, "_release", after_the_audit)


def ignore_reloads(monkeypatch):
    for module in (release, outgoing_calls):
        monkeypatch.setattr(module, "still_stands", lambda *_: True)


FAULTS = {
    "no check after the audit wait": ("a call from a turn that is over", release_then_audit),
    "no check after a reload": ("the policy excludes", ignore_reloads),
    "no recheck": ("promise 3", lambda patch: patch.setattr(driver, "recheck_signal", lambda *_: None)),
    "no correction": (
        "the audit confirms",
        lambda patch: patch.setattr(Attempt, "_withdraw_record", lambda _: None),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_safeguard_is_caught(fault, monkeypatch):
    complaint, break_it = FAULTS[fault]
    break_it(monkeypatch)
    complaints = (complaint_in(seed) for seed in range(STEPS_TO_CATCH_A_FAULT // (2 * STEPS_PER_CALLER)))
    assert any(complaint in each for each in complaints)


def complaint_in(seed):
    try:
        in_virtual_time(run(seed, Counter()))
    except Broken as broken:
        return str(broken)
    return ""
