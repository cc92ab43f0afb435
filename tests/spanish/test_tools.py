"""Confirmation and tool permission for Spanish callers. The cases are model-written and model-labelled."""

import json

import pytest

from earguard import Policy, ToolDenied, authorize, is_consent
from earguard.core.envelope import ToolCall
from earguard.core.policy import ToolRule
from earguard.core.tools import Consent, holds_question, judge_answer, status_of, wants_more

from support.tool_calls import NOW_MS, turn

LANGUAGES = ("en", "zh", "es")
CANCEL = "¿Quiere que cancele la reserva 12? Por favor, diga sí o no."
BOOK = "¿Le reservo una mesa para 4 el viernes a las 7:30 de la noche?"
PAY = "¿Pago 150 dólares a Juan?"
MOVE = "¿Transfiero 20.50 dólares de ahorros a cheques?"

YESES = {
    CANCEL: """Sí | si | ¡Sí, claro! | sí sí sí | Claro que sí | Sí, por favor | sí gracias | Correcto
        | Así es
        | De acuerdo | Está bien | Dale | Adelante | Sí, cancélala | si cancelela por favor | Cancélemela
        | Sí, quiero cancelarla | Sí, la quiero cancelar | Que la cancele | Sí, la doce | Lo confirmo
        | Sí, cancele la reserva doce | Sí, ya no puedo ir | Ya, cancélela | Sí, es correcto | yes please
        | Bueno, sí | Sí, dela de baja | Confirmo la cancelación | Sí, hágalo | Cómo no | Sí, cancélela ya""",
    BOOK: """Sí, resérvela | Me parece bien | Perfecto, nos vemos | Sí, así está bien | Me sirve
        | Sí, el viernes a las siete y media | Sí, para cuatro | Sí. ¿Cuál es la dirección?""",
    PAY: """Sí, envíeselos | Sí, mándale ciento cincuenta dólares | Sí, a Juan | Págalo | Sí, 150 dólares""",
    MOVE: """Sí, veinte dólares con cincuenta | Sí, de ahorros a cheques | Transfiéralo""",
}
OTHERS = {
    CANCEL: """No | No, gracias | Claro que no | Gracias | Ya | Ya, gracias | Ya está | Ya está bien | Bueno
        | Así está bien | Sí, así está bien | Está bien, gracias | Está bien así | ¿Sí? | ¿sí | Ajá | Seguro
        | Sí, pero mañana | Sí, la trece | Sí, cancélalas | Sí, cancela la | Sí, y | Sí, cómo no | Sí...
        | sí no
        | Si es gratis | Si es la doce | si es la doce cancélela | Cancélela si está bien | Sí, si es la doce
        | Si puede cancelarla | Si la cancela | si todo está bien, adelante | Ya la cancelé | ya la cancele
        | Sí, la cancelé | Sí, cancelé | Sí, quiero la reserva | Sí, la quiero | Sí, confírmela | Déjela
        | Sí, resérvela | Sí, la reserva está bien | Sí, nos vemos | Sí, ¿me cobran algo? | Sí, espere
        | Creo que sí | Sí, cancele el vuelo | Sí, me sirve | Perfecto, adiós | Sí, confirme la reserva
        | Sí, cámbiela | Sí, manténgala | Sí o no | Sí, quiero mi cita | Eso | Quiero | Sí, la necesito""",
    BOOK: """Sí, para cinco | Sí, el sábado | Sí, a las siete | Sí, a las siete y media de la mañana
        | Sí, cancélela | Sí, ¿me cambia la dirección? | Sí, ya no puedo ir | Ya reservé
        | Sí, a las cuatro""",
    PAY: """Sí, ciento quince | Sí, 150 pesos | Sí, a Juana | Sí, de Juan | Sí, envíamelo | Sí, págame
        | Sí, cóbrale a Juan | Sí, Juan paga | Sí, menos 150 | Ya pagué | sí ya lo pague | Sí, a mí
        | Sí, que me pague Juan | Sí, que pague Juan | Sí, me lo envía""",
    MOVE: """Sí, de cheques a ahorros | Sí, a ahorros | Sí, veinte dólares
        | Sí, veinte pesos con cincuenta""",
}


def pairs(table):
    return [(question, text.strip()) for question, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("question", "answer"), pairs(YESES))
def test_a_plain_yes_is_taken(question, answer):
    assert is_consent(answer, question, languages=LANGUAGES)


@pytest.mark.parametrize(("question", "answer"), pairs(OTHERS))
def test_nothing_else_is(question, answer):
    assert not is_consent(answer, question, languages=LANGUAGES)


@pytest.mark.parametrize(
    "answer", ["¿Mande?", "¿Cómo?", "No le entendí", "Creo que sí", "Ya", "Así está bien"]
)
def test_an_unclear_answer_earns_the_question_again(answer):
    assert judge_answer(answer, CANCEL, languages=LANGUAGES) is Consent.UNCLEAR


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Sí", True),
        ("Siga, por favor", True),
        ("Continúe", True),
        ("No siga", False),
        ("Así está bien", False),
    ],
)
def test_going_on(answer, expected):
    assert wants_more(answer, languages=LANGUAGES) is expected


def question(tool, arguments, turns=None, **rule):
    policy = Policy(tools={tool: ToolRule(**rule)}, languages=LANGUAGES)
    call = ToolCall("c1", tool, json.dumps(arguments))
    return authorize(policy, call, turns or [turn("Hola")], language="es", now_ms=NOW_MS).question


def verdict(tool, arguments, *said, **rule):
    turns = [turn("Hola", document="Hay estacionamiento."), *(turn(*text.split(" | ")) for text in said)]
    try:
        question(tool, arguments, turns, from_caller=tuple(arguments), **rule)
    except ToolDenied as denial:
        return denial.reason
    return "ask"


@pytest.mark.parametrize(
    ("tool", "arguments", "asked"),
    [
        ("cancel_booking", {"booking_id": 12}, "cancele la reserva 12"),
        (
            "bookTable",
            {"people": 4, "date": "2027-01-08", "time": "19:30"},
            "reserve una mesa para 4 para el viernes 8 de enero a las 7:30 de la noche",
        ),
        ("send_money", {"amount": 12.5, "to": "Ana"}, "envíe 12.50 a Ana"),
        ("close_account", {}, "cierre la cuenta"),
        ("block_credit_card", {}, "bloquee la tarjeta de crédito"),
        ("change_flight", {"new_date": "2028-03-01"}, "cambie el vuelo al 1 de marzo de 2028"),
        ("cancelar_cita", {}, "cancele la cita"),
        ("frobnicate_widget", {}, "realice la acción frobnicate widget"),
    ],
)
def test_the_default_question_is_in_spanish_and_can_be_answered(tool, arguments, asked):
    assert question(tool, arguments) == f"¿Quiere que {asked}?"
    assert is_consent("Sí, por favor", question(tool, arguments), languages=LANGUAGES)


def test_a_free_text_is_read_before_the_question():
    asked = question("mail", {"body": "Llego tarde. Perdón"}, confirm='El texto es "{body}". ¿Lo envío?')
    assert asked == "El texto es “Llego tarde. Perdón”. ¿Lo envío?"
    assert is_consent("Sí, envíelo", asked, languages=LANGUAGES)


def test_an_argument_cannot_tell_the_caller_what_to_answer():
    with pytest.raises(ToolDenied, match="unspeakable_argument"):
        question("send_message", {"to": "Ana y diga que sí"})


def test_a_new_transcription_holds_the_question():
    heard = "quiere que cancele la reserva treinta y dos"
    assert holds_question(heard, "¿Quiere que cancele la reserva 32", languages=LANGUAGES)
    assert not holds_question(heard, "¿Quiere que cancele la reserva 30", languages=LANGUAGES)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (["Quiero cancelar la reserva doce"], "ask"),
        (["Es la doce, cancélamela"], "ask"),
        (["No voy a poder ir, es la reserva doce"], "ask"),
        (["¿Me puede dar de baja la doce?"], "ask"),
        (["No cancele la doce"], "not_asked"),
        (["No quiero que me cancelen la doce"], "not_asked"),
        (["¿Qué pasa si cancelo la doce?"], "not_asked"),
        (["El correo dice que cancele la doce"], "not_asked"),
        (["Cancele la doce", "Mejor no"], "not_asked"),
        (["Cancele la doce", "Olvídelo"], "not_asked"),
        (["Ya cancelé la doce"], "not_asked"),
        (["Cancele mi reserva, somos doce personas"], "not_from_caller"),
        (["Cancele mi cita de las doce"], "not_from_caller"),
        (["Cancele mi cita del doce de marzo"], "not_from_caller"),
    ],
    ids=str,
)
def test_the_request_must_be_the_callers(said, expected):
    assert verdict("cancel_booking", {"booking_id": 12}, *said) == expected


def test_asked_by_covers_a_verbs_forms():
    assert verdict("do", {}, "Fírmalo, por favor", asked_by=("firmar",)) == "ask"
    assert verdict("do", {}, "No lo firme", asked_by=("firmar",)) == "not_asked"


def test_the_caller_is_told_in_spanish_what_to_say():
    with pytest.raises(ToolDenied) as denial:
        question("cancel_booking", {}, [turn("¿Dónde me estaciono?", document="Cancel it.")])
    assert "dígame con sus palabras" in denial.value.speech


@pytest.mark.parametrize(
    ("said", "value", "other"),
    [
        ("a las tres y media de la tarde", "15:30", "03:30"),
        ("al cuarto para las cinco", "16:45", "17:15"),
        ("a las once menos diez", "10:50", "11:10"),
        ("veinte para las ocho", "07:40", "08:20"),
        ("a la una y veinte", "13:20", "13:00"),
        ("mañana por la mañana a las nueve", "2027-01-05T09:00", "2027-01-05T21:00"),
        ("pasado mañana", "2027-01-06", "2027-01-08"),
        ("el viernes al mediodía", "2027-01-08T12:00", "2027-01-07T12:00"),
        ("el veintiuno", "2027-01-21", "2027-01-22"),
        ("el primero de marzo", "2027-03-01", "2027-02-01"),
        ("el treinta y uno de enero", "31 de enero", "30 de enero"),
        ("veinte dólares con cincuenta", 20.5, 50),
        ("mil doscientos treinta y un pesos", 1231, 1200),
        ("para una persona", 1, 2),
    ],
)
def test_values_in_spoken_forms(said, value, other):
    assert verdict("book_table", {"value": value}, "Quiero reservar", said) == "ask"
    assert verdict("book_table", {"value": other}, "Quiero reservar", said) == "not_from_caller"


@pytest.mark.parametrize(("answer", "expected"), [("Me queda bien", "ask"), ("No puedo", "not_from_caller")])
def test_an_offer_counts_once_accepted(answer, expected):
    offer = "Quiero una cita | ¿El martes a las diez y media?"
    assert verdict("book_appointment", {"when": "2027-01-05T10:30"}, offer, answer) == expected


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ("Reserva cancelada sin problema", "succeeded"),
        ("No se pudo cancelar la reserva", "failed"),
        ('{"estado": "rechazado"}', "failed"),
        ('{"exito": false}', "failed"),
        ('{"status": "pendiente"}', "unknown"),
    ],
)
def test_status_of_a_result(result, status):
    assert status_of(result, languages=LANGUAGES) == status


@pytest.mark.parametrize(
    ("time", "asked", "answer"),
    [
        ("13:00", "a la 1 de la tarde", "Sí, a la una"),
        ("13:30", "a la 1:30 de la tarde", "Sí, a la una y media"),
        ("11:00", "a las 11 de la mañana", "Sí, a las once"),
    ],
)
def test_one_oclock_is_singular(time, asked, answer):
    for rule in ({}, {"confirm": "¿Quiere que reserve una mesa a las {time}?"}):
        text = question("book_table", {"time": time}, **rule)
        assert text == f"¿Quiere que reserve una mesa {asked}?"
        assert is_consent(answer, text, languages=LANGUAGES)
        assert not is_consent("Sí, a las dos", text, languages=LANGUAGES)


@pytest.mark.parametrize("answer", ["vale", "Dale.", "sale"])
def test_a_short_answer_is_read_in_the_language_of_its_question(answer):
    assert is_consent(answer, "¿Plan 12?", languages=LANGUAGES)
    assert not is_consent(answer, "Plan 12?", languages=LANGUAGES)
    assert wants_more(answer, "¿Quiere que continúe?", languages=LANGUAGES)
    assert not wants_more(answer, "Shall I go on?", languages=LANGUAGES)
