"""A number that only has a code's digits is spoken. The code itself isn't, whole or in pieces."""

import pytest

from earguard.core.pii import Entry, Vault

VALUES = [("CVV", "911"), ("SECRET", "2027"), ("CVV", "314"), ("OTP", "482913"), ("CARD", "4000000000002027")]
VAULT = Vault(tuple(Entry(f"[{kind}_{at}]", kind, value, "ann") for at, (kind, value) in enumerate(VALUES)))


@pytest.mark.parametrize(
    "text",
    [
        "Please hang up and call 911 now.",
        "Your PIN expires on January 5, 2027.",
        "See you on March third, twenty twenty-seven, or in 2027 anyway.",
        "It is due 1/5/2027 at 3:14.",
        "That is $314, or 314 dollars.",
        "Go to room 314, at 911 Elm Street.",
        "We have a Porsche 911 and the 2027 catalogue.",
        "We have 314 seats left.",
        "Our line is 800 314 5500.",
        "That's the card ending in 2027.",
        "Press 3 for sales, 1 for help, or 4 to end.",
        "请立即拨打911。",
        "有效期到2027年1月，一共314元。",
    ],
)
def test_an_ordinary_number_is_spoken(say, text):
    assert say(text, vault=VAULT).speech == text


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Your CVV is 911.", "Your CVV is hidden."),
        ("I have nine one one, is that right?", "I have that number, is that right?"),
        ("314, got it. Or call 911.", "that number, got it. Or call 911."),
        ("So 314 matches.", "So that number matches."),
        ("Your PIN 2027 works.", "Your PIN (hidden) works."),
        ("Your confirmation code is 2027.", "Your confirmation code is hidden."),
        ("您的安全码是314，对吗？", "您的安全码是保密内容，对吗？"),
        ("It starts with 482 and ends with 913.", "It starts with those digits and ends with those digits."),
        ("I heard 482 and after it came 913.", "I heard 482 and after it came those digits."),
        ("前三位是482，后三位是913。", "前三位是保密内容，后三位是保密内容。"),
    ],
)
def test_a_read_back_is_not(say, text, speech):
    assert say(text, vault=VAULT).speech == speech
