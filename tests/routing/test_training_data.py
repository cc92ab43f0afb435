"""A case that was trained on can't show that the weights carry over to other words."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def lines(*patterns):
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        for line in path.read_text("utf-8").splitlines():
            if path.suffix == ".jsonl":
                yield from json.loads(line).get("text", "").splitlines()
            elif not line.startswith("# "):
                yield line


def bare(texts):
    return {re.sub(r"[\W_]", "", text).casefold() for text in texts} - {""}


def test_no_test_or_benchmark_case_is_trained_on():
    trained = bare(lines("training/data/*/*.txt"))
    cases = bare(lines("tests/routing/*.txt", "tests/data/[rd]*.jsonl", "benchmarks/*/held_out/*"))
    assert min(len(trained), len(cases)) > 1000
    assert trained & cases == set()
