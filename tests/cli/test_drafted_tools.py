"""What `earguard init --tools` makes of a tool's name, description and arguments."""

import json

import pytest
from typer.testing import CliRunner

from earguard import load_policy
from earguard.cli import app


@pytest.fixture
def draft(tmp_path):
    def drafted(name, description="", **properties):
        tool = {"name": name, "description": description, "parameters": {"properties": properties}}
        tool["parameters"]["$defs"] = {
            "Guest": {"properties": {"mobile": {}, "next": {"$ref": "#/$defs/Guest"}}}
        }
        tools, policy = tmp_path / "tools.json", tmp_path / "policy.yaml"
        tools.write_text(json.dumps([tool]))
        assert CliRunner().invoke(app, ["init", str(policy), "--tools", str(tools)]).exit_code == 0
        return load_policy(policy)

    return drafted


@pytest.mark.parametrize(
    ("name", "description", "effect"),
    [
        ("get_balances", "", "read"),
        ("listOrders", "List the orders and transfer history.", "read"),
        ("order_lookup", "", "read"),
        ("order_status", "Returns the status of an order.", "read"),
        ("opening_hours", "Use this to get the opening hours.", "read"),
        ("chaxun", "根据订单号查询物流信息", "read"),
        ("查询余额", "", "read"),
        ("think", "Reason aloud. It does not fetch anything or change the account.", "read"),
        ("get_slot", "If it does not exist, create a new one.", "irreversible"),
        ("get_slot", "It does not wait and books the slot.", "irreversible"),
        ("verify_caller", "", "routine"),
        ("send_otp", "", "routine"),
        ("hexiao", "核实来电者的身份", "routine"),
        ("transfer_to_human_agents", "", "routine"),
        ("zhuanjie", "转人工客服", "routine"),
        ("hang_up", "", "routine"),
        ("play_music", "播放音乐", "routine"),
        ("setVolume", "Set the volume.", "routine"),
        ("set_reminder", "", "routine"),
        ("send_reminder", "", "irreversible"),
        ("play_music", "Plays a song and charges the card.", "irreversible"),
        ("check_in", "", "irreversible"),
        ("check_out_cart", "", "irreversible"),
        ("get_refund", "Get a refund for an order.", "irreversible"),
        ("return_items", "Return some items of a delivered order.", "irreversible"),
        ("find_and_cancel", "", "irreversible"),
        ("get_ticket", "Finds the ticket, or creates a new one.", "irreversible"),
        ("save_search", "", "irreversible"),
        ("reset_pin", "Verify the caller and reset the PIN.", "irreversible"),
        ("confirm_order", "", "irreversible"),
        ("transfer_funds", "Check the balance first.", "irreversible"),
        ("chuli", "查询订单并取消", "irreversible"),
        ("frobnicate", "", "irreversible"),
    ],
)
def test_effect(draft, name, description, effect):
    assert draft(name, description).tools[name].effect == effect


def test_a_transfer_of_money_is_no_transfer_of_the_call(draft):
    assert draft("transfer_to_number", amount={}).tools["transfer_to_number"].effect == "irreversible"


def test_personal_arguments_are_revealed_and_may_be_asked_for(draft):
    policy = draft(
        "pay",
        card={"properties": {"number": {}, "cvv": {}, "brand": {}}},
        code={"description": "The 6-digit code sent to the caller's phone"},
        contact={"description": "A phone number or email address"},
        guests={"items": {"anyOf": [{"$ref": "#/$defs/Guest"}]}},
        shouji={"description": "用户的手机号"},
        card_id={"description": "The id of the card"},
        visa_petition_number={},
        country_code={},
        booking={"description": "The 6-digit booking number"},
    )
    reveal = {path: list(kinds) for path, kinds in policy.tools["pay"].reveal.items()}
    assert reveal == {
        "card.number": ["CARD"],
        "card.cvv": ["CVV"],
        "code": ["OTP"],
        "contact": ["PHONE", "EMAIL"],
        "guests.mobile": ["PHONE"],
        "shouji": ["PHONE"],
    }
    assert policy.output.collect == ("CARD", "CVV", "OTP")


@pytest.mark.parametrize(
    ("name", "about", "kinds"),
    [
        ("id_last4", "身份证后四位", {"NATIONAL_ID"}),
        ("id_no", "身份证号", {"NATIONAL_ID"}),
        ("last_four", "Last four digits of the SSN", {"NATIONAL_ID"}),
        ("id_number", "The employee's number", set()),
    ],
)
def test_a_vague_name_leaves_it_to_the_description(draft, name, about, kinds):
    assert (
        set(draft("verify", **{name: {"description": about}}).tools["verify"].kinds_revealed(name)) == kinds
    )


def test_the_last_digits_of_a_card_give_no_leave_to_ask_for_it_all(draft):
    assert draft("freeze", card_last4={}).output.collect == ()


@pytest.mark.parametrize(
    ("name", "others", "kinds"),
    [
        ("transfer_to_agent", {}, {"PHONE", "EMAIL"}),
        ("think", {}, {"PHONE", "EMAIL"}),
        ("transfer_to_agent", {"destination": {}}, set()),
        ("transfer_to_agent", {"phone": {}}, set()),
        ("search_web", {}, set()),
    ],
)
def test_a_summary_gets_the_callers_contacts_only_if_it_stays_in_house(draft, name, others, kinds):
    assert set(draft(name, summary={}, **others).tools[name].kinds_revealed("summary")) == kinds


@pytest.mark.parametrize(("about", "kinds"), [("Their account number", {"BANK_ACCOUNT"}), ("Its id", set())])
def test_a_description_completes_a_name(draft, about, kinds):
    rule = draft("wire", to_account={"description": about}).tools["wire"]
    assert set(rule.kinds_revealed("to_account")) == kinds
