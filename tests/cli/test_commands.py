import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

from earguard.cli import app


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def earguard(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_module_runs_as_the_command():
    done = subprocess.run([sys.executable, "-m", "earguard", "--version"], capture_output=True, text=True)
    assert done.stdout == f"earguard {version('earguard')}\n"


def test_starting_imports_no_heavy_library():
    heavy = {"aiohttp", "ctranslate2", "numpy", "phonenumbers", "sqlalchemy"}
    code = "import sys, earguard.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not heavy & set(loaded.split())


def test_init_writes_a_policy_that_passes_the_check():
    assert earguard("init").exit_code == 0
    checked = earguard("policy", "check")
    assert checked.exit_code == 0
    assert checked.stdout.startswith("earguard.yaml is valid")


def test_init_never_overwrites():
    Path("mine.yaml").write_text("mine")
    result = earguard("init", "mine.yaml")
    assert (result.exit_code, Path("mine.yaml").read_text()) == (1, "mine")
    assert "already exists" in result.stderr


def test_init_names_a_folder_that_is_missing():
    result = earguard("init", "nowhere/p.yaml")
    assert result.exit_code == 1
    assert "can't be written" in result.stderr


@pytest.mark.parametrize("argument", ["-", "--stdout"])
def test_init_can_print_instead(argument):
    assert "\nprompt_firewall:\n" in earguard("init", argument).stdout
    assert list(Path().iterdir()) == []


def test_a_wrong_policy_fails_with_its_fix():
    Path("p.yaml").write_text("prompt_firewall:\n  langage: zh\n")
    result = earguard("policy", "check", "p.yaml")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == "p.yaml:2: langage: unknown key; did you mean language?\n"


def test_a_policys_text_is_neither_markup_nor_an_escape():
    Path("p.yaml").write_text('prompt_firewall: {version: "[/bold]\\e]0;title\\a"}')
    assert "[/bold]\ufffd]0;title\ufffd" in earguard("policy", "check", "p.yaml").stdout
