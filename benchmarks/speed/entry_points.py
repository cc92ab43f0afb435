"""One call through each way of using earguard. The frameworks run on text alone, with no audio."""

import asyncio
import random
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, NoReturn

from livekit.agents import Agent, AgentSession, llm
from loguru import logger
from msgspec import json
from pipecat.frames.frames import Frame, LLMMessagesAppendFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.workers.runner import WorkerRunner
from servers import Server
from traffic import Caller, http_client
from workload import POLICY, TOOLS, Workload

from earguard import Guard, load_policy
from earguard.adapters import livekit, pipecat
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta


class Call(NamedTuple):
    # Takes the caller's words and a document, or "", and returns once the reply is whole.
    say: Callable[[str, str], Awaitable[object]]
    # The CPU time so far of the process that earguard is in.
    cpu_s: Callable[[], float] = time.process_time


class InProcessModel:
    def __init__(self, workload: Workload) -> None:
        self._workload, self._chance = workload, random.Random(secrets.token_hex())

    def tokens(self) -> list[str]:
        return self._workload.reply(self._chance)

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        for token in self.tokens():
            yield Delta(token)

    async def close(self) -> None:
        pass


@asynccontextmanager
async def through_library(workload: Workload) -> AsyncIterator[Call]:
    async with Guard(load_policy(POLICY), InProcessModel(workload)) as guard:
        session = guard.session("call", system_prompt=workload.system_prompt)
        yield Call(lambda words, document: session.hear(words, documents=_documents(document)))


@asynccontextmanager
async def through_gateway(
    server: Server, workload: Workload, *, is_named: bool = True
) -> AsyncIterator[Call]:
    async with http_client() as client:
        yield Call(Caller(client, server.url, workload, is_named=is_named).say, server.cpu_s)


@asynccontextmanager
async def through_responses(server: Server, workload: Workload) -> AsyncIterator[Call]:
    tools = [{"type": "function", **tool["function"]} for tool in TOOLS]
    body = {"model": "mock", "stream": True, "instructions": workload.system_prompt, "tools": tools}

    async def say(words: str, document: str) -> None:
        turn = {"input": words, "earguard": {"documents": _documents(document)}}
        async with client.post(f"{server.url}/responses", json=body | turn) as response:
            last = json.decode((await response.read()).rpartition(b"\ndata: ")[2])
        assert last["type"] == "response.completed"
        body["previous_response_id"] = last["response"]["id"]

    async with http_client() as client:
        yield Call(say, server.cpu_s)


@asynccontextmanager
async def through_phone(server: Server, _: Workload, *, is_retell: bool) -> AsyncIterator[Call]:
    """These have only the policy's prompt and its own tools, and the benchmark's policy has neither."""
    name = secrets.token_hex(10)
    transcript: list[dict[str, str]] = []

    async def reply() -> str:
        speech, frame = "", dict[str, Any]()
        while not (frame.get("content_complete") or frame.get("last")):
            frame = await socket.receive_json()
            speech += frame.get("content") or frame.get("token") or ""
        return speech

    async def say(words: str, document: str) -> None:
        if document:
            await client.post(
                f"{server.url}/sessions/{name}/context", json={"documents": _documents(document)}
            )
        transcript.append({"role": "user", "content": words})
        asking = {"interaction_type": "response_required", "response_id": len(transcript)}
        await socket.send_json(
            {**asking, "transcript": transcript} if is_retell else {"type": "prompt", "voicePrompt": words}
        )
        transcript.append({"role": "agent", "content": await reply()})

    url = f"{server.url}/retell/{name}" if is_retell else f"{server.url}/twilio"
    async with http_client() as client, client.ws_connect(url) as socket:
        await (reply() if is_retell else socket.send_json({"type": "setup", "callSid": name}))
        yield Call(say, server.cpu_s)


@asynccontextmanager
async def through_pipecat(workload: Workload) -> AsyncIterator[Call]:
    logger.disable("pipecat")
    async with Guard(load_policy(POLICY), InProcessModel(workload)) as guard:
        service = pipecat.GuardModelService(workload.system_prompt)
        call = pipecat.protect(service, guard)
        user, assistant = LLMContextAggregatorPair(LLMContext())
        worker, answered = PipelineWorker(Pipeline([user, service, assistant])), asyncio.Queue[object]()
        assistant.add_event_handler("on_assistant_turn_stopped", lambda _, turn: answered.put_nowait(turn))
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(worker)
        running = asyncio.create_task(runner.run())

        async def say(words: str, document: str) -> None:
            call.next_turn(documents=_documents(document))
            frame: Frame = LLMMessagesAppendFrame([{"role": "user", "content": words}], run_llm=True)
            await worker.queue_frame(frame)
            await answered.get()

        try:
            yield Call(say)
        finally:
            await worker.cancel()
            await running


class _Concierge(Agent):
    def __init__(self, workload: Workload) -> None:
        super().__init__(instructions=workload.system_prompt, llm=_Unused())
        self._model = InProcessModel(workload)

    async def llm_node(self, *_: Any) -> AsyncIterator[str]:
        for token in self._model.tokens():
            yield token


class _Unused(llm.LLM[Any]):
    """A session wants a model even where the agent's own node answers."""

    def chat(self, **_: Any) -> NoReturn:
        raise NotImplementedError


@asynccontextmanager
async def through_livekit(workload: Workload) -> AsyncIterator[Call]:
    async with Guard(load_policy(POLICY)) as guard:
        session = AgentSession[None](vad=None, turn_handling={"turn_detection": "manual"})
        call = livekit.protect(session, guard)
        await session.start(_Concierge(workload), record=False)

        async def say(words: str, document: str) -> None:
            call.next_turn(documents=_documents(document))
            await session.generate_reply(user_input=words)

        try:
            yield Call(say)
        finally:
            await session.aclose()


def _documents(text: str) -> list[dict[str, object]]:
    return [{"text": text}] if text else []
