"""Personal data in Spanish: what is hidden, with which value, and what is left alone."""

import io

import pytest

from earguard import find_pii, mask
from earguard.core.pii import Entry, Search, Vault, mask_for_log, safe_form
from earguard.transcripts import mask_stream

LANGUAGES = ("en", "zh", "es")

# The question | what the caller says | the kind and the value.
VALUES = """
| mi código es 482913 | OTP 482913
| cuatro ocho dos nueve uno tres es el código | OTP 482913
| 482913, ese es el código que me llegó | OTP 482913
| me llegó un mensaje con el cuarenta y ocho, veintinueve, trece | OTP 482913
| la clave dinámica es siete siete uno cero dos nueve | OTP 771029
| el código de Google es tres tres nueve cero uno cuatro | OTP 339014
| el código que me acaban de mandar al celular es nueve uno cuatro dos | OTP 9142
| ya me llegó, es el treinta y dos, dieciséis, cero ocho | OTP 321608
Le mandé un mensaje a su celular. ¿Qué número le llegó? | cincuenta y cinco doce noventa | OTP 551290
¿Me dice los cuatro dígitos que le enviamos? | ocho uno uno seis | OTP 8116
¿Qué dice el mensaje de texto? | dice siete dos cero cuatro uno nueve | OTP 720419
¿Me confirma el código de confirmación que le enviamos por SMS? | dos dos siete uno nueve cero | OTP 227190
| mi nip es cuatro ocho dos seis | SECRET 4826
| el pin de mi tarjeta es veinte dieciocho | SECRET 2018
| uno nueve siete tres es mi NIP | SECRET 1973
| mi clave de cuatro dígitos es doce treinta y nueve | SECRET 1239
| la contraseña de mi cuenta es Añejo#2027 | SECRET Añejo#2027
| mi contraseña es girasol | SECRET girasol
| la clave es Perro2020! | SECRET Perro2020!
¿Cuál es su contraseña? | es mariposa77 | SECRET mariposa77
¿Me da su clave telefónica? | cinco cinco ocho uno | SECRET 5581
Marque o diga su número secreto. | nueve cero tres uno | SECRET 9031
| los tres de atrás son siete tres siete | CVV 737
| el numerito de atrás es el ochocientos doce | CVV 812
| atrás dice cuatro cinco uno | CVV 451
| el código de seguridad es cero cuarenta y dos | CVV 042
| seis uno nueve es el ce ve ve | CVV 619
| el CVV es el doscientos cinco | CVV 205
¿Y los tres numeritos? | quinientos veintiuno | CVV 521
¿Qué número viene en la parte de atrás de su tarjeta? | nueve, cero, cuatro | CVV 904
| mi seguro social es cinco tres seis, veintidós, ocho siete cuatro uno | NATIONAL_ID 536228741
| mi seguro es 536 22 8741 | NATIONAL_ID 536228741
| los últimos cuatro de mi seguro social son ocho siete cuatro uno | NATIONAL_ID 8741
| mi número de ITIN es nueve uno dos, setenta, tres cuatro cinco seis | NATIONAL_ID 912703456
| mi DNI es veintiocho millones ciento cuatro mil trescientos dos | NATIONAL_ID 28104302
| quinientos treinta y seis, veintidós, ochenta y siete cuarenta y uno es mi social | NATIONAL_ID 536228741
¿Me da los últimos cuatro dígitos de su seguro social? | ochenta y siete cuarenta y uno | NATIONAL_ID 8741
¿Cuál es su número de identificación? | uno cero dos nueve tres ocho cuatro siete | NATIONAL_ID 10293847
| llámeme al tres cero cinco, cinco cinco cinco, cero uno ocho dos | PHONE 3055550182
| mi celular es el cincuenta y cinco, doce, noventa y cuatro, treinta, setenta y ocho | PHONE 5512943078
| treinta, cincuenta y cinco, cincuenta y cinco, cero uno, ochenta y dos, ese es mi teléfono | PHONE 3055550182
| me puede localizar en el seiscientos dos, quinientos cincuenta y cinco, cero ciento nueve | PHONE 6025550109
| mi número es novecientos uno cinco cinco cinco cero uno uno cuatro | PHONE 9015550114
| el de la casa es siete uno tres, triple cinco, cero uno, doble ocho | PHONE 7135550188
| mi móvil es el seis doce, treinta y cuatro, noventa y seis, setenta y ocho | PHONE 612349678
| marque al más treinta y cuatro, seis uno dos, tres cuatro cinco, seis siete ocho | PHONE +34612345678
¿A qué número le devolvemos la llamada? | al cuatro quince, cinco cincuenta y cinco, cero uno veinte | PHONE 4155550120
¿Dónde lo podemos contactar sobre su pedido? | al 415 555 0123 | PHONE 4155550123
¿Cuál es el teléfono asociado a la cuenta? | dos cero dos, cinco cinco cinco, cero uno, cero siete | PHONE 2025550107
¿Cuál es el número de su celular para la reserva? | 2025550107 | PHONE 2025550107
| la tarjeta es cuarenta y uno once, once once, once once, once once | CARD 4111111111111111
| pago con la 5555 5555 5555 4444 | CARD 5555555555554444
| para el pedido use la cuatro dos cuatro dos, 4242, 4242, 4242 | CARD 4242424242424242
| 51 05 diez cincuenta y uno cero cinco diez 5100 | CARD 5105105105105100
| el cargo va a la tarjeta 4111 1111 1111 1111, vence el doce veintiocho | CARD 4111111111111111
| me hicieron un cargo en la 4111 1111 1111 1111 | CARD 4111111111111111
¿Con qué tarjeta paga la factura? | cuatro, tres ceros, cero cinco seis seis, 5566, 5556 | CARD 4000056655665556
| mi IBAN es ES91 2100 0418 4502 0005 1332 | IBAN ES9121000418450200051332
| el iban es e ese nueve uno, 2100, 0418, 4502, 0005, 1332 | IBAN ES9121000418450200051332
| mi correo es juan punto pérez arroba gmail punto com | EMAIL juan.perez@gmail.com
| es ana guion bajo ruiz ochenta y cinco arroba hotmail punto es | EMAIL ana_ruiz85@hotmail.es
| mi correo es ana maría lópez arroba yahoo punto com punto mx | EMAIL anamarialopez@yahoo.com.mx
| mi correo es pedro gómez noventa y dos arroba gmail | EMAIL pedrogomez92@gmail.com
| mándelo a jota ce ramos arroba ejemplo punto org | EMAIL jcramos@ejemplo.org
| mándemelo a luz punto vega arroba ejemplo punto com, por favor | EMAIL luz.vega@ejemplo.com
| escríbame a rosa arroba ejemplo punto com punto eme equis | EMAIL rosa@ejemplo.com.mx
| mi correo es eme de mamá, ele de Lima, siete, arroba ejemplo punto com | EMAIL ml7@ejemplo.com
| el correo es a ene a punto de i a zeta arroba ejemplo punto net | EMAIL ana.diaz@ejemplo.net
| mi correo es ce a, doble ele, e, arroba ejemplo punto com | EMAIL calle@ejemplo.com
| mi correo es sofi dos mil uno arroba ge mail punto com | EMAIL sofi2001@gmail.com
| carlos barra baja ruiz arroba mi empresa punto com es mi correo | EMAIL carlos_ruiz@miempresa.com
| mi correo es tomás punto de la cruz arroba ejemplo punto com | EMAIL tomas.delacruz@ejemplo.com
| mi correo es maría de los ángeles arroba ejemplo punto com | EMAIL mariadelosangeles@ejemplo.com
| mi correo es josé.núñez@ejemplo.com | EMAIL josé.núñez@ejemplo.com
| mi correo es laura punto mena@ejemplo.com | EMAIL laura.mena@ejemplo.com
| mi correo es raul arroba ejemplo.com | EMAIL raul@ejemplo.com
| es nora, todo en minúsculas, guion, paz, arroba ejemplo punto com | EMAIL nora-paz@ejemplo.com
| el de mi esposo es beto soto arroba ejemplo punto com | EMAIL betosoto@ejemplo.com
¿Su correo? | pablo ríos arroba ejemplo punto com | EMAIL pablorios@ejemplo.com
¿Su correo? | sí, claro, info arroba taller guion ruiz punto com | EMAIL info@taller-ruiz.com
¿A qué correo se lo envío? | a eme ele arroba ejemplo punto com | EMAIL ml@ejemplo.com
¿A qué correo se lo envío? | al de contacto arroba ejemplo punto com | EMAIL contacto@ejemplo.com
"""  # noqa: E501
ORDINARY = """
| quiero una mesa para doce a las ocho y media
| mi número de pedido es cuatro siete dos nueve uno ocho tres cinco
| el número de mi reserva es 4729183
| el número de folio es 4155550123
| mi código postal es nueve cero dos uno cero
| el código de descuento es 4821
| la factura dice 1500
| me cobraron dos mil trescientos cincuenta pesos en la tarjeta
| mi tarjeta termina en cuatro dos cuatro dos
| mi tarjeta vence en el dos mil veintiocho
| nací el quince de marzo de mil novecientos ochenta y cuatro
| llámeme a las cinco y cuarto
| llamé al nueve uno uno
| mi teléfono tiene tres años
| la clave es llegar temprano
| olvidé mi contraseña y no puedo entrar
| mi contraseña es incorrecta
| mi contraseña es muy larga
| cambié mi clave hace 15 días
| el código no me llega desde hace veinte minutos
| lo compré en ejemplo punto com
| vivo en la calle cinco número 1420, departamento 302
| tengo hijos de tres, cinco, ocho y once años
| la casa cuesta un millón doscientos mil dólares
| uno dos tres cuatro cinco seis siete, probando
| mi número de cliente es 88231947
| el vuelo es el cuatro cinco dos uno
| mi seguro cubre 5000 al año
| el correo es muy lento
| mi correo no funciona
¿Cuál es su número de póliza? | siete siete cuatro uno dos nueve cero tres
¿Me da el número de guía? | 4111 1111 1111 1111
¿Cuál es el código de su reserva? | ocho dos cuatro uno nueve cero
¿Cuánto quiere transferir? | mil quinientos
¿Cuáles son los últimos cuatro dígitos de su tarjeta? | uno uno uno uno
¿Qué versión tiene? | la doce punto tres punto uno
¿Quiere que le mande un correo? | sí, por favor
¿Le envío el código por mensaje? | sí, en cinco minutos
¿Quiere cambiar su contraseña? | claro
¿Cuál es su correo? | no tengo
"""


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


def talk(*turns):
    """What the model sees of the caller's turns, and the values. The agent's turns start with ">"."""
    vault, dictation, asked, seen = Vault(), None, "", []
    for turn in turns:
        if turn.startswith(">"):
            asked = turn[1:]
            continue
        heard = vault.hear(
            turn, owner="ana", asked=asked, dictation=dictation, search=Search(languages=LANGUAGES)
        )
        vault, dictation = heard.vault, heard.dictation
        seen.append(heard.text)
    return seen, [f"{entry.kind} {entry.value}" for entry in vault.entries]


@pytest.mark.parametrize(("asked", "text", "value"), rows(VALUES))
def test_a_value_is_hidden_and_comes_out_right(asked, text, value):
    assert talk(f">{asked}", text)[1] == [value]
    found = find_pii(text, asked=asked, languages=LANGUAGES)
    assert [f"{span.kind} {span.value}" for span in found] == [value]


@pytest.mark.parametrize(("asked", "text"), rows(ORDINARY))
def test_an_ordinary_turn_is_left_alone(asked, text):
    assert talk(f">{asked}", text) == ([text], [])


@pytest.mark.parametrize(
    "line",
    [
        "CARD 4111111111111111 | mi tarjeta es cuarenta y uno once | >Siga. | once once | 1111 1111",
        "CARD 4242424242424242 | >¿Su tarjeta? | déjeme buscarla | >Claro. | 4242 4242 | >Ajá. | 4242 4242",
        "PHONE 3055550182 | >¿Su teléfono? | tres cero cinco | >Sí. | triple cinco | cero uno ochenta y dos",
        "OTP 482913 | >¿Me lee el código de verificación? | cuatro ocho dos | nueve trece",
        "EMAIL juan.perez@ejemplo.com | mi correo es juan punto pérez | >Ajá. | arroba ejemplo punto com",
    ],
)
def test_a_dictated_value_is_joined(line):
    value, *turns = line.split(" | ")
    assert talk(*turns)[1] == [value]


def test_logs_lose_names_addresses_and_birth_dates():
    text = "Me llamo Rosa Delgado, vivo en Avenida Juárez 120; nací el tres de mayo de 1984"
    logged = mask_for_log(text, languages=LANGUAGES)
    assert logged == "Me llamo [NAME], vivo en [ADDRESS]; nací el [BIRTH_DATE]"


def test_a_transcript_is_masked_across_its_lines():
    source = io.StringIO("Agente: ¿Me da el código de seguridad?\nCliente: siete tres siete\n")
    masked = "".join(mask_stream(source, languages=LANGUAGES))
    assert masked == "Agente: ¿Me da el código de seguridad?\nCliente: [CVV]\n"


def test_a_value_has_a_spanish_safe_form():
    assert safe_form(Entry("", "CARD", "4111111111111111"), "es") == "con terminación 1111"


def test_spanish_is_read_only_if_it_is_enabled():
    assert mask("mi nip es cuatro ocho dos seis") == "mi nip es cuatro ocho dos seis"
    assert mask("call me once, at 555 0123", languages=LANGUAGES) == "call me once, at [PHONE]"
