"""One pass over a chunk that tells which stages could have a candidate in it.

Each stage declares how its candidates begin. They all go into one Aho-Corasick automaton, so a character
costs one table look-up however many stages and words there are. A false alert costs only time.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from earguard.core.gate.alphabet import APOSTROPHE, IN_WORDS, LETTERS, Alphabet, Oddity, oddity_of
from earguard.core.gate.passages import letters_of
from earguard.core.gate.stage import Beginning

# For each column: the next state, the stages to alert, and those to alert if the chunk ends there.
State = list[tuple["State", int, int]]

_MOST_CHARACTERS = 20_000


class Lookout:
    """Takes each stage's beginnings under the bit that stands for it, and the bits that each oddity sets.

    A stage that an odd character alerts stays awake while it has a candidate, so the automaton goes on
    from there as after any other word's end.
    """

    def __init__(self, beginnings: Mapping[int, Iterable[Beginning]], odd: Mapping[Oddity, int]) -> None:
        declared = [(stage, each) for stage, some in beginnings.items() for each in some]
        alphabet = Alphabet({char for _, each in declared for char in each.text + each.unless_before})
        columns = cache(alphabet.declared_column)
        anywhere, word_start = _Node(), _Node()
        for stage, each in declared:
            path = [*map(columns, each.text)]
            root = word_start if each.starts_word and path[0] in IN_WORDS else anywhere
            root.insert(each, path, stage, alphabet)
        _link(anywhere, word_start, alphabet.size)
        self.start = word_start.state
        self._alphabet, self._odd = alphabet, odd
        # Each character's column and the letters that it adds to a recital, entered as it is met.
        self.characters: dict[str, tuple[int, str]] = {}
        self._odd_characters: dict[str, tuple[int, str, int]] = {}

    def look_up(self, char: str) -> tuple[int, str, int]:
        """For one that isn't among `characters`. Also gives the bits that it sets by itself."""
        if known := self._odd_characters.get(char):
            return known
        entry, oddity = (self._alphabet.column(char), letters_of(char)), oddity_of(char)
        signs = self._odd[oddity] if oddity else 0
        if len(self.characters) + len(self._odd_characters) < _MOST_CHARACTERS:
            if signs:
                self._odd_characters[char] = *entry, signs
            else:
                self.characters[char] = entry
        return *entry, signs


class _Node:
    """A place in the tree of beginnings, and the stages that it alerts."""

    def __init__(self) -> None:
        self.state: State = []
        self.children: dict[int, _Node] = defaultdict(_Node)
        self.when_reached = self.when_cut = 0
        self.when_left_by: dict[frozenset[int], int] = defaultdict(int)

    def insert(self, beginning: Beginning, path: list[int], stage: int, alphabet: Alphabet) -> None:
        node = self
        for length, column in enumerate(path, 1):
            node = node.children[column]
            if length not in beginning.harmless_lengths:
                node.when_cut |= stage
        if beginning.followed_by == "anything":
            node.when_reached |= stage
        else:
            node.when_left_by[alphabet.followers(beginning)] |= stage

    def fill(self, fallback: State) -> Iterator[tuple["_Node", State, bool]]:
        """Go on like `fallback` except towards a child. Yields each, its fallback, and if it is a letter."""
        state = self.state
        state += fallback
        for columns, stages in self.when_left_by.items():
            for column in columns:
                following, reached, cut = state[column]
                state[column] = following, reached | stages, cut
        for column, child in self.children.items():
            following, reached, cut = state[column]
            state[column] = child.state, reached | child.when_reached, cut | child.when_cut
            yield child, following, column in LETTERS


def _link(anywhere: _Node, word_start: _Node, size: int) -> None:
    in_word, between = anywhere.state, word_start.state
    blank: State = [(in_word if column in IN_WORDS else between, 0, 0) for column in range(size)]
    pending = deque([(anywhere, blank, True), (word_start, in_word, False)])
    after_letter = []
    while pending:
        node, fallback, is_letter = pending.popleft()
        pending += node.fill(fallback)
        if is_letter:
            after_letter.append(node.state)
    # The "t" of "don't" starts no word.
    contraction = [(in_word if column in LETTERS else between)[column] for column in range(size)]
    for state in after_letter:
        following, reached, cut = state[APOSTROPHE]
        if following is between:
            state[APOSTROPHE] = contraction, reached, cut
