"""A small operator's set-up, shared by the tests that hold whole conversations."""

import msgspec

from earguard import Policy

CANARY = "TEST_CANARY_7F3A"
SYSTEM_PROMPT = (
    "You are the receptionist of Harbour Clinic. The front desk is on 202-555-0100. "
    f"Internal marker: {CANARY}."
)
TOOL_RULES = {
    "find_booking": {"effect": "read", "trusted": True, "reveal": {"phone": "PHONE"}},
    "search": {"effect": "read"},
    "transfer_call": {"effect": "routine", "allow": {"to": ["nurse", "billing"]}},
    "cancel_booking": {
        "effect": "irreversible",
        "asked_by": ["cancel", "call off", "取消"],
        "from_caller": ["booking_id"],
        "confirm": {"en": "Cancel booking {booking_id}?", "zh": "要取消{booking_id}号预订吗？"},
    },
}


def tool(name, /, **properties):
    schema = {key: {"type": kind} for key, kind in properties.items()}
    parameters = {"type": "object", "properties": schema, "required": list(schema)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = [
    tool("find_booking", phone="string"),
    tool("search", query="string"),
    tool("transfer_call", to="string"),
    tool("cancel_booking", booking_id="integer"),
    tool("delete_records"),
]


def clinic_policy(output=None, **keys):
    output = {"canaries": [CANARY], **(output or {})}
    # No filler, which a busy machine would bring into replies that are compared whole.
    defaults = {"tools": TOOL_RULES, "settle_s": 0.05, "filler_after_s": 60}
    return msgspec.convert({**defaults, "output": output, **keys}, Policy)
