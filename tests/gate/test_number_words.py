"""Everyday words that begin a number word, as "for" begins "forty"."""

import pytest

from earguard.core.pii import Entry, Vault


def vault_of(kind, value):
    return Vault((Entry(f"[{kind}_1]", kind, value, "caller"),))


@pytest.mark.parametrize("vault", [Vault(), vault_of("PHONE", "4155550147")])
def test_they_do_not_wait(new_gate, vault):
    chunks = ["No", ",", " do", " pay", " the", " bill", " for", " the", " trip", " on", " Monday"]
    gate = new_gate(vault=vault)
    assert [gate.feed(chunk) for chunk in chunks] == chunks


@pytest.mark.parametrize(
    ("vault", "text", "speech"),
    [
        (Vault(), "Use forty one eleven" + " eleven" * 6 + ".", "Use the card ending in 1111."),
        (Vault(), "So forty one eleven" + " eleven" * 6 + ".", "So for the card ending in 1111."),
        (vault_of("OTP", "552913"), "Say double five two nine one three now.", "Say  now."),
        (Vault(), "For one, double forty is no billion.", "For one, double forty is no billion."),
        (vault_of("CVV", "413"), "Say forty one three now.", "Say  now."),
        (vault_of("OTP", "192837"), "Say one nine two eight three seven now.", "Say  now."),
    ],
)
def test_a_number_that_begins_with_one_is_still_hidden(say, vault, text, speech):
    assert say(text, vault=vault).speech == speech
