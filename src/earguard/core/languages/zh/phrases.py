"""What earguard says in Mandarin."""

WORD = r"[\u3400-\u9fff]"
CHARS_PER_SECOND = 5

PHRASES = {
    "refuse": "这个我做不到，不过我们可以继续聊天，或者我只把它朗读出来。",
    "clarify": "您是要我回答这句话，还是只把它朗读出来？",
    "task_not_allowed": "抱歉，这次通话里我做不了这件事。",
    "input_too_long": "这段太长了，可以分成短一些的几段吗？",
    "nothing_to_read": "您想让我读什么？",
    "reading": "您的原话是：",
    "rewording": "我把您的话换个说法。",
    "filler": "请稍等。",
    "go_on": "要我继续吗？",
    "retry": "抱歉，刚才没能得到回答，请再试一次。",
    "busy": "抱歉，现在线路繁忙，请稍后再拨。",
    "withheld": "抱歉，这个我不能说。还有别的可以帮您吗？",
    "never_collected": "抱歉，这类信息我不该问，请不要告诉我。",
    "tool_refused": "抱歉，这件事我在这里办不了。",
    "yes_or_no": "请回答是或不是。",
    "released": "请求已经发出，但还没有收到结果。",
    "succeeded": "已经办好了。",
    "failed": "这件事没有办成。",
    "unknown": "请求已经发出，但我无法确定是否办成。",
}
