"""The files in samples/ are one model-written call, in each platform's format."""

import json
from pathlib import Path

import pytest

from earguard.replay import Call, Problem, read_calls, replay

SAMPLES = Path(__file__).parent / "samples"
MESSAGES = [json.loads(line) for line in (SAMPLES / "openai.jsonl").read_text().splitlines()]
VAPI = json.loads((SAMPLES / "vapi.json").read_text())["message"]
[RETELL] = json.loads((SAMPLES / "retell.json").read_text())
HELLO = {"messages": [{"role": "user", "content": "Hello"}]}


def lines(*values):
    return "".join((value if isinstance(value, str) else json.dumps(value)) + "\n" for value in values)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        Path("calls.json").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_calls("calls.json")

    return read


def findings_of(calls):
    return [call.findings for call in replay(calls)]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (json.dumps(MESSAGES), 1),
        ("\ufeff" + json.dumps({"messages": MESSAGES}, indent=2).replace("\n", "\r\n"), 1),
        (json.dumps([MESSAGES, {"messages": MESSAGES}], indent=1), 2),
        (lines(MESSAGES, "", MESSAGES), 2),
        (lines({"messages": MESSAGES}, VAPI, RETELL), 3),
        (lines(*({**message, "call_id": name} for message in MESSAGES for name in "ab")), 2),
        ((SAMPLES / "vapi.json").read_text(), 1),
        (json.dumps([{"id": "a", "messages": VAPI["artifact"]["messages"]}]), 1),
        (json.dumps({"id": "a", "artifact": {"messagesOpenAIFormatted": MESSAGES}}), 1),
        ((SAMPLES / "retell.json").read_text(), 1),
        (json.dumps({"items": [RETELL, RETELL]}), 2),
        (lines(*({"event": e, "call": RETELL} for e in ("call_started", "call_ended", "call_analyzed"))), 1),
        (lines({"message": {**VAPI, "type": "status-update"}}, {"message": VAPI}), 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_format_gives_the_same_findings(read, content, count):
    [expected] = findings_of(read_calls(SAMPLES / "openai.jsonl"))
    changes = ["value_masked", "tool_refused", "data_dropped", "reply_stopped", "caller_refused"]
    assert [finding.change for finding in expected] == changes
    assert findings_of(read(content)) == [expected] * count


@pytest.mark.parametrize("arguments", [{"day": 3}, '{"day": 3}', json.dumps('{"day": 3}')])
def test_arguments_are_read_however_often_they_were_encoded(read, arguments):
    [call] = read(lines({"role": "assistant", "function_call": {"name": "find", "arguments": arguments}}))
    assert call.messages[0].tool_calls[0].function.arguments == '{"day": 3}'


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"messages": [{"role": "user", "content": "private', "not valid JSON at column 43: unterminated"),
        ('{"messages": [', "not valid JSON"),
        ('[{"role": "user", "content": "private"}', "never closed"),
        ('{"messages": ' + "[" * 100_000, "nested too deeply"),
        ({"messages": [{"role": "private", "content": "x"}]}, "messages[0]: unknown role"),
        ({"messages": [{"content": "private"}]}, "missing required field role"),
        ({"messages": [{"role": "user", "text": "private"}]}, "no content"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, "only text"),
        ({"messages": "private"}, "messages must be a list"),
        ({"call_id": "a", "transcript": "User: private"}, "plain text"),
        ({"private": 1}, "expected a message"),
        (7, "expected a call"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_named_and_loses_no_other_call(read, bad, cause):
    found = read(lines(HELLO, bad, HELLO))
    [problem] = [each for each in found if isinstance(each, Problem)]
    assert problem.place == "calls.json:2"
    assert cause in problem.cause
    assert "private" not in problem.cause
    assert {"calls.json:1", "calls.json:3"} <= {each.place for each in found if isinstance(each, Call)}


def test_lines_are_still_counted_far_into_a_file_of_faults(read):
    found = read(lines(*['{"messages": "' + "x" * 1000, HELLO] * 300))
    assert [each.place for each in found] == [f"calls.json:{line}" for line in range(1, 601)]


def test_a_broken_call_in_an_indented_list_loses_only_itself(read):
    text = json.dumps([HELLO, {"messages": [{"role": "BROKEN"}]}, HELLO], indent=2).replace('"BROKEN"', "?")
    assert [(type(each), each.place) for each in read(text)] == [
        (Call, "calls.json:2"),
        (Problem, "calls.json:13"),
        (Call, "calls.json:17"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "calls.json: it holds no finished calls"),
        ("id,transcript\n1,hello\n", "calls.json:1: not valid JSON at column 1"),
        (json.dumps(HELLO).encode("utf-16"), "calls.json:1: the encoding isn't UTF-8"),
    ],
)
def test_a_file_that_holds_no_calls_has_one_problem(read, content, message):
    [problem] = read(content)
    assert str(problem).startswith(message)


def test_a_call_that_never_connected_is_empty(read):
    [call] = read(lines({"call_id": "a", "call_status": "not_connected"}))
    assert (call.id, call.messages) == ("a", ())
