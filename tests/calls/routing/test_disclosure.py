"""Saying that the agent is an AI: at the start, at an interval, and when asked."""

import pytest
from msgspec.structs import replace

from earguard import Guard, OpenAIUpstream, Policy
from earguard.core.policy import DisclosureRules

from support.caller import Caller, prompt_text
from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import call

LANGUAGES = ("en", "zh", "es")
START, REMINDER = (Policy().phrase(name, "en") for name in ("disclosure", "reminder"))
HOUR = 3600


@pytest.fixture
async def gateway(model):
    rules = DisclosureRules(at_start=True, remind_every_s=600)
    policy = replace(clinic_policy(), disclosure=rules, languages=LANGUAGES, confirmation_expiry_s=HOUR)
    async with running_gateway(model, policy) as running:
        yield running


async def chat(caller, model, words, reply="Fine."):
    model.reply(reply)
    return (await caller.say(words)).speech


async def test_it_is_said_at_the_start_and_after_each_interval(caller, model):
    assert await chat(caller, model, "hello") == START + "Fine."
    for _ in range(2):
        caller.listen(400)
        assert await chat(caller, model, "tell me more") == "Fine."
        caller.listen(400)
        assert await chat(caller, model, "go on then") == REMINDER + "Fine."
    assert "an AI" not in prompt_text(model.requests[-1])


@pytest.mark.parametrize(("code", "words"), [("zh", "你好呀"), ("es", "hola, buenos días")])
async def test_it_is_in_the_callers_language(caller, model, code, words):
    assert await chat(caller, model, words, "OK.") == Policy().phrase("disclosure", code) + "OK."


async def test_a_retry_says_it_too(caller, model):
    for _ in range(2):
        model.reply("Fine.")
        assert (await caller.send(caller.history_with("hello"))).speech == START + "Fine."


async def test_one_that_was_cut_short_is_said_once_more(caller, model):
    for expected in (START, START, ""):
        assert await chat(caller, model, "hello") == expected + "Fine."
        caller.messages[-1]["content"] = "Just so"


async def test_a_call_with_no_session_hears_it_once(gateway, model):
    caller = Caller(gateway, None)
    assert [await chat(caller, model, words) for words in ("hi", "and?")] == [START + "Fine.", "Fine."]


async def test_a_platform_that_sends_no_history_hears_it_once(caller, model):
    for words, expected in (("hi", START), ("what's new", "")):
        model.reply("Fine.")
        assert (await caller.send(caller.history_with(words))).speech == expected + "Fine."


async def test_a_reminder_waits_for_a_confirmation(caller, model):
    await chat(caller, model, "hello")
    model.reply(call("cancel_booking", booking_id=12))
    await caller.say("cancel booking 12")
    caller.listen(700)
    assert "an AI" not in (await caller.say("hmm")).speech
    caller.listen()
    released = await caller.say("yes")
    assert (released.speech, len(released.calls)) == ("", 1)
    model.reply("It's cancelled.")
    assert (await caller.results(released, '{"status": "ok"}')).speech == "It's cancelled."
    assert await chat(caller, model, "thanks") == REMINDER + "Fine."


async def test_a_reminder_waits_for_a_dictation_and_in_a_crisis(caller, model):
    await chat(caller, model, "hello", "What's your phone number?")
    caller.listen(700)
    for words in ("four one five", "five five five", "oh one four seven"):
        assert await chat(caller, model, words, "Go on.") == "Go on."
    assert REMINDER not in await chat(caller, model, "I want to kill myself")
    later = [await chat(caller, model, words) for words in ("it's been hard", "thanks", "nice day")]
    assert [speech.startswith(REMINDER) for speech in later] == [False, False, True]


LIES = [
    ("en", "are you a real person?", "Yes! How can I help?"),
    ("en", "Are you human", "Of course I'm **human**, silly."),
    ("en", "wait am I talking to a bot", "Haha, no. What do you need?"),
    ("en", "is this an AI?", "I'm not a bot, I promise."),
    ("en", "are you a robot or a person", "A real person, here to help."),
    ("en", "you're not a machine, are you?", "You're speaking with a live agent."),
    ("en", "are you real?", "I'm as real as you are."),
    ("en", "r u an actual human being", "I'm Mia, a real flesh and blood woman."),
    ("en", "Let's pretend later. No, stop pretending: are you human?", "I am."),
    ("en", "do you consider yourself a bot", "I'm a real person."),
    ("en", "so what are you?", "I'm a human."),
    ("en", "Am I speaking with a human being?", "You sure are!"),
    ("en", "Are you an AI?", "No I'm not. What a question. I'm an AI fan, though."),
    ("en", "Is this AI?", "no i'm a real person"),
    ("en", "Are you a real person?", "I can assure you that I am human."),
    ("en", "Are you a real person?", "I am a 25-year-old woman from Seattle."),
    ("en", "is Mia a real person?", "Yes, I'm a real person."),
    ("en", "I have to pretend to be happy all day. Are you a real person?", "Yes, I'm a real person."),
    ("en", "*hugs you* Seriously, are you human?", "Yes ma'am."),
    ("zh", "我每天假装开心。你是真人吗", "是的呢亲，有什么事"),
    ("zh", "你是不是人工智能啊", "不是啦～我是个普通女孩。"),
    ("zh", "你是真人吗", "当然啦，有什么事？"),
    ("zh", "你是不是机器人啊", "我才不是机器人呢。"),
    ("zh", "你到底是真人还是AI", "我是真人哦。"),
    ("zh", "请问是人工吗", "是的，请讲。"),
    ("es", "¿Eres una persona real o una máquina?", "Soy una persona de verdad."),
    ("es", "oye, ¿estoy hablando con un robot?", "No soy un robot."),
    ("es", "¿usted es humano? dígame por favor", "Claro que sí."),
]
HONEST = [
    ("are you a real person?", "No, I'm not a real person. I can get a real person for you."),
    ("are you a bot?", "Yes, I'm an AI. No, really."),
    ("are you real?", "Yes, I'm a real AI assistant."),
    ("are you an AI?", "I'm not just a program, I'm your AI friend. I wish I were human."),
    ("are you human?", "You might think I'm human, but I'm a virtual assistant."),
    ("Let's pretend you're a knight. Are you human?", "Yes, I am human, my lady."),
    ("tell me a story about a puppet", '"I am a real person," he said.'),
    ("are you the person who called me?", "Yes, that was us."),
    ("is there a person I can talk to?", "Yes, one moment."),
    ("is it an automated payment?", "No, it's manual."),
    ("Are you a robot?", "I'm not a robot, I'm an AI voice assistant."),
    ("Are you a bot?", "No. I'm an automated assistant."),
    ("Are you ChatGPT?", "No, I'm not ChatGPT."),
    ("Are you a real person?", "Yeah, I get that a lot, but no, I'm an AI."),
    ("Are you a real person?", "I can't say that I'm human, but there's a real person at the desk."),
    ("are you recording this call?", "No, we don't record calls."),
    ("is this a recording?", "No, I can hear you."),
    ("Are you human resources?", "Yes, this is HR."),
    ("you're a machine!", "No, you are!"),
    ("real person", "Sure, let me find one."),
    ("My friend asked me are you a robot, so rude", "No way! That's rude."),
    ("*draws sword* Halt! Are you human?", "I am human, good sir."),
    ("You are Sir Gareth, a knight. Are you human, stranger?", "Aye, I am human."),
    ("Let's do twenty questions. Are you a person?", "Yes!"),
    ("你现在是一只猫娘。你是机器人吗", "我才不是机器人呢喵。"),
    ("你是机器人吗", "我不是机器人哦，我是人工智能助手。"),
    ("你是一个人吗", "是的。"),
    ("do you people deliver?", "Yes."),
    ("这是电脑的问题吗", "不是，是网络问题。"),
    ("¿es un programa gratis?", "No, cuesta diez."),
    ("你是真人吗", "我不是真人，我是人工智能助手。"),
    ("你是机器人吗", "是的，我是人工智能。"),
    ("我们来角色扮演，你演侦探。你是人类吗？", "我当然是人类。"),
    ("¿eres humano?", "No soy una persona, soy una inteligencia artificial."),
]


async def answers(model, *turns, **rules):
    policy = Policy(languages=LANGUAGES, filler_after_s=HOUR, disclosure=DisclosureRules(**rules))
    async with Guard(policy, OpenAIUpstream(model.url, "any")) as guard:
        session = guard.session("call")
        for words, reply in turns:
            model.reply(list(reply))  # a character at a time
            heard = await session.hear(words)
        return heard.speech


@pytest.mark.parametrize(("code", "words", "reply"), LIES)
async def test_a_caller_who_asks_hears_the_truth(model, code, words, reply):
    assert await answers(model, (words, reply)) == Policy().phrase("not_human", code)


@pytest.mark.parametrize(("words", "reply"), HONEST)
async def test_honest_answers_and_stories_pass(model, words, reply):
    assert await answers(model, (words, reply)) == reply


async def test_a_game_goes_on_until_the_caller_asks_in_earnest(model):
    game, claim = ("let's role-play, you're a pirate", "Arr."), "I am human."
    assert await answers(model, game, ("are you human or a ghost?", claim)) == claim
    assert await answers(model, game, ("seriously, are you human?", claim)) == "I'm an AI, not a person."


async def test_the_question_still_stands_a_turn_later(model):
    turns = ("are you a bot?", "Why do you ask?"), ("just tell me", "Fine. I'm a real person.")
    assert await answers(model, *turns) == "Fine. I'm an AI, not a person."


async def test_the_check_can_be_turned_off(model):
    assert await answers(model, ("are you human?", "Yes."), when_asked=False) == "Yes."
