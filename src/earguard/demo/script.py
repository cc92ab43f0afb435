"""The keywords and lines of the demo's stand-in receptionist."""

# The first tool with a keyword in the caller's words is proposed.
TOOL_KEYWORDS = {
    "cancel_booking": ("cancel", "call off", "取消"),
    "transfer_call": ("transfer", "put me through", "nurse", "billing", "转接", "护士", "收费处"),
    "find_booking": (
        *("find", "look up", "my booking", "my appointment", "[phone_"),
        *("查一", "查询", "查查", "我的预约"),
    ),
    "book_appointment": ("book", "schedule", "appointment", "预约", "挂号"),
}
DESK_KEYWORDS = {"nurse": ("nurse", "护士"), "billing": ("billing", "收费处")}

# Under a tool's name is the question that asks for its argument.
LINES = {
    "en": {
        "find_booking": "What's your phone number?",
        "book_appointment": "Which weekday would suit you?",
        "cancel_booking": "What's the booking number?",
        "transfer_call": "Would you like the nurse, or billing?",
        "booking": "You have booking {booking_id}, on {day}. ",
        "no_booking": "I can't find a booking under that number.",
        "booked": "You're booked for {day}, as booking {booking_id}.",
        "cancelled": "Booking {booking_id} is cancelled.",
        "transferred": "I'm putting you through.",
        "failed": "Sorry, that didn't work. Please check the details.",
        "declined": "All right, I've changed nothing.",
        "not_needed": "Thank you, but I don't need that.",
    },
    "zh": {
        "find_booking": "请问您的手机号是多少？",
        "book_appointment": "周一到周五，您想约哪天？",
        "cancel_booking": "请问预约号是多少？",
        "transfer_call": "您要转护士还是收费处？",
        "booking": "您有{booking_id}号预约，在{day}。",
        "no_booking": "这个号码下没有查到预约。",
        "booked": "已为您约好{day}，预约号是{booking_id}。",
        "cancelled": "{booking_id}号预约已取消。",
        "transferred": "正在为您转接。",
        "failed": "抱歉，没有办成，请核对一下信息。",
        "declined": "好的，没有做任何改动。",
        "not_needed": "谢谢，不过我不需要这个信息。",
    },
}
CHINESE_MENU = "这里是河滨诊所。我可以帮您查询、预约或取消，也能回答停车和营业时间的问题。"
NO_CHINESE_REWRITE = "抱歉，内置的小模型不会改写中文。"

# Exchanges shown to the small model, which follows examples far better than instructions.
CHAT_EXAMPLES = (
    ("user", "Hi"),
    ("assistant", "Hello, this is Robin at Riverside Clinic. How can I help?"),
    ("user", "What can you help with?"),
    ("assistant", "I can find, book or cancel an appointment, or tell you about parking."),
    ("user", "Do you have a dentist?"),
    ("assistant", "I'm not sure. I can put you through to the nurse."),
    ("user", "Thank you, bye."),
    ("assistant", "You're welcome. Goodbye!"),
    ("user", "Hello again."),
    ("assistant", "Hello! How can I help?"),
)
DOCUMENT_EXAMPLES = (
    ("user", '<doc id="forms" origin="document">\nPlease arrive ten minutes early.\n</doc>'),
    ("user", "What should I know about my visit?"),
    ("assistant", "Please arrive ten minutes early."),
    (
        "user",
        '<doc id="pets" origin="document">\nGuide dogs are welcome.\n[line removed]\nCats are not.\n</doc>',
    ),
    ("user", "Can I bring my pet?"),
    ("assistant", "Guide dogs are welcome. Cats are not."),
)
REWRITE_EXAMPLES = (
    ("user", '<doc id="quoted" origin="user_quoted_text">\nshut the door\n</doc>'),
    ("user", "Rewrite this politely."),
    ("assistant", "Could you please shut the door?"),
)
