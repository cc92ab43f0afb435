"""Passing over a text's counts changes no answer."""

from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from earguard.core.pii import Vault, find_pii
from earguard.core.pii.counts import runs_unless_counts
from earguard.core.text.numbers import read_folded

ENGLISH = "cvv pin is call code for to oh one twelve fives fournine 5 15 123 1984 4.5 minutes pm please now ,"
MANDARIN = (
    "验证码 安全码 身份证后四位 房间 是 要 吧 一 零 十 5 15 123 1984 20-50 4.5 个 年 元 号 以上 谢谢 ，"
)
TEXTS = st.one_of(
    st.lists(st.sampled_from(ENGLISH.split()), max_size=7).map(" ".join),
    st.lists(st.sampled_from(MANDARIN.split()), max_size=7).map("".join),
)
QUESTIONS = st.sampled_from(["", "What is the CVV?", "请说验证码", "The last four of your social?"])


@pytest.mark.parametrize(
    "text", ["wake me in 15 minutes please", "oh, that's nice", "找一家评分4.5分以上的酒店", "他1984年出生"]
)
def test_counts_are_not_read(text):
    assert runs_unless_counts(text, "") == []


@settings(derandomize=True, max_examples=600, deadline=None)
@given(TEXTS, QUESTIONS)
@example("身份证后四位1984年以上", "")
@example("验证码要要1984年以上", "")
@example("安全码要15以上", "")
@example("code fournine for 123 people now", "")
@example("房间123号", "")
@example("安全码十零以上", "")
@example("房间123号，安全码要15以上", "")
@example("my pin is won to for six", "")
@example("my pin is four fives now", "")
def test_reading_them_gives_the_same_answers(text, asked):
    vault = Vault().hide("cvv 123").vault

    def answers():
        return find_pii(text, asked=asked), vault.hide(text), vault.hear(text, owner="ann", asked=asked)

    skimmed = answers()
    with (
        patch("earguard.core.pii.counts._may_be_more", return_value=True),
        patch("earguard.core.pii.find.has_one_digit", return_value=False),
        patch("earguard.core.pii.reading.has_one_digit", return_value=False),
    ):
        assert runs_unless_counts(text, asked) == read_folded(text)
        assert skimmed == answers()
