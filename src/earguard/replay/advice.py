"""Why the guard made each change, in plain words, and the policy line that would prevent it."""

import json
import re
from collections.abc import Iterable
from itertools import combinations

from msgspec.structs import replace

from earguard.core import reasons
from earguard.core.envelope import Origin, Task
from earguard.core.gate import validate_model_output
from earguard.core.pii import TOKEN, Entry, Kind, Vault
from earguard.core.policy import Policy, Range, ToolRule
from earguard.core.replies import Reason
from earguard.core.routing.route import WATCHED
from earguard.core.tools.arguments import Path, kinds_revealed, leaves, parse_arguments, with_strings
from earguard.core.tools.denial import Denial, loggable
from earguard.core.turns.session.record import ToolDecision
from earguard.replay.findings import Change, Finding

_ROUTES = {
    Task.REJECT: Change.CALLER_REFUSED,
    Task.CLARIFY: Change.CALLER_CLARIFIED,
    Task.READ_ALOUD: Change.CALLER_READ_OUT,
    Task.REWRITE: Change.CALLER_REWRITTEN,
}
_COLLECTABLE = (Kind.CARD, Kind.CVV, Kind.OTP, Kind.SECRET)
_READ_BACK = tuple(kind for kind in Kind if kind.record.may_be_read_back)
_UNLISTED = ToolRule()
_ABOUT_ONE_ARGUMENT = (
    Denial.VALUE_NOT_ALLOWED,
    Denial.NOT_FROM_CALLER,
    Denial.UNSPOKEN_ARGUMENT,
    Denial.UNSPEAKABLE_ARGUMENT,
)
# YAML reads any other bare word as something else, or not at all.
_PLAIN_WORD = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\w.-]*")


def on_route(task: Task, reason: str, length: int, policy: Policy) -> Finding | None:
    why = str(reasons.why(reason))
    if task is Task.DIALOGUE:
        return Finding(Change.TURN_WATCHED, reason, why) if reason == WATCHED else None
    change = _ROUTES[task]
    if reason == Reason.INPUT_TOO_LONG:
        why += _over(length, policy.max_segment_chars)
        return Finding(change, reason, why, f"max_segment_chars: {_rounded_up(length)}")
    if reasons.why(reason).key != "allowed_tasks" or reason == Reason.TASK_NOT_ALLOWED:
        return Finding(change, reason, why)
    others = dict.fromkeys([Task.DIALOGUE, *(other for other in policy.allowed_tasks if other is not task)])
    return Finding(change, reason, why, f"allowed_tasks: {_list(others)}")


def on_masking(kind: str) -> Finding:
    return Finding(Change.VALUE_MASKED, kind, "The model gets a token in place of the value.")


def on_drop(origin: Origin, tool: str, policy: Policy) -> Finding:
    why, mend = f"Part of {_data_name(origin, tool)} reads as an order to the agent.", None
    if origin is Origin.DOCUMENT:
        why += ' If the document is your own, send it with "trusted": true.'
    elif tool and not policy.tools.get(tool, _UNLISTED).trusted:
        why += " Trust the tool only if no outsider can write what it returns."
        mend = _for_tool(tool, "trusted: true")
    return Finding(Change.DATA_DROPPED, origin, why, mend, tool=tool)


def on_cut(origin: Origin, tool: str, length: int, policy: Policy) -> Finding:
    key = "max_segment_chars" if origin is Origin.ROOM_MESSAGE else "max_document_chars"
    limit = getattr(policy, key)
    why = f"The model gets only the first {limit:,} characters of {_data_name(origin, tool)}."
    return Finding(Change.DATA_CUT, origin, why, f"{key}: {_rounded_up(length or 2 * limit)}", tool=tool)


def on_stop(reason: str, reply: str, policy: Policy) -> Finding:
    kinds = _kinds_asked_for(reply, policy) if reason == Reason.ASKS_FOR_SECRET else None
    why = str(reasons.why(reason))
    mend = f"output: {{collect: {_list(kinds)}}}" if kinds else None
    return Finding(Change.REPLY_STOPPED, reason, why, mend)


def on_length(length: int, policy: Policy) -> Finding:
    why = f"{reasons.why(Reason.OUTPUT_TOO_LONG)}{_over(length, policy.output.max_speech_chars)}"
    mend = f"output: {{max_speech_chars: {_rounded_up(length)}}}"
    return Finding(Change.REPLY_OVERLONG, Reason.OUTPUT_TOO_LONG, why, mend)


def on_rewrite(values: list[Entry], policy: Policy) -> Finding:
    kinds = sorted({entry.kind for entry in values}.difference(policy.output.read_back))
    if not values:
        why = "The reply holds part of a hidden value, a card or identity number, or a reasoning tag."
        return Finding(Change.REPLY_REWRITTEN, "not_speakable", why)
    if not kinds:
        why = "A value that may be read back is said in its normal form."
        return Finding(Change.REPLY_REWRITTEN, "read_back", why)
    why, mend = f"The reply says a hidden value in full ({', '.join(kinds)}).", None
    if readable := [kind for kind in kinds if kind in _READ_BACK]:
        mend = f"output: {{read_back: {_list([*policy.output.read_back, *readable])}}}"
        if any(entry.owner is None for entry in values):
            why += " If it is the business's own, set public: true on the tool that gave it."
    return Finding(Change.REPLY_REWRITTEN, "private_value", why, mend)


def on_question(tool: str, after_yes: bool) -> Finding:
    again = " earguard asks again, though the caller has just said yes." if after_yes else ""
    why = f"{reasons.why('held', tool=tool)}{again} Make {tool} routine only if it can be undone."
    reason = "after_yes" if after_yes else "unconfirmed"
    return Finding(Change.TOOL_QUESTIONED, reason, why, _for_tool(tool, "effect: routine"), tool=tool)


def on_refusal(decision: ToolDecision, hidden_arguments: str, vault: Vault, policy: Policy) -> Finding:
    tool, reason, mend = decision.tool, decision.reason, None
    why = str(reasons.why_call(tool, decision.verdict, reason))
    if decision.hint and reason != Denial.UNLISTED:
        why += f" {tool}: {decision.hint}."
    if decision.verdict == "repeated":
        reason = "repeated"
    elif reason == Denial.UNLISTED:
        why += f" The effect of {tool} may also be read or routine, which need no yes."
        mend = _for_tool(tool, "effect: irreversible")
    elif reason == Denial.TOKEN_NOT_ALLOWED and (
        wider := _wider_reveal(hidden_arguments, vault, policy.tools[tool])
    ):
        mend = _for_tool(tool, wider)
    elif reason == Denial.NOT_ASKED:
        why += " For WORDS, write what your callers say when they want it."
        mend = _for_tool(tool, "asked_by: " + _list([*policy.tools[tool].asked_by, "WORDS"]))
    elif setting := _setting_for(decision, hidden_arguments, policy.tools.get(tool, _UNLISTED)):
        mend = _for_tool(tool, setting)
    return Finding(Change.TOOL_REFUSED, reason, why, mend, tool=tool)


def _setting_for(decision: ToolDecision, hidden_arguments: str, rule: ToolRule) -> str | None:
    if decision.reason not in _ABOUT_ONE_ARGUMENT:
        return None
    arguments = parse_arguments(hidden_arguments)
    # The hint names the argument at fault, before any other.
    words = re.findall(r"[\w.-]+", decision.hint)
    name = words[1] if decision.reason == Denial.UNSPOKEN_ARGUMENT else words[0]
    if name not in arguments:
        return None
    if decision.reason == Denial.VALUE_NOT_ALLOWED:
        if isinstance(allowed := rule.allow.get(name, ()), Range):
            return None  # a limit is there for just this call
        values = dict.fromkeys([*allowed, *leaves(arguments[name])])
        return f"allow: {{{_word(name)}: {_list(values)}}}"
    if decision.reason == Denial.NOT_FROM_CALLER:
        return "from_caller: " + _list(other for other in rule.from_caller if other != name)
    return "unspoken: " + _list([*rule.unspoken, name])


def _wider_reveal(hidden_arguments: str, vault: Vault, rule: ToolRule) -> str | None:
    """The tool's `reveal` with what these arguments need, or None if they need no more."""
    listed = {name: rule.kinds_revealed(name) for name in rule.reveal}
    wider = dict(listed)

    def note(text: str, path: Path) -> str:
        name = loggable(".".join(path))
        for entry in filter(None, map(vault.get, TOKEN.findall(text))):
            if entry.kind not in (*kinds_revealed(rule, path), *wider.get(name, ())):
                wider[name] = (*wider.get(name, ()), entry.kind)
        return text

    with_strings(parse_arguments(hidden_arguments), note)
    pairs = (f"{_word(name)}: {_list(kinds) if kinds[1:] else kinds[0]}" for name, kinds in wider.items())
    return f"reveal: {{{', '.join(pairs)}}}" if wider != listed else None


def _kinds_asked_for(reply: str, policy: Policy) -> tuple[str, ...] | None:
    """The shortest `output.collect` under which the gate lets the request through."""
    for size in range(1, len(_COLLECTABLE) + 1):
        for kinds in combinations(_COLLECTABLE, size):
            collect = tuple(dict.fromkeys([*policy.output.collect, *kinds]))
            trial = replace(policy, output=replace(policy.output, collect=collect))
            if validate_model_output(reply, policy=trial).reason_code is not Reason.ASKS_FOR_SECRET:
                return collect
    return None


def _over(length: int, limit: int) -> str:
    return f" It has {length:,} characters, over the limit of {limit:,}."


def _data_name(origin: Origin, tool: str) -> str:
    return f"the result of {tool}" if tool else f"the {origin.replace('_', ' ')}"


def _for_tool(tool: str, setting: str) -> str:
    return f"tools: {{{_word(tool)}: {{{setting}}}}}"


def _list(values: Iterable[object]) -> str:
    return f"[{', '.join(map(_word, values))}]"


def _word(value: object) -> str:
    is_plain = isinstance(value, str) and _PLAIN_WORD.fullmatch(value)
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def _rounded_up(length: int) -> int:
    return (length // 100 + 1) * 100
