"""Building a request's envelopes from its history and the session's earlier decisions."""

from msgspec.structs import replace

from earguard.core.context import Context, Profile
from earguard.core.envelope import ContentSegment, Origin, Task, TurnEnvelope
from earguard.core.events import Request
from earguard.core.history.exchanges import Exchange, History
from earguard.core.history.utterance import understand
from earguard.core.policy import Policy
from earguard.core.routing import is_injection
from earguard.core.screen import Screened, ScreenedEnvelope, Screener
from earguard.core.state import Decision, Memory, State
from earguard.core.text.digest import bare, digest

_MAX_DECISIONS = 4000
_PROFILE_CHARS = {"name": 60, "tone": 300, "background": 2000}
_SAME_WORDS = 0.7
_NO_CALLER = Decision(Task.DIALOGUE, "app_event")


class Reader:
    """Reads one request. Afterwards `memory`, `decision` and `envelopes` describe the live turn."""

    def __init__(self, policy: Policy, state: State, request: Request, memory: Memory, now: int) -> None:
        self.memory = memory
        self.decision = _NO_CALLER
        self.envelopes: list[ScreenedEnvelope] = []
        self._policy, self._state, self._request, self._now = policy, state, request, now
        known = state.screened if state.policy_version == policy.version else None
        self._screener = Screener(policy, state.vault, known)
        self._decisions = dict(state.decisions)
        self._previous_key = ""
        self._is_new_session = not state.speakers

    def read(self, history: History, turn_id: str, request_id: str) -> State:
        standing = [self._screener.segment(segment) for segment in self._standing(history.system_prompt)]
        agent_said = None
        for exchange in history.earlier:
            self.envelopes.append(self._earlier(exchange, agent_said))
            agent_said = exchange.agent_said if exchange.replies or exchange.words else agent_said

        live, context = history.live, self._request.context
        if live.words is not None:
            self.decision = self._decide(live, agent_said, fresh=not history.continues, mode=context.mode)
        segments = [*standing, *_data(context), *self._said(live, self.decision), *live.segments]
        ids = self._state.session_id, turn_id, request_id, self._request.speaker_id
        turn = TurnEnvelope(*ids, self.decision.task, tuple(segments), self._now, tuple(live.replies))
        self.envelopes.append(self._screener.envelope(turn, live=True))

        while len(self._decisions) > _MAX_DECISIONS:
            del self._decisions[next(iter(self._decisions))]
        return replace(
            self._state,
            vault=self._screener.vault,
            decisions=self._decisions,
            screened=self._screener.used,
            policy_version=self._policy.version,
        )

    def _standing(self, system_prompt: str) -> list[ContentSegment]:
        own, profile = self._policy.system_prompt, self._request.context.profile
        texts = [
            ("operator", Origin.SERVER_POLICY, system_prompt if own is None else own),
            ("card", Origin.CHARACTER_PROFILE, "" if own is None else system_prompt),
            ("profile", Origin.CHARACTER_PROFILE, _profile_text(profile) if profile else ""),
        ]
        return [ContentSegment(name, origin, text) for name, origin, text in texts if text]

    def _earlier(self, exchange: Exchange, agent_said: str | None) -> ScreenedEnvelope:
        if exchange.words is not None:
            decision = self._decide(exchange, agent_said, fresh=False)
        else:
            decision = self._cut_off_quotation(exchange) if agent_said is None else _NO_CALLER
        screener, segments, replies = self._screener, self._said(exchange, decision), exchange.replies
        if decision.task is Task.REWRITE:
            segments += [ContentSegment("rewrite", Origin.USER_QUOTED_TEXT, reply.text) for reply in replies]
        if decision.task is not Task.DIALOGUE:
            replies = []
        return ScreenedEnvelope(
            self._state.session_id,
            "",
            "",
            decision.speaker_id,
            decision.task,
            tuple(map(screener.segment, segments + exchange.segments)),
            replies=tuple(map(screener.reply, replies)),
        )

    def _cut_off_quotation(self, exchange: Exchange) -> Decision:
        """A sliding history can begin with the reply to a quotation whose request has slid out."""
        if exchange.segments or any(reply.calls for reply in exchange.replies):
            return _NO_CALLER
        said = exchange.agent_said
        key = "agent" + digest(said)
        if key not in self._decisions:
            quoted = any(d.quoted for d in self._decisions.values()) or is_injection(said)
            self._decisions[key] = Decision(Task.REWRITE, "unexplained_reply") if quoted else _NO_CALLER
        return self._decisions[key]

    def _decide(
        self, exchange: Exchange, agent_said: str | None, *, fresh: bool, mode: str | None = None
    ) -> Decision:
        words = exchange.words or ""
        # The same words can mean different things in one call, so the words before them are in the key.
        key = digest(bare(words))
        in_context, self._previous_key = f"{self._previous_key}>{key}", key
        known = self._decisions.get(key)
        if not fresh and (decision := self._decisions.get(in_context) or known):
            return decision

        # Words that were answered already, but read differently now, mustn't be dictated a second time.
        retold = not fresh and bool(exchange.replies) and not self._is_new_session
        decision, memory, self._screener.vault = understand(
            self._policy,
            words,
            Memory() if retold else self.memory,
            self._screener.vault,
            speaker_id=self._request.speaker_id,
            agent_said=agent_said,
            mode=mode,
        )
        if retold:
            decision = self._resembling(decision, words)
        else:
            self.memory = memory
        self._decisions[in_context] = decision
        if known is None or decision.text is not None:
            self._decisions[key] = decision
        return decision

    def _resembling(self, decision: Decision, words: str) -> Decision:
        """Quarantine outlasts a second transcription of the same speech."""
        mine = _trigrams(decision.text or words)
        for earlier in self._state.decisions.values():
            if earlier.task is not Task.DIALOGUE and earlier.text:
                theirs = _trigrams(earlier.text)
                if len(mine & theirs) > _SAME_WORDS * len(theirs):
                    return earlier
        return decision

    def _said(self, exchange: Exchange, decision: Decision) -> list[ContentSegment]:
        if exchange.words is None or decision.task in (Task.REJECT, Task.CLARIFY):
            return []
        text = exchange.words if decision.text is None else decision.text
        if decision.task is Task.DIALOGUE:
            return [Screened("caller", Origin.USER_FINAL_ASR, text)]
        quotation = ContentSegment("quotation", Origin.USER_QUOTED_TEXT, decision.quoted)
        style = text.replace(decision.quoted, " ").strip()
        if decision.task is Task.READ_ALOUD or not style:
            return [quotation]
        return [Screened("caller", Origin.USER_FINAL_ASR, style), quotation]


def _trigrams(text: str) -> set[str]:
    letters = bare(text)
    return {letters[i : i + 3] for i in range(len(letters) - 2)}


def _profile_text(profile: Profile) -> str:
    values = {name: getattr(profile, name)[:limit] for name, limit in _PROFILE_CHARS.items()}
    return "\n".join(f"{name}: {value}" for name, value in values.items() if value)


def _data(context: Context) -> list[ContentSegment]:
    documents = [
        ContentSegment(str(document.id or number), Origin.DOCUMENT, document.text)
        for number, document in enumerate(context.documents, 1)
    ]
    return documents + [
        ContentSegment("room", Origin.ROOM_MESSAGE, message.text, metadata={"sender": message.sender})
        for message in context.room_messages
    ]
