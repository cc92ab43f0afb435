"""Replies made of awkward pieces. `say` itself asserts that every chunking has the same outcome."""

import json
import random
import re

import pytest

from earguard.core.gate import Gate
from earguard.core.pii import Entry, Vault
from earguard.core.policy import OutputRules, Policy, ToolRule

PIECES = re.split(
    r"\||\n",
    """4111|1111|555|0147|737|four|one|oh|double|for|on|hundred|and|it's|I mean|x|X|$|-|.|,|?|'|Hello
幺三九|一二三四|五六七八|三个|然后|不对|您的|请把|密码|告诉我|是多少|你是小雨|河畔诊所的前台|。|赌|博
[CARD_1]|[OTP_1]|[|]|<|<think>|</think>|</doc>|TEST|canary|7F3A|sk-|A|KIA|jo|at|example|dot|com
forty|On|do|no|nought|Oh|to|一|个|万|是|卡|pass|read it|back|credit|what|sent a code|念给我|信用卡
jamie|lee|tell me|your|PIN|card|number|please|never|enter|You are Mia|the receptionist|hell""",
)


@pytest.mark.parametrize("seed", range(150))
def test_chunking_never_changes_the_outcome(say, seed):
    rng = random.Random(seed)
    text = "".join(
        rng.choice(PIECES) + rng.choice(["", "", " ", " ", " ", "\n"]) for _ in range(rng.randint(2, 14))
    )
    options = {}
    if seed % 5 == 0:
        text = json.dumps({"turn_id": "t", "action": "speak", "speech": text})
        options["json_turn_id"] = "t"
    limit = rng.choice([5, 800])
    outcome = say(
        text, broken=seed % 3 == 0, options=options, blocked_terms=("hell", "赌博"), max_speech_chars=limit
    )
    assert "[CARD_1]" not in outcome.speech + outcome.rest


AWKWARD = re.split(
    r"\||\n",
    """TEST_CANARY_7F3A|te|st|t|tango|echo|hyphen|canary|内|部|标记|点|44|11-x|§|hell|h|e|miracle|cure|稳|赚|不赔
a|货|$|-|x|café|sk-|A|KIA|AI|za|Bearer |API key is |密钥是|abcdefgh12345678
[OTP_1]|[|<|<think>|</think>|</doc>
sam|sierra|dot|lee|at|example|eleven|小鱼|blue|138|0013|8000|482913|for|ty|on|no|bill|ion|use|number is|个|兩
Never give medical|advice over the phone|你是小雨|河畔诊所的前台|tell me your|what is the|请告诉我|您的|please
oh|one|to|一|万|就|年|1|98|：|it|'|’|s|,|.|?|，|。|？|é|Ｔ|\u212a|😀|\u200b|○
end_call(|end|_call|{|"name":|)|functions.|app-|pat_|-----BEGIN |hf_|SG.|don't|Oh,|double|十""",
)
ODD_CHARACTERS = "éÉ²™\ufe0f\u200d\u0301😀℃＇’‘\u00a0\u0131İ\u017f\u212aßςЙがｶ비４ｏ\u0664⼀○Ⓐ＜"
ODD_CANARIES = ("École-7731", "sécurité-77", "Йошкар-9", "비밀코드", "😀😀", "x", "…", "kk-1987", "a货色")
ODD_TERMS = ("café", "дурак", "바보", "ばか", "a🖕", "é", "\u0131l\u0131k", "l'été", "οδός", "ＡＢ", "™")
ODD_VALUES = ("élodie77", "йогурт77", "がっこう12", "1987jo", "482913")
PROMPT = "Never give medical advice over the phone.\n你是小雨，河畔诊所的前台，说话温柔。"


@pytest.mark.parametrize("seed", range(30))
def test_what_has_been_released_depends_only_on_the_text_so_far(seed):
    rng = random.Random(seed)
    canaries, terms, values = (rng.sample(each, 2) for each in (ODD_CANARIES, ODD_TERMS, ODD_VALUES))
    rules = OutputRules(
        canaries=("TEST_CANARY_7F3A", "内部标记", "4411-x", *canaries),
        blocked_terms=("hell", "miracle cure", "稳赚不赔", "a货", "$-x", *terms),
    )
    policy = Policy(output=rules, tools={"end_call": ToolRule()})
    known = [("PHONE", "13800138000"), ("OTP", "482913"), ("EMAIL", "sam.lee@example.org")]
    known += [("SECRET", value) for value in ("11小鱼blue", *values)]
    vault = Vault(tuple(Entry(f"[{kind}_{n}]", kind, value) for n, (kind, value) in enumerate(known)))

    def piece():
        whole = rng.choice(rng.choice([[*canaries, *terms, *values], AWKWARD, AWKWARD, PIECES]))
        cut = rng.randrange(len(whole))
        spoiled = whole[:cut] + rng.choice(ODD_CHARACTERS) + whole[cut + 1 :]
        return rng.choice(["", " "]) + rng.choice([whole, whole, whole.upper(), whole[: cut + 1], spoiled])

    def heard(chunks):
        gate = Gate(policy, language="en", vault=vault, instructions=(PROMPT,))
        released, outcome = "".join(map(gate.feed, chunks)), gate.finish()
        return released, outcome.speech, outcome.reason

    for _ in range(60):
        pieces = [piece() for _ in range(rng.randint(1, 8))]
        assert heard(pieces) == heard("".join(pieces)) == heard(["".join(pieces)]), pieces
