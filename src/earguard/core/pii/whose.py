"""Whether a phone or an address in the operator's text is a caller's, which a platform filled in."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.spans import Span

_MARKS = r"""[\s_.:=*#"'`(){}<>\[\]|,-]"""
_WHICH = "{fields.WHICH_CONTACT pii.CUES.PHONE pii.EMAIL_CUES pii.LABELS pii.LABELS_BEFORE}"
_LEAD = rf"(?:{_MARKS}|{{pii.COPULAS}}){{0,12}}\+?"
# "The caller's mobile number is", "customer_email:", "teléfono del cliente:" and "they are calling from".
_LABELLED = (
    rf"(?:{{fields.CALLERS}}(?:'s)?(?:{_MARKS}{{0,8}}{_WHICH}){{1,5}}"
    rf"|{_WHICH}(?: {{fields.OWNED_BY}})+ {{fields.CALLERS}}|{{fields.CALLS_FROM}}){_LEAD}"
)
# "## Caller details", or "Caller:" with the details on the same line.
_HEADING = (
    rf"{_MARKS}{{0,12}}(?:{{fields.DETAILS}}{_MARKS}{{0,2}}){{0,3}}{{fields.CALLERS}}"
    rf"(?:{_MARKS}{{0,2}}{{fields.DETAILS}}){{0,2}}(?:{_MARKS}{{0,12}}\Z|[\"'*]{{0,2}}:)"
)
_IN_RECORD = r"""{fields.CALLERS}["']: ?\{[^{}]*+\Z"""
_INTRODUCED = "{fields.SPEAKING_WITH} ?(?!{pii.ARTICLES pii.LETTER_WORDS}|{fields.CALLERS}s)[^ ]"
_SENTENCE_END = re.compile(r"[.!] |。")
_OTHER_HEADING = r"\s*(?:#|\[|</|\}|\Z|.{0,60}: ?\{?\Z)"
_REACH, _SECTION = 80, 600


def is_a_callers(span: Span, context: Context) -> bool:
    vocabulary = context.vocabulary
    before = f"{context.question} {context.folded[max(span.start - _SECTION, 0) : span.start]}"
    if not vocabulary["fields.CALLERS fields.CALLS_FROM fields.SPEAKING_WITH"].search(before):
        return False
    *lines, own = before.split("\n")
    if vocabulary["fields.BUSINESS"].search(own.rpartition(". ")[2][-_REACH // 2 :]):
        return False
    if vocabulary[_LABELLED].ending(own[-_REACH:]) or vocabulary[_IN_RECORD].search(before):
        return True
    # A prompt may be one paragraph.
    sentence = _SENTENCE_END.split(own)[-1]
    if vocabulary[_HEADING].match(sentence) or vocabulary[_INTRODUCED].match(sentence):
        return True
    for line in (own, *reversed(lines)):
        if heading := vocabulary[_HEADING].match(line):
            # Under "Caller: what's your number?" comes an example, and no record.
            return line is own or heading.end() == len(line) or "?" not in line
        if line is not own and vocabulary[_OTHER_HEADING].match(line):
            break
    return False
