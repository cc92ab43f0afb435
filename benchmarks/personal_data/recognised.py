"""The share of values hidden in a file that transcribe.py wrote.

uv run python benchmarks/personal_data/recognised.py FILE [--show]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from cases import harmless, lines, recognised_value, score

from earguard import find_pii, mask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each row that fails")
    options = parser.parse_args()
    counted, total = Counter[str](), Counter[str]()
    for row in map(json.loads, lines(options.file)):
        case = recognised_value(row) if row["kind"] else harmless(row["text"])
        counts = score([case], lambda text: [(span.start, span.end) for span in find_pii(text)])
        for name in (f"{row['kind']} hidden", "all hidden") if row["kind"] else ("harmless rows masked",):
            counted[name] += counts
            total[name] += 1
        if options.show and counts != bool(row["kind"]):
            print(row["kind"], row["text"], mask(row["text"]), sep=" | ")
    for name in sorted(total):
        print(f"{name}: {counted[name]}/{total[name]}")


if __name__ == "__main__":
    main()
