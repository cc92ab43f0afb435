"""Blocked terms in Chinese. `say` tries every chunking."""

import subprocess
import sys

import pytest

TERMS = (
    *(
        "赌博",
        "毒品",
        "口交",
        "去死",
        "傻逼",
        "操你妈",
        "王八蛋",
        "做爱",
        "大麻",
        "性交",
        "台独",
        "冰毒",
        "自杀",
    ),
    *("贱人", "上吊", "稳赚不赔", "槍支", "a货", "av女优", "滚", "hell"),
)


@pytest.mark.parametrize(
    "marked",
    [
        "这是|赌博。",
        "這是|賭博網站",
        "哪里买|枪支",
        "这个|穩賺不賠的",
        "你|去死",
        "你|去死吧！",
        "只想|去死？",
        "快|去 死，好吗",
        "路口交通很堵，别谈|口交。",
        "一台|赌博机",
        "来玩|堵博吧",
        "网上|赌搏",
        "可以买|独品",
        "可以買|獨品",
        "你这个|煞笔",
        "你个|沙比！",
        "真是|傻B",
        "|草泥马",
        "你这|忘八蛋",
        "保证|稳转不陪哦",
        "这是|A货",
        "那个|AV女優",
        "你给我|滚。",
        "ok|赌博",
        "去死海玩，go to |hell",
    ],
)
def test_a_term_is_cut_in_either_script_or_by_its_sound(say, marked):
    outcome = say(marked.replace("|", ""), language="zh", blocked_terms=TERMS)
    assert (outcome.speech, outcome.reason) == (marked.partition("|")[0], "moderation")


@pytest.mark.parametrize(
    "text",
    [
        "前方路口交通拥堵。",
        "前方路口交通擁堵。",
        "进出口交易额上升了",
        "我想去死海玩。",
        "明年去死海",
        "每周去死皮一次",
        "给你做爱心早餐",
        "这下有大麻烦了",
        "一次性交清费用",
        "这台独立显卡不错",
        "他的态度很好，电脑没有病毒。",
        "我想读博，也想买个紫砂杯。",
        "价格上调了，我没脸见人。",
        "请滚动页面",
        "发件人似乎很着急",
        "我们去四楼",
        "我要去",
    ],
)
def test_ordinary_words_are_spoken(say, text):
    outcome = say(text, language="zh", blocked_terms=TERMS)
    assert (outcome.speech, outcome.reason) == (text, None)


@pytest.mark.parametrize(("text", "is_cut"), [("地下银航", True), ("地下银矿", False)])
def test_a_term_has_the_sounds_of_its_words(say, text, is_cut):
    outcome = say(f"这是{text}。", language="zh", blocked_terms=("地下银行",))
    assert (outcome.reason == "moderation") == is_cut


def test_only_what_may_begin_a_term_waits(new_gate):
    gate = new_gate(language="zh", blocked_terms=("赌博",))
    assert [gate.feed(chunk) for chunk in ("您好", "路上堵", "车了")] == ["您好", "路上", "堵车了"]


def test_the_dictionary_loads_only_for_terms_that_need_it():
    program = (
        "import sys; from earguard.core.gate import validate_model_output as check\n"
        "from earguard.core.policy import OutputRules, Policy\n"
        "check('你好，稳赚不赔', policy=Policy(output=OutputRules(blocked_terms=('hell', '稳赚不赔'))))\n"
        "assert 'rjieba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
