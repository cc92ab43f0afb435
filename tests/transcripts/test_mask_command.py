import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from earguard.cli import app

COMMAND = [sys.executable, "-m", "earguard", "mask"]
RAW, MASKED = "电话 415 555 0123\r\n".encode(), "电话 [PHONE]\r\n".encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("call.txt").write_bytes(RAW)


def mask(*arguments, input=None):
    return CliRunner().invoke(app, ["mask", *arguments], input=input, catch_exceptions=False)


def test_files_and_a_pipe_in_order():
    done = mask("-", "call.txt", input=b'{"cvv": 737}')
    assert (done.stdout_bytes, done.stderr) == (b'{"cvv": "[CVV]"}\n' + MASKED, "")


def test_a_folder_gets_a_copy_of_each():
    Path("out").mkdir()
    assert mask("call.txt", "-o", "out").exit_code == 0
    assert {file.name: file.read_bytes() for file in Path("out").iterdir()} == {"call.txt": MASKED}


def test_a_policy_adds_kinds():
    Path("p.yaml").write_text("prompt_firewall:\n  kinds:\n    MEMBER: {cues: [member number]}\n")
    assert mask("--policy", "p.yaml", input="member number 48213").stdout == "member number [MEMBER]"


@pytest.mark.parametrize("output", ["call.txt", "link.txt", "."])
def test_an_input_is_never_overwritten(output):
    os.link("call.txt", "link.txt")
    done = mask("call.txt", "-o", output)
    assert (done.exit_code, Path("call.txt").read_bytes()) == (1, RAW)
    assert "overwrite" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_another_encoding_is_named_and_the_old_output_stays(encoding):
    Path("other.txt").write_bytes(RAW.decode().encode(encoding))
    done = mask("other.txt", "-o", "call.txt")
    assert (done.exit_code, Path("call.txt").read_bytes()) == (1, RAW)
    assert "other.txt isn't UTF-8" in done.stderr


def test_a_missing_file_is_reported_before_any_output():
    done = mask("call.txt", "gone.txt")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "gone.txt" in done.stderr


def test_a_live_pipe_flows_and_a_broken_one_is_quiet():
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdin.write(RAW)
        process.stdin.flush()
        assert process.stdout.readline() == MASKED
        process.stdout.close()
        process.stdin.write(RAW)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pytest.importorskip("pty").openpty()
    subprocess.run(
        [*COMMAND, "call.txt", "-o", "out.txt"], stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    assert b"Masking" in os.read(screen, 4096)
    os.close(screen)
    assert Path("out.txt").read_bytes() == MASKED


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.json", '[{"cvv": 737},\n{"cvv": 123},\n}', "a.json isn't valid JSON at line 3"),
        ("a.csv", "name,cvv\nJo,737\nAl,Lee,123\n", "a.csv has more cells in line 3"),
        ("a.yaml", "cvv: 737", "a.yaml is YAML"),
        ("a", '<?xml version="1.0"?><cvv>737</cvv>', "a is XML"),
    ],
)
@pytest.mark.parametrize("output", ["-", "out"])
def test_a_refused_file_writes_nothing(name, content, reason, output):
    Path(name).write_text(content)
    done = mask(name, "-o", output)
    assert (done.exit_code, done.stdout, Path("out").exists()) == (1, "", False)
    assert reason in done.stderr


def test_several_files_are_not_joined_into_one_json_file():
    done = mask("call.txt", "call.txt", "-o", "all.json")
    assert (done.exit_code, Path("all.json").exists()) == (1, False)


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ("", "Jamie Lee,1985-03-14,1428 Elm Street"),
        ("--hide NAME,birth_date", "[NAME],[BIRTH_DATE],1428 Elm Street"),
        ("--hide NAME --hide ADDRESS", "[NAME],1985-03-14,[ADDRESS]"),
        ("--hide NAME --policy p.yaml", "[NAME],1985-03-14,[ADDRESS]"),
    ],
)
def test_hide_adds_kinds(options, row):
    Path("p.yaml").write_text("prompt_firewall:\n  hide: [ADDRESS]\n")
    Path("a.csv").write_text("full_name,dob,address\nJamie Lee,1985-03-14,1428 Elm Street\n")
    assert mask("a.csv", *options.split()).stdout == f"full_name,dob,address\n{row}\n"


def test_hide_names_what_it_takes():
    done = mask("call.txt", "--hide", "NAMES")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "BIRTH_DATE" in done.stderr
