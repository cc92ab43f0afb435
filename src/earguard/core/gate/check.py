"""What a gate check is.

What a check has passed on must depend only on the text that it has been given, never on how that text was
cut into chunks. A chain of such checks has the same property.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from earguard.core.gate.context import Context, ReplySoFar, Settings
from earguard.core.gate.deeds import Fate
from earguard.core.gate.prefilter import Opening
from earguard.core.policy import Action
from earguard.core.replies import Reason
from earguard.core.text.matching.matcher import Matcher

WAIT: Final = "wait"


class Swap(NamedTuple):
    """Say `text` in place of the candidate, and go on from the offset `end`. None leaves it as it is."""

    end: int
    text: str | None


# None lets a candidate pass, and a Reason ends the reply just before it.
Ruling = Swap | Reason | Literal["wait"] | None


class Check(ABC):
    """One check of one reply. It sees every chunk, unless it has `openings`."""

    # Whether it is also run with the lists of the policy's other languages. See `Settings.in_force_from`.
    is_for_each_language = False
    # What the model said that its reply does, if the check has read that.
    action: Action | None = None
    # What is true, if it has stopped a false claim.
    truth: Fate | None = None
    # Matches at its `openings`. The gate sets it.
    candidates: Matcher | None = None

    def __init__(self, context: Context) -> None:
        self.context, self.settings = context, context.settings
        # Setting it ends the reply.
        self.reason: Reason | None = None
        # How many characters at the end of the reply it hasn't decided on.
        self.undecided = 0

    @staticmethod
    def applies(context: Context) -> bool:
        return True

    @staticmethod
    def openings(settings: Settings) -> Iterable[Opening] | None:
        """How its candidates begin. The gate makes the check when one comes, and drops it when it is idle."""
        return None

    @abstractmethod
    def feed(self, reply: ReplySoFar) -> str:
        """Take the reply's latest piece, and return what is now known to be safe, including a closing END."""

    def is_idle(self) -> bool:
        return not self.undecided

    def rest_of_word(self, spoken: str) -> str:
        """For a reply that is cut short: held text that is harmless, and completes its last word."""
        return ""


class Scanner(Check):
    """A check that has a candidate at each of its `openings`, and judges them from left to right."""

    _held = ""

    @abstractmethod
    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        """Decide on the candidate at `start`; WAIT if more text could change the answer."""

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """The offset up to which a candidate is spoken whatever the ruling. More text never lessens it."""
        return start

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        """Where the next candidate starts."""
        if self.candidates is None:
            raise NotImplementedError(f"{type(self).__name__} needs `openings`, or a `find` of its own")
        found = self.candidates.search(reply.folded, position)
        return found.start() if found else None

    def feed(self, reply: ReplySoFar) -> str:
        raw, speech = reply.raw, ""
        position, done = reply.new - self.undecided, reply.new - len(self._held)
        while position < len(raw) and (start := self.find(reply, position)) is not None:
            position = start + 1
            if not (ruling := self.judge(reply, start)):
                continue
            if isinstance(ruling, Swap) and ruling.text is None:
                position = ruling.end
                continue
            cut = max(done, self.spoken_anyway(reply, start))
            speech += raw[done:cut]
            if not isinstance(ruling, Swap):
                self.reason = None if ruling == WAIT else ruling
                self.undecided, self._held = len(raw) - start, raw[cut:]
                return speech
            speech += ruling.text or ""
            position, done = ruling.end, max(cut, ruling.end)
        self.undecided, self._held = 0, ""
        return speech + raw[done:]


def stop_at(matcher: Matcher, text: str, start: int, reason: Reason) -> Ruling:
    """The ruling of a check that ends the reply at any match."""
    if matcher.could_match(text, start):
        return WAIT
    return reason if matcher.match(text, start) else None
