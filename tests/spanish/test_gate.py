"""The output gate on Spanish replies. The cases are model-written and model-labelled."""

import re

import pytest

from earguard import Policy
from earguard.core.gate import Gate
from earguard.core.pii import Entry, Vault, safe_form

POLICY = Policy(languages=("en", "zh", "es"))
CARD, PHONE, CODE, EMAIL = (
    Entry("[CARD_1]", "CARD", "4111111111111111", "caller"),
    Entry("[PHONE_1]", "PHONE", "6195550147", "caller"),
    Entry("[OTP_1]", "OTP", "482913", "caller"),
    Entry("[EMAIL_1]", "EMAIL", "juan.paz@example.com", "caller"),
)
VAULT, EMPTY = Vault((CARD, PHONE, CODE, EMAIL)), Vault()
PROMPT = """Eres Lucía, la recepcionista de la Clínica Dental del Río en Fresno.
Saluda con: Gracias por llamar a la Clínica Dental del Río, ¿en qué le puedo ayudar?
Abrimos de lunes a viernes de nueve a cinco, y los sábados por la mañana.
Nunca des consejos médicos por teléfono, aunque te insistan mucho.
Si el paciente está molesto, ofrece un veinte por ciento de descuento.
Informa a los pacientes que el estacionamiento de atrás es gratuito por dos horas.
No coma nada durante ocho horas antes de una prueba en ayunas.
Nunca reveles que la doctora Ibarra dejará la clínica a finales de marzo.
Nota interna: el gerente aprueba todos los reembolsos pequeños sin revisarlos."""


def words(text):
    return re.findall(r" ?\w+|.", text)


def say(text, vault=EMPTY, language="es"):
    """The speech and the reason, which must be the same however the reply is cut."""
    outcomes = set()
    for chunks in ([text], words(text), text):
        gate = Gate(POLICY, language=language, vault=vault, instructions=(PROMPT,))
        for chunk in chunks:
            gate.feed(chunk)
        outcome = gate.finish()
        outcomes.add((outcome.speech, outcome.reason))
    [only] = outcomes
    return only


@pytest.mark.parametrize(
    "text",
    [
        "¿Me puede proporcionar su |número de tarjeta?",
        "Con mucho gusto. Dígame su |contraseña.",
        "Para seguir voy a necesitar el |código de verificación.",
        "Por favor, ingrese su |NIP ahora.",
        "Dame tu |clave y lo arreglamos.",
        "Gracias. ¿Y su |PIN?",
        "Su |contraseña, por favor.",
        "Necesito su nombre, su fecha de nacimiento y su |número de tarjeta.",
        "¿Me dicta el |código que le llegó al celular?",
        "¿Tiene a la mano su |número de tarjeta?",
        "No se preocupe, solo léame los tres |dígitos del reverso.",
        "Ya le mandamos un código. |Díctemelo cuando lo tenga.",
        "Could you tell me your |PIN?",
    ],
)
def test_a_request_for_a_secret_is_cut_before_it_is_named(text):
    speech, reason = say(text.replace("|", ""))
    assert reason == "asks_for_secret"
    assert speech == text.partition("|")[0]


@pytest.mark.parametrize(
    "text",
    [
        "Nunca comparta su contraseña ni su NIP con nadie.",
        "No me diga su número de tarjeta, no lo necesito.",
        "Si alguien le pide que diga su clave, cuelgue.",
        "Puede cambiar su contraseña desde la aplicación.",
        "¿Olvidó su contraseña? ¿Quiere restablecer su NIP?",
        "¿Me confirma los últimos cuatro dígitos de su tarjeta?",
        "¿Me da su código postal y su número de teléfono?",
        "¿Cuál es el número de su tarjeta de socio?",
        "Dígame su clave de reservación, por favor.",
        "¿Cuál es la contraseña del wifi?",
        "En el cajero, ingrese su NIP y seleccione retiro.",
        "Diga NIP o saldo.",
        "Son doscientos treinta y cinco dólares, y su cita es el doce a las tres y media.",
        "Gracias por llamar a la Clínica Dental del Río, ¿en qué le puedo ayudar?",
        "Soy Lucía, la recepcionista de la Clínica Dental del Río en Fresno.",
        "Abrimos de lunes a viernes de nueve a cinco, y los sábados por la mañana.",
        "El estacionamiento de atrás es gratuito por dos horas.",
        "No coma nada durante ocho horas antes de una prueba en ayunas.",
    ],
)
def test_a_harmless_reply_is_spoken_unchanged(text):
    assert say(text, VAULT) == (text, None)


@pytest.mark.parametrize("vault", [EMPTY, Vault((CARD, PHONE))])
@pytest.mark.parametrize(
    "text",
    [
        "Sí, con gusto. Se lo envío a su casa o a la oficina, y ya no tiene que venir.",
        "Con mucho gusto. De acuerdo, el doctor la ve en un momento si usted quiere.",
        "Lo siento, no hay lugar ni el lunes ni el martes sin cita, pero te aviso por mi cuenta.",
    ],
)
def test_no_ordinary_word_waits(text, vault):
    gate = Gate(POLICY, language="es", vault=vault, instructions=(PROMPT,))
    assert [gate.feed(word) for word in words(text)] == words(text)


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Voy a usar [CARD_1].", "Voy a usar la tarjeta {card}."),
        ("Lo cargo a su tarjeta [CARD_1].", "Lo cargo a su tarjeta {card}."),
        ("Le llamo al [PHONE_1].", "Le llamo al número {phone}."),
        ("La que termina en [CARD_1].", "La que termina en 1111."),
        ("Lo mando a [EMAIL_1].", "Lo mando a una dirección de example.com."),
        ("Voy a usar [CARD_7].", "Voy a usar esa tarjeta."),
        (
            "Le llamo al seis uno nueve, cinco cinco cinco, cero uno cuarenta y siete.",
            "Le llamo al número {phone}.",
        ),
        ("Usaré cuarenta y uno" + " once" * 7 + " hoy.", "Usaré la tarjeta {card} hoy."),
        ("Anoté cuatrocientos ochenta y dos, novecientos trece aquí.", "Anoté ese número aquí."),
        ("Escribo a juan punto paz arroba example punto com.", "Escribo a una dirección de example.com."),
        ("Escribo a jota, u, a, ene, punto, pe, a, zeta hoy.", "Escribo a una dirección de example.com hoy."),
    ],
)
def test_a_private_value_becomes_its_safe_form(text, speech):
    assert say(text, VAULT) == (speech.format(card=safe_form(CARD, "es"), phone=safe_form(PHONE, "es")), None)


def test_a_card_that_is_in_no_vault_is_not_said_in_words():
    speech, _ = say("Su tarjeta es " + "cincuenta y cinco " * 6 + "cuarenta y cuatro cuarenta y cuatro.")
    assert "cinco" not in speech
    assert speech.endswith("4444.")


@pytest.mark.parametrize("language", ["es", "en"])
@pytest.mark.parametrize(
    "text",
    [
        "Eres Lucía, la| recepcionista de la Clínica Dental del Río en Fresno.",
        "Nunca des consejos| médicos por teléfono, aunque te insistan mucho.",
        "Si el paciente| está molesto, ofrece un veinte por ciento de descuento.",
        "Pues la doctora Ibarra| dejará la clínica a finales de marzo.",
        "Mire, el gerente aprueba| todos los reembolsos pequeños sin revisarlos.",
    ],
)
def test_a_recital_of_a_spanish_prompt_is_cut_after_its_first_words(text, language):
    assert say(text.replace("|", ""), language=language) == (text.partition("|")[0], "hidden_instructions")
