"""The operator's prompt is read once for all calls, which must not let one call affect another."""

import gc
import sys

import pytest

from earguard import Policy
from earguard.core.envelope import ContentSegment, Origin
from earguard.core.pii import Vault
from earguard.core.prompt_rules import TOKEN_RULE
from earguard.core.turns.screen import Screener

from support.caller import Caller, prompt_text
from support.clinic import SYSTEM_PROMPT
from support.model_server import call


def screened(text, vault=None):
    screener = Screener(Policy(), vault)
    return screener.segment(ContentSegment("operator", Origin.SERVER_POLICY, text)).text, screener.vault


def test_every_call_learns_the_businesss_number():
    for _ in range(2):
        text, vault = screened(SYSTEM_PROMPT)
        assert text == SYSTEM_PROMPT
        assert [(entry.written, entry.public) for entry in vault.entries] == [("202-555-0100", True)]


def test_the_businesss_routing_number_is_public():
    _, vault = screened("Our routing number is 021000021.")
    assert [(entry.kind, entry.public) for entry in vault.entries] == [("ROUTING_NUMBER", True)]


def test_a_prompt_that_was_plain_for_one_call_is_masked_for_a_call_that_knows_more():
    prompt = "The customer wrote tangerine42 in the notes."
    assert screened(prompt)[0] == prompt
    assert "tangerine42" not in screened(prompt, Vault().hide("my password is tangerine42").vault)[0]


def test_nothing_private_is_kept_between_calls():
    prompt, vault = "The caller's card is 4111 1111 1111 1111.", Vault().hide("call 415 555 0147").vault
    holders = sys.getrefcount(prompt), sys.getrefcount(vault)
    for _ in range(2):
        assert "4111" not in screened(prompt)[0]
    screened(SYSTEM_PROMPT, vault)
    gc.collect()
    assert (sys.getrefcount(prompt), sys.getrefcount(vault)) == holders


@pytest.mark.parametrize(
    "prompt",
    [
        "The caller's phone number is +14155550123.",
        "They are calling from 415-555-0123.",
        "customer_email: jamie@example.com",
        "## Caller details\n- Name: Jamie Lee\n- Phone: (415) 555-0123",
        "Patient: Jamie Lee, 415-555-0123",
        "Be brief. Caller: Jo, phone +14155550123.",
        "You are speaking with Jamie Lee (415-555-0123).",
        'Context: {"customer": {"name": "Jamie", "phone": "4155550123"}}',
        "当前用户的手机号是13800138000。",
    ],
)
def test_a_contact_that_a_platform_fills_in_is_the_callers(prompt):
    text, vault = screened(f"{SYSTEM_PROMPT}\n{prompt}")
    (callers,) = [entry for entry in vault.entries if not entry.public]
    assert text.startswith(SYSTEM_PROMPT)
    assert callers.token in text


@pytest.mark.parametrize(
    "prompt",
    [
        "Our customer service number is 415-555-0123.",
        "Customer support: help@example.com",
        "If the caller is upset, give them 415-555-0123.",
        "You are talking to customers of Acme, 415-555-0123.",
        "Ask the patient to call 415-555-0123.",
        "Tell the customer: call 415-555-0123.",
        "## Caller\nName: Jamie\n\n## Hours and contacts\nPhone: 415-555-0123",
        "## Patient\nName: Jamie\nPharmacy phone: 415-555-0123",
        "You are calling from 415-555-0123 on behalf of Acme.",
        "User: what's your number?\nAssistant: it's 415-555-0123",
        "客户服务电话：400-820-8820",
    ],
)
def test_the_businesss_contacts_stay(prompt):
    text, vault = screened(prompt)
    assert (text, [entry.public for entry in vault.entries]) == (prompt, [True])


async def test_a_tool_gets_the_filled_in_phone_that_the_model_never_saw(gateway, model):
    caller = Caller(gateway, system=f"{SYSTEM_PROMPT} The caller's number is 415-555-0123.")
    model.reply(call("find_booking", phone="[PHONE_1]"))
    assert (await caller.say("find my booking")).called == [("find_booking", {"phone": "4155550123"})]
    assert "0123" not in prompt_text(model.requests[0])
    assert TOKEN_RULE in [
        part for message in model.requests[0]["messages"] for part in message["content"].split("\n\n")
    ]
