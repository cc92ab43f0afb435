"""Each platform's own configuration, with the values that earguard's promises rest on."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

Config = dict[str, Any]

_KEY = "YOUR_EARGUARD_API_KEY"
_MODEL = "YOUR_MODEL"
_PROMPT = "YOUR_SYSTEM_PROMPT"


class Setup(NamedTuple):
    config: Callable[[str], Config]
    next_step: str


def _trtc(base_url: str) -> Config:
    llm = {
        "LLMType": "openai",
        "Model": _MODEL,
        "APIKey": _KEY,
        "APIUrl": f"{base_url}/chat/completions",
        "SystemPrompt": _PROMPT,
        "Streaming": True,
        "Timeout": 15,  # Above upstream_timeout_s, so that the caller hears earguard's apology.
        "History": 50,
        "HistoryMode": 1,  # Leaves out what was never played.
    }
    tts = {"TTSType": "flow", "VoiceId": "YOUR_VOICE_ID", "Model": "flow_01_turbo"}
    return {
        "SdkAppId": 1400000000,
        "RoomId": "YOUR_ROOM_ID",
        "RoomIdType": 1,
        "AgentConfig": {
            "UserId": "YOUR_BOT_USER_ID",
            "UserSig": "YOUR_BOT_USER_SIG",
            "TargetUserId": "YOUR_CALLER_USER_ID",
            "InterruptMode": 0,
            "TurnDetectionMode": 0,  # A turn starts on a whole sentence.
            "FilterOneWord": False,  # Or 是 and 不 never arrive.
            "SubtitleMode": 1,  # Subtitles follow playback, so they stop at a barge-in.
        },
        "STTConfig": {"Language": "zh"},
        "LLMConfig": json.dumps(llm),
        "TTSConfig": json.dumps(tts),
    }


def _vapi(base_url: str) -> Config:
    return {
        "model": {
            "provider": "custom-llm",
            "url": base_url,
            "model": _MODEL,
            "messages": [{"role": "system", "content": _PROMPT}],
            "metadataSendMode": "variable",  # Sends call.id.
            "numFastTurns": 0,  # Fast turns go to another model.
            "timeoutSeconds": 20,
        },
        "credentials": [{"provider": "custom-llm", "apiKey": _KEY}],
        # The history then shows what was played, rather than what was written.
        "modelOutputInMessagesEnabled": False,
    }


def _elevenlabs(base_url: str) -> Config:
    custom_llm = {
        "url": base_url,
        "model_id": _MODEL,
        "api_key": {"secret_id": "YOUR_SECRET_ID"},
        "api_type": "chat_completions",
        "request_headers": {"X-Session-Id": {"variable_name": "system__conversation_id"}},
    }
    prompt = {
        "prompt": _PROMPT,
        "llm": "custom-llm",
        "custom_llm": custom_llm,
        "backup_llm_config": {"preference": "disabled"},  # A backup model would answer unguarded.
    }
    return {"conversation_config": {"turn": {"speculative_turn": False}, "agent": {"prompt": prompt}}}


def _agora(base_url: str) -> Config:
    llm = {
        "vendor": "custom",  # Sends turn ids and each message's source.
        "style": "openai",
        "url": f"{base_url}/sessions/{{{{session_id}}}}/chat/completions",
        "api_key": _KEY,
        "params": {"model": _MODEL},
        "system_messages": [{"role": "system", "content": _PROMPT}],
        "max_history": 64,
    }
    return {"properties": {"llm": llm, "parameters": {"eager_llm_response": False}}}


SETUPS = {
    "trtc": Setup(
        _trtc,
        "Fill in SdkAppId and each YOUR_ value, and send this to StartAIConversation. In the console, point "
        "callbacks at {url}/trtc/callbacks, with the key in EARGUARD_TRTC_CALLBACK_KEY.",
    ),
    "vapi": Setup(_vapi, "Fill in each YOUR_ value, and merge this into your assistant."),
    "elevenlabs": Setup(
        _elevenlabs,
        "Store EARGUARD_API_KEY as a workspace secret, fill in each YOUR_ value, and merge this into your "
        "agent.",
    ),
    "agora": Setup(
        _agora,
        "Fill in each YOUR_ value, and merge this into your join request (the v2 Voice Agent API). Replace "
        "{{{{session_id}}}} with a new random id for every agent that you start.",
    ),
}
