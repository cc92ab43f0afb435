"""The reference page and the starter policy keep up with the policy's keys."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.policy_file import load_policy
from earguard.policy_file.settings import keys

PAGE = (Path(__file__).parents[2] / "docs" / "policy.md").read_text("utf-8")
STARTER = files("earguard.cli.starter").joinpath("starter.yaml").read_text("utf-8")
ROWS = dict(re.findall(r"^\| `([\w.]+)` \| (.+?) \|", PAGE, re.MULTILINE))
SECTIONS = re.findall(r"^## `(\w+)`", PAGE, re.MULTILINE)


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "p.yaml").write_text(text, "utf-8")
        return load_policy(tmp_path / "p.yaml")

    return load


def written_keys(settings, path=()):
    for name, value in settings.items() if isinstance(settings, dict) else ():
        key = (
            *path,
            "NAME"
            if path in [("tools",), ("kinds",), ("tools", "NAME", "allow"), ("alerts", "help_lines")]
            else name,
        )
        yield key
        yield from written_keys(value, key)


def test_the_page_has_every_key_and_no_other():
    assert {*ROWS, *SECTIONS} == {".".join(key) for key in keys()}


def test_the_page_gives_the_real_defaults(load):
    policy = load(
        "prompt_firewall: {kinds: {NAME_: {cues: [a]}}, judge: {url: 'http://a'}, tools: {NAME_: }}"
    )
    for key, default in ROWS.items():
        if default.startswith("`"):
            value = policy
            for name in key.split("."):
                value = value["NAME_"] if name == "NAME" else getattr(value, name)
            assert yaml.safe_load(default.strip("`")) == (list(value) if type(value) is tuple else value), key


def test_the_pages_example_loads(load):
    assert len(load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]).tools) == 3


def test_the_starter_is_the_default_policy(load):
    assert replace(load(STARTER), version="default") == Policy()


def test_the_starters_examples_load_and_miss_no_key(load):
    uncommented = re.sub(r"^( +)# (?= *\w+:)", r"\1", STARTER, flags=re.MULTILINE)
    assert load(uncommented).tools["cancel_booking"].effect == "irreversible"
    assert set(keys()) <= set(written_keys(yaml.safe_load(uncommented)["prompt_firewall"]))
