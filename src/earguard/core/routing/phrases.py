"""Word lists, and finding their phrases among words.

A list is text, with commas or line breaks between its phrases. Within a phrase, `a|b` is a choice, `a?` may
be left out, and `a_b` keeps two words together as one choice: "set|put it? aside|to_one_side".
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from earguard.core.text.normalize import tokens


def spell_out(word_list: str) -> Iterator[tuple[str, ...]]:
    """Every phrase that a list stands for, as tokens."""
    for phrase in word_list.replace("\n", ",").split(","):
        if slots := [_choices(slot) for slot in phrase.split()]:
            for parts in product(*slots):
                yield tuple(chain.from_iterable(parts))


def _choices(slot: str) -> list[list[str]]:
    choices = [tokens(choice.replace("_", " ")) for choice in slot.removesuffix("?").split("|")]
    return [*choices, []] if slot.endswith("?") else choices


class Phrases:
    """Labelled phrases. Finding them costs one look-up for a word that starts none."""

    def __init__(self) -> None:
        # Every beginning of a phrase is a key, so a search stops as soon as it leaves them all.
        self._labels: dict[str, tuple[str, ...]] = {}

    def add(self, phrase: Sequence[str], label: str) -> None:
        key = " ".join(phrase)
        labels = self._labels.get(key, ())
        if label not in labels:
            self._labels[key] = (*labels, label)
        while (key := key.rpartition(" ")[0]) and key not in self._labels:
            self._labels[key] = ()

    def find(self, words: Sequence[str]) -> list[tuple[int, int, tuple[str, ...]]]:
        """Start, end and labels of every phrase, overlapping ones too, by start and then by length."""
        found = []
        look_up, count = self._labels.get, len(words)
        for start, key in enumerate(words):
            end = start + 1
            while (labels := look_up(key)) is not None:
                if labels:
                    found.append((start, end, labels))
                if end == count:
                    break
                key = f"{key} {words[end]}"
                end += 1
        return found
