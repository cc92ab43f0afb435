"""The words that a text stands for, once hesitations, mishearings and disguises are undone."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import compress, count
from operator import eq, itemgetter, not_

from earguard.core.routing.lexicon import Lexicon
from earguard.core.text.characters import HAN
from earguard.core.text.lazy import cached_property
from earguard.core.text.matching.chart import Chart, Span
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.text import Text, read
from earguard.core.text.tokens import token_spans, tokens_of

# Japanese writes with Han characters too, a few at a time between its kana. Those are no Chinese words.
_KANA = re.compile("[\u3041-\u30fa]")
_KANJI = re.compile(
    f"(?<![{HAN}])[{HAN}]{{1,5}}(?={_KANA.pattern})|(?<={_KANA.pattern})[{HAN}]{{1,5}}(?![{HAN}])"
)
# No other concept is looked for inside one of these: "dietary restrictions" holds no restrictions.
_PLAIN = "EVERYDAY"
# One disguise may hide another, as a hesitation does in the middle of a word that is spelled out.
_MOST_MENDINGS = 3

# Where some words start and end, and those that they stand for.
_Edit = tuple[int, int, list[str]]


class Wording(Chart):
    """A text's words and their concepts. Punctuation is set aside, since speech has none to rely on."""

    def __init__(self, text: Text, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary, lexicon = text, vocabulary, vocabulary[Lexicon]
        tokens = text.tokens
        if not text.folded.isascii() and _KANA.search(text.folded):
            tokens = tokens_of(_KANJI.sub(lambda run: "々" * len(run[0]), text.folded))
        # Recognisers and typists often leave apostrophes out.
        self._tokens = [token.replace("'", "") for token in tokens] if "'" in text.folded else tokens
        words = list(filter(str.isalnum, self._tokens))
        super().__init__(words, lexicon.phrases.find(words))
        # The words as they came, and after each mending.
        self.drafts = [words]
        while len(self.drafts) <= _MOST_MENDINGS and (edits := self._edits(lexicon.meant)):
            self.drafts.append(words := self._edited(edits))
            super().__init__(words, lexicon.phrases.find(words))
        if _PLAIN in self.concepts:
            plain = sorted(self.spans(_PLAIN), key=itemgetter(1))
            plain_to = {at: end for start, end in plain for at in range(start, end)}
            super().__init__(words, [found for found in self.phrases if found[1] > plain_to.get(found[0], 0)])

    def _edits(self, meant: dict[str, list[str]]) -> list[_Edit]:
        """What would undo each stammer and each disguise."""
        words, edits = self.words, []
        for at in compress(count(1), map(eq, words, words[1:])):
            if len(words[at]) > 1:
                edits.append((at, at + 1, list[str]()))
        for label in meant.keys() & self.concepts:
            edits += [(start, end, meant[label]) for start, end in self.spans(label)]
        return edits

    def _edited(self, edits: list[_Edit]) -> list[str]:
        """The words after the longest edit from each place."""
        words, sources = self.words, self._sources
        mended, self._sources, done = list[str](), [], 0
        for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1], edit[2])):
            if start >= done:
                mended += [*words[done:start], *new]
                self._sources += sources[done:start]
                self._sources += [sources[min(start + at, end - 1)] for at in range(len(new))]
                done = end
        self._sources += sources[done:]
        return [*mended, *words[done:]]

    @cached_property
    def _sources(self) -> list[int]:
        """For each word, the token at which it starts."""
        return list(compress(count(), map(str.isalnum, self._tokens)))

    @cached_property
    def marks(self) -> dict[int, str]:
        marks: dict[int, str] = {}
        for at in compress(count(), map(not_, map(str.isalnum, self._tokens))):
            if token := self._tokens[at]:
                position = bisect(self._sources, at)
                marks[position] = marks.get(position, "") + token
        return marks

    def offsets(self) -> list[Span]:
        """Where each word's first token stands in the text."""
        spans = token_spans(self.text.folded)
        return [spans[source] for source in self._sources]

    def unscored_spans(self, *concepts: str) -> list[Span]:
        """Those that rest on a word that only the lists of a language with no scorer have."""
        lexicon = self.vocabulary[Lexicon]
        listed, known = lexicon.words, lexicon.scored[Lexicon].words
        return [
            (at, to) for at, to in self.spans(*concepts) if listed.intersection(self.words[at:to]) - known
        ]


class Charted:
    """One text, charted as the learned weights know it and, if it shows another language, with that too.

    The two are judged apart, so a word of one language can't hide what is said in the other.
    """

    def __init__(self, raw: str, languages: Sequence[str], after: str = "") -> None:
        self.raw, self.languages, text = raw, languages, read(raw, languages, after, widest=True)
        self.scored = Wording(text, text.vocabulary[Lexicon].scored)
        is_scored = self.scored.vocabulary is text.vocabulary
        self.unscored = None if is_scored else Wording(text, text.vocabulary)
        self.fullest = self.unscored or self.scored
