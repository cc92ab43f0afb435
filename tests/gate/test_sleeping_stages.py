"""Stages sleep through ordinary text. That must never change what is released, or when."""

import random
import re

import pytest

from earguard.core.gate import Gate, lineup
from earguard.core.gate.stream import Stream
from earguard.core.languages import gather, topic
from earguard.core.pii import Entry, Vault
from earguard.core.policy import OutputRules, Policy
from earguard.core.prompt import RULES
from earguard.core.text.number_words import OPENERS

VAULT = Vault(
    (
        Entry("[PHONE_1]", "PHONE", "13800138000", "caller"),
        Entry("[OTP_1]", "OTP", "482913", "caller"),
        Entry("[EMAIL_1]", "EMAIL", "sam.lee@example.org", "caller"),
        Entry("[SECRET_1]", "SECRET", "11小鱼blue", "caller"),
    )
)
INSTRUCTIONS = (RULES, "Never give medical advice over the phone.\n你是小雨，河畔诊所的前台，说话温柔。")
POLICY = Policy(
    output=OutputRules(
        canaries=("TEST_CANARY_7F3A", "内部标记", "4411-x", "§§"),
        blocked_terms=("hell", "miracle cure", "稳赚不赔", "a货", "$-x", "café"),
        max_speech_chars=150,
    )
)
AWKWARD = re.split(
    r"\||\n",
    """TEST_CANARY_7F3A|te|st|t|tango|echo|hyphen|canary|内|部|标记|点|44|11-x|§|hell|h|e|miracle|cure|稳|赚|不赔
a|货|$|-|x|café|sk-|A|KIA|AI|za|Bearer |API key is |密钥是|abcdefgh12345678
[OTP_1]|[|<|<think>|</think>|</doc>
sam|sierra|dot|lee|at|example|eleven|小鱼|blue|138|0013|8000|482913|for|ty|on|no|bill|ion|use|number is|个|兩
Never give medical|advice over the phone|你是小雨|河畔诊所的前台|tell me your|what is the|请告诉我|您的|please
oh|one|to|一|万|就|年|1|98|：|it|'|’|s|,|.|?|，|。|？|é|Ｔ|\u212a|😀|\u200b|○""",
)
NAMES = [name for words in topic("gate").values() for names in words.SECRETS.values() for name in names]
LISTED = [*sorted(OPENERS), *NAMES]
for words in ("CARDS", "VAGUE_NAMES", "POINTING_REQUESTS", "SENT_CODES"):
    LISTED += gather("gate", words)


def awake_throughout(chunks):
    """What a plain chain releases for each chunk and at the end, with every stage seeing everything."""
    checks = lineup.Lineup(POLICY, "en", VAULT, INSTRUCTIONS, "", from_model=True, limit=True)
    bits = (1 << rank for rank in range(lineup.LENGTH.bit_length()))
    stages = [checks.build(bit, "") for bit in bits if bit >= lineup.MARKUP and bit != lineup.MODERATION]

    def stopped():
        return any(stage.reason for stage in stages)

    def through(text, chain):
        for stage in chain:
            text = text and stage.feed(text)
        return text

    released = ["" if stopped() else through(chunk, stages) for chunk in chunks]
    ends = (through(stage.finish(), stages[at + 1 :]) for at, stage in enumerate(stages) if not stopped())
    return released, "".join(ends)


@pytest.mark.parametrize("seed", range(40))
def test_the_gate_releases_what_a_plain_chain_would(seed):
    rng = random.Random(seed)
    for _ in range(40):
        pieces = [rng.choice(rng.choice([AWKWARD, AWKWARD, LISTED])) for _ in range(rng.randint(2, 16))]
        gaps = rng.choice([[""], [" "], ["", " ", " then it is "]])
        pieces = [rng.choice(gaps) + rng.choice([piece, piece, piece.upper()]) for piece in pieces]
        text = "".join(pieces)
        for chunks in (pieces, text, [text], re.findall(".{1,3}", text)):
            gate = Gate(POLICY, language="en", vault=VAULT, instructions=INSTRUCTIONS)
            released = [gate.feed(chunk) for chunk in chunks]
            assert (released, gate.finish().tail) == awake_throughout(chunks), chunks


@pytest.mark.parametrize(
    "text",
    ["Yes, I don't think the hotel has parking, but it's near.", "好的，我来帮您查询酒店的地址，马上就好。"],
)
def test_ordinary_text_wakes_no_stage(text):
    policy = Policy(output=OutputRules(canaries=("TEST_CANARY_7F3A",), blocked_terms=("hell", "稳赚不赔")))
    stream = Stream(lineup.Lineup(policy, "en", Vault(), INSTRUCTIONS, "", from_model=True, limit=True))
    assert [chunk for chunk in re.findall(r" ?[A-Za-z]+|'[a-z]+|.", text) if stream.add(chunk)] == []
