"""The tool permission table and spoken confirmation."""

from earguard.core.tools.consent.answers import Consent, is_consent, judge_answer, wants_more
from earguard.core.tools.denial import Denial, ToolDenied
from earguard.core.tools.permission.authorization import Authorization, authorize, offered_tools
from earguard.core.tools.questions.delivery import holds_question, speaking_time_ms
from earguard.core.tools.status import Status, status_of

__all__ = [
    "Authorization",
    "Consent",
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
