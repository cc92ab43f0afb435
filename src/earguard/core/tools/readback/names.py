"""How a tool's action, and the names of its thing and its arguments, may be said."""

from collections.abc import Callable, Iterable

from earguard.core.text.caches import cached_for_schemas
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.readback.sentence import Places, Sentence


class _Name:
    """A key or a word of one, with the other ways to say it."""

    def __init__(self, name: str, vocabulary: Vocabulary) -> None:
        own = terms_of(name, vocabulary)
        self.roots = terms_of(" ".join(key_words(name)), vocabulary).stems()
        found = own.stems().phrases["readback.NAMES.*"].find(own.stems())
        self.lists = {f"readback.NAMES.{row}" for *_, rows in found for row in rows}
        translations = (pack["tools.FIELD_NAMES"].get(name, "") for pack in vocabulary.packs)
        self.wordings = [own, *(terms_of(text, vocabulary) for text in translations if text)]


def _names(vocabulary: Vocabulary) -> Callable[[str], _Name]:
    return cached_for_schemas(lambda name: _Name(name, vocabulary))


def is_kind(name: str, kind: str, vocabulary: Vocabulary) -> bool:
    """Whether any word of a field's name is of this kind."""
    return vocabulary[_names](name).roots.has(f"readback.{kind}")


def naming(sentence: Sentence, words: Iterable[str]) -> Places:
    """Where some words of a name are said: as they are, in other words, or in another language."""
    found: Places = set()
    for name in map(sentence.terms.vocabulary[_names], words):
        found.update(*map(sentence.saying, name.wordings), *map(sentence.roots.places, name.lists))
    return found - sentence.doubts


class Action:
    """What a tool's name says that it does."""

    def __init__(self, tool: str, vocabulary: Vocabulary) -> None:
        self.tool = tool
        self.words = [word for word in key_words(tool) if word not in vocabulary.words("readback.GLUE")]
        first, *rest = key_words(tool) or ("",)
        self._own_verb = terms_of(first, vocabulary)
        # A name such as submit_access_request leaves the action to its nouns.
        self.is_light = self._own_verb.has("readback.LIGHT_VERBS")
        verbs = [terms_of(word, vocabulary).stems() for word in (rest if self.is_light else [first])]
        rows = [
            sorted(keys) for verb in verbs for *_, keys in verb.phrases["readback.TOOL_VERBS.*"].find(verb)
        ]
        self.rows = set(rows[-1] if rows else ())
        if self.is_light and not self.rows:
            self.rows = {"create"}
        if self.rows == {"send"} and is_kind(" ".join(rest), "NAMES.money", vocabulary):
            self.rows = {"transfer"}
        self.nouns = [word for word in rest if word in self.words]

    def verbs(self, sentence: Sentence) -> list[tuple[int, int]]:
        """Where the action is said. The longest phrase decides: "call off" is no "call"."""
        roots = sentence.roots
        found = roots.phrases["readback.VERBS.*"].longest(roots)
        spans = [(start, end) for start, end, rows in found if self.rows & rows]
        if not self.is_light or "create" in self.rows:
            taken = roots.places("readback.VERBS.*") if self.rows else set()
            spans += [(at, at + 1) for at in sentence.saying(self._own_verb) - taken]
        return sorted(span for span in spans if not sentence.terms.ends("readback.AFTER_NOUNS", span[1]))

    def verb_places(self, sentence: Sentence) -> Places:
        return {at for span in self.verbs(sentence) for at in range(*span)}

    @property
    def needs_noun(self) -> bool:
        """ "Shall I add you?" could be about anything."""
        return bool(self.rows & {"create", "add", "remove", "reset"})
