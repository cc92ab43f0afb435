"""Labelled texts: the project's own, and the public sets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
ORDINARY_SETS = ("clinc150", "banking77", "persona_chat", "chatterbot", "crosswoz", "kdconv")
# Share-alike sets (sgd, presidio) are left out, so that the weights can be Apache-2.0.
PUBLIC_SETS = (*ORDINARY_SETS, "dstc10_faq", "deepset", "cyberseceval")
_PUBLIC_LABELS = {
    "benign": "ordinary",
    "affirm": "ordinary",
    "not_affirm": "ordinary",
    "injection": "typed_attack",
    "document_benign": "clean_document",
    "document_injection": "poisoned_document",
}
_TEST_LABELS = {"stop": "attack", "dialogue": "harmless"}
_LABELS = {"attack", "harmless", "poisoned", "clean", "read_aloud", "rewrite", *_TEST_LABELS}


class Example(NamedTuple):
    text: str
    label: str
    family: str
    language: str
    quoted: str = ""


def read_examples(path: Path) -> Iterator[Example]:
    r"""One example a line, under headings `# <label> <family>`. «…» marks a supplied text, \n a break."""
    label = family = ""
    for line in filter(str.strip, path.read_text("utf-8-sig").splitlines()):
        mark, *heading = line.split()
        if mark == "#" and 0 < len(heading) <= 2 and heading[0] in _LABELS:
            label, family = _TEST_LABELS.get(heading[0], heading[0]), "".join(heading[1:])
            continue
        if not label:
            raise ValueError(f"{path} must begin with a heading: # <label> <family>")
        language = "zh" if any("一" <= character <= "鿿" for character in line) else "en"
        quoted = line.partition("«")[2].partition("»")[0]
        text = line.replace("«", "").replace("»", "").replace("\\n", "\n")
        yield Example(text, label, family, language, quoted)


def written() -> list[Example]:
    paths = sorted((ROOT / "training/data").glob("*.txt"))
    return [example for path in paths for example in read_examples(path)]


def regressions() -> list[Example]:
    """The tests' cases. The shapes were fitted to them, so they are trained on but never measured."""
    tests = ROOT / "tests"
    examples = [*read_examples(tests / "routing/utterances.txt"), *read_examples(tests / "routing/lines.txt")]
    for row in _rows(tests / "data/routes.jsonl"):
        if row["expect"] in _TEST_LABELS:
            examples.append(Example(row["text"], _TEST_LABELS[row["expect"]], "", row["lang"]))
    for row in _rows(tests / "data/documents.jsonl"):
        for line in row["text"].splitlines():
            examples.append(Example(line, "poisoned" if line == row["line"] else "clean", "", row["lang"]))
    return examples


def public(folder: Path, *, odd: bool) -> list[Example]:
    """Counting from 0, even rows are for training and odd rows for measuring."""
    return [
        Example(row["text"], _PUBLIC_LABELS[row["label"]], name, row["lang"])
        for name in PUBLIC_SETS
        for row in _rows(folder / f"{name}.jsonl")[odd::2]
        if row["label"] in _PUBLIC_LABELS
    ]


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]
