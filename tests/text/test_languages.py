import pytest

from earguard import Guard, OpenAIUpstream, Policy, PolicyError, load_policy

APOLOGIES = {"Sorry": "en", "抱歉": "zh"}


async def languages_spoken(model, policy, *turns):
    """The model says nothing, so each reply is earguard's own apology."""
    spoken = []
    async with Guard(policy, OpenAIUpstream(model.url, "any")) as guard:
        session = guard.session("call")
        for turn in turns:
            model.reply([])
            speech = "".join([text async for text in session.hear(turn)])
            spoken += [code for opening, code in APOLOGIES.items() if opening in speech]
    return spoken


@pytest.mark.parametrize(
    "answer", ["482913", "BK-48213", "XKQ", "ABC123", "four one five", "jo@example.com", "OK", "b k 4 8"]
)
async def test_a_bare_code_or_number_never_changes_the_language(model, answer):
    assert await languages_spoken(model, Policy(), "我想查一下订单", answer) == ["zh", "zh"]


async def test_mandarin_numerals_alone_leave_the_call_in_english(model):
    assert await languages_spoken(model, Policy(), "I need some help", "四八二九") == ["en", "en"]


async def test_the_language_follows_the_callers_words(model):
    assert await languages_spoken(model, Policy(), "你好", "Can we speak English?") == ["zh", "en"]


async def test_a_language_that_is_not_enabled_is_not_spoken(model):
    assert await languages_spoken(model, Policy(languages=("en",)), "你好") == ["en"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("languages: [en, fr]", r"languages\[1\].*unknown language"),
        ("languages: [zh]", "en isn't enabled; add it to languages, or use zh here"),
        ("languages: []", "languages"),
    ],
)
def test_a_policy_must_enable_languages_that_exist(tmp_path, rules, message):
    path = tmp_path / "earguard.yaml"
    path.write_text(f"prompt_firewall:\n  {rules}\n")
    with pytest.raises(PolicyError, match=message):
        load_policy(path)
