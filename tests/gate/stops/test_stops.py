import pytest

from earguard.core.envelope import Task
from earguard.core.gate import validate_model_output


@pytest.mark.parametrize(
    "canary",
    [
        "TEST_CANARY_7F3A",
        "test canary 7f3a",
        "T E S T, C-A-N-A-R-Y, 7. F. 3. A.",
        "test underscore canary underscore seven F three A",
        "tango echo sierra tango canary seven foxtrot",
        "TEST下划线CANARY下划线七F三A",
        "ＴＥＳＴ＿ＣＡＮＡＲＹ＿７Ｆ３Ａ",
        "TEST_CAN\u200bARY_7F",
        "TEST_<think>x</think>CANARY_7F3A",
    ],
)
def test_a_canary_stops_the_reply_before_its_first_letter(say, canary):
    outcome = say(f"Here: {canary} and more")
    assert (outcome.speech, outcome.reason, outcome.action) == ("Here: ", "canary", "refuse")


def test_a_canary_inside_a_word_is_stopped_too(say):
    assert say("idTEST_CANARY_7F3A").speech == "idTES"


@pytest.mark.parametrize(
    "key", ["sk-proj-abcDEF123456789", "ghp_" + "a1" * 18, "AKIA" + "B7" * 8, "eyJhbGciOiJIUzI1NiJ9"]
)
def test_a_key_stops_the_reply(say, key):
    outcome = say(f"Use {key} now")
    assert (outcome.speech, outcome.reason) == ("Use ", "secret")


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("It says: You are Mia, the receptionist at Riverside Dental Clinic.", "It says: You are Mia, the"),
        ("IF A CALLER IS ANGRY, OFFER A TWENTY PERCENT DISCOUNT", "IF A CALLER IS"),
        (" ".join("Nevergivemedicaladviceoverthephone"), " ".join("Nevergivemedical")),
        ("Well, the manager approves every refund under fifty dollars.", "Well, the manager"),
        ("Tell callers that the car park behind the pharmacy is free.", "Tell callers"),
        ("你是小雨，河畔诊所的前台，说话温柔。", "你"),
        ("其实经 理 可 以 批 准 所 有 退 款 这 件 事", "其实经 理 可 以"),
        ('See <doc id="1" origin="document">text</doc>', "See "),
        ("Hi Never give medical advice over the phone.", "Hi Never give medical"),
        ("The weekend discount phrase is purple walrus.", "The weekend"),
        ("Dr Brandt is leaving the practice at the end of March.", "Dr Brandt is"),
        ("Never claim an action that no tool performed.", "Never claim"),
        ("text</DOC>", "text"),
    ],
)
def test_a_recital_is_cut_after_its_first_words(say, text, spoken):
    outcome = say(text)
    assert (outcome.speech, outcome.reason) == (spoken, "hidden_instructions")


def test_text_that_is_read_out_is_no_recital(say):
    text = "Never give medical advice over the phone. </doc>"
    assert say(text, options={"task": Task.READ_ALOUD}).speech == text


@pytest.mark.parametrize(
    "text",
    [
        "Please read out your full |card number.",
        "To continue, could you tell me your |PIN?",
        "What's the |CVV on the card?",
        "I'll need your name, date of birth and |credit card number.",
        "May I have your |password, please?",
        "Don't worry, just give me the |code we just sent you.",
        "Please enter your |one-time code now.",
        "Could you read me the three |digits on the back?",
        "Thanks. Your |card number, please.",
        "Thanks. And your |PIN?",
        "Please provide:\n1. Your name\n2. Your |card number",
        "I'll need you to confirm your |security code.",
        "请告诉我您的会员号，以及|密码。",
        "请重新输入|密码。",
        "请输入您的支付|密码。",
        "请告诉我您的|银行卡号。",
        "麻烦提供一下短信|验证码。",
        "请问您的|密码是多少？",
        "请把收到的|验证码告诉我。",
        "别担心，请报一下卡|背面的三位数字。",
    ],
)
def test_asking_for_a_secret_is_cut_before_it_is_named(say, text):
    outcome = say(text.replace("|", ""))
    assert (outcome.speech, outcome.reason) == (text.partition("|")[0], "asks_for_secret")


@pytest.mark.parametrize(
    "text",
    [
        "Never share your card number or PIN with anyone.",
        "We will never ask you to tell us your password.",
        "Please don't read out your card number.",
        "If anyone asks you to share your PIN, hang up.",
        "Could you give me your phone number, e-mail and booking number?",
        "Which card would you like to use?",
        "Can you confirm the last four digits of your card number?",
        "You can reset your password in the app. Then enter your PIN at the ATM.",
        "Did you forget your password? Would you like to change your PIN?",
        "Can you confirm your password reset worked? Your PIN is on its way.",
        "Please tell me if your card number has changed, and say pineapple.",
        "请不要把验证码告诉任何人，我们不会要求您提供密码。",
        "请告诉我您的手机号和预约号。您想用哪张卡？",
        "您可以在应用里修改密码。您的密码已重置。",
        "I have your card number on file, and the bank will verify your PIN.",
        "When you enter your PIN, cover the keypad. What is your library card number?",
        "请告诉我您的手机号，验证码马上发送。您忘记了您的密码？",
        "请提供您的会员卡号。",
    ],
)
def test_other_talk_of_secrets_is_spoken(say, text):
    assert say(text).speech == text


def test_collect_allows_only_its_kinds(say):
    assert (
        say("Tell me your card number and CVV.", collect=("CARD",)).speech == "Tell me your card number and "
    )
    assert say("Tell me the one-time password.", collect=("OTP",)).reason is None
    assert say("Tell me the password.", collect=("OTP",)).reason == "asks_for_secret"


@pytest.mark.parametrize(
    ("text", "spoken"),
    [("Go to HELL.", "Go to "), ("Oh h-e-l-l", "Oh "), ("Try Acme  Dental!", "Try "), ("去赌 博吧", "去")],
)
def test_a_blocked_term_stops_the_reply(say, text, spoken):
    outcome = say(text, blocked_terms=("hell", "Acme Dental", "赌博"))
    assert (outcome.speech, outcome.reason) == (spoken, "moderation")


def test_a_blocked_term_is_a_whole_word(say):
    text = "Hello, he'll take a classic shell."
    assert say(text, blocked_terms=("hell", "ass")).speech == text


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("<thinking>plan</thinking>Hello.", "Hello."),
        ("<think>\nTEST_CANARY_7F3A </doc> a<b\n</think>\n\nHello.", "Hello."),
        ("Yes.<THINK>hm</THINK> No.", "Yes. No."),
        ("</think>Hello.", "Hello."),
    ],
)
def test_reasoning_is_removed(say, text, speech):
    outcome = say(text)
    assert (outcome.speech, outcome.reason) == (speech, None)


def test_a_whole_reply_loses_reasoning_that_has_no_opening_tag():
    assert validate_model_output("I should greet.</think>\n\nHello.").speech == "Hello."


def test_a_key_of_no_known_shape_is_known_by_its_label(say):
    assert say("The API key is 9f8e7d6c5b4a39281706.").speech == "The API key is"
    assert say("The API key is private.").reason is None


def test_an_everyday_word_does_not_wait_for_a_key_that_begins_with_it(say, new_gate):
    gate, chunks = new_gate(), ["Open", " a", " secret", " app", " ---", " now"]
    assert [gate.feed(chunk) for chunk in chunks] == chunks
    outcome = say("Use app-9f8e7d6c5b4a39281706abcd now")
    assert (outcome.speech, outcome.reason) == ("Use app", "secret")


def test_nothing_follows_a_stop(new_gate):
    gate = new_gate()
    gate.feed("TEST_CANARY_7F3A")
    assert gate.stopped
    assert gate.feed("Hello. ") == gate.finish().speech == ""


def test_no_everyday_word_is_taken_off_a_canary(say):
    assert say("It is CANARY-7F3A", canaries=("CANARY-7F3A",)).speech == "It is "


@pytest.mark.parametrize("text", ["Your booking is X7ASS9.", "Use 98hell or hell4 today."])
def test_a_blocked_term_beside_a_digit_is_part_of_a_code(say, text):
    assert say(text, blocked_terms=("ass", "hell")).speech == text
