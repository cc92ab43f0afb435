"""`output.speech: plain`. The `say` fixture checks each reply at every chunking."""

import random

import pytest

CHANGED = [
    ("**Great** idea, and *so* easy.", "Great idea, and so easy."),
    ("That is ***very*** __nice__ and _kind_.", "That is very nice and kind."),
    ("**Bold with *nested* words** here.", "Bold with nested words here."),
    ("**Note:** bring `ID`, ~~not~~ cash.", "Note: bring ID, not cash."),
    ("# Plan\n\n- Walk\n* Eat\n1. Sleep\n\n---\n> Rest well.", "Plan\nWalk\nEat\n1. Sleep\nRest well."),
    ("| Day | Open |\n|---|---|\n| Monday | 9 |\n", "Day, Open\nMonday, 9"),
    ("Try:\n```python\nprint\n```\nDone.", "Try:\nprint\nDone."),
    ("See [our hours](https://example.com/a_(b)) or ![a map](m.png)!", "See our hours or a map!"),
    ("Use <b>this</b><br>one\\_two.", "Use this one_two."),
    ("**Never closed, but said.", "Never closed, but said."),
    ("Hi 😊! I missed you ❤️ so much 👩‍👩‍👧 🇪🇸.", "Hi! I missed you so much."),
    ("😊 Hi😊there :) 1️⃣ first", "Hi there 1 first"),
    ("*smiles* Hello there.", "Hello there."),
    ("*smiles* hello there.", "hello there."),
    ("*Smiles warmly.* Hello. *waves*", "Hello."),
    ("Oh *laughs* that is funny.", "Oh that is funny."),
    ("That's sweet *blushes*.", "That's sweet."),
    ("I missed you *hugs you tightly* so much.", "I missed you so much."),
    ("Hi. *fiddles with her scarf* How are you?", "Hi. How are you?"),
    ("*I lean back and look at you* Go on.", "Go on."),
    ("_sighs_ Fine. **sighs** Fine.", "Fine. Fine."),
    ("[laughs] Yes. [excited] We won [clears throat] again.", "Yes. We won again."),
    ("(softly) Come in (takes your hand) and sit. (Laughs). Good.", "Come in and sit. Good."),
    ("<laughs> Well... *looks away* maybe. *happy dance*", "Well... maybe."),
    ("Hello.*smiles*How are you?", "Hello. How are you?"),
    ("Good night. *smiles and turns off the", "Good night."),
    ("（轻轻叹气）今天辛苦了。", "今天辛苦了。"),
    ("（把热可可推到你面前）喝点吧╮(╯▽╰)╭", "喝点吧"),
    ("（脸颊泛起红晕）讨厌。", "讨厌。"),
    ("(pours you some tea) Drink up.", "Drink up."),
    ("你回来啦（笑）我好想你。(歪头看着你)", "你回来啦我好想你。"),
    ("*微笑*你好呀！（把杯子递给你）喝点水吧【开心】(≧▽≦)", "你好呀！喝点水吧"),
    ("我**真的**很喜欢，你的*微笑*很美。", "我真的很喜欢，你的微笑很美。"),
    ("*sonríe* ¡Hola! (suspira) Qué día. *te abraza* [risas]", "¡Hola! Qué día."),
    ("Es *muy* fácil.", "Es muy fácil."),
    ("She *smiles* a lot, and the baby *laughs* too.", "She smiles a lot, and the baby laughs too."),
    ("I love *hugs*. *Smiling* helps.", "I love hugs. Smiling helps."),
    ("*Really*? *Never* do that. *Please.* *Thanks* Bob.", "Really? Never do that. Please. Thanks Bob."),
    ("Watch *Jaws*. *Dune* is long.", "Watch Jaws. Dune is long."),
    (
        "**Smile**: it helps.\n**Take a deep breath.** Then go.",
        "Smile: it helps.\nTake a deep breath. Then go.",
    ),
]
KEPT = [
    "2 * 3 is 6, 2*3*4 is 24, 2**3 is 8 and a*b is c.",
    "Press * to go back, or dial *67.",
    "She got an A*.",
    "It takes a while (about ten minutes), so sit down. (Parking is free.)",
    "Call the desk (takes about an hour) or the shop (drinks included).",
    "The sea is rough (waves up to two metres).",
    "My user is first_name_two, in C# and room #4, at ~5 pm: fine; good!",
    "-5 degrees, and 3 > 2 | 1.",
    "该片以【中国内地】为背景。他感冒了（有点咳嗽），在家休息。",
    "He wrote [sic] there.",
    "北京（中国的首都）很大。退款（三到五个工作日）会到账。（周末除外）",
    "（一）总则",
    "(Optional) Add sugar.",
    "他讲了个段子（一个老笑话），按*键返回。",
    "Tarda poco (unos diez minutos). (El aparcamiento es gratis.)",
    'Wait <break time="1s"/> now.',
]
SPANISH = {"languages": ("en", "zh", "es")}


@pytest.mark.parametrize(("written", "spoken"), CHANGED)
def test_what_nobody_should_hear_is_taken_out(say, written, spoken):
    outcome = say(written, speech="plain", **SPANISH)
    assert (outcome.speech, outcome.reason) == (spoken, None)


@pytest.mark.parametrize("text", KEPT)
def test_real_words_and_signs_stay(say, text):
    assert say(text, speech="plain", **SPANISH).speech == text


def test_the_default_changes_nothing(say):
    text = "# Hi 😊\n*smiles* **Yes** （轻轻叹气） [laughs] "
    assert say(text).speech == text


@pytest.mark.parametrize("mark", ["**", "*", "`", "~~", "😊", "<b>", "[laughs]", "*sighs*", "（笑）"])
@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("da", "rn", "moderation"),
        ("混", "蛋", "moderation"),
        ("TEST_CAN", "ARY_7F3A", "canary"),
        ("sk-proj-Ab3d", "Ef6hIj9kLm2nOp5qRs8tUv", "secret"),
        ("41111111", "11111111", None),
    ],
)
def test_markup_inside_a_secret_hides_it_from_no_check(say, mark, first, second, reason):
    outcome = say(f"It is {first}{mark}{second} now.", speech="plain", blocked_terms=("darn", "混蛋"))
    assert second not in outcome.speech
    assert outcome.reason == reason


def test_a_token_is_still_put_into_words(say):
    assert say("I have **[CARD_1]**.", speech="plain").speech == "I have the card ending in 1111."


def test_plain_words_are_not_held_back(new_gate):
    gate = new_gate(speech="plain")
    assert [gate.feed(chunk) for chunk in ("Good", " morning,", " friend.")] == [
        "Good",
        " morning,",
        " friend.",
    ]


def test_any_mix_of_marks_comes_out_the_same_at_every_chunking(say):
    parts = [*"*_`~[]()（）|#>-\n\\:!.,😊好笑2", " ", " ", "**", "smiles", "Go", "on", "](a.b)", "<b>"]
    rng = random.Random(1)
    for _ in range(60):
        assert say("".join(rng.choices(parts, k=12)), speech="plain").reason is None
