import hashlib
import io
import json
import tracemalloc
from pathlib import Path

import pytest

from earguard.transcripts import mask_stream
from earguard.transcripts.passage import PIECE_CHARS

CARD = "4111 1111 1111 1111"


def masked(text, format=None, **options):
    return "".join(mask_stream(io.StringIO(text, newline=""), format, **options))


def srt(*cues):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))


SAMPLES = [
    ("What's your CVV?\n737\nRoom 737 is upstairs", "What's your CVV?\n[CVV]\nRoom 737 is upstairs"),
    ("Agent: And the password?\n\nCaller: hunter2\n", "Agent: And the password?\n\nCaller: [SECRET]\n"),
    ("客服：验证码是多少？\n客户：四八二九一三\n", "客服：验证码是多少？\n客户：[OTP]\n"),
    (
        "Agent: Your email?\nCaller: john dot smith\nAgent: Go on.\nCaller: at example dot com\n",
        "Agent: Your email?\nCaller: [EMAIL]\nAgent: Go on.\nCaller: [EMAIL]\n",
    ),
    (
        "Caller: four one five\nAgent: Go on.\nCaller: five five five\nAgent: Yes.\nCaller: 0132\n",
        "Caller: [PHONE]\nAgent: Go on.\nCaller: [PHONE]\nAgent: Yes.\nCaller: [PHONE]\n",
    ),
    (f"\x1b[32m{CARD}\x1b[0m 55\n", "\x1b[32m[CARD]\x1b[0m 55\n"),
    (
        "Caller: my card is 4242 4242\nAgent: Go on.\n\x1b[32mCaller: 4242 4242\x1b[0m\n",
        "Caller: my card is [CARD]\nAgent: Go on.\n\x1b[32mCaller: [CARD]\x1b[0m\n",
    ),
    (
        "Agent: Your card number?\nAgent: Okay.\nCaller: seven three seven five\n",
        "Agent: Your card number?\nAgent: Okay.\nCaller: [PHONE]\n",
    ),
    (
        "Agent: Booking\nAgent: Four oh eight, okay.\nCaller: five five five\n",
        "Agent: Booking\nAgent: Four oh eight, okay.\nCaller: [PHONE]\n",
    ),
    ("What is your password? It's Maple42.\n", "What is your password? It's [SECRET].\n"),
    ("said \\u9a8c\\u8bc1\\u7801482913\n", "said \\u9a8c\\u8bc1\\u7801[OTP]\n"),
    (
        'start\nINFO {"otp": {"value": 482913}}\n{\n "word": "password"\n}\nAnd what is the CVV?\n737\n',
        'start\nINFO {"otp": {"value": "[OTP]"}}\n{\n "word": "password"\n}\nAnd what is the CVV?\n[CVV]\n',
    ),
    ('{"a": 1,\n{"cvv": 737}\n', '{"a": 1,\n{"cvv": "[CVV]"}\n'),
    ("[1, 4155550123]\n", '[1, "[PHONE]"]\n'),
    ("name,cvv,ssn,otp\nJo,737,123456789,482913\n", "name,cvv,ssn,otp\nJo,[CVV],[NATIONAL_ID],[OTP]\n"),
    ("2,2125550188,135\n", "2,[PHONE],135\n"),
    ("Quantity\n4251\n5312\n4417\n", "Quantity\n4251\n5312\n4417\n"),
    ("I used 4111 1111\n1111 1111 last time\n", "I used [CARD]\n[CARD] last time\n"),
    ("write to jo dot lee\nat example dot com\n", "write to [EMAIL]\n[EMAIL]\n"),
    (
        "a\n-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----\nb\n",
        "a\n[SECRET]\n[SECRET]\n[SECRET]\nb\n",
    ),
    (srt("It's 4111 1111\n1111 1111, thanks"), srt("It's [CARD]\n[CARD], thanks")),
    (
        srt("<i>I used 4111</i>", "1111 1111", "1111 then"),
        srt("<i>I used [CARD]</i>", "[CARD]", "[CARD] then"),
    ),
    (srt("What's your CVV?", "737", "Thanks"), srt("What's your CVV?", "[CVV]", "Thanks")),
    (srt("my", "cvv", "is", "737"), srt("my", "cvv", "is", "[CVV]")),
    (srt("我的手机号是幺三八零零", "幺三八零零零"), srt("我的手机号是[PHONE]", "[PHONE]")),
    (
        "WEBVTT\n\nNOTE ann@example.com\n\nintro\n00:01.000 --> 00:02.000 line:0 align:start\n"
        "<v +1 415 555 0123>Mail <b>jo</b>@example.com<00:01.500> now\n",
        "WEBVTT\n\nNOTE [EMAIL]\n\nintro\n00:01.000 --> 00:02.000 line:0 align:start\n"
        "<v [PHONE]>Mail <b>[EMAIL]</b>[EMAIL]<00:01.500> now\n",
    ),
    (
        '{"ts":1798879137,"text" : "What\'s your CVV?"}\n{"role": "user", "text": "737", "n": 1.50}\n',
        '{"ts":1798879137,"text" : "What\'s your CVV?"}\n{"role": "user", "text": "[CVV]", "n": 1.50}\n',
    ),
    (
        '{"phone": [4155550123, {"a": 1}, "555 0123"], "cvv": 737, "cvv": 0.5, "jo@example.com": null}\n',
        '{"phone": ["[PHONE]", {"a": 1}, "[PHONE]"], "cvv": "[CVV]", "cvv": 0.5, "[EMAIL]": null}\n',
    ),
    ('{"cvv": 737.0, "a": NaN, "b": 2.0},\n', '{"cvv": "[CVV]", "a": NaN, "b": 2.0},\n'),
    (json.dumps([{"cvv": 737, "n": 737}], indent=1), json.dumps([{"cvv": "[CVV]", "n": 737}], indent=1)),
    (json.dumps({"a": '😀"电话幺三八零零幺三八零零零\n好'}), json.dumps({"a": '😀"电话[PHONE]\n好'})),
    (
        f'{{"text": "{CARD}\n{{oops jo\\u0040example.com\nmy cvv: 737\n',
        '{"text": "[CARD]\n{oops [EMAIL]\nmy cvv: [CVV]\n',
    ),
]


@pytest.mark.parametrize(("text", "expected"), SAMPLES)
@pytest.mark.parametrize(("opening", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("\n", "\r")])
def test_values_go_and_structure_stays(text, expected, opening, ending):
    text, expected = (opening + each.replace("\n", ending) for each in (text, expected))
    assert masked(text) == expected
    assert masked(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "".join(f"{n}\n" for n in range(3900, 4300)),
        "We open at 9\n25 people came on 2027-01-02\nIt cost $415\n555 seats\n",
        srt(*["Chapter 12", "300 years later"] * 20),
        "4155550\n00:00:01,000 --> 00:00:02,000\nHello\n",
        "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:4155550123,LOCAL:00:00:00.000\n\n"
        "STYLE\n::cue { color: rgb(204, 204, 204); }\n\n00:01.000 --> 00:02.000\nHello\n",
    ],
)
def test_ordinary_files_come_back_unchanged(text):
    assert masked(text) == text


@pytest.mark.parametrize("layout", ["{}\n", '{{"sum": "{}"}}\n', "1,{}\n"])
def test_hashes_stay_whole(layout):
    text = "".join(layout.format(hashlib.sha256(b"%d" % n).hexdigest()) for n in range(2000))
    assert masked(text).splitlines() == text.splitlines()


def test_a_lone_word_is_no_key_for_the_sentence_after_it():
    text = "Password\nThank you for waiting, and what is the CVV?\n{}\n"
    assert masked(text.format("737")) == text.format("[CVV]")


@pytest.mark.parametrize("wrap", ["\n".join, lambda lines: srt(*lines)])
def test_a_hidden_name_goes_from_later_lines(wrap):
    lines = ["What's your name?", "{0}.", "One moment.", "Does the order for {1} have 2 lamps?"]
    text = wrap(lines)
    assert masked(text.format("Jamie Okoro", "Okoro"), hide=["NAME"]) == text.format("[NAME]", "[NAME]")


def test_numbers_dictated_over_turns_are_hidden():
    rows = (Path(__file__).parents[1] / "data/split.jsonl").read_text(encoding="utf-8").splitlines()
    for row in map(json.loads, rows):
        lines = masked("".join(json.dumps(turn) + "\n" for turn in row["turns"])).splitlines()
        for turn, after in zip(row["turns"], map(json.loads, lines), strict=True):
            assert (f"[{row['kind']}]" in after["text"]) == (turn["role"] == "user"), turn


@pytest.mark.parametrize("wrap", [str, srt, lambda text: json.dumps({"text": text, "cvv": "737"})])
@pytest.mark.parametrize("shift", [-8200, -4100, -1030, -20, -9, 0])
def test_a_value_where_a_giant_line_is_cut(wrap, shift):
    filler = "é and so forth " * (PIECE_CHARS // 7)
    text = filler[: PIECE_CHARS + shift] + " my cvv is {} and my card is {} " + filler
    expected = wrap(text.format("[CVV]", "[CARD]")).replace('"737"', '"[CVV]"')
    assert masked(wrap(text.format("737", CARD))) == expected


def test_giant_lines_full_of_values():
    assert masked(f"card {CARD} and " * 6000) == "card [CARD] and " * 6000
    assert json.loads(masked(json.dumps([{"cvv": 737}] * 12000))) == [{"cvv": "[CVV]"}] * 12000


@pytest.mark.parametrize("format", ["text", "srt"])
def test_memory_stays_flat_on_a_giant_line(format, tmp_path):
    file = tmp_path / "giant"
    file.write_text('{"text": "' + "and so forth " * 250_000 + '"}')
    with file.open(newline="") as source:
        tracemalloc.start()
        size = sum(map(len, mask_stream(source, format)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert size == file.stat().st_size
    assert peak < 1_500_000 < size / 2
