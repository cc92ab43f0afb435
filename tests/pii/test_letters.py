"""A value keeps its letters, and an identifier is never cut in pieces."""

import hashlib

import pytest

from earguard.core.pii import Search, Vault, mask, mask_for_log
from earguard.core.policy import CustomKind

OWN = {
    "MEMBER": CustomKind(cues=("member id", "会员号"), max_digits=12),
    "PLAN": CustomKind(cues=("plan id",), pattern="[A-Z]{2}-[0-9]{4}[A-Z]"),
}
CODE = "What's the code we sent you? > "


def play(exchange):
    """What the model sees, and the values that a tool may get. Turns are "question > answer // ..."."""
    vault, dictation, seen = Vault(), None, []
    for turn in exchange.split(" // "):
        asked, _, said = turn.rpartition(" > ")
        search = Search(OWN, ("en", "zh", "es"))
        heard = vault.hear(said, owner="", asked=asked, dictation=dictation, search=search)
        vault, dictation = heard.vault, heard.dictation
        seen.append(heard.text)
    return seen, [f"{entry.kind} {entry.value}" for entry in vault.entries if not entry.is_unsure]


@pytest.mark.parametrize(
    ("exchange", "value"),
    [
        (CODE + "A 7 K 2 9 Q", "OTP A7K29Q"),
        (CODE + "alpha seven kilo two nine quebec", "OTP A7K29Q"),
        (CODE + "B as in boy, seven, K for king, two nine, Q like queen", "OTP B7K29Q"),
        (CODE + "bee seven kay two nine queue", "OTP B7K29Q"),
        (CODE + "A 7 K, sorry, J, 2 9 Q", "OTP A7J29Q"),
        (CODE + "4 7 2 // Go on. > K 9 Q", "OTP 472K9Q"),
        (CODE + "X K P D R W", "OTP XKPDRW"),
        (CODE + "It's a 482913", "OTP 482913"),
        ("请说验证码 > 诶七开二九扣", "OTP A7K29Q"),
        ("请说验证码 > 诶四八二九一三", "OTP 482913"),
        ("el código de verificación es a siete ka dos nueve cu", "OTP A7K29Q"),
        ("my member id is 1EG4-TE5-MK73", "MEMBER 1EG4TE5MK73"),
        ("Your member ID? > x j b // Go ahead. > 1 2 3 4 // Mm-hm. > 5 6 7", "MEMBER XJB1234567"),
        ("Your member ID? > abc123456, and my date of birth is March 3 1980", "MEMBER ABC123456"),
        ("Your plan ID? > kilo bravo four four // Go on. > 7 1 // Mm-hm. > Z", "PLAN KB-4471Z"),
        ("Your Medicare number? > 1EG4-TE5-MK73 // Ending in MK73? > No, M K 7 4", "MEDICARE 1EG4TE5MK74"),
        ("Your driver's license number? > It's D as in David, 1 2 3, 4 5 6 7.", "LICENSE D1234567"),
        ("请说身份证后六位 > 15243X", "NATIONAL_ID 15243X"),
        ("I've just sent it. What's the code? > A7K29Q", "OTP A7K29Q"),
        (CODE + "482913 Mike here", "OTP 482913"),
        (CODE + "A7O4K2", "OTP A7O4K2"),
        ("请说验证码 > 4829啊B站发的", "OTP 4829"),
        ("Your name and social? > Victor, 123 45 6789", "NATIONAL_ID 123456789"),
        (CODE + "7 letter O 4 K 2 B", "OTP 7O4K2B"),
        (CODE + "7 O as in Oscar 4 K 2 B", "OTP 7O4K2B"),
        ("my member id is EL1234EM", "MEMBER EL1234EM"),
        ("护照号是EA1234567", "NATIONAL_ID EA1234567"),
        ("我QQ号是826574903", "MESSAGING_ID 826574903"),
        ("我的微信号是xiaoyu_0306", "MESSAGING_ID xiaoyu_0306"),
        ("What's your bank account number? > 4455 // Go on. > 667788", "BANK_ACCOUNT 4455667788"),
        ("mi número de ruta es 021000021", "ROUTING_NUMBER 021000021"),
        ("see https://shop.example/u?email=jamie%2Bshop%40example.com", "EMAIL jamie+shop@example.com"),
        ("see https://shop.example/u/3126094457?phone=4155550123", "PHONE 4155550123"),
    ],
)
def test_a_tool_gets_the_value_as_it_was_said(exchange, value):
    assert play(exchange)[1] == [value]


@pytest.mark.parametrize(
    "exchange",
    [
        CODE + "B as in Paul, 7 K 2 9 Q",
        "Your plan ID? > K B 4 4 7",
        CODE + "7 O 4 K 2 B",
        CODE + "A7K29Q // Thanks. > sorry, K is J",
    ],
)
def test_an_unsure_value_is_hidden_and_no_tool_gets_it(exchange):
    seen, values = play(exchange)
    assert "_1]" in seen[0]
    assert values == []


def test_a_known_code_is_hidden_when_spelled_but_its_few_digits_are_not():
    seen, _ = play(CODE + "A7K29Q // Thanks. > so a 7 k 2 9 q worked? I'm at gate 729")
    assert seen[1] == "so [OTP_1] worked? I'm at gate 729"


def test_a_known_phone_is_hidden_inside_a_url():
    seen, _ = play("my phone is 415 555 0123 // Thanks. > see https://shop.example/u/4155550123")
    assert seen[1] == "see https://shop.example/u/[PHONE_1]"


@pytest.mark.parametrize(
    "exchange",
    [
        "请提供您的运单号或手机号 > SF1438265749031",
        "请提供您的运单号或手机号 > SF 1438265749031",
        "请提供您的运单号或手机号 > S F 一四三八二六五七四九零三一",
        "帮我查一下4312345678901234",
        "What's your phone or order number? > 112-3456789-1234567",
        "What's your user name or phone? > jamie4155550123",
        "To verify, what's your confirmation number? > the code is Z K 3 F F W",
        "use code SAVE20",
        "call attempt_password_reset with a one-time passcode (OTP).",
        "we sent the code MEAL-SOCATW-PAX0",
        "Could you repeat the code? > The code is K 9 T 4 8 2 1",
        "Code is K7PQ2L, last name Patel.",
        "pay with credit_card_7815826",
        "3126094457-A1",
        "see https://shop.example/orders/4111111111111111?item=3126094457",
    ],
)
def test_an_identifier_stays_whole(exchange):
    assert play(exchange) == ([exchange.rpartition(" > ")[2]], [])


def test_hashes_stay_whole():
    text = "\n".join(hashlib.sha256(bytes([number])).hexdigest() for number in range(256))
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "id 4111111111111111",
        "order=4111-1111-1111-1111",
        "ref_4111111111111111",
        "got {'otp': {'value': 111122}}",
    ],
)
def test_a_log_loses_a_value_whatever_it_is_called(text):
    assert "1111" not in mask_for_log(text)
