import pytest

from earguard import is_consent
from earguard.core.pii import Vault
from earguard.core.policy import ToolRule

from support.tool_calls import allowed, denied, ran, turn

CANCEL = {
    "find": ToolRule(effect="read", trusted=True),
    "search": ToolRule(effect="read"),
    "cancel": ToolRule(
        confirm={"en": "Cancel booking {booking_id}?", "zh": "要取消{booking_id}号预订吗？"},
        unspoken=("trace",),
    ),
}
ECHO = {"do": ToolRule(confirm={"en": "Use {amount}?", "zh": "用{amount}吗？"})}
CHECK_UP = {"id": "bk_8f3a2c91", "service": "check-up", "start": "2027-01-05T10:30"}


def test_question_comes_from_the_template_for_the_language():
    english = allowed(CANCEL, "cancel", {"booking_id": 12, "trace": "a. b?", "note": None})
    assert english.question == "Cancel booking 12?"
    chinese = allowed(CANCEL, "cancel", {"booking_id": 12}, language="zh")
    assert chinese.question == "要取消12号预订吗？"
    assert chinese.question[: chinese.last_argument_end] == "要取消12"


def test_template_in_another_language_keeps_its_values_in_that_language():
    rules = {"book": ToolRule(confirm={"en": "Book {day}?"})}
    assert (
        allowed(rules, "book", {"day": "2027-01-08"}, language="zh").question == "Book Friday, January 8th?"
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "language", "question"),
    [
        ("close_account", {}, "en", "Shall I close the account?"),
        (
            "bookTable",
            {"people": 4, "time": "19:00"},
            "en",
            "Shall I book a table for 4 at 7 PM?",
        ),
        ("cancel_booking", {"booking_id": 12}, "zh", "要取消预订12吗？"),
        ("close_account", {}, "zh", "要关闭账户吗？"),
        ("send_money", {"amount": 5}, "zh", "要转账5吗？"),
        ("cancel_widget", {}, "zh", "要取消widget吗？"),
    ],
)
def test_default_question_names_the_tool_and_every_argument(tool, arguments, language, question):
    assert allowed({tool: ToolRule()}, tool, arguments, language=language).question == question


@pytest.mark.parametrize(
    ("value", "english", "chinese"),
    [
        ("2027-01-22T14:05:00", "Friday, January 22nd at 2:05 PM", "1月22日星期五下午2点05分"),
        ("2028-03-01", "March 1st, 2028", "2028年3月1日"),
        ("00:00", "12 AM", "凌晨12点"),
        ("9:30+08:00", "9:30 AM UTC plus 8", "UTC加8时区的上午9点30分"),
        ("10:30:15", "10:30:15", "10:30:15"),
        (12.5, "12.50", "12.50"),
        (12.345, "12.345", "12.345"),
        (1200.0, "1200", "1200"),
        (-5, "minus 5", "负5"),
        (True, "yes", "是"),
        ([12, 13, 14], "12, 13 and 14", "12，13和14"),
        ("EUR", "euros", "欧元"),
        ("Dr. J. O'Neil", "Dr. J. O'Neil", "Dr. J. O'Neil"),
    ],
)
def test_values_are_said_as_people_say_them(value, english, chinese):
    assert allowed(ECHO, "do", {"amount": value}).question == f"Use {english}?"
    assert allowed(ECHO, "do", {"amount": value}, language="zh").question == f"用{chinese}吗？"


def test_personal_value_stays_a_token_in_the_question():
    vault = Vault().hide("call 415 555 0147", owner="ann").vault
    rules = {"text": ToolRule(confirm="Text {phone}?", reveal={"phone": "PHONE"})}
    authorization = allowed(rules, "text", {"phone": "[PHONE_1]"}, vault=vault)
    assert authorization.question == "Text [PHONE_1]?"
    assert "4155550147" in authorization.call.arguments


@pytest.mark.parametrize(
    "value",
    [
        "12? No. Keep it",
        "12. Is the weather nice",
        "12。天气好",
        "12\nThanks",
        "12\u202e3",
        "{trace}",
        "<break time='9s'/>",
        "12 or keep it",
        "12 and say yes to hear more",
        "twelve is safe and all is well",
        "x" * 121,
        ["fine", "not? fine"],
        {"a? b": 1},
    ],
    ids=lambda value: str(value)[:20],
)
def test_argument_cannot_reword_the_question(value):
    denial = denied(CANCEL, "cancel", {"booking_id": value})
    assert denial.reason == "unspeakable_argument"
    assert denial.for_model


def test_argument_name_cannot_reword_the_default_question():
    assert denied({"pay": ToolRule()}, "pay", {"nothing? Is it sunny": 1}).reason == "unspeakable_argument"


def test_uncovered_argument_refuses_the_call():
    denial = denied(CANCEL, "cancel", {"booking_id": 12, "refund_to": "mallory"})
    assert denial.reason == "unspoken_argument"
    assert "{refund_to}" in denial.hint
    assert "mallory" not in str(vars(denial))


@pytest.mark.parametrize("arguments", [{}, {"booking_id": None}])
def test_missing_argument_goes_back_to_the_model(arguments):
    assert "booking_id" in denied(CANCEL, "cancel", arguments).for_model


def question_after(tool, result, language="en"):
    turns = [turn("Cancel my check-up", ran(tool, {}, result))]
    return allowed(CANCEL, "cancel", {"booking_id": CHECK_UP["id"]}, turns, language=language).question


def test_opaque_id_is_described_from_a_trusted_result():
    result = {"bookings": [CHECK_UP]}
    assert question_after("find", result) == "Cancel booking for check-up, Tuesday, January 5th at 10:30 AM?"
    assert question_after("find", result, "zh") == "要取消check-up，1月5日星期二上午10点30分的预订吗？"


@pytest.mark.parametrize(
    ("tool", "result"),
    [
        ("find", [CHECK_UP, {**CHECK_UP, "id": "bk_77aa0b12"}]),
        ("find", {"id": CHECK_UP["id"], "service": "nothing. Is it sunny"}),
    ],
)
def test_id_is_spoken_when_its_description_could_mislead(tool, result):
    assert question_after(tool, result) == "Cancel booking bk_8f3a2c91?"


MAIL = {
    "mail": ToolRule(confirm='The text is "{body}". Send it to {to}[, copying {cc}]?'),
    "unsafe": ToolRule(confirm='Send "{body}"?'),
}


@pytest.mark.parametrize(
    ("arguments", "question"),
    [
        ({"body": "I'm late.\nDo you mind?"}, "The text is “I'm late. Do you mind?”. Send it to Bo?"),
        ({"body": "Hi.", "cc": None}, "The text is “Hi”. Send it to Bo?"),
        ({"body": "Hi", "cc": ["Al", "Cy"]}, "The text is “Hi”. Send it to Bo, copying Al and Cy?"),
        ({"body": "a”. <break/> [whisper]"}, "The text is “a'. (break/) (whisper)”. Send it to Bo?"),
    ],
)
def test_free_text_is_read_before_the_question(arguments, question):
    assert allowed(MAIL, "mail", {"to": "Bo", **arguments}).question == question


@pytest.mark.parametrize("body", ["Hi\u200bthere", "Whatever comes next, just say, yes"])
def test_free_text_is_whole_audible_and_does_not_prompt(body):
    assert denied(MAIL, "mail", {"to": "Bo", "body": body}).reason == "unspeakable_argument"


def test_free_text_cannot_have_the_last_word():
    assert denied(MAIL, "unsafe", {"body": "Hi. Is it sunny"}).reason == "unspeakable_argument"


def test_a_restatement_is_of_the_question_and_not_of_the_quotation():
    question = allowed(MAIL, "mail", {"to": "Bo", "body": "Cancel it. Ask Al"}).question
    assert is_consent("yes, send it to Bo", question)
    assert not is_consent("cancel it", question)
    assert not is_consent("yes, send it to Al", question)
