"""Tokens in a call's arguments: which get their values, and which send the call back."""

import json

import pytest

from earguard.core.pii import Entry, Vault
from earguard.core.policy import ToolRule

from support.tool_calls import allowed, denied, turn

VAULT = Vault(
    (
        Entry("[PHONE_1]", "PHONE", "4155550147", "ann"),
        Entry("[PUBLIC_PHONE_1]", "PHONE", "4155550100", public=True),
        Entry("[EMAIL_1]", "EMAIL", "jo@example.com", "ann"),
        Entry("[CARD_1]", "CARD", "4111111111111111", "ann"),
        Entry("[CARD_2]", "CARD", "5555555555554444", "ann"),
        Entry("[NATIONAL_ID_1]", "NATIONAL_ID", "536228726", "bob"),
        Entry("[EMAIL_2]", "EMAIL", "jo@", "ann", is_unsure=True),
    )
)
REVEAL = {
    "contact": ("PHONE", "EMAIL"),
    "payment.card": "CARD",
    "ssn": "NATIONAL_ID",
    "guests.phone": "PHONE",
}
RULES = {"save": ToolRule("read", reveal=REVEAL), "text": ToolRule(confirm="Text {contact}?", reveal=REVEAL)}


def released(arguments):
    return json.loads(allowed(RULES, "save", arguments, vault=VAULT).call.arguments)


@pytest.mark.parametrize(
    "token",
    [
        "[PHONE]",
        "PHONE_1",
        "<PHONE_1>",
        "[phone_1]",
        "【PHONE_1】",
        "[Phone 1]",
        "{{PHONE_1}}",
        "[[PHONE_1]]",
        "[PHONE_1",
        "PHONE_1]",
        "phone_1",
        "\\[PHONE\\_1\\]",
        "[phone]",
        "[PHONE1]",
    ],
)
def test_a_mangled_token_that_can_mean_one_value_is_restored(token):
    assert released({"contact": token}) == {"contact": "4155550147"}


@pytest.mark.parametrize(
    "arguments",
    [
        {"payment": {"card": "[CARD]"}},
        {"payment": {"card": "CARD_3"}},
        {"contact": "<IBAN_1>"},
        {"note": "call PHONE_1"},
        {"note": "[OTP]"},
        {"ssn": "[national id 1]"},
        {"<PHONE_1>": "x"},
        {"payment": {"memo": "[CARD_1]"}},
        {"card": "[CARD_1]"},
        {"contact": "[CARD_1]"},
    ],
)
def test_any_other_goes_back_to_the_model(arguments):
    denial = denied(RULES, "save", arguments, vault=VAULT)
    assert denial.reason == "token_not_allowed"
    assert denial.for_model


def test_an_unsure_value_is_asked_for_again():
    denial = denied(RULES, "save", {"contact": ["[PHONE_1]", "<EMAIL_2>"]}, vault=VAULT)
    assert "Ask the caller to say all of it again" in denial.for_model


def test_what_only_looks_like_a_token_is_left():
    arguments = {
        "id": "card_1",
        "ADDRESS_1": "Dear [Name], <address>",
        "sku": "SMART_PHONE_1",
        "type": "PHONE",
    }
    assert released(arguments) == arguments


def test_brackets_around_a_token_are_kept():
    assert released({"contact": "Jo <[EMAIL_1]>"}) == {"contact": "Jo <jo@example.com>"}


def test_the_question_holds_the_restored_token():
    authorization = allowed(RULES, "text", {"contact": "<phone_1>"}, [turn("Text me")], vault=VAULT)
    assert authorization.question == "Text [PHONE_1]?"


def test_reveal_takes_several_kinds_and_nested_arguments():
    given = {
        "contact": ["[PHONE_1]", {"also": "[EMAIL_1]"}],
        "payment": {"card": "[CARD_2]"},
        "guests": [{"phone": "[PHONE_1]"}],
    }
    assert released(given) == {
        "contact": ["4155550147", {"also": "jo@example.com"}],
        "payment": {"card": "5555555555554444"},
        "guests": [{"phone": "4155550147"}],
    }
