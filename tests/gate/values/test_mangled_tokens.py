import pytest

from earguard.core.pii import Entry, Vault

VAULT = Vault((Entry("[PHONE_1]", "PHONE", "4155550147", "caller"),))


@pytest.mark.parametrize(
    "token",
    [
        r"[PHONE]",
        r"PHONE_1",
        r"<PHONE_1>",
        r"[phone_1]",
        r"【PHONE_1】",
        r"{{PHONE_1}}",
        r"[[PHONE_1]]",
        r"[PHONE_1",
        r"\[PHONE\_1\]",
        r"[phone]",
    ],
)
def test_a_mangled_token_is_said_as_its_value_would_be(say, token):
    assert say(f"I'll ring {token} now.", vault=VAULT).speech == "I'll ring the number ending in 0147 now."


@pytest.mark.parametrize("token", ["[PHONE]", "PHONE_9", "<phone_9>"])
def test_one_that_means_no_single_value_is_not_spelled_out(say, token):
    assert say(f"I'll ring {token}.").speech == "I'll ring that number."


def test_nor_is_one_in_a_call_that_holds_no_value(say):
    assert say("I'll ring PHONE_1.", vault=Vault()).speech == "I'll ring that number."


@pytest.mark.parametrize("text", ["Dear [Name], 1 < 2 [laughs].", "PHONE us about SMART_PHONE_1."])
def test_what_only_looks_like_a_token_is_spoken(say, text):
    assert say(text, vault=VAULT).speech == text


def test_ordinary_words_do_not_wait_to_become_a_token(new_gate):
    gate, chunks = new_gate(vault=VAULT), ["I", " have", " a", " phone", " here"]
    assert [gate.feed(chunk) for chunk in chunks] == chunks


def test_a_bare_token_may_begin_with_a_word_that_does_not_wait(say):
    assert say("I will use IBAN_1.").speech == "I will use IBAN the account ending in 5432."
