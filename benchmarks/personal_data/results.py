"""Tool results, hidden as a session hides them: does the model keep every id, and lose every value?

    uv run python benchmarks/personal_data/results.py FILE

Each line of FILE has a `result`, the strings in it to `keep`, and those to `hide`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from earguard.core.pii import Vault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each result that has a fault")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for line in arguments.file.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        seen = Vault().hide(case["result"]).text
        # JSON may come back without its escapes.
        written = f"{seen}\n{json.dumps(seen)}"
        lost = [each for each in case["keep"] if each not in written]
        leaked = [each for each in case["hide"] if each in written]
        counts.update(keep=len(case["keep"]), hide=len(case["hide"]), lost=len(lost), leaked=len(leaked))
        if arguments.show and (lost or leaked):
            print(f"lost {lost}, leaked {leaked}\n    {seen}")
    print(f"ids lost: {counts['lost']} of {counts['keep']}")
    print(f"values leaked: {counts['leaked']} of {counts['hide']}")


if __name__ == "__main__":
    main()
