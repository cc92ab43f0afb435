"""Names, addresses and birth dates that the agent read back, and that the caller says are wrong."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.corrections.wording import CHECK
from earguard.core.pii.kinds.identity.asking import PARTS
from earguard.core.pii.vault.entries import Entry, safe_form
from earguard.core.text.characters import fold

_DENIAL = r"(?:\W|{numbers.FILLERS})*+(?!{pii.AGREEMENTS}){pii.DISPUTES pii.AMENDMENTS numbers.CORRECTIONS}"
# From the sentence with the last token on. "Is that right, Jamie?" checks no name.
_READ_BACK = re.compile(r"[^.?!。]*\][^\]]*\?\s*\Z")
_ADDRESSED = re.compile(r", ?\[name_[0-9]+\]\?")
_CHECK = (
    CHECK + "|{identity.ASKS.full_name identity.ASKS.surname identity.ASKS.address identity.ASKS.birth_date}"
)


def denied(entries: list[Entry], context: Context) -> list[Entry]:
    """Only if nothing else was checked: after "a table at seven for Jamie?", a no is for the time."""
    entries, vocabulary = [entry for entry in entries if entry.kind in PARTS], context.vocabulary
    if not (entries and vocabulary[_DENIAL].match(context.folded)):
        return []
    question = context.question
    for entry in sorted(entries, key=lambda entry: -len(entry.value)):
        for pack in vocabulary.packs:
            question = question.replace(fold(safe_form(entry, pack.code)), entry.token.lower())
    said = "".join(_READ_BACK.findall(question))
    if _ADDRESSED.search(said) or context.reader.content_words(vocabulary[_CHECK].sub(" ", said)):
        return []
    return [entry for entry in entries if entry.token.lower() in said]


def asked_again(entries: list[Entry], context: Context) -> Context:
    """What follows the no answers the first question: "no, it's Grant"."""
    asks = (min(context.words(f"identity.ASKS.{PARTS[entry.kind][-1]}")) for entry in entries)
    return context.changed(question=", ".join(asks))
