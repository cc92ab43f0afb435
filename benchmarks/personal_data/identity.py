"""How well `hide: [NAME, ADDRESS, BIRTH_DATE]` keeps those from the model, on labelled caller turns.

    python benchmarks/personal_data/identity.py FILE.jsonl [--show]

A row has `lang`, `group` (answer, introduction or none), `agent` (what was asked), `caller`, `values` (each a
`kind` and its `text` in the turn) and `keep` (words that must stay). A value is missed if any word
of it is left.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from earguard import Policy
from earguard.core.pii import TOKEN, Search, Vault

KINDS = ("NAME", "ADDRESS", "BIRTH_DATE")
WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")


def seen_by_model(row: dict[str, Any]) -> str:
    policy = Policy(hide=KINDS, languages=tuple(dict.fromkeys(("en", "zh", row["lang"]))))
    return Vault().hear(row["caller"], owner="caller", asked=row["agent"], search=Search.of(policy)).text


def outcomes(row: dict[str, Any], seen: str) -> Iterator[tuple[str, bool]]:
    left, outside = Counter(WORD.findall(TOKEN.sub(" ", seen))), row["caller"]
    for value in row["values"]:
        outside = outside.replace(value["text"], " ", 1)
    # A value's word may also stand elsewhere in the turn.
    leaked = left - Counter(WORD.findall(outside))
    for value in row["values"]:
        yield f"{row['group']}: {value['kind']} hidden", leaked.keys().isdisjoint(WORD.findall(value["text"]))
    if not row["values"]:
        yield "no value: nothing hidden", not any(f"[{kind}_" in seen for kind in KINDS)
    for words in row["keep"] if row["values"] else ():
        yield "words beside a value kept", words in seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each turn that fails")
    options = parser.parse_args()
    passed, total = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in map(json.loads, options.file.read_text(encoding="utf-8").splitlines()):
        seen = seen_by_model(row)
        for measure, is_right in outcomes(row, seen):
            total[measure, row["lang"]] += 1
            passed[measure, row["lang"]] += is_right
            if options.show and not is_right:
                print(f"{measure} | {row['agent']} | {row['caller']} | {seen}")
    for key in sorted(total):
        print(f"{key[0]} ({key[1]}): {passed[key]}/{total[key]}")


if __name__ == "__main__":
    main()
