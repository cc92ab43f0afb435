"""Tencent RTC Conversational AI, which says everything in headers."""

from collections.abc import Mapping

from earguard.gateway.body import ChatBody
from earguard.gateway.platforms.dialect import Dialect, checked_id

# Tencent documents both spellings.
_REQUEST_IDS = ("X-Request-Id", "X-Rquest-Id")


def recognise(headers: Mapping[str, str], body: ChatBody, *, has_callbacks: bool) -> Dialect | None:
    if not (task_id := checked_id(headers.get("X-Task-Id"), "X-Task-Id")):
        return None
    request_ids = (checked_id(headers.get(name), name) for name in _REQUEST_IDS)
    is_injected = headers.get("X-Invoke-LLM", "0") != "0"
    return Dialect(
        session_id=task_id,
        request_id=next(filter(None, request_ids), ""),
        app_messages=frozenset([len(body.messages) - 1] if is_injected else []),
        may_consent=not is_injected,
        playback_events=has_callbacks,
        relays_metainfo=True,
        vendor_fields=("MetaInfo", "metainfo", "meta_info"),
    )
