"""The one async driver around the core: deadlines, cancellation and audit."""

from earguard.guard.attempt.listener import Listener, Result
from earguard.guard.guard import Guard
from earguard.guard.session import Reply, Session

__all__ = ["Guard", "Listener", "Reply", "Result", "Session"]
