"""Every code has its sentences, and names a real policy key."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import pytest
from msgspec import inspect

import earguard.core
from earguard import Policy
from earguard.core.reasons import reasons, why, why_call
from earguard.core.replies import Reason
from earguard.core.routing.alerts import Alert
from earguard.core.routing.route import QUOTING_MODES, UI_MODE, WATCHED
from earguard.core.routing.verdicts.detector import CALLER, LEARNED
from earguard.core.tools import Status
from earguard.core.tools.denial import Denial
from earguard.core.turns.events import Hindrance
from earguard.core.turns.history.utterance import GO_ON
from earguard.core.turns.session.record import ToolFate
from earguard.data import language_codes, read_shapes

# The place of the code among the arguments of each function that takes one.
TAKES_A_CODE = {"Route": 1, "Decision": 1, "refusal": 0, "note_tool": 2, "drop_held": 1, "_cut_off": 2}


def codes_in_the_source() -> Iterator[str]:
    for file in Path(earguard.core.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call):
                at = TAKES_A_CODE.get(ast.unparse(call.func).rpartition(".")[2], len(call.args))
                named = [each.value for each in call.keywords if each.arg in ("route_reason", "result")]
                for value in [*call.args[at : at + 1], *named]:
                    choices = (value.body, value.orelse) if isinstance(value, ast.IfExp) else (value,)
                    yield from (each.value for each in choices if isinstance(each, ast.Constant))


def test_every_code_has_an_entry_and_every_entry_a_code() -> None:
    attacks = [name for name in CALLER.shapes.names if name not in read_shapes()["DOUBTFUL"]]
    codes = {
        *(*Reason, *Denial, *Alert, *get_args(ToolFate), *get_args(Status), *get_args(Hindrance)),
        *(*attacks, LEARNED, "encoded", WATCHED, UI_MODE, GO_ON, "clarified", "failure", "read_back"),
        *(f"{mode}_request" for mode in QUOTING_MODES),
        *codes_in_the_source(),
    }
    # A recital only marks an old reply in the history, and is never recorded.
    assert codes - {"", "recital"} == set(reasons())


def test_each_entry_has_one_sentence_in_each_language() -> None:
    for code, entry in reasons().items():
        assert entry.keys() - {"key"} == set(language_codes()), code
        for language in language_codes():
            sentence = why(code, language).sentence
            assert sentence.endswith((".", "。")), code
            assert sum(map(sentence.count, ".。")) == 1, code


def is_policy_key(key: str) -> bool:
    kind = inspect.type_info(Policy)
    for name in key.split("."):
        kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
        if isinstance(kind, inspect.DictType) and name == "NAME":
            kind = kind.value_type
        elif found := [field.type for field in getattr(kind, "fields", ()) if field.name == name]:
            kind = found[0]
        else:
            return False
    return True


def test_each_key_is_in_the_policy() -> None:
    assert not is_policy_key("output.max_chars")
    assert not [code for code, entry in reasons().items() if not is_policy_key(entry.get("key", "tools"))]


@pytest.mark.parametrize(
    ("verdict", "reason", "code"),
    [("held", "", "held"), ("denied", "not_asked", "not_asked"), ("repeated", "released", "repeated")],
)
def test_a_call_is_explained_with_its_own_tools_key(verdict: str, reason: str, code: str) -> None:
    found = why_call("pay", verdict, reason, "zh")
    assert found.sentence == reasons()[code]["zh"]
    assert str(found.key).startswith("tools.pay.")


def test_an_unknown_code_or_language_still_gets_words() -> None:
    assert str(why("retired_code")) == "retired_code"
    assert str(why("not_asked", "fr")) == "The caller didn't ask for this action. [tools.NAME.asked_by]"
