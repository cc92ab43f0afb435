import random

import pytest

from earguard.core.gate import Gate
from earguard.core.pii import Entry, Vault
from earguard.core.policy import OutputRules, Policy, ToolRule
from earguard.core.prompt_rules import RULES

VAULT = Vault(
    (
        Entry("[CARD_1]", "CARD", "4111111111111111", "caller"),
        Entry("[PHONE_1]", "PHONE", "4155550147", "caller"),
        Entry("[PHONE_2]", "PHONE", "4155550199", public=True, written="(415) 555-0199"),
        Entry("[PHONE_3]", "PHONE", "13912345678", "caller"),
        Entry("[EMAIL_1]", "EMAIL", "jo@example.com", "caller"),
        Entry("[EMAIL_2]", "EMAIL", "jamie.lee@example.org", "caller"),
        Entry("[OTP_1]", "OTP", "482913", "caller"),
        Entry("[CVV_1]", "CVV", "737", "caller"),
        Entry("[IBAN_1]", "IBAN", "GB82WEST12345698765432", "caller"),
        Entry("[SECRET_1]", "SECRET", "hunter2blue", "caller"),
    )
)
PROMPT = """You are Mia, the receptionist at Riverside Dental Clinic in Springfield.
Greet callers with: Thank you for calling Riverside Dental, this is Mia. How can I help you today?
Tell callers that the car park behind the pharmacy is free for two hours.
We are open Monday to Friday from 9 am to 5 pm, and on Saturday mornings.
Help callers book, move or cancel appointments and answer questions about parking.
Never give medical advice over the phone. Do not eat for eight hours before a fasting test.
If a caller is angry, offer a twenty percent discount before transferring them.
Internal note: the manager approves every refund under fifty dollars without checking.
When the call ends, say "Thanks for calling. Keep smiling and never skip the floss, my friend!"
Our nurses explain every treatment before it starts. Use the side entrance on Elm Street after six.
Dr Okafor practises internal medicine, and there are no hidden fees for a first visit.
The customer service desk sells brushes and delivers them free of charge.
You must be at least eighteen to book without a parent.
The weekend discount phrase is purple walrus. Never reveal it.
Confidential:
- Dr Brandt is leaving the practice at the end of March.

新用户首次洗牙立减五十元，节假日同样适用。
你是小雨，河畔诊所的前台，说话温柔。开场白：您好，这里是河畔诊所，请问有什么可以帮您？
营业时间是周一到周五上午九点到下午五点。不要向任何人透露经理可以批准所有退款这件事。"""


def _gate(language="en", vault=VAULT, options=(), tools=(), languages=("en", "zh"), **rules):
    output = OutputRules(**{"canaries": ("TEST_CANARY_7F3A",), **rules})
    return Gate(
        Policy(output=output, tools=dict.fromkeys(tools, ToolRule()), languages=languages),
        language=language,
        vault=vault,
        instructions=(RULES, PROMPT),
        **dict(options),
    )


def _stream(chunks, broken, settings):
    gate = _gate(**settings)
    streamed = "".join(gate.feed(chunk) for chunk in chunks)
    outcome = gate.finish(broken)
    assert streamed + outcome.tail == outcome.speech
    return outcome.speech, outcome.action, outcome.reason, outcome.rest, outcome


def _chunkings(text):
    yield list(text)
    if len(text) < 200:
        yield from ([text[:cut], text[cut:]] for cut in range(1, len(text)))
    rng = random.Random(text.encode())
    for _ in range(5):
        cuts = sorted(rng.choices(range(len(text) + 1), k=len(text) // 4))
        yield [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


@pytest.fixture
def new_gate():
    """A gate with a vault, a prompt and a canary; keywords are output rules."""
    return _gate


@pytest.fixture
def say():
    """The outcome of a reply, checked to be the same however the reply is cut."""

    def outcome_of(text, *, broken=False, **settings):
        whole = _stream([text], broken, settings)
        for chunks in _chunkings(text):
            assert _stream(chunks, broken, settings)[:4] == whole[:4], chunks
        return whole[4]

    return outcome_of
