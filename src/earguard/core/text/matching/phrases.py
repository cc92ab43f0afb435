"""Finding the phrases of word lists in a row of words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from earguard.core.text.matching.notation import Slot, slots_of
from earguard.core.text.tokens import tokens_of

Labels = frozenset[str]
# Start, end and labels.
Found = tuple[int, int, Labels]

_UNLABELLED: Labels = frozenset()


class _Node:
    """A place within some phrases: the labels of those that end here, and where each next word leads."""

    __slots__ = ("labels", "next")

    def __init__(self, following: dict[str, "_Node"], labels: Labels = _UNLABELLED) -> None:
        self.next, self.labels = following, labels


class _Builder:
    """Choices lead to one shared continuation, so a phrase's many wordings are never spelled out."""

    def __init__(self, words_of: Callable[[str], Sequence[str]]) -> None:
        self._words_of = words_of
        self._choices: dict[Slot, list[Sequence[str]]] = {}
        self._merged: dict[tuple[_Node, ...], _Node] = {}
        self.label_sets: dict[Labels, Labels] = {}

    def phrases(self, label: str, word_list: str) -> Iterator[_Node]:
        end = _Node({}, self._shared(frozenset([label])))
        for slots in slots_of(word_list):
            node = end
            for slot in reversed(slots):
                if slot not in self._choices:
                    self._choices[slot] = [self._words_of(wording) for wording in slot]
                node = self._leading_to(node, self._choices[slot])
            if node is not end:
                yield node

    def merge(self, nodes: Sequence[_Node]) -> _Node:
        if len(nodes) == 1:
            return nodes[0]
        if (key := tuple(nodes)) not in self._merged:
            branches: dict[str, list[_Node]] = {}
            for node in nodes:
                for word, child in node.next.items():
                    branches.setdefault(word, []).append(child)
            labels = _UNLABELLED.union(*[node.labels for node in nodes])
            following = {word: self.merge(children) for word, children in branches.items()}
            self._merged[key] = _Node(following, self._shared(labels))
        return self._merged[key]

    def _shared(self, labels: Labels) -> Labels:
        return self.label_sets.setdefault(labels, labels)

    def _leading_to(self, node: _Node, choices: list[Sequence[str]]) -> _Node:
        if not any(choices):
            return node
        rests: dict[str, list[Sequence[str]]] = {}
        for first, *rest in filter(None, choices):
            rests.setdefault(first, []).append(rest)
        start = _Node({word: self._leading_to(node, rests[word]) for word in rests})
        return start if all(choices) else self.merge([start, node])


class Phrases:
    """Word lists, each given with a label. `words_of` must cut their slots as the searched words were cut."""

    def __init__(
        self, lists: Iterable[tuple[str, str]], words_of: Callable[[str], Sequence[str]] = tokens_of
    ) -> None:
        builder = _Builder(words_of)
        self._root = builder.merge([node for entry in lists for node in builder.phrases(*entry)])
        self.label_sets = frozenset(builder.label_sets)

    def find(self, words: Sequence[str]) -> list[Found]:
        """Every phrase, overlapping ones too, by start and then by length."""
        found, padded = [], [*words, ""]
        for start, node in enumerate(map(self._root.next.get, words)):
            end = start
            while node is not None:
                end += 1
                if node.labels:
                    found.append((start, end, node.labels))
                node = node.next.get(padded[end])
        return found

    def ends(self, words: Sequence[str], at: int) -> list[int]:
        """Where each phrase that begins at `at` ends, longest first."""
        ends, node = [], self._root
        while at < len(words) and words[at] in node.next:
            node, at = node.next[words[at]], at + 1
            if node.labels:
                ends.append(at)
        return ends[::-1]

    def longest(self, words: Sequence[str]) -> Iterator[Found]:
        """The longest phrases from left to right, without overlap."""
        done = 0
        for found in {found[0]: found for found in self.find(words)}.values():
            if found[0] >= done:
                done = found[1]
                yield found

    @cached_property
    def followers(self) -> dict[str, set[str]]:
        """The words that follow each word in some phrase."""
        followers: dict[str, set[str]] = {}
        nodes = {self._root}
        while steps := {step for node in nodes for step in node.next.items()}:
            for word, node in steps:
                followers.setdefault(word, set()).update(node.next)
            nodes = {node for _, node in steps}
        return followers
