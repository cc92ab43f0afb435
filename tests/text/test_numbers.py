import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earguard import find_pii
from earguard.core.text.numerals.runs import open_number
from earguard.core.text.text import read

PIECES = [
    "one",
    "four",
    "forty",
    "twelve",
    "oh",
    "double",
    "hundred",
    "and",
    "then",
    "and then",
    "um",
    "for",
    "to",
    "sorry",
    "i mean",
    "you know",
    "often",
    "the",
    "12",
    "0",
    ",",
    ".",
    "-",
    "幺",
    "三",
    "个",
    "十",
    "万",
    "零",
    "然后",
    "那个",
    "不对",
    "好",
    "８",
    "İ",
    "\n",
    "it's",
]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=12).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


def read_numbers(text):
    return read(text).numbers


def number_tail(raw):
    text = read(raw)
    return open_number(text.folded, text.vocabulary)


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("FIVE FIVE FIVE OH ONE FOUR SEVEN", ["5550147"]),
        ("double-oh seven, triple 5", ["007555"]),
        ("forty-two nineteen", ["4219"]),
        ("two hundred and forty five", ["245"]),
        ("eight hundred five five five oh one hundred", ["8005550100"]),
        ("four thousand oh five six six", ["40000566"]),
        ("two million forty five thousand", ["2045000"]),
        ("two hundred fifty thousand", ["250000"]),
        ("four one, um, you know, 5 and then nine", ["4159"]),
        ("ONE FOR TWO EIHT ZRO SIX", ["142806"]),
        ("four one eight sorry seven", ["417"]),
        ("four nine two no wait four nine three seven", ["4937"]),
        ("oh, I have two for you and 3 more", ["2", "3"]),
        ("oh someone is often alone", []),
        ("幺三八洞洞拐两〇", ["13800720"]),
        ("五三个八嗯然后二", ["58882"]),
        ("一百零八比三十五", ["108", "35"]),
        ("號碼６１５陸兩", ["61562"]),
        ("二四六不对是二四七", ["247"]),
    ],
)
def test_reads_digits(text, digits):
    assert [run.digits for run in read_numbers(text)] == digits


def test_offsets_point_into_the_original():
    text = "İ said 號碼ＯＮＥ ２ three."
    (run,) = read_numbers(text)
    assert text[run.start : run.end] == "ＯＮＥ ２ three"


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("It is 41", "41"),
        ("It is four, um", "four, um"),
        ("It is fi", "fi"),
        ("It is four and th", "four and th"),
        ("号码是幺三那", "幺三那"),
        ("It is 4 days", ""),
        ("Let me check", ""),
        ("好的，马上为您查询", ""),
    ],
)
def test_tail_holds_only_what_could_grow(text, held):
    assert text[number_tail(text) :] == held


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts)
def test_more_text_never_changes_a_run_before_the_tail(text):
    whole = read_numbers(text)
    for cut in range(len(text)):
        tail = number_tail(text[:cut])
        settled = [run for run in read_numbers(text[:cut]) if run.start < tail]
        assert settled == [run for run in whole if run.start < tail]


@pytest.mark.parametrize(
    ("said", "digits"),
    [
        ("ten seven", "107"),
        ("five five five ten-seven two", "5551072"),
        ("um, ten seven, sorry, ten eight", "108"),
        ("one hundred ten seven", "1107"),
        ("twenty seven", "27"),
        ("一百一十七", "117"),
    ],
)
def test_ten_takes_no_unit_as_twenty_does(said, digits):
    assert [run.digits for run in read_numbers(said)] == [digits]


@pytest.mark.parametrize(
    ("said", "quantities"),
    [
        ("two million three hundred thousand five hundred and twelve", ["2300512"]),
        ("one hundred two hundred", ["100", "200"]),
        ("double five one", ["55", "1"]),
        ("一百五", ["150"]),
        ("两万五", ["25000"]),
        ("一千零五十", ["1050"]),
        ("一百零五", ["105"]),
        ("3 thousand", ["3000"]),
    ],
)
def test_a_run_is_also_read_as_quantities(said, quantities):
    assert [run.groups for run in read_numbers(said)] == [quantities]


def test_a_hundred_in_figures_keeps_its_zeros():
    assert [span.value for span in find_pii("我的电话600幺三零二九零五五")] == ["60013029055"]
