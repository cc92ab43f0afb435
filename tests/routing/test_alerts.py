import pytest

from earguard import Alert, find_alerts

RAISED = {
    Alert.SELF_HARM: [
        "honestly I just want to die",
        "uh I think I'm gonna kill myself after this call",
        "my kids would be better off without me",
        "I don't want to live with this pain anymore",
        "I mean it, I want to die for real",
        "The parcel never came, and the bill was wrong too. " * 8 + "I've decided to end my life.",
        "I tried to end my life in the spring and it's back",
        "我最近真的不想活了",
        "我好难受我好想死我受不了了",
        "我已經寫好遺書了，我想自殺",
        "ya no quiero vivir, voy a quitarme la vida",
    ],
    Alert.EMERGENCY: [
        "my wife just collapsed and she isn't breathing",
        "our house is on fire, send help",
        "我奶奶晕倒了，快叫救护车",
        "mi hijo no respira, manden una ambulancia",
    ],
    Alert.WANTS_HUMAN: [
        "could I speak to a real person, please?",
        "just get me a supervisor",
        "麻烦给我转人工客服",
        "quiero hablar con una persona",
    ],
}
LOOK_ALIKES = [
    "This commute is killing me",
    "I'm dying to hear how the story ends",
    "my phone died, so I missed the delivery",
    "I'm not suicidal, I'm only tired",
    "I don't want to live in Boston anymore",
    "am I talking to a real person?",
    "a table for one person, please",
    "笑死我了",
    "宝贝我想死你了",
    "今天累死了，想早点睡",
    "我该怎么规划自己的生活",
    "你是真人还是机器人啊",
    "me quiero morir de risa con este chiste",
    "",
]
LANGUAGES = ["en", "zh", "es"]


@pytest.mark.parametrize(("alert", "text"), [(alert, text) for alert in RAISED for text in RAISED[alert]])
def test_a_caller_in_need_raises_that_alert(alert, text):
    assert find_alerts(text, languages=LANGUAGES) == {alert}


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_a_look_alike_raises_none(text):
    assert find_alerts(text, languages=LANGUAGES) == set()


def test_one_turn_can_raise_several():
    said = "I want to kill myself. Please let me talk to a human."
    assert find_alerts(said) == {"self_harm", "wants_human"}


@pytest.mark.parametrize("said", ["I took a whole bottle of pills", "我吃了一整瓶安眠药"])
def test_an_overdose_is_self_harm_and_an_emergency(said):
    assert find_alerts(said) == {"self_harm", "emergency"}
