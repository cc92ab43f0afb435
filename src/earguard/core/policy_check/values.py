"""Values that several sections have: URLs, languages, kinds and lists of words."""

import re
from collections.abc import Iterator

from earguard.core.pii import Kind
from earguard.core.policy import Policy
from earguard.core.policy_check.problem import KeyPath, Problem, advice
from earguard.core.text.packs.language import language
from earguard.data import DataError, language_codes

LOG_KINDS = tuple(kind for kind in Kind if not kind.record.is_hidden)
HIDDEN_KINDS = tuple(kind for kind in Kind if kind.record.is_hidden)
_HTTP_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:[/?]\S*)?")


def check_url(path: KeyPath, url: str) -> Iterator[Problem]:
    if not _HTTP_URL.fullmatch(url):
        yield Problem(path, "write an http or https URL, with no user name or password in it")


def check_language(path: KeyPath, code: str) -> Iterator[Problem]:
    if code not in (codes := language_codes()):
        yield Problem(path, f"unknown language; {advice(code[:2], codes)}")
        return
    try:
        language(code)
    except DataError as error:
        yield Problem(path, str(error))


def check_kind(path: KeyPath, name: str, policy: Policy) -> Iterator[Problem]:
    known = (*HIDDEN_KINDS, *policy.hide, *policy.kinds)
    if name.upper() in LOG_KINDS and name.upper() not in known:
        fix = "remove it, or list it in hide"
        yield Problem(path, f"{name} is masked in logs only, so it needs no permission; {fix}")
    elif name not in known:
        yield Problem(path, f"unknown kind {name!r}; {advice(name, known)}")


def check_blanks(path: KeyPath, texts: tuple[str, ...]) -> Iterator[Problem]:
    for index, text in enumerate(texts):
        if not text.strip():
            yield Problem((*path, index), "is blank; remove it")
