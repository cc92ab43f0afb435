"""The verbs of actions, and how each is written in a report."""

from collections import defaultdict
from collections.abc import Iterator

from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import REFERENCE, Language, language
from earguard.core.text.packs.vocabulary import Vocabulary


class Verbs:
    """An action is a key of the packs' tables, or an English verb. Get it as `vocabulary[Verbs]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        english = language(REFERENCE)
        # What a verb means in a tool's name or description: its action in tools.ACTIONS, if it has one there.
        self.meanings: dict[str, set[str]] = {}
        # By action: the words that ask for it or name it, and those that report it.
        self.asking, self.reporting = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        # Results are mostly in English, whatever is spoken.
        for pack in dict.fromkeys([*vocabulary.packs, english]):
            for table in ("tools.VERB_NAMES", "claims.VERBS", "tools.ACTIONS"):
                for verb, actions in _rows(pack, table).items():
                    self.meanings[verb] = actions
                    for action in actions:
                        self.asking[action].add(verb)
                        self.reporting[action].update(past_forms(verb, pack))
        self.any_report = Matcher(any_of(set[str]().union(*self.reporting.values())))
        self.plain = ", ".join(self.meanings)
        self.irregular = frozenset(phrases_of("\n".join(vocabulary.table("claims.IRREGULAR").values())))


def _rows(pack: Language, table: str) -> dict[str, set[str]]:
    rows = defaultdict[str, set[str]](set)
    for action, listed in pack.entries.get(table, {}).items():
        for phrase in phrases_of(listed):
            rows[phrase].add(action)
    return rows


def past_forms(verb: str, pack: Language) -> Iterator[str]:
    """Some are no words, such as "bookked", and do no harm."""
    head, gap, rest = verb.partition(" ")
    if rest in phrases_of(pack.entries.get("claims.PARTICLES", "")):
        for thing in phrases_of(pack.entries["claims.OBJECTS"]):
            yield from past_forms(f"{head} {thing} {rest}", pack)
    if irregular := pack.entries.get("claims.IRREGULAR", {}).get(head):
        yield from (past + gap + rest for past in phrases_of(irregular))
        return
    for old, listed in pack.entries.get("claims.ENDINGS", {"": ""}).items():
        for new in listed.split(", ") if head.endswith(old) else ():
            yield fold(head.removesuffix(old) + new.replace("*", head[-1]) + gap + rest)
