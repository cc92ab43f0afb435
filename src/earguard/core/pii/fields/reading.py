"""What the words of one key or title say."""

import re
from typing import NamedTuple

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.policy import CustomKind
from earguard.core.text.caches import cached_for_schemas
from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words

# The key under which no number is personal.
ID = "id"
# How programs write keys. Any other key is somebody's label: "Desk lamp".
_PROGRAMS_KEY = re.compile(r"[a-z_$@][\w.-]*|\w+_\w+", re.ASCII)
_LONGEST_KEY = 80
_RUN_TOGETHER = "(?:^| ){~fields.PHONE_OWNERS}?{~fields.PHONE_STEMS} ?{~fields.PARTS}?[ 0-9]*$"
# The English pack's fields.toml explains the lists.
_TRAITS = {
    "empty": "^{fields.EMPTY}$",
    "part": "^{fields.PARTS}$",
    "answer": "^{fields.ANSWERS}$",
    "naming": "^{fields.NAMING}$",
    "version": "^{fields.VERSIONS}$",
    "id": "{fields.IDS}$",
    "contact": "{fields.CONTACTS}$|^{identity.GIVEN_NAMES identity.SURNAMES}|" + _RUN_TOGETHER,
    "account": "pii.ACCOUNT_WORDS",
    "bank": "pii.BANK_TALK fields.BANK_RECORDS",
}
_Own = tuple[tuple[str, CustomKind], ...]


class Key(NamedTuple):
    # In snake case, which is how a `Context` knows a key from a question.
    name: str
    # A kind, OTHER or "", and whether it is the key's last word that names it.
    kind: str
    is_head: bool
    is_label: bool
    traits: frozenset[str]


@cached_for_schemas
def read_key(written: str, own: _Own, languages: tuple[str, ...]) -> Key:
    written = written[-_LONGEST_KEY:]
    packs, name = [vocabulary_of([code]) for code in languages], "_".join(key_words(written))
    words, context = fold(name.replace("_", " ")), Context("", "", dict(own), languages)
    traits = frozenset(
        trait for trait, shape in _TRAITS.items() if any(pack[shape].search(words) for pack in packs)
    )
    cues = [cue for pack in packs for cue in context.changed(vocabulary=pack).key_cue(words)]
    cue = min(cues, key=lambda cue: (cue.distance, cue.kind == OTHER), default=None)
    is_head, is_label = bool(cue and not cue.distance), not _PROGRAMS_KEY.fullmatch(written)
    if "id" in traits and not is_head:
        return Key(ID, OTHER, True, is_label, traits)
    kind = "" if not cue else OTHER if cue.kind == ENDING else cue.kind
    return Key(name, kind, is_head, is_label, traits)
