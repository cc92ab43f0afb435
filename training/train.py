# /// script
# requires-python = ">=3.11"
# dependencies = ["earguard", "scikit-learn>=1.5,<2"]
#
# [tool.uv.sources]
# earguard = { path = "..", editable = true }
# ///
"""Rebuild the learned weights: uv run training/train.py DATA_FOLDER"""

import argparse
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path
from unicodedata import east_asian_width

import corpus
from fitting import HEADS, fit_head
from fitting_alerts import fit_alerts
from fitting_claims import fit_claims
from fitting_splitter import fit_splitter

TARGET = corpus.ROOT / "src/earguard/data/weights"
_LINE_WIDTH = 110


def table(weights: Mapping[str, int]) -> Iterator[str]:
    """The lines that `earguard.data.read_weights` reads."""
    ranked = sorted(weights, key=lambda feature: (-weights[feature], feature))
    for weight, features in groupby(ranked, weights.__getitem__):
        line = str(weight)
        for feature in features:
            if _width(f"{line},{feature}") > _LINE_WIDTH:
                yield line
                line = str(weight)
            line += f",{feature}"
        yield line


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public sets; see training/README.md")
    examples = corpus.written() + corpus.public(parser.parse_args().data)
    with ProcessPoolExecutor(1) as pool:
        splitter = pool.submit(fit_splitter, examples)
        tables = {head.scorer.table: fit_head(head, examples) for head in HEADS}
        tables |= fit_alerts(examples) | fit_claims(examples) | splitter.result()
    for name, weights in tables.items():
        (TARGET / f"{name}.txt").write_text("\n".join([*table(weights), ""]), "utf-8", newline="\n")
        print(f"{name}: {len(weights)} weights")


if __name__ == "__main__":
    main()
