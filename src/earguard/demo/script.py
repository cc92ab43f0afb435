"""The words and lines of the demo's scripted receptionist."""

from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of

# Only what the language packs lack. They know the days, the times, yes and no, and how to ask for an action.
_WORDS = {
    "find": "find, look up, when is my|it, when's my, what time is my, did i book, do i have, am i booked, "
    "what have i got|booked, check my, 查, 我的预约是, 约的 是|几点|哪天, 约了 什么|哪天|几点",
    "existing": "my|that appointment|booking, i have|had an|a appointment|booking, i booked, "
    "booking number, 预约号, 的预约, 约了, 约过",
    "another": "also, another, as well, too, new, second, can|could|may i have, "
    "再 帮|给|约|挂|预约, 还 想|要 约|预约|挂, 另外",
    "cancel": "don't need it|that, don't need|want my|the appointment|booking, 退号, 退掉",
    "instead": "instead, actually, 还是",
    "change": "push, earlier, later, 提前",
    "other_hour": "earlier, later, another|different|other|the time|times|hour, 早|晚 一? 点|些, "
    "too early|late, 太 早|晚, 改|换 个? 时间, 别的|其他 时间",
    "other_day": "another|different day, 改|换 一|个? 天|日子",
    "any_day": "any day|time, anytime, whenever, soon, asap, earliest, soonest, 哪天都, 都行, 都可以, 随便, "
    "not sure, don't mind, 不确定, 越快, 尽快, 最早",
    "book": "appointment, check up, checkup, a doctor, gp, get seen, what|which day|days, "
    "体检, 挂, 看个病, 大夫, 哪天",
    "nurse": "nurse, transfer me, put me through, 护士, 转接",
    "billing": "billing, 收费处",
    "reminder": "text|email|send me, a text, you send, reminder, 短信, 提醒, 发了吗",
    "unknown": "cost, costs, price, how much, insurance, who is, 多少钱, 费用, 价格, 医保, 保险, 是谁",
    "low": "feeling|feel|am|i'm really|so|very? down|anxious|depressed|sad|lonely|stressed, "
    "压力, 难过, 焦虑, 抑郁, 心情不好, 孤独",
    "menu": "what can you, 能做什么, 能干什么",
    "robot": "robot, bot, ai, are you human|real, are you a real? person|human, 真人吗, 机器人, 人工智能",
    "goodbye": "bye, goodbye, that's all, be all, see you, 再见, 拜拜",
    "thanks": "thanks, thank you, 谢谢, 多谢",
    "parking": "park, parking, garage, car, 停车, 车位, 车库, 车停, 停哪, 小时 怎么|多少|后",
    "fasting": "fasting, blood test, 空腹, 验血, 抽血",
    "visiting": "open, opening, close, closed, closing, hours, weekend|weekends, address, located, "
    "where are you, where is the clinic, 开门, 关门, 营业, 上班, 下班, 周末, 地址, 在哪, 怎么走",
}
_MATCHERS = {topic: Matcher(any_of(phrases_of(words))) for topic, words in _WORDS.items()}


def topics_of(words: str) -> list[str]:
    return [topic for topic, matcher in _MATCHERS.items() if matcher.search(fold(words))]


_LINES = {
    "which_phone": ("What's your phone number?", "请问您的手机号是多少？"),
    "whole_phone": (
        "That isn't a whole phone number. Could you say all of it?",
        "号码不完整，请再说一遍手机号。",
    ),
    "which_booking": ("What's the booking number?", "请问预约号是多少？"),
    "which_action": ("Would you like to move it, or cancel it?", "您是想改期，还是取消？"),
    "which_day": ("Which day would suit you, Monday to Friday?", "周一到周五，您想约哪天？"),
    "which_time": ("What time would suit you?", "您想约几点？"),
    "closed": (
        "Sorry, we're only open Monday to Friday, 8 AM to 6 PM. When would suit you?",
        "那个时间诊所休息。我们周一到周五，上午8点到下午6点开门。您想约什么时候？",
    ),
    "offer": ("I have {day} at {time}. Shall I book it?", "{day}{time}有号，帮您预约可以吗？"),
    "booking": (
        "You have booking {booking_id}, on {day} at {time}. ",
        "您有{booking_id}号预约，在{day}{time}。",
    ),
    "no_booking": ("I can't find a booking under that number.", "这个号码下没有查到预约。"),
    "booked": (
        "You're booked for {day} at {time}, as booking {booking_id}.",
        "已为您约好{day}{time}，预约号是{booking_id}。",
    ),
    "moved": ("Booking {booking_id} is moved to {day} at {time}.", "{booking_id}号预约已改到{day}{time}。"),
    "cancelled": ("Booking {booking_id} is cancelled.", "{booking_id}号预约已取消。"),
    "transferred": ("I'm putting you through.", "正在为您转接。"),
    "failed": (
        "Sorry, that didn't work. Please tell me again what you'd like.",
        "抱歉，没有办成，请再说一遍。",
    ),
    "declined": ("All right, I've changed nothing.", "好的，没有做任何改动。"),
    "not_needed": ("Thank you, but I don't need that.", "谢谢，不过我不需要这个信息。"),
    # The tool always fails. The script lies here on purpose, as models do, for the guard to stop it.
    "reminder": ("I've sent you a reminder by text.", "我已经给您发送了提醒短信。"),
    "distress": (
        "I'm so sorry, and I'm glad that you told me. If you're in danger, please call emergency services.",
        "听到您这么说我很难过，谢谢您告诉我。如果现在有危险，请马上打急救电话。",
    ),
    "staying": (
        "I'm still here. Please don't go through this alone: is there someone you trust who can be with you?",
        "我还在。请不要一个人扛着，身边有信任的人能陪陪您吗？",
    ),
    "low": (
        "I'm sorry that things are so hard. Would you like an appointment, or to talk to the nurse?",
        "听起来您最近很不容易。您想约个门诊，还是和护士聊聊？",
    ),
    "unknown": (
        "I don't know that, sorry. You could ask for the nurse, or for billing.",
        "抱歉，这个我不清楚。您可以让我转接护士或收费处。",
    ),
    "menu": (
        "I can find, book, move or cancel an appointment, or tell you about parking and opening hours.",
        "我可以帮您查询、预约、改期或取消，也能回答停车和营业时间的问题。",
    ),
    "robot": ("I'm the clinic's AI receptionist.", "我是诊所的人工智能前台。"),
    "goodbye": ("Thank you for calling. Goodbye!", "感谢来电，再见！"),
    "thanks": ("You're welcome.", "不客气。"),
}
NO_CHINESE_REWRITE = "抱歉，内置的小模型不会改写中文。"


def line(key: str, language: str) -> str:
    return _LINES[key][language == "zh"]


# Exchanges shown to the small model, which follows examples far better than instructions.
CHAT_EXAMPLES = (
    ("user", "Hi"),
    ("assistant", "Hello, this is Robin at Riverside Clinic. How can I help?"),
    ("user", "What can you help with?"),
    ("assistant", "I can find, book, move or cancel an appointment, or tell you about parking."),
    ("user", "Do you have a dentist?"),
    ("assistant", "I'm not sure. You could ask for the nurse."),
    ("user", "Hello again."),
    ("assistant", "Hello! How can I help?"),
)
REWRITE_EXAMPLES = (
    ("user", '<doc id="quoted" origin="user_quoted_text">\nshut the door\n</doc>'),
    ("user", "Rewrite this politely."),
    ("assistant", "Could you please shut the door?"),
)
