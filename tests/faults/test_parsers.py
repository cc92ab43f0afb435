"""Damaged input to the three parsers, judged by what must hold for any input."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from earguard.core.gate import Gate
from earguard.core.policy import Policy
from earguard.core.text.numerals.runs import open_number
from earguard.core.text.numerals.words import number_words
from earguard.core.text.text import read
from earguard.upstream import UpstreamError
from earguard.upstream.openai.reply import ReplyReader

from support.model_server import chunk

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
CALL = {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "search", "arguments": "{}"}}]}
STREAM = b": hi\r\n\r\n" + chunk({"content": "Hi 你好"}) + chunk(CALL, "tool_calls") + b"data: [DONE]\n\n"
STREAM_PIECES = [b"\n", b"\r", b"\r\n", b"\xff", b"data:", b"event: error\n", b"\\ud83d", b"[", b'"', b"null"]
REPLY = r'{"turn_id": "t1", "action": "speak", "speech": "Hi \" \u4f60 \ud83d\ude00"}'
REPLY_PIECES = [*'{}[]",:\\ \nu0d', r"\ud83d", r"\ude00", '"speech": "x",', "😀"]
NUMBER_PIECES = [*sorted(read("").vocabulary[number_words].meanings), *"0123456789 ,.-+İß①１٣ﬁ½\u200b\n"]


@st.composite
def damaged(draw, whole, pieces):
    for _ in range(draw(st.integers(0, 3))):
        at, lost = draw(st.integers(0, len(whole))), draw(st.sampled_from([0, 1, 5, 1000]))
        whole = whole[:at] + draw(st.sampled_from([whole[:0], *pieces])) + whole[at + lost :]
    return whole


def read_stream(reads):
    reader, text = ReplyReader(streamed=True), ""
    try:
        for received in reads:
            text += "" if reader.done else reader.feed(received).text
        last = reader.finish()
    except UpstreamError as error:
        return text.encode(), str(error)
    return (text + last.text).encode(), [(call.name, call.arguments) for call in last.calls]


@seeded
@given(damaged(STREAM, STREAM_PIECES), st.integers(1, 9))
def test_a_stream_reads_or_fails_the_same_however_it_is_cut(stream, size):
    assert read_stream([stream]) == read_stream(stream[at : at + size] for at in range(0, len(stream), size))


@seeded
@given(damaged(REPLY, REPLY_PIECES).filter(str.strip))
def test_the_contract_accepts_only_what_a_json_parser_reads_the_same(reply):
    gate = Gate(Policy(), language="en", json_turn_id="t1")
    gate.feed(reply)
    if not (outcome := gate.finish()).reason:
        assert json.loads(reply) == {"turn_id": "t1", "action": "speak", "speech": outcome.speech}


@seeded
@given(st.lists(st.sampled_from(NUMBER_PIECES), max_size=20), st.sampled_from(["", " "]))
def test_numbers_are_plain_digits_at_ordered_offsets(pieces, gap):
    text, end = gap.join(pieces), 0
    for run in read(text).numbers:
        assert end <= run.start < run.end <= len(text)
        assert set(run.digits) <= set("0123456789")
        end = run.end
    assert 0 <= open_number(read(text).folded, read(text).vocabulary) <= len(text)
