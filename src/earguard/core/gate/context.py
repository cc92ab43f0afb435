"""What a check is given: the reply so far, and the context in which it is said."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from earguard.core.gate.cues import Cues
from earguard.core.gate.deeds import Deeds
from earguard.core.gate.other_language import OtherLanguage
from earguard.core.gate.stand_ins import VoiceTags
from earguard.core.once import BuildsOnce
from earguard.core.pii import Entry, Vault
from earguard.core.policy import OutputRules, Policy
from earguard.core.text.characters import fold
from earguard.core.text.packs.language import language
from earguard.core.text.packs.vocabulary import vocabulary_of

# "maybe" is a question that was loosely put, or came a turn ago.
Doubt = Literal["person", "machine", "either", "maybe"]

# Follows the last character of a reply. It continues nothing, so every open question gets its answer.
END = "\U0010ffff"
# A check may look this far back. Older text can be forgotten.
CONTEXT_CHARS = 120


class ReplySoFar:
    """The text that has reached one place in the gate. `piece` came last, and begins at `new`."""

    __slots__ = ("folded", "new", "piece", "raw")

    def __init__(self, raw: str = "", folded: str = "") -> None:
        self.raw, self.folded, self.piece, self.new = raw, folded, "", 0

    def without_piece(self) -> "ReplySoFar":
        return ReplySoFar(self.raw[: self.new], self.folded[: self.new])

    def before(self, position: int, chars: int = CONTEXT_CHARS) -> str:
        """The folded text that leads up to a position."""
        return self.folded[max(0, position - chars) : position]

    def raw_before(self, position: int, chars: int = CONTEXT_CHARS) -> str:
        return self.raw[max(0, position - chars) : position]


class Settings(BuildsOnce):
    """The part of a context that calls share, and the owner of whatever is compiled from it."""

    def __init__(
        self,
        languages: tuple[str, ...],
        lead: str,
        rules: OutputRules,
        tools: tuple[str, ...],
        own_kinds: tuple[str, ...],
        actions: tuple[str, ...],
    ) -> None:
        self.languages, self.lead, self.rules = languages, lead, rules
        self.tools, self.own_kinds = tools, own_kinds
        # The tools that do more than read.
        self.actions = actions
        self.vocabulary = vocabulary_of(languages, lead)
        self.cues = self.vocabulary[Cues]
        self._other: OtherLanguage | None = None  # if the turn isn't in `lead`
        self._built: dict[object, Any] = {}

    def in_other_languages(self) -> Iterator["Settings"]:
        """For each of the policy's languages that the vocabulary leaves out. A reply may still be in it."""
        for pack in map(language, self.languages):
            if pack not in self.vocabulary.packs:
                other = Settings(
                    self.languages, pack.code, self.rules, self.tools, self.own_kinds, self.actions
                )
                other._other = OtherLanguage(pack, self.vocabulary)
                yield other

    def in_force_from(self, reply: ReplySoFar, start: int) -> int:
        """For a candidate at `start`. Another language's lists apply only once the reply has shown it."""
        return self._other.shown_from(reply.folded, start, CONTEXT_CHARS) if self._other else start


_settings = lru_cache(maxsize=64)(Settings)


@dataclass(repr=False, slots=True)
class Context(BuildsOnce):
    """All that one reply is checked against."""

    policy: Policy
    language: str
    vault: Vault
    instructions: tuple[str, ...] = ()
    caller_words: str = ""  # of which the end is kept, folded
    json_turn_id: str | None = None
    # Text that is only read out can't be an echo of the prompt, or a tool call.
    from_model: bool = True
    # Who is spoken to, if that is one speaker.
    speaker_id: str | None = None
    # Without them, claims aren't checked.
    deeds: Deeds | None = None
    # For a caller in crisis, the help line's digits as a voice should say them.
    help_number: str = ""
    # What the caller has asked the agent whether it is, if they have.
    doubt: Doubt | None = None
    # earguard's own sentences aren't made plain, since a confirmation must say all that it quotes.
    is_verbatim: bool = False
    settings: Settings = field(init=False)
    # The vault's entries that may not be said.
    private: list[Entry] = field(init=False)
    voice_tags: VoiceTags = field(init=False, default_factory=VoiceTags)
    _other: "Context | None" = field(init=False, default=None)  # the latest that `read_with` made
    _built: dict[object, Any] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        policy = self.policy
        self.settings = _settings(
            policy.languages,
            self.language,
            policy.output,
            tuple(policy.tools),
            tuple(policy.kinds),
            policy.actions,
        )
        self.caller_words = fold(self.caller_words[-CONTEXT_CHARS:])
        self.private = [entry for entry in self.vault.entries if not self.may_be_said(entry)]

    def read_with(self, settings: Settings) -> "Context":
        if self._other is None or self._other.settings is not settings:
            other = copy(self)
            other.language, other.settings = settings.lead, settings
            self._other = other
        return self._other

    def may_be_said(self, entry: Entry) -> bool:
        is_own = entry.owner is not None and self.speaker_id in (None, entry.owner)
        is_read_back = is_own and entry.kind in self.policy.output.read_back
        return entry.public or is_read_back or entry.kind in self.policy.hide
