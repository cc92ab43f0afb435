"""The verb of a question and its object, from the tool's name or its description."""

from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import VERBS, action_of_tool
from earguard.core.tools.questions.details import Detail
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import Phraser

_LONGEST_DESCRIPTION = {"Latin": 60, "Han": 16}


class Headline:
    def __init__(self, tool: str, about: str, phraser: Phraser) -> None:
        self._phraser, self._pack, self._about = phraser, phraser.pack, about
        vocabulary, words = phraser.vocabulary, key_words(tool) or (tool,)
        first, last = (terms_of(word, vocabulary) for word in (words[0], words[-1]))
        if last.has(VERBS) and not last.has("tools.THINGS") and first.has("tools.THINGS"):
            words = (words[-1], *words[:-1])  # as in booking_cancel
        self._words, self._verb, self._things = words, words[0], words[1:]
        self._roots = terms_of(" ".join(words), vocabulary).stems()
        self._is_new = self._verb in vocabulary.words("questions.MAKING")
        self._moves_money = action_of_tool(tool, vocabulary) in ("pay", "refund", "send")

    def mentions(self, name: Name) -> bool:
        return bool(set(name.roots) & set(self._roots))

    def with_object(self, details: list[Detail]) -> tuple[str, list[Detail]]:
        """The action with the detail that is its object, as in "cancel booking 12", and the other details."""
        verb = self._verb if self._phraser.is_native else self._pack["tools.VERB_NAMES"].get(self._verb)
        described, details = self._described(), _with_replacements(details)
        for detail in details if verb and not described else ():
            if thing := self._as_object(detail):
                verb = (
                    self._pack["questions.MONEY_VERBS"].get(self._verb, verb)
                    if detail.role == "amount"
                    else verb
                )
                action = self._phraser.say("tools.ACTION", verb=verb, thing=thing)
                return action, [self._placed(other) for other in details if other is not detail]
        return described or self._named(has_details=bool(details)), list(map(self._placed, details))

    def _placed(self, detail: Detail) -> Detail:
        """A detail as it is said beside this action: "a credit of $5", "the order for blender"."""
        if detail.role == "amount" and self._is_new and self._things:
            return detail._replace(role="sum")
        if detail.role == "means" and self._verb in self._phraser.vocabulary.words("questions.PAYING_BACK"):
            return detail._replace(role="refund")
        if detail.role == "thing" and detail.is_described and detail.name.is_one_of("questions.GOODS"):
            return detail._replace(role="goods")
        is_plain = detail.name.is_one_of("questions.LEGS") or not detail.name.noun
        if detail.role == "thing" and detail.is_described and self._phraser.is_native and not is_plain:
            thing = self._with_article(" ".join(detail.name.noun), is_new=False)
            return detail._replace(
                text=self._phraser.say("questions.DESCRIBED", thing=thing, description=detail.text)
            )
        return detail

    def _as_object(self, detail: Detail) -> str:
        phraser, things = self._phraser, " ".join(self._things)
        is_light = self._verb in phraser.vocabulary.words("tools.LIGHT_VERBS")
        if detail.role == "amount" and self._moves_money and not is_light:
            return detail.text if not things or things in phraser.vocabulary.words("questions.MONEY") else ""
        is_its_own = bool(things) and tuple(detail.name.roots) == self._roots[1:]
        if (
            detail.role in ("thing", "person")
            and not self._is_new
            and (is_its_own or (things and not detail.name.noun))
        ):
            if detail.is_described and detail.role == "thing":
                thing = self._thing(is_new=False)
                return (
                    phraser.say("questions.DESCRIBED", thing=thing, description=detail.text) if thing else ""
                )
            if phraser.is_native:
                return detail.text if is_its_own else ""
            thing = detail.value and self._thing(is_new=False)
            return thing and phraser.say("questions.LABELLED", name=thing, value=detail.value)
        is_kind = detail.role == "choice" and self._is_new and phraser.is_native
        if is_kind and things and set(detail.name.roots[:-1]) & set(self._roots[1:]):
            kind = [word for word in detail.text.split() if word not in self._things]
            return self._with_article(" ".join([*kind, things]), is_new=True)
        return ""

    def _described(self) -> str:
        """The operator's own words for the action, where the tool's name is foreign to the caller."""
        phraser, is_han = self._phraser, self._pack.script == "Han"
        if phraser.is_native or (not is_han and self._verb in self._pack["tools.VERB_NAMES"]):
            return ""
        for clause in phraser.own_clauses(self._about)[:1]:
            for written, spoken in self._pack["questions.TO_THE_CALLER"].items():
                clause = clause.replace(written, spoken)
            is_for_model = terms_of(clause, phraser.vocabulary).has("questions.FOR_THE_MODEL")
            if clause and len(clause) <= _LONGEST_DESCRIPTION[self._pack.script] and not is_for_model:
                return phraser.say("questions.DESCRIBED_ACTION", description=clause)
        return ""

    def _named(self, *, has_details: bool) -> str:
        """The tool's name as words. It stays in English only if the caller would otherwise learn nothing."""
        phraser, verbs = self._phraser, self._pack["tools.VERB_NAMES"]
        form = "tools.ACTION" if self._verb in verbs else "tools.UNTRANSLATED_ACTION"
        thing, verb = self._thing(self._is_new), verbs.get(self._verb, self._verb)
        thing = thing or ("" if has_details else " ".join(self._things))
        said = phraser.say(form, verb=verb, thing=thing, name=" ".join(self._words)).strip()
        return str(verbs.get("_".join(self._words), said))

    def _thing(self, is_new: bool) -> str:
        phraser, things = self._phraser, self._things
        if phraser.is_native:
            return self._with_article(" ".join(things), is_new)
        whole = phraser.translated(things, "tools.NEW_THINGS" if is_new else "tools.KNOWN_THINGS")
        known = [word for word in things if phraser.translated([word])]
        rest = " ".join(things) if self._pack.script == "Latin" else phraser.translated(known)
        return whole or phraser.translated(things) or rest

    def _with_article(self, thing: str, is_new: bool) -> str:
        vocabulary, words = self._phraser.vocabulary, thing.split()
        is_plural = thing.endswith("s") and not thing.endswith("ss")
        if not words or words[0] in vocabulary.words("questions.NO_ARTICLE"):
            return thing
        if is_new and (is_plural or words[-1] in vocabulary.words("questions.UNCOUNTED")):
            return thing
        article = "known" if not is_new else "vowel" if thing[0] in "aeio" else "new"
        return f"{self._pack['questions.ARTICLES'][article]} {thing}"


def _with_replacements(details: list[Detail]) -> list[Detail]:
    """Beside new_item_id, item_id is the one that goes."""
    new = [detail.name for detail in details if detail.role == "new"]

    def is_replaced(old: Name) -> bool:
        is_leg = old.is_one_of("questions.LEGS")
        return any(old.noun == name.noun or (is_leg and name.is_one_of("questions.LEGS")) for name in new)

    return [
        detail._replace(role="old") if detail.role == "thing" and is_replaced(detail.name) else detail
        for detail in details
    ]
