"""The operator's rules. Every key is optional, and the defaults are safe."""

from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.once import BuildsOnce
from earguard.core.phrases import worded
from earguard.core.private import Private
from earguard.core.text.digest import digest
from earguard.core.text.packs.language import DEFAULT_LANGUAGES

Count = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Days = Annotated[int, Meta(gt=0, le=36_500)]
NonEmpty = Annotated[str, Meta(min_length=1)]
Action = Literal["speak", "clarify", "refuse"]
ToolEffect = Literal["read", "routine", "irreversible"]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key must not silently leave a default in force."""


class Range(Rules, frozen=True):
    min: float | None = None
    max: float | None = None

    @property
    def lowest(self) -> float | None:
        """A negative amount can turn a payment round, so it takes a `min` to allow one."""
        return 0 if self.min is None and self.max is not None and self.max > 0 else self.min


class ToolRule(Rules, frozen=True):
    effect: ToolEffect = "irreversible"
    public: bool = False
    trusted: bool = False
    idempotent: bool = False
    # The kinds that each argument may hold. A nested argument is named by its path: "payment.card".
    reveal: dict[str, str | Annotated[tuple[str, ...], Meta(min_length=1)]] = {}
    allow: dict[str, tuple[str | int | float | bool, ...] | Range] = {}
    requires: tuple[NonEmpty, ...] = ()
    asked_by: tuple[NonEmpty, ...] = ()
    from_caller: tuple[str, ...] = ()
    confirm: NonEmpty | dict[str, NonEmpty] = {}
    # With "guard", a yes to the agent's own read-back never counts.
    confirm_by: Literal["agent", "guard"] = "agent"
    unspoken: tuple[str, ...] = ()
    # Arguments that the platform says aloud, which therefore pass the output gate.
    spoken: tuple[str, ...] = ()
    url: str | None = None
    description: str = ""
    parameters: dict[str, Any] | None = None
    timeout_s: Seconds = 5

    @property
    def is_own(self) -> bool:
        """Whether earguard runs it, rather than the platform."""
        return self.url is not None or self.parameters is not None

    def kinds_revealed(self, path: str) -> tuple[str, ...]:
        """The kinds that `reveal` lists under exactly this name."""
        kinds = self.reveal.get(path, ())
        return (kinds,) if isinstance(kinds, str) else tuple(kinds)


class JudgeRules(Rules, frozen=True):
    url: str
    model: str | None = None
    kind: Literal["chat", "openai", "qwen3guard", "llama_guard"] = "chat"
    # In plain words, for a chat model. The other kinds have categories, of which some may be ignored.
    rules: tuple[NonEmpty, ...] = ()
    ignore: tuple[NonEmpty, ...] = ()
    checks: tuple[Literal["caller", "reply", "reading"], ...] = ("caller", "reply", "reading")
    head_start_chars: Annotated[int, Meta(ge=0)] = 0
    timeout_s: Seconds | None = None
    on_failure: Literal["block", "allow"] = "block"

    @property
    def moderates(self) -> bool:
        return self.kind != "chat" or bool(self.rules)

    @property
    def deadline_s(self) -> float:
        """A late answer that can cost the caller their turn is worth a longer wait."""
        return self.timeout_s or (1.5 if self.moderates else 0.8)


class CustomKind(Rules, frozen=True):
    """An operator's own kind of number, such as a member number, known by what introduces it."""

    cues: Annotated[tuple[NonEmpty, ...], Meta(min_length=1)]
    min_digits: Count = 4
    max_digits: Count = 20
    # A regular expression for a whole value, whose hyphens and spaces needn't be said.
    pattern: NonEmpty | None = None


class OutputRules(Private, frozen=True, forbid_unknown_fields=True):
    shown = ("contract",)

    contract: Literal["text", "json"] = "text"
    allowed_actions: tuple[Action, ...] = ("speak", "clarify", "refuse")
    speech: Literal["as_written", "plain"] = "as_written"
    max_speech_chars: Count = 800
    canaries: tuple[NonEmpty, ...] = ()
    blocked_terms: tuple[NonEmpty, ...] = ()
    collect: tuple[str, ...] = ()
    read_back: tuple[Literal["PHONE", "EMAIL"], ...] = ()


class DisclosureRules(Rules, frozen=True):
    """When the caller is told that the agent is an AI."""

    at_start: bool = False
    remind_every_s: Seconds | None = None
    when_asked: bool = True


class InterruptionRules(Rules, frozen=True):
    # Promises, not switches: they can be written down, but only as true.
    invalidate_previous_turn: bool = True
    drop_late_model_chunks: bool = True
    clear_pending_tts: bool = True
    # Who may cut off the reply to somebody else in a room.
    by: Literal["anyone", "nobody"] | tuple[str, ...] = "anyone"


class AuditRules(Rules, frozen=True):
    keep_text: bool = False
    retention_days: Days = 30


class FeedbackRules(Private, frozen=True, forbid_unknown_fields=True):
    # A tracker's URL often holds its key.
    shown = ("owner",)

    owner: NonEmpty | None = None
    due_hours: Annotated[float, Meta(gt=0, le=8760)] = 72
    webhook: str | None = None
    retention_days: Days = 180


class HelpLine(Rules, frozen=True):
    name: NonEmpty
    number: str


class AlertRules(Private, frozen=True, forbid_unknown_fields=True):
    shown = ("enabled",)

    enabled: bool = True
    # By language. One that is left out has its pack's line.
    help_lines: dict[str, HelpLine] = {}
    webhook: str | None = None


class Policy(Private, BuildsOnce, frozen=True, forbid_unknown_fields=True, dict=True):
    shown = ("version",)

    version: NonEmpty = "default"
    system_prompt: str | None = None
    opening_prompt: NonEmpty | None = None
    language: str = "en"
    languages: Annotated[tuple[str, ...], Meta(min_length=1)] = DEFAULT_LANGUAGES
    accept_asr_final_only: bool = True
    max_segment_chars: Count = 2000
    max_document_chars: Count = 100_000
    filler_after_s: Seconds = 2
    upstream_timeout_s: Seconds = 10
    confirmation_expiry_s: Seconds = 60
    settle_s: Seconds = 0.5
    session_expiry_s: Seconds = 1800
    allowed_tasks: tuple[Task, ...] = tuple(Task)
    untrusted_origins: tuple[Origin, ...] = ()
    hide: tuple[Literal["NAME", "ADDRESS", "BIRTH_DATE"], ...] = ()
    kinds: dict[str, CustomKind] = {}
    # By name, and then by language.
    phrases: dict[str, dict[str, str]] = {}
    output: OutputRules = OutputRules()
    disclosure: DisclosureRules = DisclosureRules()
    interruption: InterruptionRules = InterruptionRules()
    alerts: AlertRules = AlertRules()
    audit: AuditRules = AuditRules()
    feedback: FeedbackRules = FeedbackRules()
    judge: JudgeRules | None = None
    tools: dict[str, ToolRule] = {}

    @cached_property
    def screening_digest(self) -> str:
        """Names the rules that texts are screened under, since a reloaded policy often keeps its version."""
        rules = (
            self.languages,
            self.hide,
            self.kinds,
            self.tools,
            self.untrusted_origins,
            self.max_segment_chars,
            self.max_document_chars,
        )
        return digest(json.encode(rules).decode())

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """The tools that do more than read."""
        return tuple(name for name, rule in self.tools.items() if rule.effect != "read")

    @cached_property
    def _built(self) -> dict[object, Any]:  # type: ignore[override]
        return {}

    def phrase(self, name: str, language: str) -> str:
        """One of the sentences that earguard itself says."""
        return worded(self.phrases, name, language)

    def for_dry_run(self) -> "Policy":
        """The same rules, calling on no judge and running no tool: every release goes to the listener."""
        tools = {name: replace(rule, url=None, parameters=None) for name, rule in self.tools.items()}
        return replace(self, judge=None, tools=tools)
