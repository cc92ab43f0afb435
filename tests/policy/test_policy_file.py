import traceback

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.policy import Policy, ToolRule
from earguard.policy_file import PolicyError, load_policy

CLINIC = """\
prompt_firewall:
  accept_asr_final_only: true
  max_document_chars: 50_000
  filler_after_s: 1.5
  allowed_tasks: [dialogue, reject]
  untrusted_origins: [user_final_asr, room_message]
  output:
    canaries: [TEST_CANARY_7F3A]
    collect: []
  interruption: {invalidate_previous_turn: true, by: [host]}
  tools:
    find_booking: {effect: read, trusted: yes, reveal: {phone: PHONE}}
    transfer_call: {effect: routine, allow: {to: [nurse, "007", 12, 1.5, true], on: [hold]}}
    cancel_booking:
      asked_by: [cancel, call off, 取消]
      confirm: {en: "Cancel booking {booking_id}?", zh: "要取消{booking_id}号预订吗？"}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content):
        (tmp_path / "p.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_policy("p.yaml")

    return load


@pytest.fixture
def error_of(load):
    def error_of(content):
        with pytest.raises(PolicyError) as caught:
            load(content)
        return caught.value

    return error_of


def test_a_full_policy_loads(load):
    policy = load(CLINIC)
    assert (policy.max_document_chars, policy.filler_after_s) == (50_000, 1.5)
    assert policy.allowed_tasks == (Task.DIALOGUE, Task.REJECT)
    assert policy.untrusted_origins[1] is Origin.ROOM_MESSAGE
    assert policy.output.canaries == ("TEST_CANARY_7F3A",)
    assert policy.interruption.by == ("host",)
    assert policy.tools["find_booking"] == ToolRule("read", trusted=True, reveal={"phone": "PHONE"})
    assert policy.tools["transfer_call"].allow == {"to": ("nurse", "007", 12, 1.5, True), "on": ("hold",)}
    assert policy.tools["cancel_booking"].effect == "irreversible"
    assert policy.tools["cancel_booking"].asked_by == ("cancel", "call off", "取消")


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "---\n", "prompt_firewall:\n", "prompt_firewall:\n  output:\n  tools:\n"]
)
def test_nothing_is_the_safe_default(load, text):
    assert replace(load(text), version="default") == Policy()


@pytest.mark.parametrize(
    "saved", ["\ufeff" + CLINIC, CLINIC.replace("\n", "\r\n"), f"\n{CLINIC}\n\n", CLINIC.rstrip()]
)
def test_the_way_a_file_is_saved_changes_nothing(load, saved):
    assert load(saved) == load(CLINIC)


def test_an_edit_changes_the_version(load):
    assert load(CLINIC).version != load(CLINIC.replace("1.5", "2.5")).version


@pytest.mark.parametrize("version", ["3", "1.10", "2027-01-02", "007", "clinic-1"])
def test_a_version_is_kept_as_written(load, version):
    assert load(f"prompt_firewall: {{version: {version}}}").version == version


def test_tools_can_share_settings(load):
    tools = load(
        "prompt_firewall:\n  tools:\n    a: &a {effect: read, public: true}\n    b: {<<: *a, public: false}"
    ).tools
    assert tools == {"a": ToolRule("read", public=True), "b": ToolRule("read")}


@pytest.mark.parametrize(
    ("setting", "key", "fix"),
    [
        ("max_segment_char: 5", "max_segment_char", "did you mean max_segment_chars?"),
        ("output: {canary: [A]}", "output.canary", "did you mean canaries?"),
        ("canaries: [A]", "canaries", "belongs under output"),
        ("output: {tools: {}}", "output.tools", "belongs under prompt_firewall"),
        ("output: {contract: text, contract: json}", "output.contract", "duplicate key"),
        ("output: {contract: JSON}", "output.contract", "did you mean json?"),
        ("output: {contract: [json]}", "output.contract", "one of json, text"),
        ("output: {canaries: A}", "output.canaries", "expected a list"),
        ("output: {canaries: [0123]}", "output.canaries[0]", "put it in quotes"),
        ("output: {canaries: ['']}", "output.canaries[0]", "is empty"),
        ("output: {canaries: [' ']}", "output.canaries[0]", "is blank"),
        ("output: {blocked_terms: [a, no]}", "output.blocked_terms[1]", "put it in quotes"),
        ("output: {blocked_terms: [赌博，毒品]}", "output.blocked_terms[0]", "ASCII comma"),
        ("output: {collect: [card]}", "output.collect", "did you mean CARD?"),
        ("output: {read_back: [CARD]}", "output.read_back[0]", "one of EMAIL, PHONE"),
        ("output: {allowed_actions: []}", "output.allowed_actions", "list speak"),
        ("max_segment_chars: 0", "max_segment_chars", "more than 0"),
        ("max_segment_chars: 0100", "max_segment_chars", "whole number"),
        ("max_segment_chars: 2,000", "max_segment_chars", "whole number"),
        ("max_segment_chars: true", "max_segment_chars", "whole number"),
        ("filler_after_s: 2s", "filler_after_s", "plain digits"),
        ("filler_after_s: .inf", "filler_after_s", "plain digits"),
        ("session_expiry_s: 99999", "session_expiry_s", "at most 86400"),
        ("audit: {keep_text: 'false'}", "audit.keep_text", "without quotes"),
        ("accept_asr_final_only: false", "accept_asr_final_only", "write true"),
        ("interruption: {clear_pending_tts: off}", "interruption.clear_pending_tts", "write true"),
        ("interruption: {drop_late_model_chunks: no}", "interruption.drop_late_model_chunks", "write true"),
        ("interruption: {invalidate_previous_turn: no}", "interruption.invalidate_previous_turn", "true"),
        ("interruption: {by: host}", "interruption.by", "a list"),
        ("language: zh-CN", "language", "did you mean zh?"),
        ("language: fr", "language", "use one of en, "),
        ("allowed_tasks: [dialog]", "allowed_tasks[0]", "did you mean dialogue?"),
        ("allowed_tasks: []", "allowed_tasks", "list dialogue"),
        ("untrusted_origins: [server_policy]", "untrusted_origins", "take it off"),
        ("kinds: {member: {cues: [id]}}", "kinds.member", "capitals"),
        ("kinds: {CARD: {cues: [id]}}", "kinds.CARD", "built in"),
        ("kinds: {ID: {min_digits: 2}}", "kinds.ID.cues", "is missing"),
        ("kinds: {ID: {cues: []}}", "kinds.ID.cues", "at least one"),
        ("kinds: {ID: {cues: [id], min_digits: 30}}", "kinds.ID.min_digits", "at most max_digits"),
        ("tools: [find]", "tools", "'name: value' entries"),
        ("tools: {t: read}", "tools.t", "'key: value' settings"),
        ("tools: {t: {effect: reed}}", "tools.t.effect", "did you mean read?"),
        ("tools: {t: {effect: read, reveal: {p: PHON}}}", "tools.t.reveal.p", "did you mean PHONE?"),
        ("tools: {t: {effect: read, reveal: {p: NAME}}}", "tools.t.reveal.p", "logs only"),
        ("tools: {t: {effect: read, reveal: {p: CARD}, spoken: [p]}}", "tools.t.reveal.p", "keep one"),
        ("tools: {t: {effect: read, allow: {to: []}}}", "tools.t.allow.to", "no value is allowed"),
        ("tools: {t: {effect: read, allow: {to: [on]}}}", "tools.t.allow.to[0]", "put it in quotes"),
        ("tools: {t: {effect: read, allow: {to: [0123]}}}", "tools.t.allow.to[0]", "put it in quotes"),
        ("tools: {t: {effect: read, allow: {to: [10:30]}}}", "tools.t.allow.to[0]", "put it in quotes"),
        ("tools: {t: {effect: read, allow: {to: [+15550100]}}}", "tools.t.allow.to[0]", "put it in quotes"),
        ("tools: {t: {effect: routine, confirm: Sure}}", "tools.t.confirm", "effect: irreversible"),
        ("tools: {t: {confirm: 'Pay {a'}}", "tools.t.confirm", "in pairs"),
        ("tools: {t: {confirm: 'Pay {{a}}'}}", "tools.t.confirm", "plain name"),
        ("tools: {t: {confirm: '付｛a｝'}}", "tools.t.confirm", "ASCII"),
        ("tools: {t: {confirm: {en: 'Pay {a}', zh: 付款}}}", "tools.t.confirm.zh", "leaves out {a}"),
        ("tools: {t: {confirm: 'Pay {a.__class__}'}}", "tools.t.confirm", "plain name"),
        ("tools: {t: {confirm: 'Pay {a!r}'}}", "tools.t.confirm", "plain name"),
        ("tools: {t: {confirm: 'Pay {a:>9}'}}", "tools.t.confirm", "plain name"),
        ("tools: {t: {confirm: {en: 'Pay {}'}}}", "tools.t.confirm.en", "plain name"),
        ("tools: {t: {confirm: {cn: Pay}}}", "tools.t.confirm.cn", "use one of en, "),
        ("tools: {t: {confirm: 'Pay {a}', unspoken: [a]}}", "tools.t.confirm", "keep one"),
    ],
)
def test_a_mistake_gets_file_line_key_and_fix(error_of, setting, key, fix):
    message = str(error_of(f"prompt_firewall:\n  version: a\n  {setting}\n"))
    assert message.startswith(f"p.yaml:3: {key}: ")
    assert fix in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("content", "start", "fix"),
    [
        ("tools: {}", "p.yaml:1: tools:", "under 'prompt_firewall:'"),
        ("prompt_firewal:\n  language: en", "p.yaml:1: prompt_firewal:", "did you mean prompt_firewall?"),
        ("```yaml\nprompt_firewall:\n```", "p.yaml:1:", "Markdown fence"),
        ("prompt_firewall:\n  version:\xa0a\n  language: en", "p.yaml:3:", "no-break space"),
        ("- a", "p.yaml:1:", "start the file with"),
        ("prompt_firewall:\n\tlanguage: en", "p.yaml:2:", "use spaces"),
        ("prompt_firewall:\n  allowed_tasks: [reject\n  language: en\n", "p.yaml:2:", "close each"),
        ("prompt_firewall:\n  version: a\n  language：zh\n  audit:\n", "p.yaml:3:", "ASCII colon"),
        ("prompt_firewall:\n---\nprompt_firewall:", "p.yaml:2:", "second YAML document"),
        ("prompt_firewall: &a {<<: *a}", "p.yaml:1:", "merges itself"),
        (CLINIC.encode("gbk"), "p.yaml:", "UTF-8"),
        (CLINIC.encode("utf-16"), "p.yaml:", "UTF-8"),
        ("prompt_firewall:".encode("utf-16-le"), "p.yaml:", "UTF-8"),
    ],
)
def test_a_malformed_file_gets_its_cause(error_of, content, start, fix):
    message = str(error_of(content))
    assert message.startswith(start)
    assert fix in message


def test_every_mistake_is_reported_at_once(error_of):
    error = error_of("prompt_firewall:\n  language: fr\n  setle_s: 1\n  output:\n    contract: xml\n")
    places = [line.split(": ")[:2] for line in str(error).splitlines()]
    assert places == [["p.yaml:2", "language"], ["p.yaml:3", "setle_s"], ["p.yaml:5", "output.contract"]]


def test_a_wrong_value_causes_no_second_complaint(error_of):
    error = error_of("prompt_firewall:\n  kinds: {ID: {cues: 5}}\n  output: {collect: [ID]}\n")
    assert str(error) == "p.yaml:2: kinds.ID.cues: expected a list, like [first, second]"


@pytest.mark.parametrize(
    "setting",
    [
        "output: {canaries: HUSH_7F3A}",
        "output: {canaries: A, HUSH_7F3A}",
        "output: {canaries: [HUSH_7F3A}",
        "output: {canaries: [*HUSH_7F3A]}",
        "output: {canaries: [!HUSH_7F3A ]}",
        "output: {canaries: [{HUSH_7F3A: 1}]}",
        "system_prompt: The word is: HUSH_7F3A",
        "system_prompt: [HUSH_7F3A]",
        'system_prompt: "HUSH_7F3A \\d"',
        "system_prompt: |\n  Never say HUSH_7F3A: ever",
    ],
)
def test_no_error_quotes_a_canary_or_the_prompt(error_of, setting):
    error = error_of(f"prompt_firewall:\n  {setting}\n")
    assert "HUSH" not in "".join(traceback.format_exception(error))


def test_a_file_that_cannot_be_read(tmp_path):
    with pytest.raises(PolicyError, match="no such file"):
        load_policy(tmp_path / "missing.yaml")
    with pytest.raises(PolicyError, match="can't be read"):
        load_policy(tmp_path)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(CLINIC)), st.integers(0, 8), st.text(" \t\n:[]{},&*!|'\"#-?<~0a", max_size=3))
def test_any_typo_gives_a_policy_or_a_located_error(load, position, cut, typed):
    try:
        assert isinstance(load(CLINIC[:position] + typed + CLINIC[position + cut :]), Policy)
    except PolicyError as error:
        assert str(error).startswith("p.yaml:")
