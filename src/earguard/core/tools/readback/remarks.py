"""Whether the words around a proposal leave it as it is. Any word that nothing accounts for may not."""

from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action, is_kind, naming
from earguard.core.tools.readback.reading import FRAMES, Reading
from earguard.core.tools.readback.sentence import Places

_PHRASES = "readback.CLOSERS readback.ASIDES readback.ROUTINE"
_WORDS = f"{FRAMES} {_PHRASES} readback.DETAILS readback.LEADS readback.THE_ABOVE readback.CONTINUING"


def unaccounted(remark: Reading, call: Call) -> Places:
    """The words that are neither the call's, nor routine, nor about another record that is set apart."""
    sentence = remark.sentence
    unknown = remark.unexplained(_WORDS)
    if sentence.is_listed or sentence.leads_in:
        unknown -= sentence.listed("readback.ITEM_LABELS") & (sentence.label or unknown)
    is_apart = sentence.is_listed or sentence.terms.has("readback.CONTINUING")
    for rival in call.rivals:
        if unknown and (is_apart or sentence.saying(call.terms(rival.id))):
            unknown -= remark.described(rival)
    return unknown | _out_of_place(remark, call) - sentence.listed(_PHRASES)


def is_routine(remark: Reading, call: Call, others: list[Action]) -> bool:
    """Or else it proposes another tool's action, and adds only that one's names and figures."""
    sentence, unknown = remark.sentence, unaccounted(remark, call)
    for action in others if unknown else ():
        verbs = action.verb_places(sentence)
        if verbs and (nouns := naming(sentence, action.nouns) - verbs):
            details = sentence.proper | sentence.figure_places if nouns - remark.nouns else set()
            if unknown <= verbs | nouns | details | sentence.listed(FRAMES):
                return True
    return not unknown


def _out_of_place(remark: Reading, call: Call) -> Places:
    """Listed words that here say that nothing happens or is paid, or that something else is done."""
    sentence = remark.sentence
    marks = sentence.listed("readback.CONTINUING")
    clauses = (clause for clause in sentence.clauses() if clause & marks)
    found = {at for clause in clauses if not _may_stay(remark, clause, call) for at in clause & marks}
    if call.sets_price and not call.action.rows & call.vocabulary.words("readback.REPAYING"):
        found |= sentence.listed("readback.UNPAID") - remark.values - remark.descriptions
    if not remark.verbs and not sentence.leads_in:
        found |= sentence.listed("readback.OFFERING") - remark.asides
    if remark.verbs and not call.is_change and not any(value.item for value in call.values):
        # "Cancel Ines" is about one passenger.
        parts = call.describing(sentence, call.parts)
        objects = {at for _, end in remark.verbs for at in (end, end + 1)}
        found |= objects & parts - remark.values - sentence.priced
    return found


def _may_stay(remark: Reading, clause: Places, call: Call) -> bool:
    """Another record may stay as it is. So may the details that a change leaves alone, but for its price."""
    sentence = remark.sentence
    things = (each for each in call.ids if not (each.item or is_kind(each.key, "MEANS", call.vocabulary)))
    if any(clause & remark.given(each) for each in things):
        return False
    if clause & sentence.listed("readback.THE_REST") or any(
        clause & remark.naming_rival(rival) for rival in call.rivals
    ):
        return True
    return call.is_change and not clause & sentence.listed("readback.SUMS readback.WAYS_OF_PAYING")
