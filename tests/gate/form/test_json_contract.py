import itertools
import json

import pytest

from earguard.core.gate import validate_model_output
from earguard.core.replies import Reason, safe_reply

JSON = {"json_turn_id": "t7"}
HEAD = '{"turn_id": "t7", "action": "speak", '
FAULTS = [
    ('{"turn_id": "t7", "action": "execute", "speech": "Hi."}', "contract_violation", ""),
    ('{"speech": "Hi.", "turn_id": "t6", "action": "speak"}', "stale_turn", ""),
    ('{"turn_id": "t7", "tool": "x", "action": "speak", "speech": "Hi."}', "contract_violation", ""),
    (HEAD + '"speech": "Hi.", "tool": "x"}', "contract_violation", "Hi."),
    (HEAD + '"speech": "Hi.", "speech": "Bye."}', "contract_violation", "Hi."),
    (HEAD + '"speech": ["Hi."]}', "contract_violation", ""),
    ('{"turn_id": "t7", "speech": "Hi."}', "contract_violation", ""),
    (f'[{HEAD}"speech": "Hi."}}]', "contract_violation", ""),
    ('{"speech": "' + "a" * 33_000, "contract_violation", ""),
    ("Hi there.", "invalid_json", ""),
    ("[laughs] Hi.", "invalid_json", ""),
    (HEAD + '"speech": "Hi. 4111 11', "invalid_json", "Hi. "),
    (HEAD + '"speech": "Hi.\\ud83d oh dear"}', "invalid_json", "Hi."),
    (HEAD + '"speech": "Hi.\\u00', "invalid_json", "Hi."),
    (HEAD + '"speech": "Hi."} Bye.', "invalid_json", "Hi."),
    (HEAD + '"speech": "\\u0054EST_CANARY_7F3A"}', "canary", ""),
]


@pytest.mark.parametrize("keys", list(itertools.permutations(["turn_id", "action", "speech"])))
def test_any_key_order_and_any_escape_is_read(say, keys):
    fields = {"turn_id": "t7", "action": "clarify", "speech": '你好 "A"\\\n😀?'}
    outcome = say(json.dumps({key: fields[key] for key in keys}), options=JSON)
    assert (outcome.speech, outcome.action, outcome.reason) == (fields["speech"], "clarify", None)


def test_speech_streams_once_turn_and_action_are_checked(new_gate):
    assert new_gate(options=JSON).feed("<think>{}</think>" + HEAD + '"speech": "Hello') == "Hello"
    assert new_gate(options=JSON).feed('{"turn_id": "t7", "speech": "Hello') == ""


@pytest.mark.parametrize(("raw", "reason", "spoken"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_has_one_reason_streamed_or_whole(say, raw, reason, spoken):
    outcome = say(raw, options=JSON)
    assert (outcome.speech, outcome.reason) == (spoken, reason)
    if reason != "canary":
        assert validate_model_output(raw, "t7") == safe_reply(Reason(reason), "en")


def test_an_action_must_be_allowed(say):
    outcome = say(HEAD + '"speech": "Hi."}', options=JSON, allowed_actions=("refuse",))
    assert (outcome.speech, outcome.reason) == ("", "contract_violation")


def test_no_text_at_all_is_no_fault_of_the_stream(say):
    assert say("\n", options=JSON).reason is None
    assert validate_model_output("", "t7").reason_code == "empty_reply"


def test_a_good_whole_reply_is_returned():
    reply = validate_model_output(HEAD + '"speech": "Hi."}', "t7")
    assert (reply.action, reply.speech, reply.reason_code) == ("speak", "Hi.", None)
