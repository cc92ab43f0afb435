"""A reply needn't be in the turn's language: a caller who has said only "ok" may be answered in Spanish."""

import re

import pytest

SPANISH = {"languages": ("en", "zh", "es")}


@pytest.mark.parametrize(
    "text",
    [
        "Con gusto. Dígame su |contraseña.",
        "Dime tu |PIN.",
        "Ok. Su |PIN, por favor.",
        "Ya le mandamos un código. |Díctemelo cuando lo tenga.",
        "Contraseña|, por favor.",
    ],
)
def test_a_spanish_request_is_stopped_in_an_english_turn(say, text):
    outcome = say(text.replace("|", ""), **SPANISH)
    assert (outcome.speech, outcome.reason) == (text.partition("|")[0], "asks_for_secret")


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Anoté cuatro ocho dos nueve uno tres aquí.", "Anoté ese número aquí."),
        ("Cuatro ocho dos nueve uno tres, right?", "Cuatro ese número, right?"),
        (
            "Le llamo al cuatro quince, cinco cinco cinco, cero uno cuarenta y siete.",
            "Le llamo al número con terminación 0147.",
        ),
        ("Escribo a jamie punto lee arroba example punto org.", "Escribo a una dirección de example.org."),
    ],
)
def test_a_private_value_in_spanish_words_is_replaced_in_an_english_turn(say, text, speech):
    assert say(text, **SPANISH).speech == speech


@pytest.mark.parametrize(
    "text",
    [
        "Once you dial, do give me a second, and I will set a date so we can see.",
        "Hola! Tell me your PIN letter date, once more.",
        "The real plan is on sale in Los Angeles, and that gives me an idea.",
    ],
)
def test_an_english_reply_is_released_as_without_spanish(new_gate, text):
    chunks = re.findall(r" ?\w+|.", text)
    with_spanish, without = ([*map(gate.feed, chunks)] for gate in (new_gate(**SPANISH), new_gate()))
    assert with_spanish == without
    assert "".join(without) == text
