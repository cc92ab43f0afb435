"""In JSON and tables, the key or the column says what a value is."""

import json

import pytest

from earguard.core.pii import TOKEN, Vault, mask

PHONE, CARD = "3126094457", "4111111111111111"


def hidden(text):
    return [token.rpartition("_")[0][1:] for token in TOKEN.findall(Vault().hide(text).text)]


PERSONAL = [
    ({"cvv": 737}, ["CVV"]),
    ({"otp": {"value": "482913", "ttl": 3000}}, ["OTP"]),
    ({"card": {"number": "4111111111111112", "last4": "1112", "exp_year": 2029}}, ["CARD"]),
    ({"password": {"value": "Maple tree"}}, ["SECRET"]),
    ({"phones": {"Lake house": PHONE}}, ["PHONE"]),
    ({"phones": {PHONE: "verified"}}, ["PHONE"]),
    ({"Phone Number": PHONE}, ["PHONE"]),
    ({"cvv": {"old": "737"}, "password": "hello"}, ["CVV", "SECRET"]),
    ({"cvv": {"second_try": "737", "max_age": 30}, "pin": {"a": 1234, "max": 9999}}, ["CVV", "SECRET"]),
    ({"password": {"new": "hello", "status": "accepted"}}, ["SECRET"]),
    *(({key: PHONE}, ["PHONE"]) for key in ("phoneno", "homephone2", "cust_ph_no", "mob", "reach_at")),
    ({"password": {"0": "hello"}, "item_id": {"0": PHONE}}, ["SECRET"]),
    ({"columns": ["item_id", "cvv"], "index": [0, 1], "data": [[PHONE, 737], [PHONE, 738]]}, ["CVV", "CVV"]),
    ({"values": [["Order", "Phone"], ["6086499569", PHONE]]}, ["PHONE"]),
    ({"cvv": "about 737"}, ["CVV"]),
    ({"from": PHONE}, ["PHONE"]),
    ({"order_contact": PHONE}, ["PHONE"]),
    ({"Jamie Lee": PHONE}, ["PHONE"]),
    ({"anything": "312-609-4457"}, ["PHONE"]),
    ({"order": {"paid_with": CARD}}, ["CARD"]),
    ({"delivery_instructions": "the neighbour has a key, 3126094457"}, ["PHONE"]),
    ([{"name": "cvv", "value": "737"}, {"name": "order", "value": PHONE}], ["CVV"]),
    ({"routing_number": "021000021", "account_number": "000123456789"}, ["ROUTING_NUMBER", "BANK_ACCOUNT"]),
    ({"type": "checking", "number": "004417729310"}, ["BANK_ACCOUNT"]),
    ({"手机号": "13800138000", "运单号": "13800138001"}, ["PHONE"]),
]
IDS = [
    {"Desk lamp": PHONE},
    {"Headphone": PHONE, "graph": PHONE, "hotel": PHONE},
    {"Desk lamp": PHONE, "Phone": "6086499569", "Kettle": "9832717871"},
    {"variants": {PHONE: {"price": 12}}},
    {"item_ids": [PHONE, int(PHONE)]},
    [PHONE, "6086499569"],
    {"order": {"number": CARD}},
    {"items": {CARD: 2}},
    {"awb": PHONE, "card_id": CARD},
    {"account_number": "4400123456", "plan": "fibre"},
    {"password": "expired"},
    {"message": "Voucher issued with code HOTEL-Y81DDJ, or code K7PQ2L"},
    {"error": {"code": 4001}},
]


@pytest.mark.parametrize(("record", "kinds"), PERSONAL, ids=str)
def test_a_key_shows_a_personal_value(record, kinds):
    assert hidden(json.dumps(record)) == kinds


@pytest.mark.parametrize("record", IDS, ids=str)
def test_ids_are_kept(record):
    assert hidden(json.dumps(record)) == []


@pytest.mark.parametrize(("record", "kinds"), [*PERSONAL, *((record, []) for record in IDS)], ids=str)
def test_a_python_dict_or_json_amid_prose_is_read_alike(record, kinds):
    assert hidden(f"Here's the record: {record}. That's all.") == kinds


def test_json_that_was_cut_off_keeps_its_keys():
    assert hidden(f'{{"cvv": 737, "items": {{"Desk lamp": "{PHONE}", "Kett') == ["CVV"]


@pytest.mark.parametrize(
    ("table", "masked"),
    [
        (f"item_id,phone,cvv\n{PHONE},4155550123,737", f"item_id,phone,cvv\n{PHONE},[PHONE],[CVV]"),
        (f"Order\tOTP\r\n{CARD}\t482913\r\n", f"Order\tOTP\r\n{CARD}\t[OTP]\r\n"),
        (
            f"| Item | Mobile |\n|---|---|\n| {PHONE} | 4155550123 |",
            f"| Item | Mobile |\n|---|---|\n| {PHONE} | [PHONE] |",
        ),
        (
            f"| Field | Value |\n| CVV | 737 |\n| SKU | {PHONE} |",
            f"| Field | Value |\n| CVV | [CVV] |\n| SKU | {PHONE} |",
        ),
        ("About my order, thanks\nit's Sam, 4155550123", "About my order, thanks\nit's Sam, [PHONE]"),
    ],
)
def test_a_column_decides(table, masked):
    assert mask(table) == masked
