"""Mistakes that leave a policy well formed, but unsafe or unable to do what it says."""

import math
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec

from earguard.core.envelope import Origin
from earguard.core.moderation.services import categories_of
from earguard.core.phrase_check import faults_of
from earguard.core.phrases import BRACE, default_phrases
from earguard.core.pii import Kind
from earguard.core.policy import JudgeRules, Policy, Range, ToolRule
from earguard.core.text.packs.language import language
from earguard.core.tools.permission.prerequisites import required_by
from earguard.data import DataError, language_codes

KeyPath = tuple[str | int, ...]

_LOG_KINDS = tuple(kind for kind in Kind if not kind.record.is_hidden)
_HIDDEN_KINDS = tuple(kind for kind in Kind if kind.record.is_hidden)
_KIND_NAME = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_FIELD = re.compile(r"\{([^\W\d][\w-]*)\}")
_HTTP_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:[/?]\S*)?")
_PHONE = re.compile(r"\+?\(?[0-9](?:[ ().-]{0,2}[0-9]){2,19}")
_NO_NAME = re.compile(r"[\s*?\[\]|,]")
_CONFIRMATION_KEYS = ("confirm", "asked_by", "from_caller", "unspoken")


class Problem(NamedTuple):
    """What is wrong at one key, and the likely fix. It never quotes a canary or the system prompt."""

    path: KeyPath
    message: str

    def __str__(self) -> str:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return f"{key.removeprefix('.')}: {self.message}" if key else self.message


def closest(word: str, choices: Collection[str]) -> str | None:
    """The choice that `word` is probably a misspelling of."""
    by_spelling = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word.lower(), by_spelling, n=1, cutoff=0.65)
    return by_spelling[matches[0]] if matches else None


def advice(word: str, choices: Collection[str]) -> str:
    match = closest(word, choices)
    return f"did you mean {match}?" if match else f"use one of {', '.join(choices)}"


def check_policy(policy: Policy) -> list[Problem]:
    """Everything that is wrong with `policy`; an empty list if it is fit to use."""
    try:
        # A policy built in code has had no type check.
        msgspec.convert(msgspec.to_builtins(policy), Policy)
    except (msgspec.ValidationError, TypeError) as error:
        return [Problem((), str(error))]
    problems = [*_promises(policy), *_general(policy), *_custom_kinds(policy), *_output(policy)]
    problems += _alerts(policy)
    for name, rule in policy.tools.items():
        problems += (Problem(("tools", name, *path), message) for path, message in _tool(rule, policy))
        problems += _name_and_requires(name, policy)
    # Phrases are tried in the gate, which needs the rest to be sound.
    return problems or list(_phrases(policy))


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
        yield from _language(("languages", index), code)
    yield from _language(("language",), policy.language)
    if policy.language in language_codes() and policy.language not in policy.languages:
        message = f"{policy.language} isn't enabled; add it to languages, or use {policy.languages[0]} here"
        yield Problem(("language",), message)
    if policy.judge:
        yield from _judge(policy.judge)
    if policy.feedback.webhook is not None:
        yield from _url(("feedback", "webhook"), policy.feedback.webhook)
    if not policy.allowed_tasks:
        yield Problem(("allowed_tasks",), "no turn could be answered; list dialogue, or remove the key")
    if Origin.SERVER_POLICY in policy.untrusted_origins:
        yield Problem(("untrusted_origins",), "server_policy is this policy itself; take it off the list")


def _alerts(policy: Policy) -> Iterator[Problem]:
    if policy.alerts.webhook is not None:
        yield from _url(("alerts", "webhook"), policy.alerts.webhook)
    for code, line in policy.alerts.help_lines.items():
        yield from _language(path := ("alerts", "help_lines", code), code)
        if not _PHONE.fullmatch(line.number):
            yield Problem((*path, "number"), 'write the digits to dial, in their groups, like "116 123"')


def _judge(judge: JudgeRules) -> Iterator[Problem]:
    yield from _url(("judge", "url"), judge.url)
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
        if name in _HIDDEN_KINDS + _LOG_KINDS:
            yield Problem(("kinds", name), "this kind is built in; choose another name")
        elif not _KIND_NAME.fullmatch(name):
            yield Problem(("kinds", name), "name a kind in capitals and underscores, like MEMBER_NUMBER")
        if kind.min_digits > kind.max_digits:
            yield Problem(("kinds", name, "min_digits"), f"must be at most max_digits ({kind.max_digits})")
        yield from _blanks(("kinds", name, "cues"), kind.cues)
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
        yield from _kind(("output", "collect"), kind, policy)
    yield from _blanks(("output", "canaries"), output.canaries)
    yield from _blanks(("output", "blocked_terms"), output.blocked_terms)


def _phrases(policy: Policy) -> Iterator[Problem]:
    for name, wordings in policy.phrases.items():
        if name not in (names := default_phrases(policy.language)):
            match = closest(name, names)
            fix = f"did you mean {match}?" if match else "`earguard policy phrases` lists them"
            yield Problem(("phrases", name), f"unknown phrase; {fix}")
            continue
        for code, text in wordings.items():
            path = "phrases", name, code
            if code in policy.languages:
                yield from (Problem(path, fault) for fault in faults_of(policy, name, code, text))
            else:
                yield next(_language(path, code), Problem(path, f"{code} isn't enabled; add it to languages"))


def _tool(rule: ToolRule, policy: Policy) -> Iterator[Problem]:
    for argument in rule.reveal:
        for kind in rule.kinds_revealed(argument):
            yield from _kind(("reveal", argument), kind, policy)
        if argument in rule.spoken or argument.partition(".")[0] in rule.spoken:
            yield Problem(("reveal", argument), "is also in spoken, and hidden values aren't said; keep one")
    for argument, allowed in rule.allow.items():
        if isinstance(allowed, Range):
            yield from _range(("allow", argument), allowed)
        elif not allowed:
            yield Problem(("allow", argument), "no value is allowed; list some, or remove the tool")
    yield from _argument_names(rule)
    if rule.url is not None:
        yield from _url(("url",), rule.url)
    if rule.parameters is not None:
        yield from _schema(("parameters",), rule.parameters)
    if rule.effect == "irreversible":
        yield from _blanks(("asked_by",), rule.asked_by)
        yield from _questions(rule)
        return
    for key in _CONFIRMATION_KEYS:
        if getattr(rule, key):
            fix = f"write effect: irreversible, or remove {key}"
            yield Problem((key,), f"a {rule.effect} tool runs without a question; {fix}")


def _name_and_requires(name: str, policy: Policy) -> Iterator[Problem]:
    if not name or _NO_NAME.search(name):
        yield Problem(("tools", name), "is no tool's name, and patterns match nothing; list each tool")
    for index, required in enumerate(policy.tools[name].requires):
        path = "tools", name, "requires", index
        if required not in policy.tools:
            yield Problem(path, f"{required} isn't a listed tool; {advice(required, policy.tools)}")
        elif name == required or name in required_by(policy, required):
            yield Problem(path, f"goes in a circle, so {name} could never run; remove one requirement")


def _range(path: KeyPath, limits: Range) -> Iterator[Problem]:
    bounds = [bound for bound in (limits.min, limits.max) if bound is not None]
    if not bounds or not all(map(math.isfinite, bounds)):
        yield Problem(path, "give a min, a max or both, like {max: 500}, or a list of values")
    elif bounds[0] > bounds[-1]:
        yield Problem(path, "min is above max, so no value is allowed")


def _argument_names(rule: ToolRule) -> Iterator[Problem]:
    """A rule for an argument that never comes would check nothing."""
    known = (rule.parameters or {}).get("properties")
    for key in ("reveal", "allow", "from_caller"):
        for name in getattr(rule, key):
            first = name.partition(".")[0]
            if not all(name.split(".")) or re.search(r"[*\[\]]", name):
                yield Problem((key, name), "write names with one dot between them, like payment.card")
            elif known and isinstance(known, dict) and first not in known and name not in known:
                yield Problem((key, name), f"isn't in the tool's parameters; {advice(first, known)}")


def _questions(rule: ToolRule) -> Iterator[Problem]:
    if isinstance(rule.confirm, str):
        yield from _template(("confirm",), rule.confirm, rule)
        return
    arguments = {name for template in rule.confirm.values() for name in _FIELD.findall(template)}
    for code, template in rule.confirm.items():
        path = ("confirm", code)
        yield from _language(path, code)
        yield from _template(path, template, rule)
        for name in sorted(arguments.difference(_FIELD.findall(template))):
            yield Problem(path, f"leaves out {{{name}}}, which another language says; add it")


def _template(path: KeyPath, template: str, rule: ToolRule) -> Iterator[Problem]:
    if not template.strip():
        yield Problem(path, "is blank; write the question that the caller is asked")
    if BRACE.search(_FIELD.sub("", template)):
        yield Problem(path, "braces must be ASCII, in pairs, around an argument's plain name, like {day}")
    for name in _FIELD.findall(template):
        if name in rule.unspoken:
            yield Problem(path, f"says {{{name}}}, which is listed in unspoken; keep one")


def _url(path: KeyPath, url: str) -> Iterator[Problem]:
    if not _HTTP_URL.fullmatch(url):
        yield Problem(path, "write an http or https URL, with no user name or password in it")


def _schema(path: KeyPath, schema: dict[str, Any]) -> Iterator[Problem]:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        yield Problem((*path, *error.path), f"isn't valid JSON Schema: {error.message}")
    if schema and schema.get("type") != "object":
        yield Problem(path, "write a JSON Schema with type: object and the arguments under properties")


def _language(path: KeyPath, code: str) -> Iterator[Problem]:
    if code not in (codes := language_codes()):
        yield Problem(path, f"unknown language; {advice(code[:2], codes)}")
        return
    try:
        language(code)
    except DataError as error:
        yield Problem(path, str(error))


def _kind(path: KeyPath, name: str, policy: Policy) -> Iterator[Problem]:
    known = (*_HIDDEN_KINDS, *policy.hide, *policy.kinds)
    if name.upper() in _LOG_KINDS and name.upper() not in known:
        fix = "remove it, or list it in hide"
        yield Problem(path, f"{name} is masked in logs only, so it needs no permission; {fix}")
    elif name not in known:
        yield Problem(path, f"unknown kind {name!r}; {advice(name, known)}")


def _blanks(path: KeyPath, texts: tuple[str, ...]) -> Iterator[Problem]:
    for index, text in enumerate(texts):
        if not text.strip():
            yield Problem((*path, index), "is blank; remove it")
