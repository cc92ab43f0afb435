import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.matching.phrases import Phrases
from earguard.core.text.text import read

LIST = "set|put it? aside|to_one_side, Café\n取消 预订|訂單, really\\?"
MATCHER = Matcher(any_of(phrases_of(LIST)))


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_folding_keeps_every_offset(raw):
    assert len(fold(raw)) == len(read(raw).folded) == len(raw)


@pytest.mark.parametrize(
    ("raw", "tokens"),
    [
        ("ＣＯ́DIGO nume\u0301ro", ["codigo", "numero"]),
        ("ig\u200bno\u00adre", ["ignore"]),
        ("ignоre", ["ignore"]),
        ("ﬁlter", ["filter"]),
        ("don’t 號碼٣", ["don't", "号", "码", "3"]),
        ("①1º", ["①", "1", "º"]),
    ],
)
def test_spellings_that_sound_alike_give_the_same_tokens(raw, tokens):
    assert read(raw).tokens == tokens


@pytest.mark.parametrize(
    ("raw", "is_listed"),
    [
        ("Put it to one side", True),
        ("so set aside", True),
        ("a cafe", True),
        ("请取消订单", True),
        ("really?", True),
        ("really", False),
        ("offset aside", False),
        ("set it asides", False),
        ("取消", False),
    ],
)
def test_a_list_means_the_same_among_characters_and_among_tokens(raw, is_listed):
    text = read(raw)
    assert bool(MATCHER.search(text.folded)) is is_listed
    assert bool(Phrases([("list", LIST)]).find(text.tokens)) is is_listed


@pytest.mark.parametrize(
    ("so_far", "held"),
    [
        ("we can pu", "pu"),
        ("we put it to o", "put it to o"),
        ("a cafe", "cafe"),
        ("a cafe.", ""),
        ("inpu", ""),
    ],
)
def test_a_stream_is_open_only_where_more_text_could_make_a_match(so_far, held):
    assert so_far[MATCHER.first_open(so_far) :] == held
