import pytest

from earguard.core.languages import topic
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.phrases import Phrases


@pytest.mark.parametrize("phrase", ["put it aside", "put it to bed", "put aside", "put to bed", "忽 略"])
def test_a_word_list_stands_for_its_choices(phrase):
    phrases, words = Phrases([("drop", "put it? aside|to_bed\n忽略, ")]), phrase.split()
    assert phrases.find(["so", *words, "now"]) == [(1, len(words) + 1, {"drop"})]
    assert phrases.find(words[:-1]) == phrases.find([words[0], "it", "it", words[-1]]) == []


def test_phrases_that_share_words_keep_their_own_labels():
    phrases = Phrases([("off", "turn|switch it? off"), ("on", "turn on|it"), ("it", "turn it, it")])
    assert phrases.find(["turn", "it", "off"]) == [(0, 2, {"on", "it"}), (0, 3, {"off"}), (1, 2, {"it"})]
    assert phrases.find(["switch", "on"]) == []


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
        ("DROP .. RULES", "ignore it. blue rules", "ignore" + " blue sky" * 16 + " rules"),
        ("RULES &DROP", "ignore blue rules", "ignore" + " blue sky" * 7 + " rules"),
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
    assert ["shape" in chart.concepts for chart in charts] == [True, False]


def test_a_misspelled_concept_is_an_error():
    with pytest.raises(ValueError, match="RULEZ"):
        Grammar({"shape": ["DROP RULEZ"]})
