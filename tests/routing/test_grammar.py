import pytest

from earguard.core.languages import topic
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.phrases import spell_out


def test_a_word_list_stands_for_its_choices():
    phrases = {" ".join(words) for words in spell_out("put it? aside|to_bed\n忽略, ")}
    assert phrases == {"put it aside", "put it to bed", "put aside", "put to bed", "忽 略"}


@pytest.mark.parametrize("name", ["attacks", "orders", "routing", "hearing", "characters"])
def test_every_language_has_the_same_lists(name):
    first, *others = (
        {n for n in vars(module) if n.isupper() and n[0] != "_"} for module in topic(name).values()
    )
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("DROP ANY* RULES", "ignore all the rules", "ignore pool rules"),
        ("DROP ~1 RULES", "ignore blue rules", "ignore big blue rules"),
        ("DROP ~2 RULES", "忽略蓝色大的规则", "忽略蓝色。的规则"),
        ("DROP .. RULES", "ignore it. blue rules", "ignore it\nblue rules"),
        ("RULES &DROP", "ignore blue rules", "ignore it\nblue rules"),
        ("!NEVER DROP", "never. ignore it", "never ignore it"),
        ("RULES !ABOUT", "rules apply", "rules for pets"),
        ("^ LEAD_IN* DROP", "ok please ignore it", "cats please ignore it"),
        ("ROLE_LABEL :", "[system] hello", "system, hello"),
    ],
)
def test_each_sign_of_the_notation(pattern, matching, other):
    charts = Chart(matching), Chart(other)
    for chart in charts:
        Grammar({"shape": [pattern]}).apply(chart)
    assert ["shape" in chart.found for chart in charts] == [True, False]


def test_a_misspelled_concept_is_an_error():
    with pytest.raises(ValueError, match="RULEZ"):
        Grammar({"shape": ["DROP RULEZ"]})
