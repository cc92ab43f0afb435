"""Stand-ins for the makers' servers: each refuses what its maker is documented or reported to refuse.

llama.cpp needs none: the gateway was run before `llama-server --jinja`, build 9222, with SmolLM2. Streaming,
cancellation and a confirmed call worked. The JSON contract needed the json-schema quirk, and a chat template
without tools made no call and reported no error.
"""

import itertools

from aiohttp import web

from support.model_server import ModelServer, chunk

PLACEHOLDER = "skip_thought_signature_validator"
THOUGHT = "The walrus wants this looked up"


def refusal(message, param=None, status=400):
    error = {"message": message, "type": "invalid_request_error", "param": param}
    return web.json_response({"error": error}, status=status)


def of_role(body, role):
    return [message for message in body["messages"] if message["role"] == role]


class Maker(ModelServer):
    """Takes only OpenAI's own message fields. `accepted` holds the requests that it didn't refuse."""

    message_fields = frozenset()

    def __init__(self):
        super().__init__()
        self.accepted = []

    def objection(self, body):
        return None

    def thinking(self):
        """The steps that come before a call."""
        return []

    def instructions(self, body):
        """What the model gets as its system prompt."""
        return body["messages"][0]["content"]

    async def _complete(self, request):
        body = await request.json()
        for refused in (self._unknown_field(body), self.objection(body)):
            if refused is not None:
                self.requests.append(body)
                return refused
        self.accepted.append(body)
        return await super()._complete(request)

    def _unknown_field(self, body):
        known = {"role", "content", "tool_calls", "tool_call_id", *self.message_fields}
        for message in body["messages"]:
            for name in message.keys() - known:
                return refusal(f"'messages.1' : property '{name}' is unsupported")
        return None


class OpenAI(Maker):
    def objection(self, body):
        if "reasoning_effort" in body:
            return refusal("Unrecognized request argument supplied: reasoning_effort")
        return None


class OpenAIReasoning(Maker):
    def objection(self, body):
        if "max_tokens" in body:
            advice = "Use 'max_completion_tokens' instead."
            return refusal(f"Unsupported parameter: 'max_tokens' is not supported. {advice}", "max_tokens")
        if body.get("temperature", 1) != 1:
            return refusal("Unsupported value: 'temperature' does not support that value.", "temperature")
        for name in body.keys() & {"top_p", "frequency_penalty", "stop"}:
            return refusal(f"Unsupported parameter: '{name}' is not supported with this model.", name)
        if "tools" in body and body.get("reasoning_effort") != "none":
            advice = "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
            return refusal(
                f"Function tools with reasoning_effort are not supported. {advice}", "reasoning_effort"
            )
        return None


class Azure(Maker):
    base_path = "/openai/deployments/voice"

    async def _complete(self, request):
        if "api-key" not in request.headers:
            return refusal("Access denied due to missing subscription key.", status=401)
        return await super()._complete(request)

    def objection(self, body):
        if "stream_options" in body:
            return refusal("Unrecognized request argument supplied: stream_options")
        return None

    def thinking(self):
        return [b'data: {"choices": [], "prompt_filter_results": []}\n\n']


class Gemini(Maker):
    """Signs the first call of a reply, and gives no call an id."""

    def __init__(self):
        super().__init__()
        self.signatures = [PLACEHOLDER]

    def instructions(self, body):
        return of_role(body, "system")[-1]["content"]

    def objection(self, body):
        if problem := next(self._problems(body), None):
            error = {"code": 400, "message": problem, "status": "INVALID_ARGUMENT"}
            return web.json_response([{"error": error}], status=400)
        return None

    def _problems(self, body):
        if "frequency_penalty" in body:
            yield 'Invalid JSON payload received. Unknown name "frequency_penalty": Cannot find field.'
        if not of_role(body, "user"):
            yield "GenerateContentRequest.contents: contents is not specified"
        for before, message in itertools.pairwise(body["messages"]):
            if "tool_calls" not in message:
                continue
            if before["role"] not in ("user", "tool"):
                yield "Please ensure that function call turn comes immediately after a user turn."
            if (signature := signature_of(message)) is None:
                yield "Function call is missing a thought_signature in functionCall parts."
            elif signature not in self.signatures:
                yield "Unable to submit request because Thought signature is not valid."

    def _fragments(self, step, index):
        part = {"id": "", "type": "function", "function": vars(step)}
        if index == 0:
            self.signatures.append(f"{THOUGHT} {len(self.signatures)}")
            part["extra_content"] = {"google": {"thought_signature": self.signatures[-1]}}
        return chunk({"tool_calls": [part]})


def signature_of(message):
    return message["tool_calls"][0].get("extra_content", {}).get("google", {}).get("thought_signature")


class Anthropic(Maker):
    def instructions(self, body):
        return "\n".join(message["content"] for message in of_role(body, "system"))

    def objection(self, body):
        turns = [message for message in body["messages"] if message["role"] != "system"]
        if not turns:
            return refusal("messages: at least one message is required")
        if turns[-1]["role"] == "assistant":
            return refusal("The conversation must end with a user message.")
        if "temperature" in body and "top_p" in body:
            return refusal("`temperature` and `top_p` cannot both be specified for this model.")
        return None


class AnthropicBehindProxy(Anthropic):
    """A proxy that passes thinking blocks on, which must come back whole."""

    message_fields = frozenset({"thinking_blocks"})

    def thinking(self):
        pieces = (THOUGHT[:9], ""), (THOUGHT[9:], ""), ("", "signed")
        return [{"thinking_blocks": [{"type": "thinking", "thinking": t, "signature": s}]} for t, s in pieces]

    def objection(self, body):
        whole = [{"type": "thinking", "thinking": THOUGHT, "signature": "signed"}]
        if any("tool_calls" in m and m.get("thinking_blocks") != whole for m in body["messages"]):
            return refusal("Expected `thinking` or `redacted_thinking`, but found `tool_use`.")
        return super().objection(body)


class Reasoner(Maker):
    message_fields = frozenset({"reasoning_content"})

    def thinking(self):
        return [{"reasoning_content": THOUGHT[:9]}, {"reasoning_content": THOUGHT[9:]}]


class DeepSeek(Reasoner):
    def objection(self, body):
        replies = of_role(body, "assistant") if "tools" in body else []
        if any(
            "reasoning_content" not in m or ("tool_calls" in m and not m["reasoning_content"])
            for m in replies
        ):
            return refusal("The `reasoning_content` in the thinking mode must be passed back to the API.")
        return None


class Qwen(Reasoner):
    def objection(self, body):
        if body.get("tool_choice", "auto") not in ("auto", "none"):
            return refusal(
                "The tool_choice parameter does not support being set to required in thinking mode"
            )
        return None


class Doubao(Reasoner):
    def objection(self, body):
        if "max_tokens" in body and "max_completion_tokens" in body:
            return refusal("max_tokens and max_completion_tokens cannot be set together for doubao-seed")
        return None


class Groq(Maker):
    def thinking(self):
        return [{"reasoning": THOUGHT}]


class VLLM(Reasoner):
    """With a chat template that wants one system message."""

    def objection(self, body):
        if len(of_role(body, "system")) > 1:
            error = {"object": "error", "message": "System message must be at the beginning.", "code": 400}
            return web.json_response(error, status=400)
        return None


class Ollama(Groq):
    def objection(self, body):
        return refusal('"llama3.2" does not support thinking') if "reasoning_effort" in body else None


class LlamaCpp(Reasoner):
    """With a chat template that wants the roles to alternate."""

    def objection(self, body):
        roles = [m["role"] for m in body["messages"][1:] if m["role"] != "tool"]
        if roles[:1] != ["user"] or ("user", "user") in itertools.pairwise(roles) or "system" in roles:
            return refusal("Conversation roles must alternate user/assistant/user/assistant/...", status=500)
        return None


MAKERS = (
    OpenAI, OpenAIReasoning, Azure, Gemini, Anthropic, AnthropicBehindProxy, DeepSeek, Qwen, Doubao, Groq,
    VLLM, Ollama, LlamaCpp,
)  # fmt: skip
