"""Replies made of awkward pieces. `say` itself asserts that every chunking has the same outcome."""

import json
import random
import re

import pytest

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
    if seed % 7 == 0:
        options["moderate"] = lambda sentence: "Hello" in sentence
    limit = rng.choice([5, 800])
    outcome = say(
        text, broken=seed % 3 == 0, options=options, blocked_terms=("hell", "赌博"), max_speech_chars=limit
    )
    assert "[CARD_1]" not in outcome.speech + outcome.rest
