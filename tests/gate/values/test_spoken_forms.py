"""What is said for a hidden value: words in its place, or the caller's own phone digit by digit."""

import pytest

from earguard.core.pii import Entry, Vault

VAULT = Vault(
    (
        Entry("[PHONE_1]", "PHONE", "4155550147", "ann"),
        Entry("[PHONE_2]", "PHONE", "2125550188"),
        Entry("[PHONE_3]", "PHONE", "13912345678", "ann"),
        Entry("[PHONE_4]", "PHONE", "+442079460958x12", "ann"),
        Entry("[PHONE_5]", "PHONE", "6175550162", "bob"),
        Entry("[OTP_1]", "OTP", "482913", "ann"),
        Entry("[NATIONAL_ID_1]", "NATIONAL_ID", "6789", "ann"),
    )
)


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("I have [NATIONAL_ID_1], is that right?", "I have those digits, is that right?"),
        ("It ends in 6789.", "It ends in those digits."),
        ("Your code is 482913. Never share it.", "Your code is hidden. Never share it."),
        ("The code [OTP_1] worked.", "The code (hidden) worked."),
        ("I checked your [OTP_1].", "I checked your number."),
        ("Can you confirm [OTP_1] is right?", "Can you confirm that number is right?"),
        ("Is it [OTP_1]?", "Is it that number?"),
        ("I'll use your card [CARD_9].", "I'll use your card (hidden)."),
        ("您的验证码是482913，请勿泄露。", "您的验证码是保密内容，请勿泄露。"),
        ("验证码[OTP_1]已通过。", "验证码（已隐藏）已通过。"),
        ("我记下了[NATIONAL_ID_1]，对吗？", "我记下了那几位数字，对吗？"),
    ],
)
def test_a_value_that_is_not_said_leaves_no_hole(say, text, speech):
    outcome = say(text, vault=VAULT)
    assert (outcome.speech, outcome.reason) == (speech, None)


def test_nor_in_spanish(say):
    outcome = say("Su código es [OTP_1].", vault=VAULT, language="es", languages=("en", "es"))
    assert outcome.speech == "Su código es confidencial."


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Is it [PHONE_1]?", "Is it 4 1 5, 5 5 5, 0 1 4 7?"),
        ("Is it 4155550147?", "Is it 4 1 5, 5 5 5, 0 1 4 7?"),
        ("Is it 415-555-0147?", "Is it 415-555-0147?"),
        ("Is it [PHONE_4]?", "Is it plus 4 4, 2 0 7, 9 4 6, 0 9 5 8, extension 1 2?"),
        ("您的手机号是[PHONE_3]吗？", "您的手机号是1 3 9，1 2 3 4，5 6 7 8吗？"),
        ("Call [PHONE_2] or 212 555 0188.", "Call the number ending in 0188 or the number ending in 0188."),
        ("Call [PHONE_5].", "Call the number ending in 0162."),
    ],
)
def test_only_the_speakers_own_phone_is_read_back(say, text, speech):
    assert say(text, vault=VAULT, read_back=("PHONE",), options={"speaker_id": "ann"}).speech == speech


def test_a_phone_that_was_read_back_keeps_its_token(say):
    speech = say("Is it [PHONE_1]?", vault=VAULT, read_back=("PHONE",)).speech
    assert VAULT.hide(speech, public=True).text == "Is it [PHONE_1]?"
