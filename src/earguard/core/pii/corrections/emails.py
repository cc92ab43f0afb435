"""An e-mail address as it is after a correction. Only a new domain can be put in its place for sure."""

from earguard.core.pii.context import Context
from earguard.core.pii.corrections.wording import RETRACTION
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.email import AT_SIGN, find_around_at_signs
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.spans import BLANK, Span

_ENDING = " ?(?:{pii.DOTS}|[.]) ?[a-z]{2,3}(?![a-z])"
_DENIED = "{pii.DENIALS} ?(?:{pii.AT_SIGNS pii.DOTS} ?)?[a-z0-9]+" + f"(?:{_ENDING})?"
_LEAD = "(?:[\0 ,.。!-]|{" + RETRACTION + " pii.COPULAS pii.HESITATIONS pii.AT_SIGNS})*+"
_WITH_LETTER = "{pii.SPELLED_WITH pii.SPELLED_WITHOUT} (?:[a-z]+ )?[a-z](?:'?s)?"
_SPELLED = rf"(?:{_WITH_LETTER}|[a-z]{{3,6}} [a-z]'s|(?<![a-z'])[a-z][ -][a-z][ -][a-z])\b"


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
    # "Dot net" keeps the name of the domain.
    name = host.partition(".")[0] + " " if vocabulary["pii.DOTS"].match(said) else ""
    address = f"x @ {name}{said}"
    for _, stop, new in find_around_at_signs(
        address, address, min(context.words("pii.EMAIL_CUES")), spelling
    ):
        is_due = is_echoed or text.startswith(BLANK) or vocabulary["pii.MAIL_PROVIDERS"].match(said)
        if is_due and stop == len(address) and new != f"x@{host}":
            return Span(Kind.EMAIL, start, end, mailbox + new.removeprefix("x"))
    if (is_echoed or text.startswith(BLANK)) and vocabulary[_SPELLED].search(said):
        return Span(Kind.EMAIL, start, end, spelling.written(said), is_unsure=True)
    return None
