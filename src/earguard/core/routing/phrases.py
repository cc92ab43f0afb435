"""Word lists, and finding their phrases among words.

A list is text, with commas or line breaks between its phrases. Within a phrase, `a|b` is a choice, `a?` may
be left out, and `a_b` keeps two words together as one choice: "set|put it? aside|to_one_side".
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from earguard.core.text.normalize import tokens

Labels = frozenset[str]
Found = tuple[int, int, Labels]

_UNLABELLED: Labels = frozenset()


class _Node:
    """A place within some phrases: the labels of those that end here, and where each next word leads."""

    __slots__ = ("labels", "next")

    def __init__(self, following: dict[str, "_Node"], labels: Labels = _UNLABELLED) -> None:
        self.next, self.labels = following, labels


class _Builder:
    """Choices lead to one shared continuation, so a phrase's many wordings are never spelled out."""

    def __init__(self) -> None:
        self._slots: dict[str, list[list[str]]] = {}
        self._merged: dict[tuple[_Node, ...], _Node] = {}
        self.label_sets: dict[Labels, Labels] = {}

    def phrases(self, label: str, word_list: str) -> Iterator[_Node]:
        end = _Node({}, self._shared(frozenset([label])))
        for phrase in word_list.replace("\n", ",").split(","):
            node = end
            for slot in reversed(phrase.split()):
                node = self._leading_to(node, self._choices(slot))
            if node is not end:
                yield node

    def _shared(self, labels: Labels) -> Labels:
        return self.label_sets.setdefault(labels, labels)

    def _choices(self, slot: str) -> list[list[str]]:
        if slot not in self._slots:
            choices = [tokens(choice.replace("_", " ")) for choice in slot.removesuffix("?").split("|")]
            self._slots[slot] = [*choices, []] if slot.endswith("?") else choices
        return self._slots[slot]

    def _leading_to(self, node: _Node, choices: list[list[str]]) -> _Node:
        if choices == [[]]:
            return node
        rests: dict[str, list[list[str]]] = {}
        for first, *rest in filter(None, choices):
            rests.setdefault(first, []).append(rest)
        start = _Node({word: self._leading_to(node, rests[word]) for word in rests})
        return self.merge([start, node]) if [] in choices else start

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


class Phrases:
    """Labelled word lists. Finding their phrases costs one look-up for a word that starts none."""

    def __init__(self, lists: Iterable[tuple[str, str]]) -> None:
        builder = _Builder()
        self._root = builder.merge([node for entry in lists for node in builder.phrases(*entry)])
        self.label_sets = frozenset(builder.label_sets)

    def find(self, words: Sequence[str]) -> list[Found]:
        """Start, end and labels of every phrase, overlapping ones too, by start and then by length."""
        found, padded = [], [*words, ""]
        for start, node in enumerate(map(self._root.next.get, words)):
            end = start
            while node is not None:
                end += 1
                if node.labels:
                    found.append((start, end, node.labels))
                node = node.next.get(padded[end])
        return found

    def followers(self, labels: Labels) -> dict[str, set[str]]:
        """The words that follow each word in some phrase with one of these labels."""
        followers: dict[str, set[str]] = {}

        @cache
        def onward(node: _Node) -> list[str]:
            words = []
            for word, child in node.next.items():
                if further := onward(child):
                    followers.setdefault(word, set()).update(further)
                if further or not labels.isdisjoint(child.labels):
                    words.append(word)
            return words

        onward(self._root)
        onward.cache_clear()
        return followers
