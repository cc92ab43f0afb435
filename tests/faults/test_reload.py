"""The policy file changes under a real gateway process."""

import asyncio
import codecs
import itertools
import signal

import pytest
import pytest_asyncio

from support.caller import read
from support.clinic import CANARY
from support.model_server import ModelServer, until
from support.replica import CANCELLED, PhoneCall, Replica, policy_text

pytestmark = pytest.mark.asyncio(loop_scope="module")
VERSIONS = (f"version-{number}" for number in itertools.count())


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def model():
    async with ModelServer() as server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def replica(model, tmp_path_factory):
    async with Replica(model, tmp_path_factory.mktemp("replica")) as running:
        yield running
    assert "Traceback" not in running.log
    assert CANARY not in running.log


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    new = path.with_suffix(".new")
    new.write_text(text)
    new.replace(path)


def by_link(path, text):
    target, link = path.with_name(next(VERSIONS)), path.with_suffix(".link")
    target.write_text(text)
    link.symlink_to(target)
    link.replace(path)


def from_another_folder(path, text):
    new = path.parent / next(VERSIONS) / "new.yaml"
    new.parent.mkdir()
    new.write_text(text)
    new.replace(path)


def as_kubernetes_does(path, text):
    folder, link = path.with_name(f"..{next(VERSIONS)}"), path.with_name("..data_tmp")
    folder.mkdir()
    (folder / path.name).write_text(text)
    link.symlink_to(folder.name)
    link.replace(path.with_name("..data"))
    if not path.is_symlink():
        link.symlink_to(f"..data/{path.name}")
        link.replace(path)


def as_notepad_does(path, text):
    path.write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n\r\n").encode())


async def put_in_force(replica, save=by_rename, **keys):
    version = next(VERSIONS)
    save(replica.policy, policy_text(version=version, **keys))
    await replica.wait_for_metric("earguard_policy_info", 1, version=version)
    return version


@pytest.mark.parametrize(
    "save",
    [
        in_place,
        by_rename,
        by_link,
        from_another_folder,
        as_kubernetes_does,
        as_kubernetes_does,
        as_notepad_does,
    ],
)
async def test_a_saved_policy_takes_effect(replica, model, save):
    word = save.__name__.replace("_", " ")
    await put_in_force(replica, save, output={"blocked_terms": [word]})
    model.reply(f"It is {word} today.")
    assert word not in (await PhoneCall().say(replica, "What is it?")).speech


async def test_a_reply_and_a_question_outlive_a_reload(replica, model):
    phone, go_on = await PhoneCall().hear_question(replica, model), asyncio.Event()
    model.reply(["We open ", go_on, "at nine."])
    stream = await PhoneCall().open(replica, "When are you open?")
    await put_in_force(replica)
    go_on.set()
    assert (await read(stream)).speech == "We open at nine."
    assert (await phone.say(replica, "Yes.")).called == CANCELLED


async def test_a_yes_does_not_release_a_tool_that_was_withdrawn(replica, model):
    await put_in_force(replica)
    phone = await PhoneCall().hear_question(replica, model)
    await put_in_force(replica, tools={})
    assert (await phone.say(replica, "Yes.")).calls == []


BAD_FILES = {
    "unknown key": policy_text(max_segment_char=5).encode(),
    "not valid YAML": f"prompt_firewall:\n  output:\n    canaries: [{CANARY}".encode(),
    "sets nothing": b"",
    "give it a version": b"# The clinic's policy\nprompt_firewall:\n",
    "isn't UTF-8": policy_text().encode("utf-16"),
    "EARGUARD_TOOL_SECRET": policy_text(
        tools={"look": {"effect": "read", "url": "http://127.0.0.1/look"}}
    ).encode(),
    "EARGUARD_WEBHOOK_SECRET": policy_text(tools={}, feedback={"webhook": "http://127.0.0.1/hook"}).encode(),
    "no such file": None,
}


@pytest.mark.parametrize("cause", BAD_FILES)
async def test_a_bad_file_leaves_the_old_policy_in_force(replica, model, cause):
    version = await put_in_force(replica)
    assert await replica.metric("earguard_policy_stale") == 0
    refused, logged = (
        await replica.metric("earguard_policy_reloads_total", result="refused"),
        len(replica.log),
    )
    if BAD_FILES[cause] is None:
        replica.policy.unlink()
    else:
        replica.policy.write_bytes(BAD_FILES[cause])
    await replica.wait_for_metric("earguard_policy_stale", 1)
    await until(lambda: cause in replica.log[logged:])
    assert await replica.metric("earguard_policy_reloads_total", result="refused") == refused + 1
    assert await replica.metric("earguard_policy_info", version=version) == 1
    await PhoneCall().hear_question(replica, model)


async def test_sighup_reads_even_an_unchanged_file(replica):
    await put_in_force(replica)
    by_rename(replica.policy, "prompt_firewall: [")
    await replica.wait_for_metric("earguard_policy_stale", 1)
    refused = await replica.metric("earguard_policy_reloads_total", result="refused")
    replica.process.send_signal(signal.SIGHUP)
    await replica.wait_for_metric("earguard_policy_reloads_total", refused + 1, result="refused")


@pytest.mark.parametrize(
    ("laid_out", "ending"), [(by_rename, "close"), (by_link, "close"), (by_rename, "signal")]
)
async def test_half_a_file_waits_for_its_writer(replica, laid_out, ending):
    old, new, logged = await put_in_force(replica, laid_out), next(VERSIONS), len(replica.log)
    loaded = await replica.metric("earguard_policy_reloads_total", result="loaded")
    first, cut, rest = policy_text(version=new).partition("      allow:")
    assert cut
    with replica.policy.open("w") as file:
        print(first, end="", file=file, flush=True)
        await replica.wait_for_metric("earguard_policy_stale", 1)
        await until(lambda: "wasn't seen to be closed" in replica.log[logged:])
        assert await replica.metric("earguard_policy_info", version=old) == 1
        print(cut + rest, end="", file=file, flush=True)
        if ending == "signal":
            replica.process.send_signal(signal.SIGHUP)
        else:
            file.close()
        await replica.wait_for_metric("earguard_policy_info", 1, version=new)
    await replica.wait_for_metric("earguard_policy_stale", 0)
    assert await replica.metric("earguard_policy_reloads_total", result="loaded") == loaded + 1


async def test_observing_still_judges_text_and_runs_no_tool_after_a_reload(model, tmp_path):
    async with Replica(model, tmp_path, "--observe") as replica:
        # An enforcing gateway would refuse this tool, for want of a secret to sign with.
        tools = {"look": {"effect": "read", "url": "http://127.0.0.1/look"}}
        await put_in_force(replica, output={"contract": "json"}, tools=tools)
        assert [chunk async for chunk in await PhoneCall().open(replica, "When are you open?")]
        await replica.wait_for_metric("earguard_turns_total", 1, result="ok")
