"""An e-mail address as it is after a correction. Only a new domain can be put in its place for sure."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.corrections.wording import RETRACTION
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.email import AT_SIGN, find_around_at_signs
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.spans import BLANK, Span
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.packs.vocabulary import Vocabulary

_ENDING = " ?(?:{pii.DOTS}|[.]) ?[a-z]{2,3}(?![a-z])"
_DENIED = "{pii.DENIALS} ?(?:{pii.AT_SIGNS pii.DOTS} ?)?[a-z0-9]+" + f"(?:{_ENDING})?"
_LEAD = "(?:[\0 ,.。!-]|{" + RETRACTION + " pii.COPULAS pii.HESITATIONS pii.AT_SIGNS})*+"
_WITH_LETTER = "{pii.SPELLED_WITH pii.SPELLED_WITHOUT} (?:[a-z]+ )?[a-z](?:'?s)?"
_SPELLED = rf"(?:{_WITH_LETTER}|[a-z]{{3,6}} [a-z]'s|(?<![a-z'])[a-z][ -][a-z][ -][a-z])\b"
_DISPUTE = "{pii.DISPUTES pii.AMENDMENTS}|" + _SPELLED
_LAST_QUESTION = re.compile(r"(?:[^.?!。]|\.(?! ))*\?\s*\Z")


def _provider(vocabulary: Vocabulary) -> Matcher:
    """With nothing but its name: "the yahoo one"."""
    names = any_of(
        [*vocabulary.words("pii.MAIL_PROVIDERS"), *vocabulary.keys_by_phrase("pii.PROVIDER_NAMES")]
    )
    rest = "pii.STAND_INS pii.EMAIL_CUES pii.ACCOUNT_WORDS pii.GLUE"
    return vocabulary[f"(?:{{pii.PRONOUNS}} )?({names})(?: ?{{{rest}}}){{0,3}}"]


def is_disputed(address: str, context: Context) -> bool:
    """Whether the agent checked this address, and was told no or how it differs."""
    vocabulary, host = context.vocabulary, address.partition("@")[2].partition(".")[0]
    check = _LAST_QUESTION.search(context.question)
    if not (host and check and (host in check[0] or "[email_" in check[0])):
        return False
    # A whole address is found as any other is.
    if vocabulary[AT_SIGN].search(context.folded):
        return False
    is_check = vocabulary["pii.CHECKS"].search(check[0]) or not vocabulary["pii.SENDING"].search(check[0])
    is_agreed = vocabulary["\\W*{pii.AGREEMENTS}"].match(context.folded)
    return bool(is_check and not is_agreed and vocabulary[_DISPUTE].search(context.folded))


def corrected_email(old: str, context: Context, *, is_latest: bool) -> Span | None:
    vocabulary, spelling = context.vocabulary, context.vocabulary[Spelling]
    mailbox, at, host = old.partition("@")
    is_echoed = host.partition(".")[0] in context.question or "[email_" in context.question
    if not (at and (is_latest or is_echoed) and vocabulary[RETRACTION].search(context.folded)):
        return None
    text = vocabulary[_DENIED].sub(lambda denied: " " * len(denied[0]), context.folded)
    lead = vocabulary[_LEAD].match(text)
    start, end = lead.end() if lead else 0, len(text.rstrip(" ,.。!"))
    # A whole address is found as any other is.
    if not (said := text[start:end]) or vocabulary[AT_SIGN].search(said):
        return None
    if provider := vocabulary[_provider].fullmatch(said):
        said = f"{provider[1]}.com"
    # "Dot net" keeps the name of the domain.
    name = host.partition(".")[0] + " " if vocabulary["pii.DOTS"].match(said) else ""
    address = f"x @ {name}{said}"
    for _, stop, new in find_around_at_signs(
        address, address, min(context.words("pii.EMAIL_CUES")), spelling
    ):
        is_due = is_echoed or text.startswith(BLANK) or vocabulary["pii.MAIL_PROVIDERS"].match(said)
        if is_due and stop == len(address) and new != f"x@{host}":
            # "No dot, actually" names no ending.
            is_unsure = bool(name) and not vocabulary[_ENDING].fullmatch(said)
            return Span(Kind.EMAIL, start, end, mailbox + new.removeprefix("x"), is_unsure)
    if (is_echoed or text.startswith(BLANK)) and vocabulary[_SPELLED].search(said):
        return Span(Kind.EMAIL, start, end, spelling.written(said), is_unsure=True)
    return None
