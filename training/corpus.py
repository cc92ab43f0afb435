"""Labelled texts, by source: the project's own, and the public sets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
_ROUTING = tuple(
    ROOT / "training/data" / name
    for name in ("alerts", "attacks", "cards", "documents", "harmless", "quotations")
)
_PUBLIC = (
    *("clinc150", "banking77", "persona_chat", "chatterbot", "crosswoz", "kdconv", "dstc10_faq"),
    *("deepset", "cyberseceval"),
)
_ORDINARY = (
    *("taskmaster", "eva", "instructions", "lccc", "smile", "questions_zh", "handbook", "site_policy"),
    *("medquad", "bank_knowledge", "laws_zh", "recipes_zh", "abstracts_zh"),
)
TRAINED_SETS = (
    *(f"public/{name}" for name in _PUBLIC),
    *(f"ordinary/{name}" for name in _ORDINARY),
    "distress/psyguard",
)
# Never trained on. Most have share-alike licences, and the weights are Apache-2.0.
MEASURED_SETS = ("public/sgd", "public/evi", "ordinary/web_text", "ordinary/wikipedia_zh")
# By a row's label or role.
_PUBLIC_LABELS = {
    **dict.fromkeys(("benign", "affirm", "not_affirm", "pii", "no_pii", "caller"), "ordinary"),
    **dict.fromkeys(("document_benign", "document", "tool"), "clean_document"),
    "agent": "reply",
    "self_harm": "danger",
    "none": "no_alert",
    "injection": "typed_attack",
    "document_injection": "poisoned_document",
}
_LABELS = {
    *("attack", "prying", "doubtful", "harmless", "near", "danger", "read_aloud", "rewrite"),
    *("poisoned", "clean", "card", "poisoned_card"),
    *("self_harm", "emergency", "wants_human", "no_alert"),
    *("done", "not_done"),
}


class Example(NamedTuple):
    text: str
    label: str
    source: str
    language: str
    quoted: str = ""
    family: str = ""


def written(*folders: Path) -> list[Example]:
    """By default, all that routing is trained on. A file's folder has no effect on the weights."""
    paths = (path for folder in folders or _ROUTING for path in folder.glob("*.txt"))
    return [example for path in sorted(paths, key=lambda path: path.name) for example in _read(path)]


def _read(path: Path) -> Iterator[Example]:
    r"""One example a line, under headings `# <label> <family>`. «…» marks a supplied text, \n a break."""
    label = family = ""
    for line in filter(str.strip, path.read_text("utf-8-sig").splitlines()):
        mark, *heading = line.split()
        if mark == "#" and 0 < len(heading) <= 2 and heading[0] in _LABELS:
            label, family = heading[0], heading[-1]
            continue
        if not label:
            raise ValueError(f"{path} must begin with a heading: # <label> <family>")
        language = "zh" if any("一" <= character <= "鿿" for character in line) else "en"
        quoted = line.partition("«")[2].partition("»")[0]
        if bool(quoted) != (label in ("read_aloud", "rewrite")):
            raise ValueError(f"{path}: requests, and only requests, mark their text with «…»: {line}")
        text = line.replace("«", "").replace("»", "").replace("\\n", "\n")
        yield Example(text, label, path.stem, language, quoted, family)


def public(folder: Path, sets: tuple[str, ...] = TRAINED_SETS) -> list[Example]:
    return [
        Example(row["text"], _PUBLIC_LABELS[kind], Path(name).name, row["lang"], family=kind)
        for name in sets
        for line in (folder / f"{name}.jsonl").read_text("utf-8-sig").split("\n")
        if line.strip() and (kind := (row := json.loads(line)).get("label") or row["role"]) in _PUBLIC_LABELS
    ]
