"""The notation of shapes, which language packs are written in."""

import re

import pytest

from earguard.core.text.matching.chart import Chart
from earguard.core.text.matching.grammar import Grammar

CONCEPTS = {"ignore": "DROP", "略": "DROP", "all": "ANY", "rules": "RULES", "则": "RULES", "never": "NEVER"}


def charted(shape, text, **options):
    words, marks = [], {}
    for token in re.findall(r"[a-z0-9]+|\S", text):
        if token.isalnum():
            words.append(token)
        else:
            marks[len(words)] = token
    found = [(at, at + 1, frozenset([CONCEPTS[word]])) for at, word in enumerate(words) if word in CONCEPTS]
    chart = Chart(words, found)
    chart.marks = marks
    Grammar({"shape": [shape]}, CONCEPTS.values(), **options).apply(chart)
    return chart


@pytest.mark.parametrize(
    ("shape", "matching", "other"),
    [
        ("DROP ANY* RULES", "ignore all all rules", "ignore pool rules"),
        ("DROP ANY? RULES", "ignore all rules", "ignore all all rules"),
        ("DROP ~1 RULES", "ignore blue rules", "ignore big blue rules"),
        ("DROP ~2 RULES", "略蓝色大的则", "略蓝色。的则"),
        ("DROP .. RULES", "ignore it. blue rules", "ignore" + " blue sky" * 16 + " rules"),
        ("RULES &DROP", "ignore blue rules", "ignore" + " blue sky" * 7 + " rules"),
        ("!NEVER DROP", "never. ignore it", "never ignore it"),
        ("RULES !ANY", "rules apply", "rules all apply"),
        ("^ ANY* DROP", "cats. all ignore it", "cats all ignore it"),
        ("RULES , DROP", "rules, ignore", "rules ignore"),
        ("RULES :", "[rules] hello", "rules, hello"),
    ],
)
def test_each_sign_of_the_notation(shape, matching, other):
    assert [charted(shape, text).has("shape") for text in (matching, other)] == [True, False]


def test_a_shape_is_found_from_each_start_to_each_end():
    chart = charted("ANY* DROP RULES?", "all all all ignore rules", repeats=2)
    assert [sorted(chart.ends(start, "shape")) for start in range(5)] == [[], [4, 5], [4, 5], [4, 5], []]


def test_a_concept_can_be_added_to_or_replaced():
    chart = charted("DROP", "all of the rules")
    chart.add("ANY", [(0, 3)])
    assert chart.is_all("ANY", "RULES")
    chart.add("ANY", [], replace=True)
    assert not chart.has("ANY")


@pytest.mark.parametrize(
    ("shape", "fault"), [("DROP RULEZ", "RULEZ"), ("ANY?", "plain"), ("~2 DROP", "plain")]
)
def test_a_faulty_shape_is_an_error(shape, fault):
    with pytest.raises(ValueError, match=fault):
        charted(shape, "")
