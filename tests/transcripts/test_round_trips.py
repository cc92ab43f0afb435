"""Whatever a file holds, what comes out parses as what went in, and has no card."""

import csv
import io
import json
import random

import pytest

from earguard.transcripts import mask_stream

KEYS = ["text", "word", "words", "alternatives", "lexical", "cvv", "value", "note", "", "7", "jo@example.com"]
TEXTS = [
    *[
        "",
        " ",
        "password",
        "And the CVV?",
        "737",
        '"',
        "\\",
        "},",
        "a,b;c\td",
        "😀é",
        "one\ntwo",
        '{"cvv": 737}',
    ],
    *["my card is 4242 4242 4242 4242", 'my password is "a\\b,c"', "电话13800138000", "[1,"],
]


def masked(text, format):
    result = "".join(mask_stream(io.StringIO(text, newline=""), format))
    assert "4242" not in result
    return result


def document(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice([*TEXTS, 737, -1.5e30, None, True])
    items = [document(chance, depth - 1) for _ in range(chance.randrange(5))]
    return items if chance.random() < 0.4 else dict(zip(chance.sample(KEYS, 4), items, strict=False))


def shape(node):
    if isinstance(node, dict | list):
        return type(node), [shape(item) for item in (node.values() if isinstance(node, dict) else node)]
    return str if type(node) in (str, int) else node


@pytest.mark.parametrize("format", ["json", "jsonl", None])
def test_json(format):
    chance = random.Random(1)
    for _ in range(150):
        before = [document(chance, 4), document(chance, 2)]
        text = json.dumps(before, indent=chance.choice([None, 0, 2]), ensure_ascii=chance.random() < 0.5)
        assert shape(json.loads(masked(text, format))) == shape(before), text


@pytest.mark.parametrize("separator", ",;\t")
def test_tables(separator):
    chance = random.Random(1)
    for _ in range(100):
        before = [chance.sample(KEYS[:8], 3), *(chance.choices(TEXTS, k=3) for _ in range(4))]
        csv.writer(file := io.StringIO(), delimiter=separator).writerows(before)
        after = csv.reader(io.StringIO(masked(file.getvalue(), "csv"), newline=""), delimiter=separator)
        assert shape(list(after)) == shape(before), file.getvalue()
