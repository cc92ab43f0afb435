"""Masking what reaches a model from outside `llm_node`: summaries, detectors and the app's requests."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Any, Protocol
from weakref import WeakSet

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, AgentSession, llm
from livekit.agents.voice.agent_activity import _AgentActivityContextVar
from livekit.agents.voice.amd import AMD

from earguard.adapters.livekit.model import is_screened, screened_id
from earguard.adapters.masker import Masker

_CALLS = "_earguard_calls"


class Masking(Protocol):
    session: AgentSession[Any]

    async def masker(self, *, with_tokens: bool = True) -> Masker: ...


Maskers = Callable[[], Awaitable[list[Masker]]]


def mask_model(model: object, call: Masking) -> None:
    """Change `model` in place, since LiveKit and the app hold it already. Calls may share one."""
    if not isinstance(model, llm.LLM | llm.DecisionModel):
        return
    own = vars(model)
    if _CALLS not in own:
        maskers = partial(_maskers, own.setdefault(_CALLS, WeakSet()))
        if isinstance(model, llm.LLM):
            own["chat"] = partial(_chat, model, model.chat, maskers)
        else:
            own["_evaluate_impl"] = partial(_evaluate, model._evaluate_impl, maskers)
    own[_CALLS].add(call)
    if isinstance(model, llm.FallbackAdapter):
        for inner in model._llm_instances:
            mask_model(inner, call)


def mask_session(call: Masking) -> None:
    """The detectors may have models of their own, which they build from a name when they start."""
    session = call.session
    detector = session._keyterm_detector
    start = detector.start

    def start_masked(*arguments: Any, **options: Any) -> None:
        start(*arguments, **options)
        mask_model(detector._llm, call)

    vars(detector)["start"] = start_masked
    vars(session)[_CALLS] = call
    mask_model(session.llm, call)
    if session._amd and session._amd._classifier:
        mask_model(session._amd._classifier._llm, call)


def _masking_classifier(resolve: Callable[[AMD, AgentSession[Any]], Any]) -> Callable[..., Any]:
    @wraps(resolve)
    def resolve_masked(detector: AMD, session: AgentSession[Any]) -> Any:
        classifier = resolve(detector, session)
        if classifier and (call := vars(session).get(_CALLS)):
            mask_model(classifier._llm, call)
        return classifier

    return resolve_masked


# A session isn't told when the app makes an answering-machine detector for it, so this hook is on the class.
AMD._resolve_classifier = _masking_classifier(AMD._resolve_classifier)  # type: ignore[method-assign]


async def _maskers(calls: WeakSet[Masking]) -> list[Masker]:
    """When it isn't known whose prompt this is, every call masks it, and none lends it its tokens."""
    activity = _AgentActivityContextVar.get(None)
    owners = [call for call in calls if activity and call.session is activity.session] or list(calls)
    return [await call.masker(with_tokens=len(owners) == 1) for call in owners]


async def _evaluate(
    evaluate: Callable[..., Awaitable[Any]], maskers: Maskers, *, input: str, **options: Any
) -> Any:
    return await evaluate(input=_masked(input, await maskers()), **options)


def _chat(
    model: llm.LLM[Any],
    chat: Callable[..., llm.LLMStream],
    maskers: Maskers,
    *,
    chat_ctx: llm.ChatContext,
    **options: Any,
) -> llm.LLMStream:
    if all(map(is_screened, chat_ctx.items)):
        return chat(chat_ctx=chat_ctx, **options)
    return _MaskedStream(
        model, partial(chat, **options), maskers, chat_ctx.copy(), options.get("tools") or []
    )


class _MaskedStream(llm.LLMStream):
    """`chat` can't wait for the session store, so the real stream is opened inside this one."""

    _llm_request_span_name = "earguard_mask"
    _genai_operation_name = None

    def __init__(
        self,
        model: llm.LLM[Any],
        chat: Callable[..., llm.LLMStream],
        maskers: Maskers,
        history: llm.ChatContext,
        tools: list[llm.Tool],
    ) -> None:
        super().__init__(
            model, chat_ctx=llm.ChatContext(), tools=tools, conn_options=DEFAULT_API_CONNECT_OPTIONS
        )
        self._chat, self._maskers, self._history = chat, maskers, history

    async def _run(self) -> None:
        maskers = await self._maskers()
        self._chat_ctx = llm.ChatContext([_masked_item(item, maskers) for item in self._history.items])
        async with self._chat(chat_ctx=self._chat_ctx) as stream:
            async for chunk in stream:
                self._event_ch.send_nowait(chunk)

    async def _main_task(self) -> None:
        """The real stream retries, and reports its errors."""
        await self._run()

    async def _metrics_monitor_task(self, event_aiter: object) -> None:
        """The real stream reports its usage."""


def _masked_item(item: llm.ChatItem, maskers: list[Masker]) -> llm.ChatItem:
    if is_screened(item):
        return item
    changes: dict[str, object] = {"id": screened_id(item.id)}
    if item.type == "message":
        public = item.role != "user"
        changes["content"] = [
            _masked(part, maskers, public) if isinstance(part, str) else part for part in item.content
        ]
    elif item.type == "function_call":
        changes["arguments"] = _masked(item.arguments, maskers)
        changes["group_id"] = item.group_id and screened_id(item.group_id)
    elif item.type == "function_call_output":
        changes["output"] = _masked(item.output, maskers)
    return item.model_copy(update=changes)


def _masked(text: str, maskers: list[Masker], public: bool = False) -> str:
    for masker in maskers:
        text = masker.mask(text, public=public)
    return text
