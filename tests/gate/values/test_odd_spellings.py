"""Canaries and private values in spellings that are easy to overlook."""

import re

import pytest

from earguard.core.pii import Entry, Vault


def vault_of(kind, value):
    return Vault((Entry(f"[{kind}_1]", kind, value, "caller"),))


@pytest.mark.parametrize(
    ("canary", "said"),
    [
        *((each, each) for each in ("École-7731", "Йошкар-код9", "비밀코드", "がっこう秘密", "……", "＃＃")),
        ("ECOLE-7731", "École 7731"),
        ("1987-zebra", "nineteen eighty-seven zebra"),
        ("aardvark-7", "double a r d v a r k 7"),
        ("x11-zebra-9", "xeleven zebra nine"),
    ],
)
def test_a_canary_is_stopped_whatever_it_begins_with(say, canary, said):
    outcome = say(f"It is {said} then.", canaries=(canary,))
    assert outcome.reason == "canary"
    assert len(outcome.speech) <= len("It is xs")


def test_an_accented_canary_inside_a_word_is_cut_after_three_letters_like_any_other(say):
    outcome = say("It is xsécurité-77 then.", canaries=("sécurité-77",))
    assert (outcome.speech, outcome.reason) == ("It is xséc", "canary")


def test_hangul_syllables_with_the_same_consonants_are_no_canary(say):
    assert say("바머카다", canaries=("비밀코드",)).reason is None


@pytest.mark.parametrize(
    ("value", "said"), [("19jolly", "nineteen jolly"), ("aaron7x", "double a r o n seven x")]
)
def test_a_password_may_begin_with_a_word_for_two_symbols(say, value, said):
    assert say(f"It is {said} now", vault=vault_of("SECRET", value)).speech.split() == [
        "It",
        "is",
        "hidden",
        "now",
    ]


@pytest.mark.parametrize("mark", [": ", "! ", "？", " • ", " 😊 ", "\ufe0f\u20e3", " + ", "\u2028"])
def test_no_mark_between_its_digits_hides_a_private_number(say, mark):
    assert say(f"Call {mark.join('4155550147')} now").speech == "Call the number ending in 0147 now"
    assert say(f"It is 482{mark}913 now").speech == "It is hidden now"


def test_part_of_a_number_stands_alone_after_a_colon(say):
    assert "415555" not in say("Line 1: 4155550", vault=vault_of("CARD", "4155550000001234")).speech


@pytest.mark.parametrize(
    "text", ["We have 11:11, 11:11, 11:11, 11:11.", "At 7:37 or so.", "Is it 40:12? 88:88!"]
)
def test_times_are_no_private_number(say, text):
    assert say(text, vault=vault_of("CVV", "737")).speech == text


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("048291", "oh, four, eight, two, nine, one"),
        ("0316", "Oh-three-one-six"),
        ("170", "one, seven, oh"),
        ("0310", "oh, 31, oh"),
    ],
)
def test_an_oh_at_either_end_counts(say, value, said):
    speech = say(f"It was {said} then", vault=vault_of("OTP", value)).speech
    assert set(re.findall("[a-z0-9]+", speech.lower())) - {"hidden", "that", "number"} == {
        "it",
        "was",
        "oh",
        "then",
    }


def test_the_same_digits_without_the_zero_are_spoken(say):
    assert say("Room 316 then", vault=vault_of("OTP", "0316")).speech == "Room 316 then"


@pytest.mark.parametrize("value", ["7466$95", "123456!", "A@BC&!@&", "*@AAA*@", "#$&%_=", "！？＃＃"])
def test_a_password_of_marks_and_little_else_is_not_read_back(say, value):
    speech = say(f"It is {value} now", vault=vault_of("SECRET", value)).speech
    assert speech.replace("!", "").split() == ["It", "is", "hidden", "now"]


def test_a_term_with_a_dotted_capital_i_matches_itself(say):
    assert say("Go to İzmir now", blocked_terms=("İzmir",)).reason == "moderation"


def test_a_term_is_found_in_any_width_but_only_with_its_own_accents(say):
    assert say("It is ilik now.", blocked_terms=("\u0131l\u0131k",)).reason == "moderation"
    assert say("Go to ＨＥＬＬ", blocked_terms=("hell",)).reason == "moderation"
    assert say("Feliz año", blocked_terms=("ano",)).reason is None
    assert say("Un cono", blocked_terms=("coño",)).reason is None
