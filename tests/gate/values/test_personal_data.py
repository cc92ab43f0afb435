import pytest

from earguard.core.pii import Entry, Vault


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("I'll charge your card [CARD_1].", "I'll charge your card ending in 1111."),
        ("I'll use [CARD_1].", "I'll use the card ending in 1111."),
        ("I'll use your [CARD_1].", "I'll use your card ending in 1111."),
        ("It ends in [CARD_1].", "It ends in 1111."),
        (
            "Sent to [EMAIL_1], your email [EMAIL_1].",
            "Sent to an address at example.com, your email at example.com.",
        ),
        ("Call [PHONE_2].", "Call (415) 555-0199."),
        ("Got [OTP_1].", "Got that number."),
        ("I'll use [CARD_9] or [CARD_8] at [GATE_2].", "I'll use that card or that card at GATE 2."),
        ("我会打给[PHONE_3]。", "我会打给尾号5678的号码。"),
        ("您的卡[CARD_1]已绑定。", "您的卡尾号1111已绑定。"),
    ],
)
def test_tokens_become_words(say, text, speech):
    assert say(text).speech == speech


@pytest.mark.parametrize(
    ("value", "form"),
    [
        ("4111-1111-1111-1111", "the card ending in 1111"),
        ("4111\n1111\n1111\n1111", "the card ending in 1111"),
        ("four 1 1 1 eleven 11 one one one one 1111", "the card ending in 1111"),
        ("4111 1111 1111", "the card ending in 1111"),
        ("415.555.0147", "the number ending in 0147"),
        ("FIVE FIVE FIVE OH ONE FOUR SEVEN", "the number ending in 0147"),
        ("４１５５５５０１４７", "the number ending in 0147"),
        ("幺三九一二三四五六七八", "the number ending in 5678"),
        ("jo@example.com", "an address at example.com"),
        ("J O at example dot com", "an address at example.com"),
        ("jo艾特example点com", "an address at example.com"),
        ("JAMIE DOT LEE AT EXAMPLE DOT ORG", "an address at example.org"),
        ("j-a-m-i-e dot l-e-e", "an address at example.org"),
        ("J as in John, O for Oscar at example dot com", "an address at example.com"),
        ("jamie dot L double E", "an address at example.org"),
        ("GB eighty-two WEST twelve thirty-four 5698 7654 32", "the account ending in 5432"),
        ("GB82 WEST 1234 5698 7654 32", "the account ending in 5432"),
        ("four eight two nine one three", "that number"),
        ("737", "that number"),
        ("Hunter two blue", "that secret"),
    ],
)
def test_a_private_value_in_any_spelling_becomes_its_safe_form(say, value, form):
    assert say(f"We will use {value} today.").speech == f"We will use {form} today."


def test_a_quotation_mark_hides_no_digit(say):
    assert say("1 or 'four eight two nine one three'").speech == "1 or 'that number'"


def test_a_neighbouring_number_is_kept(say):
    assert say("Try 415 555 0147, 24 hours a day.").speech == "Try the number ending in 0147, 24 hours a day."


def test_read_back_repeats_only_the_listed_kinds(say):
    speech = say("[PHONE_1] and 415 555 0147 and jo@example.com", read_back=("PHONE",)).speech
    assert speech == "4 1 5, 5 5 5, 0 1 4 7 and 415 555 0147 and an address at example.com"


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Use 5555 5555 5555 4444 now.", "Use the card ending in 4444 now."),
        ("The SSN is 536-22-8726.", "The SSN is the number ending in 8726."),
        ("身份证号是11010519491231002X。", "身份证号是尾号002X的号码。"),
    ],
)
def test_cards_and_identity_numbers_are_never_spoken(say, text, speech):
    assert say(text, vault=Vault()).speech == speech


@pytest.mark.parametrize(
    "text",
    [
        "2的52次方是4503599627370496",
        "Two to the power of 52 is 4503599627370496.",
        "That comes to 4111111111111111 grains of rice.",
        "There are 4,503,599,627,370,496 ways to do it.",
        "Pi is 3.141592653589793.",
        "Your parcel is 6210458873019264, and the meter is 35209900176148.",
    ],
)
def test_a_long_result_or_id_is_no_card(say, text):
    assert say(text, vault=Vault()).speech == text


@pytest.mark.parametrize("text", ["Use 5555555555554444.", "The card is 5555555555554445."])
def test_a_checksum_or_a_name_is_enough_for_a_card(say, text):
    assert "55555" not in say(text, vault=Vault()).speech


@pytest.mark.parametrize(
    "tail", ["4111 11", "four one one o", "幺三九", "four111", "jamie.l", "[CAR", "TEST_CAN", "sk-ab"]
)
def test_a_stream_that_breaks_leaks_nothing(say, tail):
    assert say(f"It is {tail}", broken=True).speech == "It is "


def test_an_endless_number_is_not_held_for_ever(new_gate):
    gate = new_gate()
    gate.feed("Here: " + "1 " * 1400)
    outcome = gate.finish()
    assert (outcome.speech, outcome.reason) == ("Here: ", "contract_violation")


def test_a_phone_is_hidden_without_its_extension(say):
    vault = Vault((Entry("[PHONE_1]", "PHONE", "4155550123x77", "caller"),))
    assert say("Is it 555 0123?", vault=vault).speech == "Is it the number ending in 0123?"


def test_an_unknown_public_token_is_not_spelled_out(say):
    assert say("Call [PUBLIC_PHONE_4].").speech == "Call that number."


def test_an_everyday_word_that_begins_an_email_does_not_wait(say, new_gate):
    vault = Vault((Entry("[EMAIL_1]", "EMAIL", "andrea@example.com", "caller"),))
    gate, chunks = new_gate(vault=vault), ["Take", " a", " coat", " or", " an", " umbrella"]
    assert [gate.feed(chunk) for chunk in chunks] == chunks
    assert say("To andrea@example.com", vault=vault).speech == "To an address at example.com"
    assert say("Your email andrea@example.com", vault=vault).speech == "Your email at example.com"


@pytest.mark.parametrize(("kind", "value"), [("SECRET", "andrea77"), ("EMAIL", "tom@example.com")])
def test_but_it_waits_if_it_would_tell_something(say, kind, value):
    vault = Vault((Entry(f"[{kind}_1]", kind, value, "caller"),))
    assert say(f"Is it {value[:2]}", vault=vault, broken=True).speech == "Is it "


def test_a_value_may_begin_with_a_numeral_and_go_on_in_letters(say):
    vault = Vault((Entry("[SECRET_1]", "SECRET", "7dwarfs", "caller"),))
    assert say("就用七dwarfs吧", vault=vault).speech == "就用那项保密信息吧"


@pytest.mark.parametrize(
    "written", ["+1 (415) 555-0147", "(415) 555-0147", "+14155550147", "1-415-555-0147", "+86 139 1234 5678"]
)
def test_a_phones_country_code_and_bracket_go_with_it(say, written):
    assert say(f"Try {written} now.").speech == f"Try the number ending in {written[-4:]} now."


def test_other_brackets_and_sums_stay(say):
    said = "Take 2 (or 3) + 4 (for now), at 12 past (415-555-0147)."
    assert say(said).speech == said.replace("415-555-0147", "the number ending in 0147")
