"""All that is remembered about a session: frozen, and serialisable with msgspec."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, Task, ToolCall
from earguard.core.messages import Message
from earguard.core.pii import Dictation, Vault
from earguard.core.policy import ToolEffect
from earguard.core.private import Private
from earguard.core.routing.alerts import Alert
from earguard.core.routing.verdicts.split_attack import Gist
from earguard.core.tools import Status
from earguard.core.tools.permission.prerequisites import RequiredResult
from earguard.core.turns.context import AppContext
from earguard.core.turns.screen import Screened
from earguard.core.turns.session.phases import Phase
from earguard.core.turns.session.record import TurnRecord


class Proposal(Private, frozen=True):
    """An authorised call, with real values, and the question that it needs."""

    call: ToolCall
    effect: ToolEffect
    key: str
    question: str = ""
    # The question as far as its last argument: what a history must hold.
    essence: str = ""
    # A digest of the rules that it was authorised under.
    terms: str = ""
    # An irreversible call's arguments as the model wrote them, with tokens.
    written: str = ""
    # The part of the agent's read-back by which the caller agreed to it, if earguard didn't ask.
    read_back: str = ""


class Question(Private, frozen=True, kw_only=True, tag=True):
    """Something that was asked, which only the speaker's next words can answer."""

    turn_id: str = ""
    playback: Literal["playing", "played", "interrupted"] = "playing"
    # False once the agent has answered somebody else.
    is_latest: bool = True
    # By the platform's clock, where it reports events late or out of order.
    played_ms: int = 0
    speech_ms: int = 0

    @property
    def was_spoken_over(self) -> bool:
        return self.playback == "interrupted" or 0 < self.speech_ms < self.played_ms

    def is_in_doubt(self, answered_ms: int) -> bool:
        """Whether the caller spoke over it, or has begun to say more since their answer."""
        return self.was_spoken_over or self.speech_ms > answered_ms


class Confirmation(Question, frozen=True):
    # The first is being asked about; the rest wait their turn.
    proposals: tuple[Proposal, ...]
    # The whole reply that ended in the question.
    said: str
    # When the question can have finished playing, at the earliest.
    ends_ms: int
    times_asked: int = 1
    # When it can have been read, at the earliest.
    read_ms: int = 0
    # When it was reported played, or could be read once shown. Words that came sooner don't answer it.
    heard_ms: int = 0

    @property
    def wording(self) -> str:
        return self.proposals[0].question

    @property
    def essence(self) -> str:
        return self.proposals[0].essence


class ReadBack(Question, frozen=True):
    """The agent's last reply, which may prove to have asked about a call. Its fields are a confirmation's."""

    said: str
    ends_ms: int
    read_ms: int
    heard_ms: int = 0

    @property
    def wording(self) -> str:
        return self.said

    @property
    def essence(self) -> str:
        return self.said


class Clarification(Question, frozen=True):
    held: str
    asked: str
    # Refused text may be read out, but never answered.
    refused: bool = False


class GoOn(Question, frozen=True):
    rest: str
    task: Task
    is_introduced: bool = False


class Referral(Struct, frozen=True):
    """Where the help line stands for a caller who has spoken of self-harm."""

    status: Literal["owed", "said", "settled"] = "owed"
    tries: int = 0
    language: str = ""
    # When its number can have been heard, at the earliest.
    ends_ms: int = 0


class Told(Struct, frozen=True):
    """When a speaker last heard that the agent is an AI, or else first spoke. The strings name phrases."""

    at_ms: int
    owed: str = ""
    # It began the last reply, and may not have been heard. It is then said again, but only once.
    just_said: str = ""
    was_cut_off: bool = False
    is_repeat: bool = False


class Memory(Private, frozen=True):
    """What one speaker's next words are understood against."""

    language: str = ""
    question: Confirmation | ReadBack | Clarification | GoOn | None = None
    dictation: Dictation | None = None
    # The last few masked utterances, since an attack can be split across them.
    earlier: tuple[str, ...] = ()
    gists: tuple[Gist, ...] = ()
    agent_said: str = ""
    # The last utterance, if it was taken for a text to read or rewrite. The caller may say that it wasn't.
    taken_as_text: str = ""
    told: Told | None = None
    referral: Referral | None = None

    def in_doubt(self) -> "Memory":
        """The question may not have been heard, or the next words may be about something else."""
        return replace(self, question=self.question and replace(self.question, playback="interrupted"))


class Mark(Struct, frozen=True):
    """How a request is recognised again."""

    # Digests of the history before the turn's opening words ("" if there is none), and of those words.
    position: str
    words: str
    mode: str
    depth: int
    platform_id: str
    sequence: int | None
    at_ms: int


class Turn(Private, frozen=True):
    shown = ("phase",)

    ticket: str
    phase: Phase
    mark: Mark
    record: TurnRecord
    # A retry or a revision starts again from here.
    before: Memory
    # When the first version of these words arrived, and how long the latest is.
    began_ms: int
    length: int
    consented: bool = False
    held: tuple[Proposal, ...] = ()
    queued: tuple[Proposal, ...] = ()
    # The agent's reply that these words follow, and earguard's question's calls if they weren't agreed to.
    answered: ReadBack | None = None
    unconfirmed: tuple[Proposal, ...] = ()
    awaited: tuple[str, ...] = ()
    # The id of the last call with a side effect, whose status the caller is owed.
    sent: str = ""
    # When the first words were emitted, and when they began to play.
    spoke_ms: int = 0
    heard_ms: int = 0
    # The alerts of these words and of those just before them.
    concerns: tuple[Alert, ...] = ()
    # What has been raised and counted for these words, or for an earlier version of them.
    raised: tuple[Alert, ...] = ()
    is_counted: bool = False


class Speaker(Struct, frozen=True):
    turn: Turn
    memory: Memory
    past: tuple[Mark, ...] = ()


class Released(Private, frozen=True):
    shown = ("status",)

    proposal: Proposal
    turn_id: str
    # A revision of that turn has the same position, or began at the same time.
    position: str
    began_ms: int
    status: Status | Literal["released"] = "released"
    # The later turn in which the caller heard the status in place of a repeat.
    told_in: str = ""
    # False once it is known that no result will come.
    has_result: bool = True
    # The attempt that was to send it.
    ticket: str = ""


class Ran(Private, frozen=True):
    """One round of the tools that earguard ran itself."""

    turn_id: str
    exchange: str
    reply: AgentMessage


class Decision(Private, frozen=True):
    """What was decided about one utterance. It stands however the history later presents those words."""

    shown = ("task", "reason")

    task: Task
    reason: str
    # Masked. None when the words enter the prompt as they are.
    text: str | None = None
    quoted: str = ""
    kinds: tuple[str, ...] = ()
    speaker_id: str = ""
    # Said ahead of a reading or a rewrite, so that nobody takes it for the agent's own words.
    introduction: str = ""
    # The words were first seen in a history, so `speaker_id` may be only the one who sent that.
    is_hearsay: bool = False
    alerts: tuple[Alert, ...] = ()
    # Whether there is any sign of self-harm, however weak.
    needs_care: bool = False


Stored = dict[str, tuple[str, tuple[Message, ...]]]
"""By a response's name: the name of the one before it, and the messages that it added, unmasked."""


class Chain(Private, frozen=True):
    """A history kept for a client that sends only what is new. The core never reads it."""

    # Digests of the latest response's id, and of the request for it.
    latest: str = ""
    request: str = ""
    stored: Stored = {}


class State(Private, frozen=True):
    shown = ("session_id",)

    # "" when the platform names no session.
    session_id: str = ""
    epoch: str = ""
    bookmark: str = ""
    speakers: dict[str, Speaker] = {}
    released: tuple[Released, ...] = ()
    ran: tuple[Ran, ...] = ()
    attempts: tuple[RequiredResult, ...] = ()
    vault: Vault = Vault()
    decisions: dict[str, Decision] = {}
    # What was last read out or rewritten, to know it again wherever a history puts it.
    recited: tuple[str, ...] = ()
    app_texts: tuple[str, ...] = ()
    # What the app's server has handed over, for platforms whose requests can't carry it.
    context: AppContext = AppContext()
    # The last request's texts by digest: those that screening changed, and the rest. Then the rules' digest.
    screened: dict[str, Screened] = {}
    came_whole: frozenset[str] = frozenset()
    screened_under: str = ""
    # Whether the model has been shown untrusted text in this session.
    was_exposed: bool = False
    chain: Chain = Chain()

    def proposals(self) -> Iterator[Proposal]:
        """Every call that was released, or still may be."""
        yield from (entry.proposal for entry in self.released)
        for speaker in self.speakers.values():
            yield from (*speaker.turn.held, *speaker.turn.queued)
            for question in (speaker.memory.question, speaker.turn.before.question):
                if isinstance(question, Confirmation):
                    yield from question.proposals
