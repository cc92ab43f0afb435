"""Reading a policy from a YAML file."""

import hashlib
import io
from os import PathLike
from pathlib import Path

import msgspec
import yaml

from earguard.core.policy import Policy
from earguard.core.policy_check import check_policy
from earguard.policy_file.settings import SettingsReader

_QUOTE_IT = "put text that has a colon, bracket or brace, or starts with a symbol, in quotes"


class PolicyError(ValueError):
    """A policy file can't be used. Each line of the message has a place, a key and the likely fix."""


def load_policy(path: str | PathLike[str]) -> Policy:
    """The policy under `prompt_firewall:` in a YAML file. Raises `PolicyError` with all its mistakes."""
    file = Path(path)
    return parse_policy(_read(file), file)


def parse_policy(contents: bytes, file: Path) -> Policy:
    """Like `load_policy`, for what has been read from `file` already."""
    try:
        text = io.TextIOWrapper(io.BytesIO(contents), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise PolicyError(f"{file}: the encoding isn't UTF-8; save the file as UTF-8") from None
    reader = SettingsReader()
    try:
        settings = reader.read(yaml.compose(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        # PyYAML's own message quotes the file, canaries and all.
        line, message = _syntax_problem(error, text)
        raise PolicyError(f"{file}:{line}: {message}") from None
    policy = msgspec.convert({"version": _digest(text), **settings}, Policy)
    problems = reader.problems.copy()
    # A kind that couldn't be read would be reported again, as unknown, wherever it is used.
    if not any(found.path[:1] == ("kinds",) for _, found in problems):
        problems += [(reader.line_of(found.path), found) for found in check_policy(policy)]
    if problems:
        problems.sort(key=lambda located: located[0])
        raise PolicyError("\n".join(dict.fromkeys(f"{file}:{line}: {found}" for line, found in problems)))
    return policy


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        raise PolicyError(f"{file}: no such file; `earguard init` writes a starter policy") from None
    except OSError as error:
        raise PolicyError(f"{file}: can't be read: {error.strerror}") from None


def _digest(text: str) -> str:
    """The same for every way of saving the same lines."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def _syntax_problem(error: Exception, text: str) -> tuple[int, str]:
    if isinstance(error, yaml.reader.ReaderError):
        line = text.count("\n", 0, error.position) + 1
        return line, "a control character, or an encoding other than UTF-8; save the file as plain UTF-8"
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return 1, "nested too deeply, or a setting that merges itself; write the settings out"
    line = error.problem_mark.line + 1
    context, problem = error.context or "", error.problem or ""
    if "'\\t'" in problem:
        return line, "YAML doesn't allow a tab here; use spaces"
    if "'`'" in problem:
        return line, "YAML doesn't allow a backtick here; remove the Markdown fence, or quote the text"
    if "\xa0" in "".join(text.splitlines()[max(line - 2, 0) : line]):
        return line, "a no-break space on this line or the one above; type an ordinary space"
    if "single document" in context:
        return line, "a second YAML document starts here; remove the --- line"
    if "escape" in problem:
        return line, "a backslash in double quotes starts an escape; use single quotes"
    if error.context_mark and ("quoted scalar" in context or "flow" in context):
        fix = f"close each quote, bracket and brace, separate items with commas, and {_QUOTE_IT}"
        return error.context_mark.line + 1, f"not valid YAML; {fix}"
    if error.context_mark and "simple key" in context:
        return error.context_mark.line + 1, "not valid YAML; follow the key with an ASCII colon and a space"
    return line, f"not valid YAML; check the indentation and the colon on the line above, and {_QUOTE_IT}"
