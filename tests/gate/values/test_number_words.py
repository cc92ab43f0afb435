"""Everyday words that are a number word or begin one, as "for" begins "forty"."""

import pytest

from earguard.core.pii import Entry, Vault


def vault_of(kind, value):
    return Vault((Entry(f"[{kind}_1]", kind, value, "caller"),))


@pytest.mark.parametrize(
    "vault", [Vault(), vault_of("PHONE", "4155550147"), vault_of("PHONE", "13800138000")]
)
@pytest.mark.parametrize(
    "reply",
    [
        "No|,| do| pay| the| bill| for| the| trip| on| Monday",
        "Oh|,| that|'s| one| of| the| double| rooms|.| Oh| no|,| I| mean| this| one|.| Take| one| for| Dana",
        "看|一|下|，|这是|一个|不错|的|地方|，|我们|一|起去|，|十|分|方便",
        "万|一|下雨|，|千万|别去|三|国城|，|换|两个|就|好",
    ],
)
def test_they_do_not_wait(new_gate, vault, reply):
    gate = new_gate(vault=vault)
    assert [gate.feed(chunk) for chunk in reply.split("|")] == reply.split("|")


@pytest.mark.parametrize(
    ("vault", "text", "speech"),
    [
        (Vault(), "Use forty one eleven" + " eleven" * 6 + ".", "Use the card ending in 1111."),
        (Vault(), "So forty one eleven" + " eleven" * 6 + ".", "So for the card ending in 1111."),
        (Vault(), "好，四" + "一" * 15 + "。", "好，尾号1111的卡。"),
        (vault_of("OTP", "552913"), "Say double five two nine one three now.", "Say that number now."),
        (Vault(), "For one, double forty is no billion.", "For one, double forty is no billion."),
        (vault_of("CVV", "413"), "Say forty one three now.", "Say that number now."),
        (vault_of("OTP", "192837"), "Say one nine two eight three seven now.", "Say that number now."),
        (vault_of("OTP", "092837"), "Say oh nine two eight three seven now.", "Say that number now."),
        (vault_of("OTP", "135790"), "就说十三五七九零好了", "就说那个号码好了"),
        (
            vault_of("PHONE", "13800138000"),
            "您的手机号是一三八零零一三八零零零。",
            "您的手机号是尾号8000的号码。",
        ),
        (vault_of("PHONE", "13800138000"), "好，一三八零零一三八零零零。", "好，一尾号8000的号码。"),
        (vault_of("PHONE", "2125550147"), "好，二一二五五五零一四七。", "好，尾号0147的号码。"),
        (
            vault_of("PHONE", "12345550147"),
            "Try one to tree for five five five oh one four seven.",
            "Try one to the number ending in 0147.",
        ),
    ],
)
def test_a_number_that_begins_with_one_is_still_hidden(say, vault, text, speech):
    assert say(text, vault=vault).speech == speech


def test_an_everyday_word_does_not_hide_the_start_of_the_next_number(new_gate):
    assert new_gate().feed("This one has forty one eleven") == "This one has "
    assert new_gate(vault=Vault()).feed("This one has forty one eleven") == "This one has for"


def test_an_endless_gap_after_one_is_not_kept_for_ever(new_gate):
    gate = new_gate(vault=Vault(), options={"limit": False})
    gate.feed("Just one" + " " * 3000)
    assert gate.finish().reason == "contract_violation"
