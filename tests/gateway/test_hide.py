"""Whole calls under `hide: [NAME, ADDRESS, BIRTH_DATE]`."""

import json

import pytest

from support.caller import Caller, prompt_text
from support.clinic import clinic_policy, tool
from support.gateway import running_gateway
from support.model_server import call

REVEAL = {
    **dict.fromkeys(("name", "first_name", "last_name"), "NAME"),
    **dict.fromkeys(("dob", "born", "birth_year"), "BIRTH_DATE"),
    **dict.fromkeys(("street", "city", "zip"), "ADDRESS"),
}
FIND = tool("find_patient")
FIND["function"]["parameters"]["properties"] = {"born": {"type": "string", "description": "As MM/DD/YYYY"}}


@pytest.fixture
async def gateway(model):
    book = {"reveal": REVEAL, "confirm": "Book a visit for {name}, born {dob}?"}
    tools = {"find_patient": {"effect": "read", "reveal": REVEAL}, "book": book}
    policy = clinic_policy(hide=["NAME", "ADDRESS", "BIRTH_DATE"], tools=tools)
    async with running_gateway(model, policy) as gateway:
        yield gateway


@pytest.fixture
def caller(gateway):
    return Caller(gateway, tools=[FIND])


async def test_the_caller_hears_the_values_and_the_model_never_sees_them(caller, model):
    model.reply(
        "Thanks, [NAME_1]. Your date of birth and address?", "[BIRTH_DATE_1], at [ADDRESS_1]?", "Good."
    )
    assert (await caller.say("hi this is jamie")).speech.startswith("Thanks, Jamie.")
    heard = await caller.say("three fourteen eighty five, 1428 Elm Street, Salem, OR 97301")
    assert heard.speech == "March 14th, 1985, at 1428 Elm Street, Salem, OR 97301?"
    await caller.say("yes")
    seen = prompt_text(model.requests[-1])
    assert "Thanks, [NAME_1]." in seen
    assert "[BIRTH_DATE_1], at [ADDRESS_1]?" in seen
    assert not any(word in seen.lower() for word in ("jamie", "march", "1985", "elm", "salem", "97301"))


async def test_a_mandarin_call(caller, model):
    model.reply("[NAME_1]您好，您的生日是[BIRTH_DATE_1]。", "好的。")
    assert (
        await caller.say("我叫王芳，生日是八五年三月十四号")
    ).speech == "王芳您好，您的生日是1985年3月14日。"
    await caller.say("对")
    assert "[NAME_1]您好，您的生日是[BIRTH_DATE_1]。" in prompt_text(model.requests[-1])


async def test_each_argument_gets_its_part_in_its_form(caller, model):
    model.reply(
        call("find_patient", **{name: f"[{kind}_1]" for name, kind in REVEAL.items()}), "Hi, [NAME_2]."
    )
    heard = await caller.say("I'm Ana de la Cruz, born March 14, 1985. I live at 12 Elm St, Salem, OR 97301.")
    name = {"name": "Ana de la Cruz", "first_name": "Ana", "last_name": "de la Cruz"}
    born = {"dob": "1985-03-14", "born": "03/14/1985", "birth_year": "1985"}
    address = {"street": "12 Elm St", "city": "Salem", "zip": "97301"}
    assert heard.called == [("find_patient", name | born | address)]
    heard = await caller.results(heard, json.dumps({"first_name": "Ana", "dob": "1985-03-14"}))
    assert heard.speech == "Hi, Ana."
    assert "1985" not in prompt_text(model.requests[-1])


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("My name is Mary Ann Smith", {"last_name": "[NAME_1]"}),
        ("This is Jessica", {"last_name": "[NAME_1]"}),
        ("I was born 3/4/85", {"dob": "[BIRTH_DATE_1]"}),
        ("I live at 12 Elm Street", {"zip": "[ADDRESS_1]"}),
    ],
)
async def test_what_the_caller_did_not_make_plain_is_asked_again(caller, model, said, arguments):
    model.reply(call("find_patient", **arguments), "Could you say that again?")
    heard = await caller.say(said)
    assert (heard.called, heard.speech) == ([], "Could you say that again?")
    assert "Ask the caller" in prompt_text(model.requests[-1])


async def test_a_confirmation_says_the_values(gateway, model):
    caller = Caller(gateway, tools=[tool("book", name="string", dob="string")])
    model.reply(call("book", name="[NAME_1]", dob="[BIRTH_DATE_1]"))
    heard = await caller.say("this is jamie lee, born march fourteenth eighty five, please book a visit")
    assert heard.speech == "Book a visit for Jamie Lee, born March 14th, 1985? Please say yes or no."
    caller.listen()
    assert (await caller.say("yes")).called == [("book", {"name": "Jamie Lee", "dob": "1985-03-14"})]


async def test_a_prompt_loses_the_callers_details_and_keeps_the_businesss(gateway, model):
    business = "Your name is Ava. We are at 40 Lake Road."
    system = f"{business}\nPatient name: Jamie Lee\nAddress: 12 Elm Street\nDOB: 1985-03-14"
    await Caller(gateway, tools=[FIND], system=system).say("hello")
    seen = model.requests[0]["messages"][0]["content"]
    assert f"{business}\nPatient name: [NAME_1]\nAddress: [ADDRESS_1]\nDOB: [BIRTH_DATE_1]" in seen


async def test_a_caption_hides_what_the_policy_hides(gateway):
    assert gateway.guard.session("call").caption("my name is Jamie Park") == "my name is [NAME]"
