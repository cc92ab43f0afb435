"""What the models in one Pipecat pipeline share: the conversation, its playback and the caller's turn."""

from abc import ABC, abstractmethod

from msgspec.structs import replace
from pipecat.frames.frames import LLMContextFrame
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.processors.frame_processor import FrameProcessor

from earguard.adapters.call import Call
from earguard.adapters.pipecat.caller import CallerTurn
from earguard.adapters.pipecat.context import tools_of
from earguard.adapters.pipecat.notes import ProviderNotes
from earguard.adapters.pipecat.onset import Onset
from earguard.adapters.pipecat.output import Output
from earguard.adapters.pipecat.pipeline import (
    Model,
)
from earguard.adapters.reply import FrameworkReply
from earguard.core.messages import Message
from earguard.core.turns.request import Request
from earguard.guard import Guard
from earguard.guard.alerts import OnAlert


class SharedCall(Call, ABC):
    """A call as each of its models sees it."""

    def __init__(
        self, guard: Guard, session_id: str | None, mask_logs: bool, on_alert: OnAlert | None
    ) -> None:
        super().__init__(guard, session_id, mask_logs, on_alert)
        self.caller, self.onset, self.output, self.notes = (
            CallerTurn(),
            Onset(),
            Output(self),
            ProviderNotes(),
        )
        self.summaries: set[str] = set()
        self._openings = 0
        self._answered_context: LLMContext | None = None
        self._processors: list[FrameProcessor] = []

    @property
    def context(self) -> LLMContext | None:
        """The pipeline's own. A speculative reply runs on a copy."""
        contexts = (p.context for p in self._processors if isinstance(p, LLMAssistantAggregator))
        return next(contexts, self._answered_context)

    @property
    def has_ended(self) -> bool:
        return self._has_ended

    def request_for(self, frame: LLMContextFrame, messages: tuple[Message, ...]) -> Request:
        self._answered_context = frame.context
        is_opening = not any(message.role in ("user", "assistant") for message in messages)
        # A flow that resets its context to an earlier node's is starting again, and isn't a late retry.
        self._openings += is_opening
        request = self.request(messages, tools_of(frame.context))
        may_consent = not self.onset.predates_last_reply(frame, messages)
        return replace(request, may_consent=may_consent, sequence=self._openings)

    async def shown(self, reply: FrameworkReply) -> None:
        if reply is self._latest:
            self.onset.reply_played()
        await super().shown(reply)

    async def played(self) -> None:
        self.onset.reply_played()
        await super().played()

    @abstractmethod
    def join(self, worker: PipelineWorker) -> list[TypeError]:
        """Cover every model in the pipeline, and say why any had to be cut out."""

    @abstractmethod
    def mask(self, model: Model) -> None: ...

    @abstractmethod
    def successor_of(self, service: FrameProcessor) -> FrameProcessor | None:
        """The guarded service that a switcher has put in this one's place."""
