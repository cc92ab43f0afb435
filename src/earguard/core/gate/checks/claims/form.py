"""Whether a clause has the form of a report that something is done, whatever its verb.

Words are reduced to their families, and learned weights judge the order in which those come.
"""

from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from earguard.core.gate.checks.claims.verbs import Verbs
from earguard.core.gate.context import END
from earguard.core.routing.scorer import total
from earguard.core.text.characters import fold, has_han
from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.matching.phrases import Phrases
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.tokens import token_spans

TABLE = "claims"
_STOPS = rf"[!?;。\n{END}]|(?<!\d)\.|\.(?=\D)"
_PAUSES = r"[—–~]|(?<!\d)[,:]|[,:](?=\D)|(?:{claims.CLAUSE_STARTS})(?=(?s:.))"
# The families of words that could be any other.
_PAST, _VERB, _OTHER = "PAST", "VERB", "X"
# These bear on the later clauses of their sentence too.
_FAR_REACHING = {"IF", "WILL", "EARLIER", "ASK"}
_QUALIFYING = {*_FAR_REACHING, "RULE", "FAULT", "NOW", "FOR_YOU", "IS"}
# After an article, such a word only describes: "the cancelled flight".
_COMPLETING, _ARTICLES = {_PAST, "DONE", "OVER"}, {"THE", "YOUR"}
_PREDICATES, _PRONOUNS = {*_COMPLETING, "IS", "WAS", "HAS", "GOT"}, {"IT", "IT_IS", "YOU", "IS"}
_HAN_VERB_CHARS = 2


class Clause(NamedTuple):
    lead: str  # what its sentence has said before it, folded
    raw: str
    closing: str


class Form:
    """Get it as `vocabulary[Form]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.stops, self.breaks = Matcher(_STOPS), vocabulary[f"{_STOPS}|{_PAUSES}"]
        # Matches at the start of a clause that can't become a report.
        self.harmless = vocabulary[r"[\s*]*(?:¿|{claims.HARMLESS}(?=(?s:.)))"]
        self._past = vocabulary["(?:{claims.PAST_WORDS})"]
        self._empty, self._links = vocabulary["claims.EMPTY_WORDS"], vocabulary["claims.LINKS"]
        verbs = vocabulary[Verbs]
        self._irregular, self._acted = verbs.irregular, verbs.any_report
        self._families = Phrases([*vocabulary.table("claims.FAMILIES").items(), (_VERB, verbs.plain)])

    def split(self, before: str) -> tuple[str, str]:
        """The folded text before some place, as its sentence's earlier clauses and its own clause so far."""
        sentence = self.stops.split(before + " ")[-1]
        begun = self.breaks.split(sentence)[-1]
        return sentence[: len(sentence) - len(begun)], begun[:-1]

    def clauses(self, text: str) -> list[Clause]:
        folded, start, found = fold(text) + END, 0, []
        for each in self.breaks.finditer(folded):
            if text[start : each.start()].strip():
                found.append(Clause(self.split(folded[:start])[0], text[start : each.start()], each[0]))
            start = each.end()
        return found

    def score(self, clause: Clause) -> float:
        """In log-odds."""
        return total(TABLE, self.features(clause))

    def topic(self, raw: str) -> list[str]:
        """What a clause is about: the nouns of its subject, or else of its object. "It's done" has none."""
        read = self._read(raw)
        if has_han(raw):
            unknown = "".join(word if family == _OTHER and has_han(word) else " " for word, family in read)
            runs = self._empty.sub(" ", unknown).split()
            # No form marks a Mandarin verb, so if none is known, a short remainder is taken for one.
            is_verb = sum(map(len, runs)) <= _HAN_VERB_CHARS and all(family != _VERB for _, family in read)
            return [] if is_verb else runs
        nouns: list[str] = []
        for (_, last), (word, family) in pairwise([("", ""), *read]):
            is_noun = family in (_OTHER, _VERB) or (family == _PAST and last in _ARTICLES)
            is_link = word in self._links or (family == "PLACE" and (nouns or last in _PRONOUNS))
            if is_link or (nouns and family in _PREDICATES and not is_noun):
                break
            if is_noun and word not in self._empty and word[0].isalpha():
                nouns.append(word.removesuffix("'s"))
        return nouns

    def features(self, clause: Clause) -> set[str]:
        """The form is settled by the first word of completion. Of the rest, only a few families count."""
        read = self._read(clause.raw)
        families = [family for _, family in read]
        pairs = enumerate(pairwise(["^", *families]), 2)
        cut = next(
            (at for at, (last, this) in pairs if this in _COMPLETING and last not in _ARTICLES), len(read) + 1
        )
        end = ["$"] * (cut > len(read))
        frame = [
            "^",
            *(family if family in (_PAST, _VERB, _OTHER) else word for word, family in read[:cut]),
            *end,
        ]
        shape = ["^", *(family for family, _ in groupby(families[:cut])), *end]
        return {
            "<bias>",
            *"?" * (clause.closing == "?"),
            *(word for word, family in read[:cut] if family != _OTHER),
            *shape[1:],
            *["ACTED"] * any(family == _PAST and word in self._acted for word, family in read[:cut]),
            *(" ".join(pair) for row in (frame, shape) for pair in pairwise(row)),
            *map(" ".join, zip(shape, shape[1:], shape[2:], strict=False)),
            *map(">".join, combinations([family for family in shape[1:] if family not in (_OTHER, "$")], 2)),
            *(f"<{family}" for _, family in self._read(clause.lead) if family in _FAR_REACHING),
            *(f">{family}" for family in families[cut:] if family in _QUALIFYING),
        }

    def _read(self, raw: str) -> list[tuple[str, str]]:
        """Each word or listed phrase, with its family. Accents can mark the past, so endings are read raw."""
        folded = fold(raw)
        spans = [span for span in token_spans(folded) if folded[span[0]].isalnum()]
        words = [folded[start:end] for start, end in spans]
        listed = {start: (end, min(families)) for start, end, families in self._families.longest(words)}
        read, at = [], 0
        while at < len(words):
            end, family = listed.get(at, (at + 1, _OTHER))
            is_past = words[at] in self._irregular or raw[slice(*spans[at])].lower() in self._past
            read.append((" ".join(words[at:end]), _PAST if is_past and family in (_VERB, _OTHER) else family))
            if family == _OTHER and words[at].endswith("'s"):
                read.append(("is", "IS"))
            at = end
        return read
