"""What the conformance suite needs from a way into earguard.

Each file in `drivers/` defines `DRIVER`, a subclass of `Driver`, and the whole suite runs against it.
"""

from abc import ABC, abstractmethod

from support.caller import Clock

GREET = "Greet the caller."
# Longer than any of the suite's replies takes to say, and shorter than a question's expiry.
SPEAKING_S = 8


class Driver(ABC):
    """One call to an agent that has `support.clinic.SYSTEM_PROMPT` and `tools`, and asks `model`."""

    def __init__(self, model, policy, tools):
        self.model, self.policy, self.tools = model, policy, tools
        self.clock = Clock()  # For the guard, so that `play` can skip speaking time.
        self.spoken = ""  # Every word sent to speech in this call, late ones included.
        self.ran = []  # Each tool that ran, as (name, arguments).
        self.results = {}  # What a tool returns, by name.
        self.recorded = []  # For the guard's `on_record`.

    def run_tool(self, name, arguments):
        """The body of every tool."""
        self.ran.append((name, arguments))
        return self.results.get(name, '{"ok": true}')

    async def records(self):
        """The latest audit record of each turn, oldest first."""
        return list({record.turn_id: record for record in self.recorded}.values())

    async def stored(self):
        """All that the audit keeps, as text."""
        return repr([[getattr(r, name) for name in r.__struct_fields__] for r in await self.records()])

    @abstractmethod
    async def open(self, stack):
        """Start everything, leaving its clean-up on this `AsyncExitStack`."""

    @abstractmethod
    async def greet(self):
        """The app has the agent speak first, with `GREET`. Return the speech."""

    @abstractmethod
    async def say(self, text, **context):
        """A final transcript. Run the turn's tools, and return all its speech, which is still playing.

        `context` is any of `mode`, `profile`, `documents` and `room_messages`, as plain data.
        """

    @abstractmethod
    async def start_saying(self, text):
        """Like `say`, but return at the first words of a reply that the model hasn't finished."""

    @abstractmethod
    async def interim(self, text):
        """An interim transcript."""

    @abstractmethod
    async def play(self):
        """The last reply plays to its end."""

    @abstractmethod
    async def barge_in(self):
        """The caller cuts off the last reply at its first word. `say` comes next."""
