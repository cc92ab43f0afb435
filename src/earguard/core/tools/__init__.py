"""The tool permission table and spoken confirmation."""

from earguard.core.tools.consent import Answer, is_consent, judge_answer, wants_more
from earguard.core.tools.denial import Denial, ToolDenied
from earguard.core.tools.hearing import holds_question, speaking_time_ms
from earguard.core.tools.permission import Authorization, authorize, offered_tools
from earguard.core.tools.status import Status, status_of

__all__ = [
    "Answer",
    "Authorization",
    "Denial",
    "Status",
    "ToolDenied",
    "authorize",
    "holds_question",
    "is_consent",
    "judge_answer",
    "offered_tools",
    "speaking_time_ms",
    "status_of",
    "wants_more",
]
