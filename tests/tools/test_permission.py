import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from earguard.core.pii import Vault
from earguard.core.policy import Policy, ToolRule
from earguard.core.tools import offered_tools

from support.tool_calls import allowed, denied, turn

RULES = {
    "find": ToolRule(effect="read", reveal={"phone": "PHONE"}),
    "transfer": ToolRule(effect="routine", allow={"to": ("nurse", 1)}, spoken=("message",)),
    "cancel": ToolRule(),
}
VAULT = (
    Vault()
    .hide("call 415 555 0147 or jo@example.com", owner="ann")
    .vault.hide("call 415 555 0199", owner="bob")
    .vault.hide("call 415 555 0123")
    .vault
)


def spec(name, **parameters):
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def test_only_listed_tools_are_offered():
    tools = [spec("find"), spec("wipe"), {"type": "web_search"}, {"function": {"name": ["find"]}}]
    assert offered_tools(Policy(tools=RULES), tools) == (spec("find"),)


def test_unlisted_tool_is_denied_with_the_line_that_would_allow_it():
    denial = denied(RULES, "wipe", {}, language="zh")
    assert (denial.reason, denial.for_model) == ("unlisted", None)
    assert "wipe: {effect:" in denial.hint
    assert "抱歉" in denial.speech


def test_tool_that_the_request_did_not_offer_is_denied():
    assert denied(RULES, "cancel", {}, tools=[spec("find")]).reason == "not_offered"


def test_read_tool_needs_no_question_or_session():
    authorization = allowed(RULES, "find", "", [turn("Hi", document="x", session="")])
    assert (authorization.effect, authorization.question, authorization.call.arguments) == ("read", "", "{}")


def test_irreversible_tool_needs_a_session():
    assert denied(RULES, "cancel", {}, [turn("Cancel it", session="")]).reason == "no_session"


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "12",
        '{"a": NaN}',
        '{"a": 1e999}',
        '{"a": "\\ud800"}',
        '{"a":' * 30 + "1" + "}" * 30,
        "[" * 9999,
    ],
    ids=lambda text: text[:12],
)
def test_malformed_arguments_go_back_to_the_model(text):
    denial = denied(RULES, "find", text)
    assert denial.reason == "invalid_arguments"
    assert denial.for_model.startswith("Error")


def test_schema_sees_the_real_value_but_the_error_does_not_show_it():
    tools = [spec("find", properties={"phone": {"type": "string", "pattern": "^\\+?[0-9]+$"}})]
    assert allowed(RULES, "find", {"phone": "[PHONE_1]"}, tools=tools, vault=VAULT)
    tools = [spec("find", properties={"phone": {"maxLength": 4}})]
    denial = denied(RULES, "find", {"phone": "[PHONE_1]"}, tools=tools, vault=VAULT)
    assert "maxLength" in denial.for_model
    assert "0147" not in f"{denial!r}{vars(denial)}{denial.__context__!r}"


def test_remote_reference_in_a_schema_is_never_fetched():
    fetched = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        tool = spec("find", **{"$ref": f"http://127.0.0.1:{server.server_port}/schema"})
        denial = denied(RULES, "find", {}, tools=[tool])
        server.shutdown()
    assert (denial.reason, fetched) == ("invalid_schema", [])


def test_local_reference_in_a_schema_is_followed():
    tool = spec("find", properties={"n": {"$ref": "#/$defs/n"}}, **{"$defs": {"n": {"type": "integer"}}})
    assert allowed(RULES, "find", {"n": 1}, tools=[tool])
    assert denied(RULES, "find", {"n": "x"}, tools=[tool]).reason == "invalid_arguments"


@pytest.mark.parametrize("value", ["nurse", 1, "1", ["nurse"]])
def test_allowed_value_passes(value):
    assert allowed(RULES, "transfer", {"to": value}).effect == "routine"


@pytest.mark.parametrize("value", ["outside", True, None, ["nurse", "outside"], {"nurse": 1}])
def test_other_value_is_denied(value):
    denial = denied(RULES, "transfer", {"to": value})
    assert denial.reason == "value_not_allowed"
    assert "outside" not in str(vars(denial))


def test_repeated_key_is_released_as_it_was_checked():
    assert allowed(RULES, "transfer", '{"to": "outside", "to": "nurse"}').call.arguments == '{"to":"nurse"}'


@pytest.mark.parametrize(("token", "digits"), [("[PHONE_1]", "4155550147"), ("[PHONE_3]", "4155550123")])
def test_own_or_unowned_value_is_revealed(token, digits):
    authorization = allowed(RULES, "find", {"phone": token}, vault=VAULT)
    assert json.loads(authorization.call.arguments)["phone"].endswith(digits)
    assert digits not in repr(authorization)


@pytest.mark.parametrize(
    "arguments",
    [
        {"phone": "[PHONE_2]"},
        {"phone": "[PHONE_9]"},
        {"phone": "[EMAIL_1]"},
        {"note": "ring [PHONE_1]"},
        {"filter": [{"phone": "[PHONE_1]"}]},
        {"phone": {"[PHONE_1]": 1}},
        '{"note": "\\u005bPHONE_1]"}',
    ],
)
def test_any_other_token_goes_back_to_the_model(arguments):
    denial = denied(RULES, "find", arguments, vault=VAULT)
    assert denial.reason == "token_not_allowed"
    assert denial.for_model


def test_spoken_argument_keeps_its_token_for_the_gate():
    call = allowed(RULES, "transfer", {"message": "About [PHONE_1]"}, vault=VAULT).call
    assert json.loads(call.arguments) == {"message": "About [PHONE_1]"}


def test_key_depends_on_tool_and_values_only():
    key = allowed(RULES, "find", '{"a": 1, "b": 2}').key
    assert key == allowed(RULES, "find", '{"b":2,"a":1}').key
    assert key != allowed(RULES, "find", {"a": 1, "b": 3}).key
    assert key != allowed(RULES, "transfer", {"a": 1, "b": 2}).key


def test_names_that_the_model_made_up_do_not_carry_data_into_a_denial():
    assert "0147" not in str(vars(denied(RULES, "call_4155550147", {})))
    assert "jo@" not in str(vars(denied(RULES, "find", {"jo@example.com": "[CARD_1]"})))
