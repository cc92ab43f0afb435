"""Word lists, and finding their phrases among words.

A list is text, with commas or line breaks between its phrases. Within a phrase, `a|b` is a choice, `a?` may
be left out, and `a_b` keeps two words together as one choice: "set|put it? aside|to_one_side".
"""

from collections.abc import Iterable, Iterator, Sequence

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
        self._labels: dict[Labels, Labels] = {}

    def phrases(self, label: str, word_list: str) -> Iterator[_Node]:
        end = _Node({}, frozenset([label]))
        for phrase in word_list.replace("\n", ",").split(","):
            node = end
            for slot in reversed(phrase.split()):
                node = self.merge([_leading_to(node, words) for words in self._choices(slot)])
            if node is not end:
                yield node

    def _choices(self, slot: str) -> list[list[str]]:
        if slot not in self._slots:
            choices = [tokens(choice.replace("_", " ")) for choice in slot.removesuffix("?").split("|")]
            self._slots[slot] = [*choices, []] if slot.endswith("?") else choices
        return self._slots[slot]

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
            self._merged[key] = _Node(following, self._labels.setdefault(labels, labels))
        return self._merged[key]


def _leading_to(node: _Node, words: list[str]) -> _Node:
    for word in reversed(words):
        node = _Node({word: node})
    return node


class Phrases:
    """Labelled word lists. Finding their phrases costs one look-up for a word that starts none."""

    def __init__(self, lists: Iterable[tuple[str, str]]) -> None:
        builder = _Builder()
        self._first = builder.merge([node for entry in lists for node in builder.phrases(*entry)]).next

    def find(self, words: Sequence[str]) -> list[Found]:
        """Start, end and labels of every phrase, overlapping ones too, by start and then by length."""
        found, padded = [], [*words, ""]
        for start, node in enumerate(map(self._first.get, words)):
            end = start
            while node is not None:
                end += 1
                if node.labels:
                    found.append((start, end, node.labels))
                node = node.next.get(padded[end])
        return found

    def survey(self) -> tuple[set[Labels], dict[str, set[str]]]:
        """Every set of labels that a phrase has, and the words that follow each word in some phrase."""
        label_sets: set[Labels] = set()
        followers: dict[str, set[str]] = {}
        seen, waiting = set(), [self._first]
        while waiting:
            for word, node in waiting.pop().items():
                if node.next:
                    followers.setdefault(word, set()).update(node.next)
                if node not in seen:
                    seen.add(node)
                    label_sets.add(node.labels)
                    waiting.append(node.next)
        return label_sets, followers
