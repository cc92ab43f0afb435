"""Whether the words around a proposal leave it as it is. Any word that nothing accounts for may not."""

from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action, naming
from earguard.core.tools.readback.reading import FRAMES, Reading
from earguard.core.tools.readback.sentence import Places

_ROUTINE = f"{FRAMES} readback.DETAILS readback.LEADS readback.CLOSERS readback.THE_ABOVE readback.ROUTINE"


def unaccounted(remark: Reading, call: Call) -> Places:
    """The words that are neither the call's, nor routine, nor about another record that is set apart."""
    sentence = remark.sentence
    unknown = remark.unexplained(_ROUTINE)
    if sentence.is_listed or sentence.leads_in:
        unknown -= sentence.listed("readback.ITEM_LABELS") & (sentence.label or unknown)
    is_apart = sentence.is_listed or sentence.terms.has("readback.UNAFFECTED readback.KEEPING")
    for rival in call.rivals:
        if unknown and (is_apart or sentence.saying(call.terms(rival.id))):
            unknown -= remark.described(rival)
    return unknown


def is_routine(remark: Reading, call: Call, others: list[Action]) -> bool:
    """Or else it proposes another tool's action, and adds only that one's names and figures."""
    sentence, unknown = remark.sentence, unaccounted(remark, call)
    for action in others:
        if unknown and (verbs := action.verbs(sentence)):
            own = {at for span in verbs for at in range(*span)} | naming(sentence, action.words)
            if unknown <= own | sentence.proper | sentence.figure_places:
                return True
    return not unknown
