import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum.iso7064 import mod_11_2, mod_97_10

from earguard import Kind, find_pii, mask
from earguard.core.pii import mask_for_log
from earguard.core.policy import CustomKind
from earguard.core.text.text import read

DATA = Path(__file__).parents[1] / "data"


def lines(name):
    return (DATA / name).read_text(encoding="utf-8").splitlines()


def rows(name):
    return [json.loads(line) for line in lines(name)]


@pytest.mark.parametrize(
    "row", rows("pii.jsonl") + rows("pii_values.jsonl"), ids=lambda row: row["text"][:40]
)
def test_kind_place_and_value(row):
    spans = find_pii(row["text"])
    assert [(span.kind, row["text"][span.start : span.end]) for span in spans] == [
        (value["kind"], value["value"]) for value in row["pii"]
    ]
    for span, value in zip(spans, row["pii"], strict=True):
        assert span.value == value.get("normalised", span.value)


@pytest.mark.parametrize("line", lines("pii_marked.txt"), ids=lambda line: line[:40])
def test_exactly_the_marked_words_are_masked(line):
    masked = mask(re.sub("[«»]", "", line))
    assert re.sub(r"\[[A-Z_]+\]", "_", masked) == re.sub("«.*?»", "_", line)


def test_recogniser_output_is_mostly_hidden_and_harmless_output_is_kept():
    def is_hidden(row):
        digits_left = sum(len(run.digits) for run in read(mask(row["text"])).numbers)
        return len(find_pii(row["text"])) >= len(row["pii"]) and digits_left < 3

    heard = rows("asr_pii.jsonl")
    personal = [row for row in heard if row["pii"]]
    assert sum(map(is_hidden, personal)) >= 0.95 * len(personal)
    assert [row["text"] for row in heard if not row["pii"] and find_pii(row["text"])] == []


@pytest.mark.parametrize(
    ("asked", "text", "masked"),
    [
        ("And the security code?", "it's seven three seven", "it's [CVV]"),
        ("How many guests?", "it's seven three seven", "it's seven three seven"),
        ("What's your order number?", "4111 1111 1111 1111", "4111 1111 1111 1111"),
        ("How can I help with your booking?", "4111 1111 1111 1111", "[CARD]"),
        ("What's the phone number on the booking?", "5550123", "[PHONE]"),
        ("I sent a text to your phone. What does it say?", "482913", "[OTP]"),
        ("What are the last four digits of your card?", "1111", "1111"),
        ("What are the last four digits of your social?", "6789", "[NATIONAL_ID]"),
        ("What's your password?", "it's correct horse battery staple", "it's [SECRET]"),
        ("What's your password?", "it's bluebird", "it's [SECRET]"),
        ("Do you want to reset your password?", "absolutely", "absolutely"),
        ("请问验证码是多少？", "八八二三", "[OTP]"),
        ("phoneNumber", "5550123", "[PHONE]"),
        ("booking_id", "4155550123", "4155550123"),
    ],
)
def test_the_question_is_context(asked, text, masked):
    assert mask(text, asked=asked) == masked


def test_an_operators_kind_outranks_the_built_in_cues():
    custom = {"member_number": CustomKind(cues=("member number", "会员号"), min_digits=6)}
    assert mask("my member number is 774122") == "my member number is 774122"
    assert mask("my member number is AB774122", custom=custom) == "my member number is [MEMBER_NUMBER]"
    assert mask("會員號七七四幺二二", custom=custom) == "會員號[MEMBER_NUMBER]"
    assert mask("my member number has 6 digits", custom=custom) == "my member number has 6 digits"


def test_a_private_key_is_hidden_whole():
    key = "-----BEGIN RSA PRIVATE KEY-----\nMIIBOgIBAAJBAK\n-----END RSA PRIVATE KEY-----"
    assert mask(f"Use {key} to sign") == "Use [SECRET] to sign"


def test_brackets_dont_smuggle_a_value():
    assert "4111" not in mask("[CARD 4111111111111111] [CARD_4111111111111111]")


def test_a_span_has_a_kind_and_shows_no_value():
    (span,) = find_pii("call 415 555 0123")
    assert span.kind is Kind.PHONE
    assert "415" not in repr(span)


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("Hi, this is Maria Lopez on 415-555-0123", "Hi, this is [NAME] on [PHONE]"),
        ("MY NAME IS JAMIE LEE AND I NEED HELP", "MY NAME IS [NAME] AND I NEED HELP"),
        ("I live at 12 Elm Street, Springfield and I rent", "I live at [ADDRESS] and I rent"),
        ("it's twelve baker street", "it's [ADDRESS]"),
        ("born on the fourth of july nineteen ninety", "born on the [BIRTH_DATE]"),
        ("18th February 1997", "[BIRTH_DATE]"),
        ("18 2 1997", "[BIRTH_DATE]"),
        ("Storgatan 52 Apt. 4, Umeå", "[ADDRESS]"),
        ('{"name": "Kim Park", "dob": "1990-01-02"}', '{"name": "[NAME]", "dob": "[BIRTH_DATE]"}'),
        (
            "我叫王小明，住在北京市朝阳区建国路88号，生日是九零年三月七号",
            "我叫[NAME]，住在[ADDRESS]，生日是[BIRTH_DATE]",
        ),
        (
            "This is great, book 2 tables for 2 January 2027",
            "This is great, book 2 tables for 2 January 2027",
        ),
    ],
)
def test_logs_also_lose_names_addresses_and_birth_dates(text, logged):
    assert mask_for_log(text) == logged
    assert not re.search("NAME]|ADDRESS]|BIRTH_DATE]", mask(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("write to José.Núñez@Example.com", "josé.núñez@example.com"),
        ("my password is Añejo#2027", "Añejo#2027"),
        ('the password is "correct horse"', "correct horse"),
        ("card no. 4111 1111 1111 1111", "4111111111111111"),
        ("mi código, the code is 482913", "482913"),
        ("my number is five hundred three five five five oh one one four", "5035550114"),
        ("my number is eight hundred five five five oh one one four", "8005550114"),
    ],
)
def test_the_value_is_the_one_that_was_given(text, value):
    assert [span.value for span in find_pii(text)] == [value]


@pytest.mark.parametrize("text", ["set hf_hub_download_timeout_seconds", "cursor eyJpZCI6MTIzNDU2Nzg5fQ"])
def test_a_name_or_cursor_that_begins_like_a_key_is_none(text):
    assert mask(text) == text


def test_a_kind_equals_its_name_and_carries_its_record():
    assert Kind.CARD == "CARD"
    assert Kind("CARD") is Kind.CARD
    assert [kind.record.name for kind in Kind] == list(Kind.__members__)
    assert Kind.CARD.record.is_whole("4111111111111111")
    assert not Kind.CARD.record.is_whole("4111111111111112")


@settings(derandomize=True, deadline=None)
@given(st.from_regex(r"[1-8][0-9]{5}19[0-9]{2}0[1-9]1[0-9]{4}", fullmatch=True))
def test_a_resident_number_has_the_check_digit_that_stdnum_gives(digits):
    valid = [check for check in "0123456789X" if Kind.NATIONAL_ID.record.is_whole(digits + check)]
    assert valid == [mod_11_2.calc_check_digit(digits)]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.from_regex(r"WEST[1-9][0-9]{13}", fullmatch=True))
def test_an_iban_has_the_check_digits_that_stdnum_gives(account):
    # After "reference", only a right checksum makes it an IBAN.
    right = int(mod_97_10.calc_check_digits(account + "GB"))
    for check in (right, right % 98 + 1):
        kinds = [span.kind for span in find_pii(f"reference GB{check:02}{account}")]
        assert (Kind.IBAN in kinds) == (check == right)


def test_a_key_of_letters_alone_needs_no_other_clue():
    assert mask("it is LTAIabcdEFGHijklMNOP") == "it is [SECRET]"


FRAGMENTS = sorted(
    {word for row in rows("pii_values.jsonl") for word in re.findall(r"[!-~]+|[^ ]{1,4}", row["text"])}
    | {"[PHONE]", "[CARD_1]", "my name is", "born", "live at", "\n", "İ", "\ud800", "(", "+"}
)
SENTENCES = [row["text"] for row in rows("pii.jsonl") + rows("pii_values.jsonl")]
jumbles = st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(SENTENCES) | st.text(max_size=3), max_size=8)
texts = st.builds(str.join, st.sampled_from([" ", "", ", "]), jumbles)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts)
def test_masking_twice_equals_masking_once(text):
    for hide in (mask, mask_for_log):
        assert hide(hide(text)) == hide(text)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts)
def test_spans_are_in_order_apart_and_inside_the_text(text):
    position = 0
    for span in find_pii(text):
        assert position <= span.start < span.end <= len(text)
        position = span.end


ENGLISH = ["oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SPELLINGS = [
    ("my phone is ", " ", ENGLISH),
    ("電話是", "", "零幺两三四五陸拐八九"),
    ("Tel: ", "", "０１２３４５６７８９"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.from_regex(r"[2-9][0-9]{9}", fullmatch=True), st.sampled_from(SPELLINGS), st.text("İß好 ", max_size=5)
)
def test_any_phone_is_found_exactly_where_it_is(digits, spelling, noise):
    cue, gap, words = spelling
    said = gap.join(words[int(digit)] for digit in digits)
    text = f"{noise} {cue}{said}, thanks"
    assert [(text[span.start : span.end], span.value) for span in find_pii(text)] == [(said, digits)]


@pytest.mark.parametrize(
    ("said", "kinds"),
    [
        ("your credit code is T C V zero six two B J", []),
        ("the voucher is K V C four one nine", []),
        ("the C V is zero six two", ["CVV"]),
        ("it's c v zero six two", ["CVV"]),
    ],
)
def test_letters_of_a_spelled_code_are_no_cue(said, kinds):
    assert [span.kind for span in find_pii(said)] == kinds
