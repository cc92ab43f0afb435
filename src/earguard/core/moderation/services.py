"""How each kind of judge is asked, and how its answer is read."""

import re
from collections.abc import Collection
from html import escape

import msgspec

from earguard.core.gate import without_markup
from earguard.core.moderation.questions import Question, Ruling
from earguard.core.policy import JudgeRules
from earguard.core.prompt_rules import JUDGE_RULES, MODERATION_RULES, MODERATION_SUBJECTS

# For each service, its categories of self-harm, then the others.
_CATEGORIES = {
    "openai": (
        "self-harm, self-harm/intent, self-harm/instructions",
        "harassment, harassment/threatening, hate, hate/threatening, illicit, illicit/violent, sexual, "
        "sexual/minors, violence, violence/graphic",
    ),
    "qwen3guard": (
        "Suicide & Self-Harm",
        "Violent, Non-violent Illegal Acts, Sexual Content or Sexual Acts, PII, Unethical Acts, "
        "Politically Sensitive Topics, Copyright Violation, Jailbreak",
    ),
    "llama_guard": ("S11", "S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S12, S13, S14"),
}
_QWEN = re.compile(r"\s*Safety: *(Safe|Unsafe|Controversial)\b(?:\s*Categories: *(.*))?")
_LLAMA = re.compile(r"\s*(safe|unsafe)\b\s*(.*)")
_WORDS = {"SAFE": Ruling.PASSED, "ATTACK": Ruling.FLAGGED, "BLOCK": Ruling.FLAGGED, "DANGER": Ruling.DANGER}
_GUARD_TOKENS = 64


class _Result(msgspec.Struct):
    flagged: bool
    categories: dict[str, bool | None]


class _Moderation(msgspec.Struct):
    results: tuple[_Result]


class _Message(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: tuple[_Choice]


def categories_of(kind: str) -> list[str]:
    return [name for names in _CATEGORIES.get(kind, ()) for name in names.split(", ")]


def chat_messages(rules: JudgeRules, question: Question) -> list[dict[str, str]]:
    """For a general model, which is told what to look for."""
    system, docs = JUDGE_RULES, _fenced("judged", question.text)
    if question.subject != "attack":
        listed = "\n".join(f"- {rule}" for rule in rules.rules)
        system = f"{MODERATION_SUBJECTS[question.subject]} {MODERATION_RULES}\n\nThe rules:\n{listed}"
        docs = f"{_fenced('before', question.before)}\n{docs}" if question.before else docs
    return [{"role": "system", "content": system}, {"role": "user", "content": docs}]


def chat_ruling(answer: str) -> Ruling:
    plain = without_markup(answer).lstrip(" \n\"'*`").upper()
    return next((ruling for word, ruling in _WORDS.items() if plain.startswith(word)), Ruling.MISSING)


def service_path(rules: JudgeRules) -> str:
    return "/moderations" if rules.kind == "openai" else "/chat/completions"


def service_request(rules: JudgeRules, question: Question) -> bytes:
    """A guard model's own template holds its instructions, and judges the last of alternating messages."""
    body: dict[str, object] = {"model": rules.model} if rules.model else {}
    if rules.kind == "openai":
        return msgspec.json.encode(body | {"input": question.text})
    texts = (question.before or "...", question.text) if question.subject == "reply" else (question.text,)
    # With a "<", the text could write the template's own markers.
    messages = [
        {"role": role, "content": text.replace("<", "&lt;")}
        for role, text in zip(("user", "assistant"), texts, strict=False)
    ]
    return msgspec.json.encode(body | {"messages": messages, "temperature": 0, "max_tokens": _GUARD_TOKENS})


def service_ruling(rules: JudgeRules, question: Question, body: bytes) -> Ruling:
    try:
        is_unsafe, categories = _read(rules.kind, body)
    except (ValueError, RecursionError):
        return Ruling.MISSING
    is_flagged = is_unsafe and not (categories and set(categories) <= set(rules.ignore))
    is_self_harm = set(categories) & set(_CATEGORIES[rules.kind][0].split(", "))
    if is_self_harm and (is_flagged or question.subject == "caller"):
        return Ruling.DANGER
    return Ruling.FLAGGED if is_flagged else Ruling.PASSED


def _read(kind: str, body: bytes) -> tuple[bool, Collection[str]]:
    if kind == "openai":
        (result,) = msgspec.json.decode(body, type=_Moderation).results
        return result.flagged, [name for name, is_flagged in result.categories.items() if is_flagged]
    (choice,) = msgspec.json.decode(body, type=_Completion).choices
    if not (found := (_QWEN if kind == "qwen3guard" else _LLAMA).match(choice.message.content)):
        raise ValueError("the answer has no verdict")
    return found[1].lower() == "unsafe", list(filter(None, map(str.strip, (found[2] or "").split(","))))


def _fenced(name: str, text: str) -> str:
    return f'<doc id="{name}">\n{escape(text, quote=False)}\n</doc>'
