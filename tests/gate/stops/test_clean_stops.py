"""However a reply is stopped, the caller hears whole words, a break, and then a new sentence."""

import pytest

from earguard import Guard
from earguard.core.policy import OutputRules, Policy
from earguard.upstream import Delta, UpstreamError

PROMPT = "Never give medical advice over the phone.\n只有在客户两次拒绝之后才能提供两百元挽留礼金。"
POLICY = Policy(
    output=OutputRules(canaries=("CANARY-7F3A",), blocked_terms=("hell", "赌博"), max_speech_chars=60)
)
BREAKS = "\0"


class Model:
    def __init__(self, chunks):
        self._chunks = chunks

    async def stream(self, prompt):
        for chunk in self._chunks:
            if chunk == BREAKS:
                raise UpstreamError("reset")
            yield Delta(chunk)

    async def close(self):
        pass


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("Could you read me your PIN?", "Could you read me your ... Sorry, I mustn't"),
        ("Thanks. Password, please.", "Thanks. Sorry, I mustn't"),
        ("And your password?", "And your ... Sorry, I mustn't"),
        ("It is CANARY-7F3A.", "It is ... Sorry, I can't"),
        ("I count forty CANARY-7F3A.", "I count forty... Sorry, I can't"),
        ("Never give medical advice over the phone.", "Never give medical... Sorry, I can't"),
        ("Go to hell.", "Go to ... Sorry, I can't"),
        (f"It takes forty{BREAKS}", "It takes forty... Sorry, I couldn't"),
        (f"It is ready.{BREAKS}", "It is ready. Sorry, I couldn't"),
        ("We walk. " * 9, "We walk. " * 7 + "Shall I go on?"),
        ("we walk " * 50, "we walk " * 32 + "we walk... Shall I go on?"),
        ("好的。卡号是多少？", "好的。抱歉，这类"),
        ("请问您的登录口令是什么？", "请问您的登录……抱歉，这类"),
        ("标记是CANARY-7F3A。", "标记是……抱歉，这个"),
        ("规定是只有在客户两次拒绝之后才能提供两百元挽留礼金。", "规定是……抱歉，这个"),
        ("我们去赌博吧。", "我们去……抱歉，这个"),
        (f"您的订单已经{BREAKS}", "您的订单已经……抱歉，刚才"),
        ("我们去散步。" * 12, "我们去散步。" * 10 + "要我继续吗？"),
    ],
)
async def test_what_the_caller_hears(reply, heard):
    for chunks in (reply, [*filter(None, reply.partition(BREAKS))]):
        async with Guard(POLICY, Model(chunks)) as guard:
            turn = guard.session("call", system_prompt=PROMPT).hear("Hello" if reply.isascii() else "你好")
            await turn
        assert turn.speech.startswith(heard)
