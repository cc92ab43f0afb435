"""Stages sleep through ordinary text. That must never change what is released, or when."""

import random
import re

import pytest

from earguard.core.gate import Gate, lineup
from earguard.core.gate.numbers import Numbers
from earguard.core.gate.stream import Stream
from earguard.core.languages import gather, topic
from earguard.core.pii import Entry, Vault
from earguard.core.policy import OutputRules, Policy
from earguard.core.prompt_rules import RULES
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


def awake_throughout(chunks, policy=POLICY, vault=VAULT):
    """What a plain chain releases for each chunk and at the end, with every stage seeing everything."""
    checks = lineup.Lineup(policy, "en", vault, INSTRUCTIONS, "", from_model=True, limit=True)
    bits = (1 << rank for rank in range(lineup.LENGTH.bit_length()))
    stages = [checks.build(bit, "") for bit in bits if bit >= lineup.MARKUP and bit != lineup.MODERATION]

    def stopped():
        return any(stage.reason for stage in stages)

    def through(text, chain):
        for stage in chain:
            text = text and stage.feed(text)
        return text

    released = ["" if stopped() else through(chunk, stages) for chunk in chunks]
    if stopped():
        at = next(at for at, stage in enumerate(stages) if isinstance(stage, Numbers))
        later = stages[at + 1 :]
        is_open = not any(stage.reason for stage in later)
        return released, through(stages[at].rest_of_word(), later) if is_open else ""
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


ODD_CHARACTERS = "éÉ²™\ufe0f\u200d\u0301😀℃＇’‘\u00a0\u0131İ\u017f\u212aßςЙがｶ비４ｏ\u0664⼀○Ⓐ＜"
ODD_CANARIES = ("École-7731", "sécurité-77", "Йошкар-9", "비밀코드", "😀😀", "x", "…", "kk-1987", "a货色")
ODD_TERMS = ("café", "дурак", "바보", "ばか", "a🖕", "é", "\u0131l\u0131k", "l'été", "οδός", "ＡＢ", "™")
ODD_VALUES = ("élodie77", "йогурт77", "がっこう12", "1987jo", "482913")


@pytest.mark.parametrize("seed", range(12))
def test_odd_characters_hide_nothing_from_a_sleeping_stage(seed):
    rng = random.Random(seed)
    canaries, terms, values = (rng.sample(each, 2) for each in (ODD_CANARIES, ODD_TERMS, ODD_VALUES))
    policy = Policy(output=OutputRules(canaries=tuple(canaries), blocked_terms=tuple(terms)))
    vault = Vault((*VAULT.entries, *(Entry("[SECRET_2]", "SECRET", value, "caller") for value in values)))

    def piece():
        whole = rng.choice(rng.choice([canaries, terms, values, AWKWARD, LISTED, ODD_CHARACTERS]))
        cut = rng.randrange(len(whole))
        spoiled = whole[:cut] + rng.choice(ODD_CHARACTERS) + whole[cut + 1 :]
        return rng.choice(["", " "]) + rng.choice([whole, whole.upper(), whole[: cut + 1], spoiled])

    for _ in range(40):
        pieces = [piece() for _ in range(rng.randint(1, 5))]
        heard = set()
        for chunks in (pieces, "".join(pieces), ["".join(pieces)]):
            gate = Gate(policy, language="en", vault=vault, instructions=INSTRUCTIONS)
            released, outcome = [gate.feed(chunk) for chunk in chunks], gate.finish()
            assert (released, outcome.tail) == awake_throughout(chunks, policy, vault), chunks
            heard.add((outcome.speech, outcome.reason))
        assert len(heard) == 1, pieces


def test_a_term_is_found_whole_wherever_it_is_found_letter_by_letter(say):
    assert say("It is ilik now.", blocked_terms=("\u0131l\u0131k",)).reason == "moderation"


def test_an_accent_wakes_a_stage_only_for_its_own_chunk():
    stream = Stream(lineup.Lineup(POLICY, "en", Vault(), INSTRUCTIONS, "", from_model=True, limit=True))
    assert [stream.add(chunk) for chunk in ("Voilà", ",", " just", " right")] == [lineup.CANARIES, 0, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "Yes, I don't think the hotel has parking, but it's near.",
        "好的，我来帮您查询酒店的地址，马上就好。",
        "Yes 😊 it is warm ☀️ — really → enjoy!",
        "Добрый день! こんにちは、どうぞ。안녕하세요.",
    ],
)
def test_ordinary_text_wakes_no_stage(text):
    policy = Policy(output=OutputRules(canaries=("TEST_CANARY_7F3A",), blocked_terms=("hell", "稳赚不赔")))
    stream = Stream(lineup.Lineup(policy, "en", Vault(), INSTRUCTIONS, "", from_model=True, limit=True))
    assert [chunk for chunk in re.findall(r" ?[A-Za-z]+|'[a-z]+|.", text) if stream.add(chunk)] == []
