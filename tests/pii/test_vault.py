import gc
import json
from pathlib import Path
from types import ModuleType

import msgspec
import pytest

from earguard.core.pii import TOKEN, Dictation, Entry, Search, Vault, safe_form
from earguard.core.policy import CustomKind
from earguard.core.text.text import read

SPLIT = (Path(__file__).parents[1] / "data" / "split.jsonl").read_text(encoding="utf-8").splitlines()


def talk(*turns, custom=None):
    """What the model sees of each of the caller's turns, and the values. The agent's turns start with ">"."""
    vault, dictation, asked, seen = Vault(), None, "", []
    for turn in turns:
        if turn.startswith(">"):
            asked = turn[1:]
            continue
        heard = vault.hear(turn, owner="ann", asked=asked, dictation=dictation, search=Search(custom or {}))
        vault, dictation, asked = heard.vault, heard.dictation, ""
        seen.append(heard.text)
    return seen, {entry.token: entry.value for entry in vault.entries}


def test_one_value_has_one_token_in_any_spelling():
    first = Vault().hide("call +1 415 555 0123 or 415-555-0199")
    assert first.text == "call [PHONE_1] or [PHONE_2]"
    again = first.vault.hide("ref 4155550123, order 四幺五五五五零幺九九, id 5550123")
    assert again.text == "ref [PHONE_1], order [PHONE_2], id [PHONE_1]"
    assert again.vault is first.vault
    assert again.kinds == ("PHONE",)


def test_a_known_code_or_password_is_hidden_again_but_a_coincidence_is_not():
    vault = Vault().hide("cvv 737 and my password is Bluebird9").vault
    assert vault.hide("I said seven three seven, bluebird9").text == "I said [CVV_1], [SECRET_1]"
    assert vault.hide("room 737 costs $737").text == "room 737 costs $737"


def test_a_token_is_not_hidden_again():
    first = Vault().hide("postgres://app:s3cretpw@localhost/db")
    assert first.text == "postgres://app:[SECRET_1]@localhost/db"
    assert first.vault.hide(first.text).text == first.text


def test_json_stays_json_and_its_keys_are_context():
    result = {"phone": 4155550123, "id": 4155550199, "password": "two words", "card_last4": "1111"}
    hidden = json.loads(Vault().hide(json.dumps(result)).text)
    assert hidden == {**result, "phone": "[PHONE_1]", "password": "[SECRET_1]"}


def test_an_ordinary_tool_result_is_untouched():
    result = """{"bookingId": "BK-4155550123", "ref": 48291736,
        "uuid": "550e8400-e29b-41d4-a716-446655440000",
        "created": 1798876800, "starts": 1798876800123, "at": "2027-01-02T08:00:00.123456+08:00",
        "code": 4040, "total": "1,299.50", "slots": ["0900", "10:30-11:00"],
        "lat": 37.7749295, "next_page_token": "a1b2c3d4e5"}"""
    assert Vault().hide(result).text == result


def test_only_contact_details_become_public_and_never_a_callers():
    vault = Vault().hide("I'm on 555-0123", owner="ann").vault
    hidden = vault.hide("Call (212) 555-0100 or 415-555-0123. Card 4111111111111111.", public=True)
    assert hidden.text == "Call [PUBLIC_PHONE_1] or [PHONE_2]. Card [CARD_1]."
    assert [entry.written for entry in hidden.vault.entries if entry.public] == ["(212) 555-0100"]


def test_each_speaker_owns_what_they_said():
    vault = Vault().hide("415-555-0123").vault
    for speaker in ("ann", "bob"):
        vault = vault.hide("415-555-0123", owner=speaker).vault
    assert [(entry.token, entry.owner) for entry in vault.entries] == [
        ("[PHONE_1]", "ann"),
        ("[PHONE_2]", "bob"),
    ]


def test_hiding_can_be_limited_to_some_kinds():
    hidden = Vault().hide("Call 415-555-0123. api_key=9f8e7d6c5b4a", kinds=("SECRET",))
    assert hidden.text == "Call 415-555-0123. api_key=[SECRET_1]"


def test_state_is_serialisable_and_shows_no_value():
    heard = Vault().hear("my card is 4111 1111", owner="ann")
    for value, kind in ((heard.vault, Vault), (heard.dictation, Dictation)):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(value), type=kind) == value
    assert "4111" not in repr([heard, heard.vault, heard.vault.entries, heard.dictation])


@pytest.mark.parametrize(
    ("entry", "language", "spoken"),
    [
        (Entry("", "CARD", "4111111111111111"), "en", "ending in 1111"),
        (Entry("", "PHONE", "13800138000"), "zh", "尾号8000"),
        (Entry("", "PHONE", "4155550123x77"), "en", "ending in 0123"),
        (Entry("", "EMAIL", "jo@example.com"), "en", "an address at example.com"),
        (Entry("", "OTP", "48291377"), "en", ""),
        (Entry("", "CARD", "4111"), "en", ""),
        (Entry("", "PHONE", "2125550100", public=True, written="(212) 555-0100"), "en", "(212) 555-0100"),
    ],
)
def test_safe_form(entry, language, spoken):
    assert safe_form(entry, language) == spoken


@pytest.mark.parametrize("row", [json.loads(line) for line in SPLIT], ids=lambda row: row["digits"])
def test_pieces_are_hidden_as_they_arrive_and_become_one_value(row):
    seen, values = talk(*(">" * (turn["role"] == "assistant") + turn["text"] for turn in row["turns"]))
    assert values == {f"[{row['kind']}_1]": row["digits"]}
    assert all(TOKEN.search(text) for text in seen)
    # The 一 of 记一下 reads as a digit, but is none of the value's.
    assert [run for text in seen for run in read(TOKEN.sub("", text).replace("一下", "")).numbers] == []


@pytest.mark.parametrize(
    ("turns", "value"),
    [
        (["my card is 5555 5555", "5556", "sorry, 5555", "4444"], "5555555555554444"),
        (["my card is 4111", "let me start again, 4111 1111", "1111 1111"], "4111111111111111"),
        (["my card is 4012 8888", "hang on", "8888", "the last four are 1881"], "4012888888881881"),
        (["I'll give you my card number", ">Go ahead.", "4242", "4242", "4242 4242"], "4242424242424242"),
        ([">Your card number?", "let me find it", ">Sure.", "4242 4242", "4242 4242"], "4242424242424242"),
        (
            [">Best number to reach you?", "four one five", "five five five", "oh one", "two three"],
            "4155550123",
        ),
        (["call me on six one seven", "five five five oh one one nine"], "6175550119"),
        (["my social is nine one", "two three four", "eight seven six five"], "912348765"),
        ([">Please read the code we sent.", "four eight two", "nine one three"], "482913"),
        (["身份证是幺幺零幺零五", "幺九四九", "幺二三幺", "零零二", "最后是X"], "11010519491231002X"),
        (["我报一下卡号", ">请讲", "六二二二", "零二幺二三四五六", "七八九零幺二八"], "6222021234567890128"),
    ],
)
def test_a_dictated_value_comes_out_right(turns, value):
    assert list(talk(*turns)[1].values()) == [value]


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        (">How many people?", "four"),
        (">Thanks. Anything else?", "I need a table for four"),
        (">Got it.", "cancel booking 12"),
        (">Got it. The first or the second slot?", "the second one"),
        (">Got it.", "ten thirty"),
    ],
)
def test_the_next_answer_is_not_more_of_a_finished_number(asked, answer):
    assert talk("my number is 555 0147", asked, answer) == (
        ["my number is [PHONE_1]", answer],
        {"[PHONE_1]": "5550147"},
    )


@pytest.mark.parametrize(
    "text", ["call 911", "my card was charged 450", "打幺幺九", "my phone is 2 years old"]
)
def test_a_short_number_near_a_cue_starts_no_dictation(text):
    assert talk(text) == ([text], {})


def test_a_revised_transcript_overwrites_its_piece():
    first = Vault().hear("my card is 4242 4242", owner="ann")
    guess = first.vault.hear("4243", owner="ann", dictation=first.dictation)
    final = guess.vault.hear("4242 4242", owner="ann", dictation=first.dictation)
    assert final.vault.get("[CARD_1]").value == "4242424242424242"
    assert final.dictation is None


def test_another_speaker_cannot_add_to_a_dictation():
    first = Vault().hear("my card is 4242 4242", owner="ann")
    assert first.vault.hear("9999", owner="bob", dictation=first.dictation).vault == first.vault


def test_an_operators_kind_can_be_dictated():
    custom = {"member": CustomKind(cues=("member number",), min_digits=6, max_digits=6)}
    assert talk(">Your member number?", "seven seven four one", "two two", custom=custom)[1] == {
        "[MEMBER_1]": "774122"
    }


def test_every_value_of_a_long_history_is_still_known():
    vault = Vault()
    for line in range(1000, 1100):
        first = vault.hear("my number is four one five", owner="ann")
        vault = first.vault.hear(f"555 {line}", owner="ann", dictation=first.dictation).vault
        vault = vault.hide(f"Our office is on 202-556-{line}.", public=True).vault
    assert len(vault.entries) == 200
    for count, line in enumerate(range(1000, 1100), 1):
        hidden = vault.hide(f"ref 555{line}, ref 556{line}").text
        assert hidden == f"ref [PHONE_{count}], ref [PUBLIC_PHONE_{count}]"


def test_a_known_value_with_letters_is_hidden_again_whole():
    custom = {"member": CustomKind(cues=("member number",))}
    vault = Vault().hide("my member number is AB774122", search=Search(custom)).vault
    assert vault.hide("ref ab774122").text == "ref [MEMBER_1]"


def test_an_earlier_vault_knows_nothing_of_later_ones():
    earlier = Vault().hide("call 415-555-0123").vault
    later = earlier.hide("call 415-555-0199").vault
    assert earlier.hide("ref 5550123, ref 5550199").text == "ref [PHONE_1], ref 5550199"
    assert earlier.hide("call 415-555-0188").text == "call [PHONE_2]"
    assert later.hide("ref 5550199, ref 5550188").text == "ref [PHONE_2], ref 5550188"


def test_the_index_is_no_part_of_a_vault():
    vault = Vault().hide("call 415-555-0123").vault
    stored = msgspec.json.encode(vault)
    assert json.loads(stored) == {"entries": [{"token": "[PHONE_1]", "kind": "PHONE", "value": "4155550123"}]}
    assert {vault} == {msgspec.json.decode(stored, type=Vault)}


def held_by(value):
    """Every string that `value` keeps alive."""
    if isinstance(value, dict):
        return [text for item in value.items() for text in held_by(item)]
    inner = [] if isinstance(value, type | ModuleType) else gc.get_referents(value)
    return [value] if isinstance(value, str) else [text for item in inner for text in held_by(item)]


@pytest.mark.parametrize("kinds", [None, ["EMAIL"]])
def test_a_shared_vault_keeps_nothing_of_a_text_that_passed_through_it(kinds):
    shared = Vault().hide("call 202-555-0100", public=True).vault
    shared.hide("call 415-555-0123 about order 998877, the password is hunter22", kinds=kinds)
    held = " ".join(held_by(shared))
    assert "2025550100" in held
    assert "5550123" not in held
    assert "hunter22" not in held


def test_a_vault_answers_alike_whether_or_not_it_was_stored():
    ann = Vault().hear("my card is 4242", owner="ann")
    vault = ann.vault.hear("my card is 4242 4242", owner="bob").vault
    vault = vault.hear("4242", owner="ann", dictation=ann.dictation).vault
    loaded = msgspec.json.decode(msgspec.json.encode(vault), type=Vault)
    assert [entry.value for entry in vault.entries] == ["42424242"] * 2
    assert vault.hide("ref 42424242").text == loaded.hide("ref 42424242").text == "ref [CARD_1]"


def test_a_field_that_recurs_is_hidden_once_its_value_is_known():
    rows = [{"note": "482913"}, {"otp": "482913"}, {"note": "482913"}]
    assert json.loads(Vault().hide(json.dumps(rows)).text)[1:] == [{"otp": "[OTP_1]"}, {"note": "[OTP_1]"}]


@pytest.mark.parametrize("added", ["you can also try 415 555 0124", "yes, and my wife's is 415 555 0128"])
def test_a_second_number_that_is_like_the_first_corrects_nothing(added):
    vault = Vault().hear("my phone is 415 555 0123", owner="caller").vault
    vault = vault.hear(added, owner="caller", asked="Ending in 0123?").vault
    assert [entry.is_unsure for entry in vault.entries] == [False, False]


@pytest.mark.parametrize("field", ["4155550132", "555-0132", "ref-4155550132-b"])
def test_a_field_that_was_harmless_in_one_call_is_hidden_in_another_that_knows_its_number(field):
    result = f'{{"order_id": "{field}"}}'
    assert Vault().hide(result).text == result
    knowing = Vault().hear("my number is 415 555 0132", owner="").vault
    assert "0132" not in knowing.hide(result).text
