"""Mistakes that leave a policy well formed, but unsafe or unable to do what it says."""

import re
from collections.abc import Iterator

import msgspec

from earguard.core.envelope import Origin
from earguard.core.moderation.services import categories_of
from earguard.core.policy import JudgeRules, Policy
from earguard.core.policy_check.phrases import check_phrases
from earguard.core.policy_check.problem import KeyPath, Problem
from earguard.core.policy_check.tools import check_tools
from earguard.core.policy_check.values import (
    HIDDEN_KINDS,
    LOG_KINDS,
    check_blanks,
    check_kind,
    check_language,
    check_url,
)
from earguard.data import language_codes

_KIND_NAME = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_PHONE = re.compile(r"\+?\(?[0-9](?:[ ().-]{0,2}[0-9]){2,19}")


def check_policy(policy: Policy) -> list[Problem]:
    """Everything that is wrong with `policy`; an empty list if it is fit to use."""
    try:
        # A policy built in code has had no type check.
        msgspec.convert(msgspec.to_builtins(policy), Policy)
    except (msgspec.ValidationError, TypeError) as error:
        return [Problem((), str(error))]
    problems = [*_promises(policy), *_general(policy), *_custom_kinds(policy), *_output(policy)]
    problems += [*_alerts(policy), *check_tools(policy)]
    # Phrases are tried in the gate, which needs the rest to be sound.
    return problems or list(check_phrases(policy))


def _promises(policy: Policy) -> Iterator[Problem]:
    promises: dict[KeyPath, bool] = {
        ("accept_asr_final_only",): policy.accept_asr_final_only,
        ("interruption", "invalidate_previous_turn"): policy.interruption.invalidate_previous_turn,
        ("interruption", "drop_late_model_chunks"): policy.interruption.drop_late_model_chunks,
        ("interruption", "clear_pending_tts"): policy.interruption.clear_pending_tts,
    }
    for path, kept in promises.items():
        if not kept:
            yield Problem(path, "this can't be turned off; write true, or remove the line")


def _general(policy: Policy) -> Iterator[Problem]:
    for index, code in enumerate(policy.languages):
        yield from check_language(("languages", index), code)
    yield from check_language(("language",), policy.language)
    if policy.language in language_codes() and policy.language not in policy.languages:
        message = f"{policy.language} isn't enabled; add it to languages, or use {policy.languages[0]} here"
        yield Problem(("language",), message)
    if policy.judge:
        yield from _judge(policy.judge)
    if policy.feedback.webhook is not None:
        yield from check_url(("feedback", "webhook"), policy.feedback.webhook)
    if not policy.allowed_tasks:
        yield Problem(("allowed_tasks",), "no turn could be answered; list dialogue, or remove the key")
    if Origin.SERVER_POLICY in policy.untrusted_origins:
        yield Problem(("untrusted_origins",), "server_policy is this policy itself; take it off the list")


def _alerts(policy: Policy) -> Iterator[Problem]:
    if policy.alerts.webhook is not None:
        yield from check_url(("alerts", "webhook"), policy.alerts.webhook)
    for code, line in policy.alerts.help_lines.items():
        yield from check_language(path := ("alerts", "help_lines", code), code)
        if not _PHONE.fullmatch(line.number):
            yield Problem((*path, "number"), 'write the digits to dial, in their groups, like "116 123"')


def _judge(judge: JudgeRules) -> Iterator[Problem]:
    yield from check_url(("judge", "url"), judge.url)
    if judge.rules and judge.kind != "chat":
        yield Problem(("judge", "rules"), f"{judge.kind} has fixed categories; rules need kind: chat")
    known = categories_of(judge.kind)
    for index, category in enumerate(judge.ignore):
        if category not in known:
            listed = f"its categories are {', '.join(known)}" if known else "it has rules, not categories"
            yield Problem(("judge", "ignore", index), f"{judge.kind} has no such category; {listed}")
    if not judge.moderates and judge != JudgeRules(judge.url, judge.model, timeout_s=judge.timeout_s):
        yield Problem(("judge",), "nothing would be moderated; add rules, or name the kind of service")


def _custom_kinds(policy: Policy) -> Iterator[Problem]:
    for name, kind in policy.kinds.items():
        if name in HIDDEN_KINDS + LOG_KINDS:
            yield Problem(("kinds", name), "this kind is built in; choose another name")
        elif not _KIND_NAME.fullmatch(name):
            yield Problem(("kinds", name), "name a kind in capitals and underscores, like MEMBER_NUMBER")
        if kind.min_digits > kind.max_digits:
            yield Problem(("kinds", name, "min_digits"), f"must be at most max_digits ({kind.max_digits})")
        yield from check_blanks(("kinds", name, "cues"), kind.cues)
        if kind.pattern is not None:
            yield from _pattern(("kinds", name, "pattern"), kind.pattern)


def _pattern(path: KeyPath, pattern: str) -> Iterator[Problem]:
    try:
        matches_nothing = re.fullmatch(pattern, "")
    except (re.error, OverflowError, RecursionError) as error:
        yield Problem(path, f"isn't a regular expression: {error}")
        return
    if matches_nothing:
        yield Problem(path, "matches an empty value; write the characters that every value has")


def _output(policy: Policy) -> Iterator[Problem]:
    output = policy.output
    if not output.allowed_actions:
        yield Problem(("output", "allowed_actions"), "nothing could be said; list speak, or remove the key")
    for kind in output.collect:
        yield from check_kind(("output", "collect"), kind, policy)
    yield from check_blanks(("output", "canaries"), output.canaries)
    yield from check_blanks(("output", "blocked_terms"), output.blocked_terms)
