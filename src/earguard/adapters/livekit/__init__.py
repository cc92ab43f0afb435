"""earguard for LiveKit Agents: `protect(session, guard)`, and the agents stay as they are."""

from earguard.adapters import require_extra

require_extra("livekit", "livekit.agents")

from earguard.adapters.livekit.session import LiveKitCall, protect  # noqa: E402

__all__ = ["LiveKitCall", "protect"]
