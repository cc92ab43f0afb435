"""Promises 1 to 3 under any order of events. EARGUARD_PROMISE_STEPS=1000000 makes it a long run."""

import itertools
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from msgspec.structs import replace
from promises import machine
from promises.oracle import Broken

from earguard.core.tools import Consent
from earguard.core.turns.answering import arrival, interrupt, start
from earguard.core.turns.history import utterance
from earguard.core.turns.session.state import Memory
from earguard.core.turns.tool_calls import confirm, hearing, read_back, release

STEPS = int(os.environ.get("EARGUARD_PROMISE_STEPS", "2500"))
STEPS_TO_CATCH_A_FAULT = 30_000
BATCH = settings(
    max_examples=25,
    phases=[Phase.generate],  # Shrinking a run takes minutes.
    stateful_step_count=50,
    deadline=None,
    database=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)


def explore(steps):
    """Run seeded batches until `step` has been called that often, and count what happened."""
    seen, seeds = Counter(), itertools.count()
    while seen["step"] < steps:
        number = next(seeds)
        run_state_machine_as_test(seed(number)(lambda: machine.Calls(seen)), settings=BATCH)
        print(f"seed {number}: {dict(seen)}", flush=True)  # With -s, the progress of a long run.
    return seen


def test_the_promises_hold_after_every_step():
    seen = explore(STEPS)
    hard_cases = ["revision", "retry", "replay", "tool results", "late chunk", "late reply", "late commit"]
    assert all(seen[case] for case in hard_cases), seen
    assert seen["irreversible release"] >= STEPS / 400
    assert seen["release by read-back"] >= STEPS / 1000


def release_at_once(draft, _request, proposals):
    draft.turn = replace(draft.turn, held=proposals)
    release.release_held(draft)


def release_another_booking(draft, asked, proposals):
    call = replace(proposals[0].call, arguments='{"booking_id": 99}')
    release.release_when_certain(draft, asked, (replace(proposals[0], call=call),))


def never_stale(*arguments):
    kind = arrival.classify(*arguments)
    return arrival.Arrival.NEW if kind is arrival.Arrival.STALE else kind


FAULTS = {
    "routing is skipped": (
        "promise 1",
        utterance,
        "_route",
        lambda *_: utterance.Route(utterance.Task.DIALOGUE, ""),
    ),
    "anything is a yes": ("without a plain yes", hearing, "judge_answer", lambda *_, **__: Consent.YES),
    "every question was heard": ("wasn't heard", confirm, "was_heard", lambda *_: True),
    "every read-back was heard": ("wasn't heard", read_back, "was_heard", lambda *_: True),
    "any reply reads a call back": (
        "promise 2",
        read_back,
        "coverages",
        lambda said, *_: [("0", said, lambda _: False)],
    ),
    "a document is forgotten": ("after untrusted text", start, "note_exposure", lambda *_: None),
    "a barge-in leaves no doubt": ("promise 2", Memory, "in_doubt", lambda memory: memory),
    "nothing settles": ("could be revised", confirm, "release_when_certain", release_at_once),
    "arguments change": ("other arguments", confirm, "release_when_certain", release_another_booking),
    "nothing expires": ("expired", machine, "POLICY", replace(machine.POLICY, confirmation_expiry_s=86_400)),
    "a retry releases again": (
        "released twice",
        start,
        "answer_repeat",
        lambda d, e: release._send(d, (e.proposal,)),
    ),
    "a barge-in stops nothing": ("promise 3", interrupt, "_cut_off", lambda *_: None),
    "a new turn mutes nothing": ("promise 3", start, "supersede", lambda _: None),
    "nothing is stale": ("stale request", start, "classify", never_stale),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_safeguard_is_caught(fault, monkeypatch):
    complaint, *patch = FAULTS[fault]
    monkeypatch.setattr(*patch)
    with pytest.raises(Broken, match=complaint):
        explore(STEPS_TO_CATCH_A_FAULT)


def test_two_speakers_pending_calls_never_share_an_id():
    """An order of events that only a long run reaches."""
    calls, platform = machine.Calls(), machine.Platform("now", playback_events=True, names_requests=True)
    calls.connect(platform, platform)
    for speaker in (0, 1):
        calls.another_speaker(speaker)
        calls.get_asked("Please cancel booking 12", (machine.CANCEL_12,), listens=True)
    for speaker in (1, 0):
        calls.another_speaker(speaker)
        calls.speak("Yes")
    assert len(calls.oracle.released_ids["first"]) == 2
