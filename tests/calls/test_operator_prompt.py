"""The operator's prompt is read once for all calls, which must not let one call affect another."""

import gc
import sys

from earguard import Policy
from earguard.core.envelope import ContentSegment, Origin
from earguard.core.pii import Vault
from earguard.core.turns.screen import Screener

from support.clinic import SYSTEM_PROMPT


def screened(text, vault=None):
    screener = Screener(Policy(), vault)
    return screener.segment(ContentSegment("operator", Origin.SERVER_POLICY, text)).text, screener.vault


def test_every_call_learns_the_businesss_number():
    for _ in range(2):
        text, vault = screened(SYSTEM_PROMPT)
        assert text == SYSTEM_PROMPT
        assert [(entry.written, entry.public) for entry in vault.entries] == [("202-555-0100", True)]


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
