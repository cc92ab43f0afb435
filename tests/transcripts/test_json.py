import io
import json
import tracemalloc

import pytest

from earguard.transcripts import FormatError, mask_stream
from earguard.transcripts.records import masking

from support.exports import ENGLISH, EXPORTS, MANDARIN, Turn, blanked, deepgram, unmarked, words

CARD = "«4242 4242 4242 4242»"


def masked(text, format="json", **options):
    return "".join(mask_stream(io.StringIO(text, newline=""), format, **options))


def assert_masked(document, format="json", indent=None, **options):
    """Exactly what is marked in `document` goes."""
    marked = json.dumps(document, ensure_ascii=False, indent=indent)
    result = masked(unmarked(marked), format, **options)
    json.loads(result)
    assert blanked(result) == blanked(marked)


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("call", [ENGLISH, MANDARIN], ids=["en", "zh"])
@pytest.mark.parametrize(("format", "indent"), [("json", None), (None, 2)])
def test_an_export_loses_its_values_in_every_form(export, call, format, indent):
    assert_masked(export(call), format, indent)


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_loses_what_is_to_be_hidden(export):
    call = [
        Turn("agent", "What's your full name?"),
        Turn("user", "«Jamie Okoro»."),
        Turn("agent", "And your date of birth?"),
        Turn("user", "«March 14th 1985».", "«march fourteenth nineteen eighty five»"),
        Turn("agent", "What's your address?"),
        Turn("user", "«1428 Elm Street».", "«fourteen twenty eight elm street»"),
        Turn("agent", "The parcel for «Okoro» comes in 3 days."),
    ]
    assert_masked(export(call), indent=1, hide=["NAME", "ADDRESS", "BIRTH_DATE"])


@pytest.mark.parametrize(
    "document",
    [
        {"otp": {"value": "«482913»"}, "order": {"number": "4155550123"}},
        {"fields": [{"value": "«737»", "name": "cvv"}, {"value": "737", "name": "room"}]},
        {"cvv": {"0": "«737»", "1": "«123»"}},
        {"cvv": "«737»", "summary": "They gave «737» twice", "total": 737},
        {"offsetInTicks": 13800138000, "start": 4155550, "created_at": 1798879137},
        [{"from": "bot", "msg": "And the CVV?"}, {"from": "human", "msg": "«737»"}],
        [{"user": "ann", "text": "And the CVV?"}, {"user": "bob", "text": "«737»"}],
        [{"agent_text": "And the CVV?"}, {"asr_text": "«737»"}],
        [{"agent": "Hello", "user": "«4155550123»"}],
        {"text": f"card {CARD}", "list": [{"w": word} for word in words(f"card {CARD}")]},
        {"text": "cvv «737»", "chars": [{"char": char} for char in ["c", "v", "v", "«7»", "«3»", "«7»"]]},
        {"display": "My CVV is «737».", "lexical": "«my sea fever's seven three seven»"},
        {"text": "My CVV is «737».", "words": [{"word": word} for word in words("«sea fever seven»")]},
    ],
)
def test_other_shapes(document):
    assert_masked(document, indent=1)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("titled", [False, True])
def test_rows_that_are_lists_are_read_by_their_titles(titled, indent):
    titles = ["item_id", "cvv", "phone", "password", "text"]
    rows = [["3126094457", "«737»", "«4155550123»", "«hello»", "It's «jo@example.com»"]] * 2
    assert_masked({"columns": titles, "data": rows} if titled else [titles, *rows], indent=indent)


def test_codes_for_the_words_of_a_value_go_too():
    segments = [{"text": "And the CVV?", "tokens": [400, 264]}, {"text": " 737", "tokens": [1614, 12851]}]
    assert [each["tokens"] for each in json.loads(masked(json.dumps(segments)))] == [[400, 264], [0, 0]]


def test_masked_keys_stay_apart():
    assert json.loads(masked('{"jo@example.com": 1, "al@example.com": 2}')) == {"[EMAIL]": 1, "[EMAIL] 2": 2}


def test_an_export_too_long_to_hold_is_masked_all_the_same(monkeypatch):
    monkeypatch.setattr(masking, "_MOST_HELD", 600)
    assert_masked(deepgram(ENGLISH * 8))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{\n"cvv": 737,\n}', "isn't valid JSON at line 3"),
        ('{"cvv": "737', "JSON"),
        ('{"cvv": [737', "ends in the middle"),
        ("[" * 5000, "nested more than"),
    ],
    ids=range(4),
)
def test_broken_json_is_refused_and_not_quoted(text, reason):
    with pytest.raises(FormatError, match=reason) as refusal:
        masked(text)
    assert "737" not in str(refusal.value)


def test_memory_does_not_grow_with_the_records():
    def peak(count):
        source = io.StringIO(json.dumps([{"role": "user", "text": "and so forth " * 40}] * count, indent=1))
        tracemalloc.start()
        sum(map(len, mask_stream(source, "json")))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(2000) < peak(500) + 200_000
