"""A session's settings: those that the client believes in, and the part of them that the vendor is given."""

from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from earguard.core.audio import Voice
from earguard.core.messages import ToolSpec
from earguard.gateway.body import parse_chat
from earguard.gateway.realtime.events import CURRENT, OLDER, Asked, Json
from earguard.upstream.server import plain_code
from earguard.web.errors import ApiError, invalid_field, log
from earguard.web.json_body import parse_json

# Anything else could carry unscreened text to the model, or have the vendor act where no policy can stop it.
_PASSED = frozenset(
    {"type", "model", "audio", "include", "tracing", "truncation", "reasoning", "parallel_tool_calls"}
    | {"modalities", "output_modalities", "max_output_tokens", "max_response_output_tokens", "max_tokens"}
    | {"voice", "speed", "input_audio_format", "output_audio_format", "input_audio_noise_reduction"}
    | {"input_audio_transcription", "turn_detection"}
    | {"temperature", "top_p", "top_k", "seed", "presence_penalty", "repetition_penalty"}
)
_ONLY_CURRENT = {"type", "audio", "output_modalities"}
_ONLY_OLDER = {"modalities", "voice", "input_audio_format", "output_audio_format", "turn_detection"}
_KEPT = ("instructions", "tools", "tool_choice")
_TOKEN_LIMITS = ("max_output_tokens", "max_response_output_tokens")
_BYTES_PER_MS = dict.fromkeys(("audio/pcm", "pcm", "pcm16", "pcm24"), 48) | dict.fromkeys(
    ("audio/pcmu", "audio/pcma", "g711_ulaw", "g711_alaw"), 8
)


class Settings:
    def __init__(self, created: Json, *, is_model_fixed: bool) -> None:
        """`created` is the session as the vendor first describes it."""
        is_older = created.keys() & _ONLY_OLDER and not created.keys() & _ONLY_CURRENT
        self.names = OLDER if is_older else CURRENT
        self.asked = Asked("", [], "auto", created.get(self.names.modalities))
        self.tools: tuple[ToolSpec, ...] = ()
        self._is_model_fixed = is_model_fixed
        self._output: Json = {}
        # The names under which the session limits a response's length.
        self.token_limits: list[str] = []
        self._detection: Json | None = _input_of(created).get("turn_detection", {})
        default = {"model": "gpt-transcribe" if self.names is CURRENT else "whisper-1"}
        self._transcription = _input_of(created).get(self._transcription_key) or default

    @property
    def answers_by_itself(self) -> bool:
        """Whether a turn that the vendor ends, rather than the client, gets a reply unasked."""
        return (self._detection or {}).get("create_response") is not False

    @property
    def detects_turns(self) -> bool:
        return self._detection is not None

    @property
    def stops_for_speech(self) -> bool:
        return (self._detection or {}).get("interrupt_response") is not False

    def voice(self, languages: tuple[str, ...]) -> Voice:
        form = self._output.get("format") or "pcm"
        name, rate = (form.get("type"), form.get("rate")) if isinstance(form, dict) else (form, None)
        if (size := _BYTES_PER_MS.get(str(name or "pcm"))) is None:
            raise ApiError(400, "unsupported_audio", "The output audio must be PCM or G.711, to be timed.")
        if isinstance(rate, int) and rate >= 1000 and size == _BYTES_PER_MS["pcm"]:
            size = rate // 1000 * 2
        return Voice(languages, size, self._output.get("speed") or 1)

    def first_updates(self) -> list[Json]:
        """One for each setting, so that a refusal of one leaves the other in force."""
        parts: list[Json] = [{self._transcription_key: self._transcription}]
        if self._detection is not None:
            parts.append({"turn_detection": _without_replies({"type": "server_vad", **self._detection})})
        return [*map(self._input_update, parts)]

    def updates_on_speech(self) -> list[Json]:
        """A server can detect turns although its session says that it doesn't."""
        if self._detection is not None:
            return []
        self._detection = {"type": "server_vad"}
        return [self._input_update({"turn_detection": _without_replies(self._detection)})]

    def session(self, fields: Json) -> Json:
        return {"type": "realtime", **fields} if self.names is CURRENT else fields

    def update(self, session: Json) -> Json:
        """Take the client's update, and return what the vendor gets of it."""
        if session.get("type") not in (None, "realtime"):
            raise invalid_field("session.type", "expected realtime")
        new = parse_json(msgspec.json.encode(session), Asked)
        modalities = new.output_modalities or new.modalities or self.asked.modalities
        given = {name: value for name, value in asdict(new).items() if name in _KEPT and value is not None}
        asked = replace(self.asked, modalities=modalities, **given)
        tools = tool_specs(asked) if given else self.tools
        if name := next((name for name in session.keys() - _PASSED - {*_KEPT} if session[name]), None):
            log.warning("A Realtime session's field%s can't be guarded, so it is left out.", plain_code(name))
        passed = {name: value for name, value in session.items() if name in _PASSED}
        if self._is_model_fixed:
            passed.pop("model", None)
        audio = _group(passed, "audio", "audio")
        heard = _group(audio, "input", "audio.input")
        _group(audio, "output", "audio.output")
        self._rewrite(passed, "input_audio_transcription")
        self._rewrite(heard, "transcription")
        self.asked, self.tools = asked, tools
        return passed

    def for_response(self, asked: Asked) -> Asked:
        """With the session's settings for what it leaves out, and only the instructions that are its own."""
        given = {name: value for name, value in asdict(asked).items() if value is not None}
        given["modalities"] = asked.output_modalities or asked.modalities or self.asked.modalities
        # LiveKit writes the session's instructions ahead of those for one reply.
        given["instructions"] = (asked.instructions or "").removeprefix(self.asked.instructions or "").strip()
        return replace(self.asked, **given)

    def note_taken(self, session: Json) -> None:
        """An update that wasn't refused. A slower voice lets more be played, so it must be confirmed."""
        self._note_output(session, least_speed=1)

    def confirmed(self, session: Json) -> Json:
        """Take the vendor's account of the session, and return the client's, which has no compiled prompt."""
        self._note_output(session)
        self.token_limits = [name for name in _TOKEN_LIMITS if isinstance(session.get(name), int)]
        if detection := _input_of(session).get("turn_detection"):
            detection["create_response"] = self.answers_by_itself
        return session | {name: getattr(self.asked, name) for name in _KEPT}

    @property
    def _transcription_key(self) -> str:
        return "transcription" if self.names is CURRENT else "input_audio_transcription"

    def _input_update(self, fields: Json) -> Json:
        return self.session({"audio": {"input": fields}} if self.names is CURRENT else fields)

    def _note_output(self, session: Json, least_speed: float = 0) -> None:
        output = _object(_object(session.get("audio"), "audio").get("output"), "audio.output") or session
        form, speed = output.get("format") or output.get("output_audio_format"), output.get("speed")
        if isinstance(form, str | dict):
            self._output["format"] = form
        if isinstance(speed, int | float) and speed > 0:
            self._output["speed"] = max(speed, least_speed)

    def _rewrite(self, fields: Json, transcription_key: str) -> None:
        if transcription_key in fields:
            given = _object(fields[transcription_key], transcription_key)
            given = {name: value for name, value in given.items() if value is not None}
            fields[transcription_key] = given if given.get("model") else self._transcription | given
        if detection := _object(fields.get("turn_detection"), "turn_detection"):
            self._detection, fields["turn_detection"] = detection, _without_replies(detection)
        elif "turn_detection" in fields:
            self._detection = fields["turn_detection"] = None


def tool_specs(asked: Asked) -> tuple[ToolSpec, ...]:
    """Read as a chat request is, with its limits. Most vendors write a tool flat, and Qwen as chat does."""
    tools = [
        {"function": tool} if tool.get("type", "function") == "function" and "function" not in tool else tool
        for tool in asked.tools or ()
    ]
    body = {"messages": [{"role": "system", "content": asked.instructions}], "tools": tools}
    return parse_chat(msgspec.json.encode(body)).tool_specs()


def _without_replies(detection: Json) -> Json:
    kept = {name: value for name, value in detection.items() if name != "idle_timeout_ms"}
    return kept | {"create_response": False}


def _input_of(session: Json) -> Json:
    return (session.get("audio") or {}).get("input") or session


def _group(fields: Json, key: str, name: str) -> Json:
    """A null is taken out, since it could bring back the vendor's defaults."""
    if not (group := _object(fields.get(key), name)):
        fields.pop(key, None)
    return group


def _object(value: Any, name: str) -> Json:
    if value and not isinstance(value, dict):
        raise invalid_field(f"session.{name}", "expected an object")
    return value or {}
