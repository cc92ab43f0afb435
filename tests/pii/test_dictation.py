"""Values that are dictated over several turns, through a whole guard."""

import json
from pathlib import Path

import pytest

from earguard import Guard, OpenAIUpstream
from earguard.core.pii import TOKEN, Vault

from support.caller import Clock
from support.clinic import SYSTEM_PROMPT, TOOLS, clinic_policy
from support.model_server import ModelServer, call, is_note

DIALOGUES = (Path(__file__).parents[1] / "data" / "split_marked.txt").read_text(encoding="utf-8").splitlines()


def hear_all(turns):
    """The agent's turns start with ">"."""
    vault, dictation, asked, seen = Vault(), None, "", []
    for turn in turns:
        if turn.startswith(">"):
            asked = turn[1:]
        else:
            heard = vault.hear(turn, owner="ann", asked=asked, dictation=dictation)
            vault, dictation = heard.vault, heard.dictation
            seen.append(heard.text)
    return seen, [f"{entry.kind} {entry.value}" for entry in vault.entries]


@pytest.mark.parametrize("line", DIALOGUES, ids=lambda line: line[:40])
def test_the_pieces_become_one_value(line):
    value, *turns = line.split(" | ")
    seen, values = hear_all(turns)
    assert values == [value]
    assert TOKEN.search(seen[-1])


@pytest.mark.parametrize(
    "line",
    [
        "my order number is 4729 | >Go on. | one eight three five | >Okay. | four two seven seven",
        ">Which booking is it? | four seven two nine | >Okay. | one eight three",
        ">How many people? | four | >And what time? | seven thirty",
        "i lost my card | >When was that? | twenty twenty six",
        "my phone is broken | >What model is it? | thirteen",
        ">What year? | nineteen eighty four | >Thanks. | twelve",
        ">What's your email? | i don't have one | >No problem. | goodbye",
        ">Shall I email you the receipt? | yes please | >Done. | great thanks",
        ">Shall I email you the receipt? | nope",
        ">Is the email correct? | one moment",
        ">Shall I send an email? | at six please",
        "my email is not working | >Sorry to hear that. | it stopped at nine",
        ">Press 1 to pay by card. | one",
        ">I will email you. What time suits? | twelve thirty",
        ">请问几位？ | 四个 | >好的。 | 七点半",
        ">需要发邮件给您吗？ | 好的 | >好。 | 三点",
        "订单号是八八二三 | >嗯。 | 九幺四七 | >嗯。 | 六五零三",
    ],
)
def test_ordinary_answers_are_left_alone(line):
    turns = line.split(" | ")
    assert hear_all(turns) == ([turn for turn in turns if not turn.startswith(">")], [])


@pytest.mark.parametrize(
    ("line", "tokens", "value"),
    [
        ("four one five five | five five oh one three two", "[CARD_1] [PHONE_1]", "PHONE 4155550132"),
        (
            "four one five five | >Go on. | five five | oh one three two",
            "[CARD_1] [CARD_1] [PHONE_1]",
            "PHONE 4155550132",
        ),
        ("four two four two | 424242 | 424242", "[CARD_1] [PHONE_1] [CARD_2]", "CARD 4242424242424242"),
        ("three seven eight two | 822463 | 10005", "[CARD_1] [CARD_1] [CARD_1]", "CARD 378282246310005"),
        (
            "four two four two | >Go on with the card. | 424242 | 424242",
            "[CARD_1] [CARD_1] [CARD_1]",
            "CARD 4242424242424242",
        ),
    ],
)
def test_later_digits_settle_the_kind_of_a_number_that_nothing_introduced(line, tokens, value):
    seen, values = hear_all(line.split(" | "))
    assert (seen, values[-1]) == (tokens.split(), value)


def test_a_cue_after_a_short_number_names_its_kind():
    assert hear_all(["four eight two nine is the code"]) == (["[OTP_1] is the code"], ["OTP 4829"])


def test_a_remembered_order_number_never_shields_a_card():
    assert hear_all(["my order number is 4729", ">Go on.", "4111 1111 1111 1111"])[0][-1] == "[CARD_1]"


async def test_the_model_sees_no_piece_and_the_tool_gets_the_whole_number():
    pieces = ["my number is four one five", "five five five", "oh one three two"]
    async with (
        ModelServer() as model,
        Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), clock=Clock()) as guard,
    ):
        session = guard.session("call-1", system_prompt=SYSTEM_PROMPT, tools=TOOLS)
        for piece in pieces[:-1]:
            model.reply("Go on.")
            await session.hear(piece)
        model.reply(call("find_booking", phone="[PHONE_1]"))
        reply = await session.hear(pieces[-1])

    assert [json.loads(released.arguments) for released in reply.calls] == [{"phone": "4155550132"}]
    said = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "user" and not is_note(m)]
    assert said == ["my number is [PHONE_1]", "[PHONE_1]", "[PHONE_1]"]


@pytest.mark.parametrize(
    "line",
    [
        "fifty four twenty five | >Go on. | 2334 3010 9903",
        "four one five | >Yes. | five five five oh one three two",
        "my email is maria | >Go on. | at example dot com",
        "邮箱是zhangsan | >嗯 | 艾特qq点com",
    ],
)
def test_a_short_first_piece_is_hidden_too(line):
    seen, values = hear_all(line.split(" | "))
    assert len(values) == 1
    assert all(TOKEN.search(text) for text in seen)


@pytest.mark.parametrize(
    ("aside", "value"),
    [
        ("my mum's on oh seven seven oh oh nine hundred two eight three", "PHONE 07700900283"),
        ("my ID number is 110101199003079999", "NATIONAL_ID 110101199003079999"),
        ("charge it to 4111 1111 1111 1111", "CARD 4111111111111111"),
    ],
)
def test_another_value_between_the_pieces_is_no_piece(aside, value):
    pieces = ["my iban is g b two nine", "n w b k", "six oh one six one three"]
    _, values = hear_all([*pieces, aside, "three one nine two six eight one nine"])
    assert values == ["IBAN GB29NWBK60161331926819", value]


def test_digits_that_cannot_begin_the_announced_value_are_hidden_all_the_same():
    seen, _ = hear_all([">Go ahead with the card number.", "hang on", ">Okay.", "seven three seven five"])
    assert TOKEN.fullmatch(seen[-1])
