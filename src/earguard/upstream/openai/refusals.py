"""Reading why a server refused a request. Its message may quote the prompt, so none of it is repeated."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import msgspec

from earguard.upstream.server import http_problem, plain_code

# llama.cpp answers 500 when a chat template objects.
_REFUSING_STATUSES = (400, 422, 500)
_PATH = re.compile(r"([a-z_]{1,40})(?:\[\d{1,5}\]|\.[a-z_]{1,40}|\.\d{1,5}){0,6}")
_ECHO = re.compile(r"""['"]input['"]: ?[\[{]""")
_TOO_LONG = "context.(?:length|size|window|limit)|prompt is too long"
_UNSUPPORTED = (
    "unsupported|not support|supports at most|deprecated|not (?:permitted|allowed|enabled)"
    "|(?:unknown|unrecognized) (?:name|field|key|parameter|request|argument)|cannot (?:both|be set together)"
)
_SPOILT = "decrypt|verif|expired|corrupt|malformed"
_ADVICE = {
    "enable-auto-tool-choice": "'tools' needs vLLM's --enable-auto-tool-choice and --tool-call-parser",
    "--jinja": "'tools' needs llama-server's --jinja",
    "not support tools": "the model takes no 'tools'; choose one that does, or list none in the policy",
    _TOO_LONG: "'messages' is too long for the model; shorten the history, or give it a longer context",
    "content.(?:filter|management)|inspection.failed": "the provider's content filter refused 'messages'",
    "api.key": "check the upstream key",
}
_FIXES = {
    "messages": "check that the model and its chat template take a system prompt and tool calls",
    "model": "check the model's name, which --model sets",
    "tools": "check that tool's definition against the provider's rules",
}


class Refusal:
    def __init__(self, status: int, body: bytes, model: str) -> None:
        self.status = status
        self.is_about_request = status in _REFUSING_STATUSES
        error = _error_in(body)
        self._code = plain_code(error.get("code") or error.get("type"))
        self._path = _PATH.fullmatch(str(error.get("param") or ""))
        self._text = str(error.get("message") or body.decode(errors="replace")).lower()
        # A validator's error ends by echoing the request, in which every parameter is named.
        self._text = _ECHO.split(self._text, maxsplit=1)[0]
        # A model's name can hold a parameter's, as doubao-seed does.
        if len(model) > len("model"):
            self._text = self._text.replace(model.lower(), "")

    @property
    def is_about_length(self) -> bool:
        return self.says(_TOO_LONG)

    @property
    def is_about_support(self) -> bool:
        """Whether the model lacks something, as opposed to this request's holding something bad."""
        return self.says(_UNSUPPORTED) and not self.says(_SPOILT)

    def repeats(self, other: "Refusal") -> bool:
        return self._text == other._text

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self._text) is not None

    def names(self, field: str) -> bool:
        return self.says(rf"(?<![\w-]){re.escape(field)}(?![\w-])")

    def blamed(self, fields: Collection[str]) -> list[str]:
        """Those of the request's fields that it objects to."""
        if self._path and self._path[1] in fields:
            return [self._path[1]]
        return [field for field in fields if self.names(field)]

    def explained(self, fields: Collection[str], operators: Collection[str]) -> str:
        """For the log. `operators` are the fields that the operator's extra body sets."""
        return http_problem(self.status, self._code, self._advice(fields, operators))

    def _advice(self, fields: Collection[str], operators: Collection[str]) -> str:
        if not self.is_about_request:
            return ""
        if advice := next((advice for sign, advice in _ADVICE.items() if self.says(sign)), ""):
            return advice
        # "model" and "stream" are everyday words in an error, so only `param` can blame them.
        by_param = self._path[0] if self._path and self._path[1] in (*fields, "model") else ""
        named = by_param or next(iter(self.blamed([f for f in fields if f not in ("model", "stream")])), "")
        if not named:
            return "it named no parameter; the server's own log may say more" if self.status < 500 else ""
        field = re.split(r"[.\[]", named)[0]
        if field in operators:
            return f"it refused {named!r}; change or remove that in EARGUARD_UPSTREAM_BODY"
        fix = _FIXES.get(field, f"EARGUARD_UPSTREAM_BODY='{{\"{field}\": null}}' leaves it out")
        return f"it refused {named!r}; {fix}"


def _error_in(body: bytes) -> dict[str, Any]:
    """Gemini wraps the error in a list, Ollama can give a string, and vLLM can leave out the wrapper."""
    with suppress(ValueError, RecursionError):
        match msgspec.json.decode(body):
            case {"error": dict(error)} | [{"error": dict(error)}, *_] | dict(error):
                return error
    return {}
