"""Numbers of accounts and licences. Only a cue tells one from an order's number or a shop's account."""

from collections.abc import Iterator

from stdnum.us import rtn

from earguard.core.pii.clues import Clues
from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER, Cue
from earguard.core.pii.kinds.card import CARD
from earguard.core.pii.kinds.record import Detailed, KindRecord, Letters
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of

_ACCOUNT = "{pii.ACCOUNT_WORDS}(?:[ ,:]|{pii.LABELS pii.GLUE}){0,10}"
_ASKS_FOR_ACCOUNT = "{pii.ACCOUNT_WORDS}[^.?!。]{0,32}[.?!。 ]*\\Z"
_REACH, _ROUTING_DIGITS, _LONGEST_APART, _LONGEST_ACCOUNT = 40, 9, 12, 23
_AUSTRALIAN_MEDICARE, _AMERICAN_MEDICARE = 10, 11


def _accounts_at_a_bank(context: Context) -> Iterator[Detailed]:
    """The numbers that are only called an account's, where the talk is of banks."""
    talk = f"{context.question} {context.folded}"
    if not (ROUTING_NUMBER.name in context.given or context.vocabulary["pii.BANK_TALK"].search(talk)):
        return
    named = {cue.kind for cue in context.asked if cue.firm} - {OTHER}
    is_asked = named <= {ROUTING_NUMBER.name} and context.asks(_ACCOUNT if named else _ASKS_FOR_ACCOUNT)
    for run in context.runs:
        parts = run.parts
        if not context.match_up_to(_ACCOUNT, run.start, _REACH):
            if not is_asked or any(cue.distance <= 1 for cue in context.before(run.start)):
                continue
            if named and (rest := _without_routing(run)) != parts:
                named, parts = set(), rest
        digits = run_of(parts).digits if parts else ""
        is_other = (
            CARD.is_whole(digits)
            or context.unit_follows(run.end)
            or context.match_up_to("[a-z]-?", run.start)
        )
        if len(digits) in BANK_ACCOUNT.lengths and not is_other:
            # A sort code that was asked for too may have run into it.
            is_mixed = context.asked.count(Cue(OTHER, True, 0)) > 1 and len(digits) > _LONGEST_APART
            yield parts[0].start, parts[-1].end, digits, is_mixed, ""


def _without_routing(run: NumberRun) -> list[Part]:
    """The parts of a run, less a routing number at its start, as is usual, or else at its end."""
    counts = range(1, min(run.size, _ROUTING_DIGITS) + 1)
    for count in counts:
        if ROUTING_NUMBER.is_whole("".join(run.groups[:count])):
            return run.parts[count:]
    for count in counts:
        rest, ending = "".join(run.groups[:-count]), "".join(run.groups[-count:])
        if len(rest) in BANK_ACCOUNT.lengths and ROUTING_NUMBER.is_whole(ending):
            return run.parts[:-count]
    return run.parts


BANK_ACCOUNT: KindRecord = KindRecord(
    name="BANK_ACCOUNT",
    find=_accounts_at_a_bank,
    rank=10,
    clues=lambda vocabulary: Clues(vocabulary.words("pii.ACCOUNT_WORDS"), asked="pii.ACCOUNT_WORDS"),
    lengths=range(6, _LONGEST_ACCOUNT + 1),
    shortest_alone=8,
    full_length=lambda _: _LONGEST_ACCOUNT,
    may_be_finished=lambda value: len(value) >= 7,
)
ROUTING_NUMBER = KindRecord(
    name="ROUTING_NUMBER",
    lengths=range(8, 11),
    shortest_alone=9,
    shape="[0-9]{9}",
    checksum=rtn.is_valid,
    may_be_public=True,
    full_length=lambda _: 9,
    is_complete=lambda value: len(value) >= 8,
)
LICENSE = KindRecord(
    name="LICENSE",
    lengths=range(6, 20),
    shortest_alone=7,
    letters=Letters.CODE,
    full_length=lambda _: 18,
    may_be_finished=lambda value: len(value) >= 7,
)
MEDICARE = KindRecord(
    name="MEDICARE",
    lengths=range(8, 20),
    shortest_alone=9,
    letters=Letters.CODE,
    shape="[1-9][A-Z][0-9A-Z][0-9][A-Z][0-9A-Z][0-9][A-Z]{2}[0-9]{2}",
    is_complete=lambda value: len(value) >= (9 if value[1:].isdigit() else _AMERICAN_MEDICARE - 1),
    full_length=lambda value: _AUSTRALIAN_MEDICARE if value.isdigit() else _AMERICAN_MEDICARE,
)
MESSAGING_ID = KindRecord(
    name="MESSAGING_ID",
    lengths=range(5, 13),
    shortest_alone=7,
    letters=Letters.NAME,
    full_length=lambda value: 11 if value.isdigit() else 20,
    may_be_finished=lambda value: len(value) >= 6,
    normal_form=str.lower,
)
