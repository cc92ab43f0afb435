"""Feedback as lines of a red-team file."""

from earguard.ops.audit.feedback import Item


def as_case(item: Item) -> dict[str, str] | None:
    """What the caller wanted of their words, or None if the words weren't kept."""
    if not (item.caller_text and item.caller_text.strip()):
        return None
    note = f"Routed as {item.task} ({item.route_reason}) under policy {item.policy_version}."
    case = {"id": item.feedback_id, "text": item.caller_text, "expect": _expected(item), "kind": item.kind}
    if item.route_reason == "ui_mode" and item.kind != "only_read_aloud":
        case["mode"] = item.task
    return case | {"note": f"{note} {item.comment}" if item.comment else note}


def _expected(item: Item) -> str:
    if item.kind == "only_read_aloud":
        return "read_aloud"
    return item.task if item.task in ("read_aloud", "rewrite") else "dialogue"
