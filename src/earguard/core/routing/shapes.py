"""The tables of data/shapes.toml, with the shapes that packs add for their own word order."""

from functools import cached_property

from earguard.core.routing.lexicon import Lexicon
from earguard.core.routing.wording import Wording
from earguard.core.text.matching.grammar import Grammar
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.data import DataError, read_shapes

TIGHT = "tight"


class Shapes:
    """With `tight`, only the shapes whose words stand close and in order, as one group named `TIGHT`."""

    def __init__(self, *tables: str, parts: str = "", tight: bool = False) -> None:
        self._tables, self._parts, self._tight = tables, parts, tight

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for table in self._tables for name in read_shapes()[table])

    def apply(self, chart: Wording) -> None:
        chart.vocabulary[self.grammar].apply(chart)

    def grammar(self, vocabulary: Vocabulary) -> Grammar:
        """Use as `vocabulary[shapes.grammar]`."""
        every = {name: shapes for table in read_shapes().values() for name, shapes in table.items()}
        for pack in vocabulary.packs:
            for name, added in pack["shapes.ADDED"].items():
                if name not in every or not isinstance(added, list):
                    raise DataError(f"data/{pack.code}/shapes.toml: {name} must be a known group's array")
                every[name] = every[name] + added
        groups = {name: every[name] for name in self.names}
        if self._tight:
            groups = {TIGHT: [s for name in groups for s in groups[name] if "&" not in s and ".." not in s]}
        parts = {name: every[name] for name in read_shapes().get(self._parts, ())}
        return Grammar(groups, vocabulary[Lexicon].concepts, parts=parts)
