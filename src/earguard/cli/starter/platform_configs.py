"""Each platform's own configuration, with the values that earguard's promises rest on."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

Config = dict[str, Any]

_KEY = "YOUR_EARGUARD_API_KEY"
_MODEL = "YOUR_MODEL"
_PROMPT = "YOUR_SYSTEM_PROMPT"


class Setup(NamedTuple):
    config: Callable[[str], Config | str]
    next_step: str

    def text(self, base_url: str) -> str:
        config = self.config(base_url)
        return config if isinstance(config, str) else json.dumps(config, indent=2)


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


def _socket_url(base_url: str) -> str:
    return "ws" + base_url.removeprefix("http")


def _retell(base_url: str) -> Config:
    engine = {"type": "custom-llm", "llm_websocket_url": f"{_socket_url(base_url)}/retell/{_KEY}"}
    return {"response_engine": engine, "allow_user_dtmf": True, "user_dtmf_options": {"termination_key": "#"}}


def _twilio(base_url: str) -> str:
    return f"""<Response>
  <Connect>
    <ConversationRelay url={quoteattr(f"{_socket_url(base_url)}/twilio")}
      dtmfDetection="true" interruptible="any" events="speaker-events" />
  </Connect>
</Response>"""


def _openai_agents(base_url: str) -> Config:
    # Traces hold the caller's words, and go to OpenAI whatever the base URL is.
    return {"OPENAI_BASE_URL": base_url, "OPENAI_API_KEY": _KEY, "OPENAI_AGENTS_DISABLE_TRACING": "1"}


def _realtime(base_url: str) -> Config:
    url = f"{_socket_url(base_url)}/realtime?model={_MODEL}"
    return {"url": url, "headers": {"Authorization": f"Bearer {_KEY}"}}


def _volcengine(base_url: str) -> Config:
    llm = {
        "Mode": "CustomLLM",
        "Url": f"{base_url}/sessions/{{{{session_id}}}}/chat/completions",
        "APIKey": _KEY,
        "ModelName": _MODEL,
        "SystemMessages": [_PROMPT],
        "HistoryLength": 30,
        "Prefill": False,  # It sends interim transcripts.
        "VisionConfig": {"Enable": False},
    }
    return {"Config": {"LLMConfig": llm}}


def _xiaozhi(base_url: str) -> Config:
    # Every device shares this, so the URL mustn't name a session.
    llm = {"type": "openai", "base_url": base_url, "model_name": _MODEL, "api_key": _KEY}
    return {"selected_module": {"LLM": "Earguard", "Intent": "function_call"}, "LLM": {"Earguard": llm}}


_OWN_PROMPT = "Put the agent's system_prompt and tools in the policy, and serve with --model."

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
    "retell": Setup(_retell, f"Fill in the key, and merge this into your agent. {_OWN_PROMPT}"),
    "twilio": Setup(
        _twilio, f"Answer calls with this TwiML, and set EARGUARD_TWILIO_AUTH_TOKEN. {_OWN_PROMPT}"
    ),
    "openai-agents": Setup(_openai_agents, "Fill in the key, and set these in your agent's environment."),
    "realtime": Setup(
        _realtime,
        "Fill in each YOUR_ value, and connect with these: they are the Agents SDK's model_config. The "
        "openai SDK and LiveKit take the base URL, {url}.",
    ),
    "volcengine": Setup(
        _volcengine,
        "Fill in each YOUR_ value, and merge this into StartVoiceChat. Replace {{{{session_id}}}} with a "
        "new random id for every call.",
    ),
    "xiaozhi": Setup(
        _xiaozhi, "Fill in each YOUR_ value, and merge this, which is also YAML, into data/.config.yaml."
    ),
}
