"""Whole exchanges, played through a vault as a session does: does each value reach its tool, and only there?

    uv run python benchmarks/personal_data/exchanges.py FILE [--show]

Each line of FILE has `turns` (each with `agent` and `caller`), the `values` that tools should get (each with
`kind` and `value`), and strings that the model should `keep` seeing. A tool is taken to get the tokens of a
kind that the model saw last. Values are compared by their letters and digits, and e-mail addresses whole.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from earguard.core.pii import TOKEN, Vault
from earguard.core.text.text import read

# So much of a value in a row, left in what the model sees, is a leak.
TELLING = 4
NEVER_SEEN = ("CARD", "CVV", "OTP", "SECRET")
Exchange = dict[str, Any]


def plain(kind: str, value: str) -> str:
    if kind == "EMAIL":
        return value.lower()
    return re.sub(r"[\W_]", "", value.partition("x")[0] if kind == "PHONE" else value).upper()


def play(exchange: Exchange) -> tuple[list[str], Vault]:
    """What the model sees of each of the caller's turns, and the vault at the end."""
    vault, dictation, seen = Vault(), None, []
    for turn in exchange["turns"]:
        heard = vault.hear(turn["caller"], owner="caller", asked=turn["agent"], dictation=dictation)
        vault, dictation = heard.vault, heard.dictation
        seen.append(heard.text)
    return seen, vault


def is_leaked(kind: str, value: str, seen: list[str], keep: list[str]) -> bool:
    text = " | ".join(seen)
    for kept in keep:
        text = text.replace(kept, "|")
    text = TOKEN.sub("|", text)
    forms = [*(run.said for run in read(text).numbers), *re.sub("[:.,$-]", "", text).upper().split()]
    value = plain("", value.partition("@")[0])
    size = min(len(value), TELLING if kind != "EMAIL" else len(value))
    return any(value[at : at + size] in form for at in range(len(value) - size + 1) for form in forms)


def outcomes(exchange: Exchange, seen: list[str], vault: Vault) -> Iterator[str]:
    tokens = dict.fromkeys(reversed(TOKEN.findall(" ".join(seen))))
    latest_first = [entry for token in tokens if (entry := vault.get(token))]
    kinds = Counter(value["kind"] for value in exchange["values"])
    for value in exchange["values"]:
        kind, meant = value["kind"], plain(value["kind"], value["value"])
        given = [entry for entry in latest_first if entry.kind == kind][: kinds[kind]]
        sure = [plain(kind, entry.value) for entry in given if not entry.is_unsure]
        all_meant = {plain(kind, each["value"]) for each in exchange["values"] if each["kind"] == kind}
        if meant in sure:
            yield "exact"
        else:
            yield "wrong" if set(sure) - all_meant else "asked again" if len(given) > len(sure) else "missed"
        if is_leaked(kind, meant if kind != "EMAIL" else value["value"], seen, exchange["keep"]):
            yield "leaked card, code or secret" if kind in NEVER_SEEN else "leaked other"
    for kept in exchange["keep"]:
        yield "kept" if any(kept in text for text in seen) else "masked by mistake"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each exchange that has a fault")
    options = parser.parse_args()
    exchanges = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line]
    counts: Counter[str] = Counter()
    for exchange in exchanges:
        seen, vault = play(exchange)
        counts.update(found := list(outcomes(exchange, seen, vault)))
        if options.show and (faults := set(found) - {"exact", "kept"}):
            print(", ".join(sorted(faults)), [f"{entry.token} {entry.value}" for entry in vault.entries])
            for turn, text in zip(exchange["turns"], seen, strict=True):
                print(f"    {turn['agent']} > {turn['caller']} > {text}")
    values, keep = (sum(len(exchange[key]) for exchange in exchanges) for key in ("values", "keep"))
    print(f"{len(exchanges)} exchanges, {values} values, {keep} strings to keep")
    for name in ("exact", "wrong", "asked again", "missed", "leaked card, code or secret", "leaked other"):
        print(f"{name:28}{counts[name]:5}{counts[name] / max(values, 1):8.1%}")
    print(f"{'masked by mistake':28}{counts['masked by mistake']:5} of {keep}")


if __name__ == "__main__":
    main()
