"""One pass over a chunk that tells which stages could have a candidate in it.

Each stage declares how its candidates begin. They all go into one Aho-Corasick automaton, so a character
costs one table look-up however many stages and words there are. A false alert costs only time.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import cycle
from string import ascii_lowercase, digits

from earguard.core.gate.passages import letters_of
from earguard.core.gate.spelling import fold
from earguard.core.gate.stage import Beginning

# For each column: the next state, the stages to alert, and those to alert if the chunk ends there.
State = list[tuple["State", int, int]]

# A character that is neither Han nor listed here is unusual. Each stage folds those in its own way, so from
# there on all of them are alerted.
_USUAL = (*map(chr, range(128)), *"，。、；：！？“”‘’（）《》「」【】～·•…–—£€¥￥°")
_HAN = range(0x3400, 0xA000)
_UNUSUAL, _OTHER_HAN, _OTHER_MARK, _APOSTROPHE = range(4)
_FIXED = {char: column for column, char in enumerate(ascii_lowercase + digits, _APOSTROPHE + 1)}
_LETTERS = frozenset(_FIXED[letter] for letter in ascii_lowercase)
_MOST_COLUMNS = 256


class Lookout:
    """Takes each stage's beginnings under the bit that stands for it. An unusual character sets every bit."""

    def __init__(self, beginnings: Mapping[int, Iterable[Beginning]], unusual: int) -> None:
        declared = [(stage, each) for stage, some in beginnings.items() for each in some]
        alphabet = _Alphabet({char for _, each in declared for char in each.text})
        anywhere, word_start = _Node(), _Node()
        for stage, each in declared:
            anchored = each.starts_word and fold(each.text[0]) in _FIXED
            (word_start if anchored else anywhere).insert(each, stage, alphabet)
        _link(anywhere, word_start, alphabet.size, sum(beginnings) | unusual)
        self.start = word_start.state
        self._alphabet = alphabet
        # Each character's column, and the letters that it adds to a recital. Han is entered as it is met.
        self.characters = {char: (alphabet.column(char) or _OTHER_MARK, letters_of(char)) for char in _USUAL}

    def look_up(self, char: str) -> tuple[int, str]:
        """For one that isn't among `characters`."""
        if ord(char) not in _HAN:
            return _UNUSUAL, letters_of(char)
        self.characters[char] = entry = self._alphabet.column(char) or _OTHER_HAN, letters_of(char)
        return entry


class _Alphabet:
    """Characters that no stage tells apart share a column."""

    def __init__(self, declared: Collection[str]) -> None:
        folded = set(map(fold, declared))
        self._columns = _FIXED | dict.fromkeys("'’", _APOSTROPHE)
        free = iter(range(max(_FIXED.values()) + 1, _MOST_COLUMNS))
        marks = folded.intersection(map(fold, _USUAL)).difference(self._columns)
        self._columns.update(zip(sorted(marks), free, strict=False))
        han = sorted(char for char in folded if ord(char) in _HAN)
        self._columns.update(zip(han, cycle(free)))
        self.size = max(self._columns.values()) + 1
        self.followers = {
            "mark": frozenset({_OTHER_MARK, _APOSTROPHE, *map(self.column, marks)}),
            "no letter": frozenset(range(self.size)) - _LETTERS,
        }

    def column(self, char: str) -> int:
        return self._columns.get(fold(char), _UNUSUAL)


class _Node:
    """A place in the tree of beginnings, and the stages that it alerts."""

    def __init__(self) -> None:
        self.state: State = []
        self.children: dict[int, _Node] = defaultdict(_Node)
        self.when_reached = self.when_cut = 0
        self.when_left_by: dict[frozenset[int], int] = defaultdict(int)

    def insert(self, beginning: Beginning, stage: int, alphabet: _Alphabet) -> None:
        node = self
        for length, char in enumerate(beginning.text, 1):
            if (column := alphabet.column(char)) == _UNUSUAL:
                return
            node = node.children[column]
            if length not in beginning.harmless_lengths:
                node.when_cut |= stage
        if beginning.followed_by == "anything":
            node.when_reached |= stage
        else:
            node.when_left_by[alphabet.followers[beginning.followed_by]] |= stage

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
            yield child, following, column in _LETTERS


def _link(anywhere: _Node, word_start: _Node, size: int, every_sign: int) -> None:
    lost: State = []
    lost += [(lost, every_sign, 0)] * size
    in_word, between = anywhere.state, word_start.state
    blank: State = [(in_word if column in _FIXED.values() else between, 0, 0) for column in range(size)]
    blank[_UNUSUAL] = lost[_UNUSUAL]
    pending = deque([(anywhere, blank, True), (word_start, in_word, False)])
    after_letter = []
    while pending:
        node, fallback, is_letter = pending.popleft()
        pending += node.fill(fallback)
        if is_letter:
            after_letter.append(node.state)
    # The "t" of "don't" starts no word.
    contraction = [(in_word if column in _LETTERS else between)[column] for column in range(size)]
    for state in after_letter:
        following, reached, cut = state[_APOSTROPHE]
        if following is between:
            state[_APOSTROPHE] = contraction, reached, cut
