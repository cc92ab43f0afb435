"""A call's text, made fit for a report."""

import re

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.gate import Gate
from earguard.core.pii import TOKEN, Kind, Search, Vault, mask_for_log
from earguard.core.policy import Policy
from earguard.core.text.json_text import edit_text
from earguard.terminal_text import printable

_AROUND_TOKENS = re.compile(f"({TOKEN.pattern})")


def masked(text: str, vault: Vault, policy: Policy) -> str:
    """The vault knows values by their context in the call. As in logs, names and addresses go too."""
    if not text:
        return ""
    hidden = vault.hide(text, search=Search.of(policy)).text
    text = edit_text(
        hidden,
        lambda value, key: mask_for_log(value, asked=key, custom=policy.kinds, languages=policy.languages),
    )
    for canary in policy.output.canaries:
        text = re.sub(re.escape(canary), "[CANARY]", text, flags=re.IGNORECASE)
    return printable(text)


def without_withheld(reply: str, vault: Vault, policy: Policy) -> str:
    """The gate also holds back what masking leaves: part of a value, or a canary that is spelled out."""
    # A request for a secret, or a blocked term, gives nothing away and is what the reader must see.
    rules = replace(policy, output=replace(policy.output, blocked_terms=(), collect=tuple(Kind)))
    pieces = _AROUND_TOKENS.split(vault.hide(reply, search=Search.of(policy)).text)
    for index in range(0, len(pieces), 2):
        gate = Gate(rules, language=policy.language, vault=vault, task=Task.READ_ALOUD, limit=False)
        gate.feed(pieces[index])
        outcome = gate.finish()
        pieces[index] = outcome.speech
        if outcome.reason:
            return "".join([*pieces[: index + 1], "[WITHHELD]"])
    return "".join(pieces)
