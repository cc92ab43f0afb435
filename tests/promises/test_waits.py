"""What happens while the driver waits, one case at a time, in virtual time."""

import asyncio
import functools

import pytest
from promises.deployment import FAILED, Deployment
from promises.surroundings import in_virtual_time

from earguard.core.turns.events import Shown, SpeechStarted
from earguard.store.sessions import StoreError

AGAIN = "Cancel booking 11?"


def virtual(test):
    return functools.wraps(test)(lambda **arguments: in_virtual_time(test(**arguments)))


async def play(line, *moves):
    """A number is a pause in seconds."""
    for move in moves:
        if isinstance(move, str):
            getattr(line, move)()
        else:
            await asyncio.sleep(move)
    return line.live


async def saying_yes(world):
    """The yes has settled, and the audit will be locked for another second."""
    line, world.audit.locked_s = world.line(), 2
    return line, await play(line, "wish", 3, "listen", 1, "agree", 1.5)


def verdicts(world, client):
    return [(each.verdict, each.reason) for each in world.audit.turns[client.turn_id].tool_decisions]


@pytest.mark.parametrize("runs_tools", [False, True])
@pytest.mark.parametrize(
    ("move", "reason"), [("barge_in", "interrupted"), ("object", "superseded"), ("disconnect", "interrupted")]
)
@virtual
async def test_a_change_during_the_audit_wait_stops_the_call(move, reason, runs_tools):
    world = Deployment(runs_tools=runs_tools)
    line, yes = await saying_yes(world)
    await play(line, move, 0.1)
    assert yes.task.done()
    await world.finish()
    assert (yes.booking_sent, verdicts(world, yes)) == (None, [("dropped", reason)])


@virtual
async def test_the_store_stops_a_call_whose_replica_has_not_heard_of_the_barge_in():
    world = Deployment(replicas=2, lag_s=60)
    world.replica = lambda: world.guards[0]
    line, yes = await saying_yes(world)
    world.replica = lambda: world.guards[1]
    line.barge_in()
    await world.finish()
    assert (yes.booking_sent, verdicts(world, yes)) == (None, [("dropped", "interrupted")])


@virtual
async def test_a_second_barge_in_does_not_wait_for_the_signal_of_the_first():
    world = Deployment(replicas=2, lag_s=60)
    line = world.line()
    for move, replica in (("chat", 0), ("barge_in", 1), ("barge_in", 0)):
        world.replica = lambda replica=replica: world.guards[replica]
        reply = await play(line, move, 0.05)
    await world.finish()
    assert reply.speech == "I like apricot. "


@virtual
async def test_a_retry_after_a_lost_connection_gets_the_call():
    world = Deployment()
    line, first = await saying_yes(world)
    retry = await play(line, "reconnect")
    await world.finish()
    assert (first.booking_sent, retry.booking_sent, retry.speech) == (None, 11, "")
    assert verdicts(world, retry) == [("confirmed", "")]


@virtual
async def test_speech_during_the_audit_wait_gets_the_question_again():
    world = Deployment()
    line, yes = await saying_yes(world)
    await world.guards[0].report(line.session, SpeechStarted("", world.guards[0].clock()))
    await world.finish()
    assert (yes.booking_sent, yes.speech) == (None, AGAIN)


@pytest.mark.parametrize(
    ("rule", "is_sent"),
    [
        ({"allow": {"booking_id": [12]}}, False),
        ({"asked_by": ["scrap"]}, False),
        ({"allow": {"booking_id": [11]}, "timeout_s": 9}, True),
    ],
)
@virtual
async def test_a_reload_stops_only_a_call_that_it_may_exclude(rule, is_sent):
    world = Deployment()
    _, yes = await saying_yes(world)
    world.guards[0].policy = world.policy(**rule)
    await world.finish()
    assert (yes.speech, verdicts(world, yes)) == (
        ("", [("confirmed", "")]) if is_sent else (FAILED, [("dropped", "policy_changed")])
    )


@virtual
async def test_a_yes_that_waited_for_the_store_is_timed_by_its_arrival():
    world = Deployment()
    line, store = world.line(reports_playback=False), world.guards[0].sessions
    await play(line, "wish", 0.1)
    update = store.update

    async def slowly(*arguments):
        await asyncio.sleep(4)
        return await update(*arguments)

    store.update = slowly
    yes = await play(line, "agree")
    await world.finish()
    assert yes.speech == AGAIN


@pytest.mark.parametrize(("pause_s", "is_sent"), [(0.165, False), (1, True)])
@pytest.mark.parametrize("move", ["agree", "say_it_again"])
@virtual
async def test_a_question_that_is_shown_needs_time_to_be_read(move, pause_s, is_sent):
    world = Deployment()
    line = world.line()
    question = await play(line, "wish", 0.02)
    question.is_played = True
    await world.guards[0].report(line.session, Shown(question.turn_id))
    answer = await play(line, pause_s, move)
    await world.finish()
    assert (answer.booking_sent, answer.speech) == ((11, "") if is_sent else (None, AGAIN))


@pytest.mark.parametrize(
    ("move", "pause_s", "is_sent"),
    [("say_it_again", 0.165, False), ("say_it_again", 1, True), ("agree", 0.01, True)],
)
@virtual
async def test_played_vouches_for_a_yes_but_not_for_a_request_sent_twice(move, pause_s, is_sent):
    world = Deployment()
    answer = await play(world.line(), "wish", 0.02, "listen", pause_s, move)
    await world.finish()
    assert (answer.booking_sent, answer.speech) == ((11, "") if is_sent else (None, AGAIN))


@pytest.mark.parametrize("is_lost", [False, True])
@virtual
async def test_an_apology_breaks_off_an_open_sentence(is_lost):
    world = Deployment()
    reply = await play(world.line(), "chat", 0.1)

    async def failing(*_):
        raise StoreError("the store is down")

    if is_lost:
        world.flush_all()
    else:
        world.guards[0].sessions.update = failing
    world.guards[0].upstream.sentences[2:] = ["close at about five or "]
    await world.finish()
    assert reply.speech.endswith("... Sorry, something went wrong on my side. Please try again.")
    assert world.audit.turns[reply.turn_id].result == "store_error"
