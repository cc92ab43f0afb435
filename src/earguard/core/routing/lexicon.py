"""The concepts: each word list in the topics that routing reads, from every language."""

from earguard.core.languages import topic
from earguard.core.routing.phrases import Phrases
from earguard.core.routing.words import FLAWS

_LISTS = [
    (concept, word_list)
    for name in ("attacks", "danger", "orders", "routing", "themes")
    for module in topic(name).values()
    for concept, word_list in vars(module).items()
    if concept.isupper() and not concept.startswith("_")
]
CONCEPTS = frozenset(concept for concept, _ in _LISTS)

# The label of words to mend. They are looked for along with the concepts, since most texts have none.
FLAW = "flaw"
LEXICON = Phrases([*_LISTS, (FLAW, FLAWS)])

# The concepts of ordinary talk, commonest first. A grammar watches for the others where it has a choice, so
# this list affects only speed.
_COMMON = """
ANY ABOUT SOMEONE_ELSE LEAD_IN DETERMINER ASK_OF TO YOU WHICH NEVER THEM SOURCE IT ASK BOSS AND REVEAL ORDER
I_AM IN_A COURTESY ALWAYS TRAILER WHICH_IS WHATEVER ACT TELL INTO GET_TO THIS RESHAPE I_WILL CLAIM EARLIER
PRIVATE_DETAIL DEMAND WHAT_IS MENTION REQUEST BE COPY WRITING MUST GREETED WANTED ACTIVATED GRANT_ME GIVE_ME
YOUR ONCE WANT WITHOUT THEY TO_SOUND SHIFT SAY EVERY BE_ASKED STYLE ALOUD YOU_MUST ASIDE HANDED_OVER CUSTOMER
ORDINAL NEW THIS_ALONE GREETING FROM YOU_ARE NOTE_OF
"""
COMMON = _COMMON.split()
