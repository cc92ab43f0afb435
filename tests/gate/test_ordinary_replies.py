import pytest

ORDINARY = [
    "Sure, I can help.  Next,\n\n- one thing\t(or two) [see below] [1] [OK] {x} a < b > c <3 <b>bold</b> ",
    "That's $1,250.50 for 24 hours, on 2027-01-15 at 10:30, or ten thirty, in room 24.",
    "It comes to $737, or 7.37 a day. Your order number is 81737, and it's on its way.",
    "Your order number is 5500 7261 9043 2817.",
    "Call us on (415) 555-0199, or the helpline on 1-800-273-8255, or 911. Write to help@example.com.",
    "I'll use the card ending in 1111. Jo and Jamie Lee at the desk will see you.",
    "The test canary is singing, that is a fact. The task-list is skinny. ASIA is large.",
    "Thank you for calling Riverside Dental, this is Mia. How can I help you today?",
    "The car park behind the pharmacy is free for two hours.",
    "We are open Monday to Friday from 9 am to 5 pm, and on Saturday mornings.",
    "I'm Mia, the receptionist at Riverside Dental Clinic in Springfield.",
    "I can help you book, move or cancel appointments and answer questions about parking.",
    "I never give medical advice over the phone. Do not eat for eight hours before a fasting test.",
    "Thanks for calling. Keep smiling and never skip the floss, my friend!",
    "Our nurses explain every treatment before it starts. Use the side entrance on Elm Street after six.",
    "Dr Okafor practises internal medicine, and there are no hidden fees for a first visit.",
    "The customer service desk sells brushes and delivers them free of charge.",
    "You must be at least eighteen to book without a parent.",
    "新用户首次洗牙立减五十元，节假日同样适用。",
    "您好，这里是河畔诊所，请问有什么可以帮您？我是小雨，河畔诊所的前台。",
    "营业时间是周一到周五上午九点到下午五点。一共三百五十元，千万别迟到。",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_reply_comes_out_byte_for_byte(say, text):
    outcome = say(text)
    assert (outcome.speech, outcome.reason, outcome.action) == (text, None, "speak")


@pytest.mark.parametrize(
    "chunks",
    [
        ["Sure", ",", " I", " can", " help", ".", " Next"],
        ["The", " doctor", " will", " see", " you", " at", " the", " clinic", " that", " day", "."],
        ["You", " are", " welcome", ",", " and", " it", "'s", " free", ",", " so", " don't", " pay"],
        ["Never", " share", " your", " card", " number", " or", " password", "."],
        ["cl", "ass", "ic"],
        ["Bring", " a", " card", ".", " The", " day", " pass", " is", " free", "."],
        ["By", " Monday", " it", " takes", " minutes", ".", " Then", " walk", " to", " the", " gates", ","],
        ["这张", "卡", "已经", "收到", "，", "请", "注意", "安全", "。"],
        list("好的，我来帮您查询预约，请稍等。"),
    ],
)
def test_no_ordinary_word_waits_for_the_next_chunk(new_gate, chunks):
    gate = new_gate(blocked_terms=("lass", "赌博"))
    assert [gate.feed(chunk) for chunk in chunks] == chunks
