"""earguard for Pipecat: `protect(llm, guard)`, and the pipeline stays as it is."""

from earguard.adapters import require_extra

require_extra("pipecat", "pipecat")

from earguard.adapters.pipecat.call import PipecatCall, protect  # noqa: E402
from earguard.adapters.pipecat.service import GuardModelService  # noqa: E402

__all__ = ["GuardModelService", "PipecatCall", "protect"]
