"""The words in which an action is reported, and the actions that each may mean."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from earguard.core.gate.context import Settings
from earguard.core.gate.prefilter import beginnings_of
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import REFERENCE, Language, language
from earguard.core.text.tokens import key_words

# Stands among a verb's actions if it reports on whatever its sentence names.
ANY = "*"


@dataclass
class Form:
    """One way in which a verb is written."""

    actions: set[str] = field(default_factory=set)
    is_past: bool = False
    is_plain: bool = False
    # With these spellings it is a report, whatever comes before it.
    finite: set[str] = field(default_factory=set)
    is_loose: bool = False


class Verbs:
    """An action is a key of the packs' tables, or "to " and an English verb. Get it from `settings.once`."""

    def __init__(self, settings: Settings) -> None:
        self.vocabulary, self._english = settings.vocabulary, language(REFERENCE)
        self.forms = defaultdict[str, Form](Form)
        # What each English verb means in a tool's name: its action in tools.ACTIONS, if it has one there.
        self.named = {
            verb: {f"to {verb}", *actions} for verb, actions in _rows(self._english, "claims.VERBS")
        }
        self.named |= {
            verb: {f"to {verb}", *actions} for verb, actions in _rows(self._english, "tools.ACTIONS")
        }
        for tool in settings.actions:
            for verb in key_words(tool)[:1]:
                self.named.setdefault(fold(verb), {f"to {verb}"})
        # Results are mostly in English, whatever is spoken.
        for pack in dict.fromkeys([*self.vocabulary.packs, self._english]):
            self._add_pack(pack)
        self.any = Matcher(any_of(self.forms, gap=" "))
        self.beginnings = {part for written in self.forms for part in beginnings_of(written)}
        finite = (written for written, form in self.forms.items() if form.finite)
        self.finite_beginnings = {part for written in finite for part in beginnings_of(written)}
        self.nouns = defaultdict[str, set[str]](set)
        for pack in self.vocabulary.packs:
            for noun, actions in (*_rows(pack, "tools.ACTION_NOUNS"), *_rows(pack, "claims.NOUNS")):
                self.nouns[noun] |= actions
        self.any_noun = Matcher(any_of(self.nouns))

    def actions_named(self, folded: str) -> set[str]:
        """By a noun, or by a verb that serves as one: "the cancellation", "the freeze", 退款."""
        verbs = (self.forms[word] for word in self.any.findall(folded))
        rows = [form.actions for form in verbs if form.is_plain and ANY not in form.actions]
        return set().union(*rows, *(self.nouns.get(noun, ()) for noun in self.any_noun.findall(folded)))

    def _add_pack(self, pack: Language) -> None:
        verbs = [*_rows(pack, "tools.ACTIONS"), *_rows(pack, "claims.VERBS")]
        verbs += [(verb, {ANY}) for verb in _words(pack, "claims.GENERAL_VERBS")]
        if pack is self._english:
            verbs += [(verb, {f"to {verb}"}) for verb in self.named]
        for name, said in pack.entries.get("tools.VERB_NAMES", {}).items():
            verbs.append((fold(said), {f"to {name}"}))
        loose = set(_words(pack, "claims.LOOSE_VERBS"))
        for verb, actions in verbs:
            self._add(verb, actions, verb in loose).is_plain = True
            for past in _past_forms(verb, pack):
                self._add(past, actions, verb in loose).is_past = True
            for spelling in _with_endings(verb, pack.entries.get("claims.FINITE_ENDINGS", {})):
                self._add(fold(spelling), actions, verb in loose).finite.add(spelling)
        general = _words(pack, "claims.DONE", "claims.READY", "claims.HAPPENED")
        for said, actions in (*_rows(pack, "claims.OUTCOMES"), *((said, {ANY}) for said in general)):
            self._add(said, actions, ANY not in actions).is_past = True
        for said in _words(pack, "claims.HAPPENED"):
            self.forms[said].finite.add(said)

    def _add(self, written: str, actions: set[str], is_loose: bool) -> Form:
        form = self.forms[written]
        form.actions |= actions
        form.is_loose |= is_loose
        return form


def _words(pack: Language, *names: str) -> list[str]:
    return phrases_of("\n".join(pack.entries.get(name, "") for name in names))


def _rows(pack: Language, table: str) -> list[tuple[str, set[str]]]:
    rows = defaultdict[str, set[str]](set)
    for action, listed in pack.entries.get(table, {}).items():
        for phrase in phrases_of(listed):
            rows[phrase].add(action)
    return list(rows.items())


def _past_forms(verb: str, pack: Language) -> list[str]:
    if "claims.ENDINGS" not in pack.entries:
        return [verb]
    head, gap, rest = verb.partition(" ")
    if irregular := pack.entries.get("claims.IRREGULAR", {}).get(head):
        return [past + gap + rest for past in phrases_of(irregular)]
    return [fold(past) for past in _with_endings(verb, pack["claims.ENDINGS"])]


def _with_endings(verb: str, endings: dict[str, str]) -> Iterator[str]:
    """Some are no words, such as "bookked", and do no harm."""
    head, gap, rest = verb.partition(" ")
    for old, listed in endings.items():
        for new in listed.split(", ") if head.endswith(old) else ():
            yield head.removesuffix(old) + new.replace("*", head[-1]) + gap + rest
