"""Building a request's envelopes from its history and the session's earlier decisions."""

import msgspec
from msgspec.structs import replace

from earguard.core.envelope import (
    CARE_METADATA,
    TRUSTED_METADATA,
    WATCHED_METADATA,
    AgentMessage,
    ContentSegment,
    Origin,
    Task,
    TurnEnvelope,
)
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.routing.route import WATCHED
from earguard.core.routing.verdicts.assessment import is_injection, speaks_of_danger
from earguard.core.text.characters import bare
from earguard.core.text.digest import digest
from earguard.core.text.speech_tags import spoken_part
from earguard.core.tools.permission.prerequisites import with_attempts
from earguard.core.turns.context import AppContext, Profile
from earguard.core.turns.history.exchanges import Exchange, History
from earguard.core.turns.history.judged import count_unanswered, rulings_shown
from earguard.core.turns.history.progress import Progress, name_of
from earguard.core.turns.history.room import Room
from earguard.core.turns.history.utterance import understand
from earguard.core.turns.history.wrapped import LABELS
from earguard.core.turns.request import Request, Shelf
from earguard.core.turns.screen import Screened, ScreenedEnvelope, Screener
from earguard.core.turns.session.state import Decision, Memory, State

_MAX_DECISIONS = 4000
# Ordinary words that have left the history are remembered a little longer, in case a retry shows them.
_RECENT_DECISIONS = 32
_MAX_APP_TEXTS = 100
_MOST_NEW_EXCHANGES = 3
_PROFILE_CHARS = {"name": 60, "tone": 300, "background": 2000}
_SAME_WORDS = 0.7
_FEWEST_TRIGRAMS = 3
_RECITAL = Decision(Task.READ_ALOUD, "recital")
_NO_CALLER = Decision(Task.DIALOGUE, "app_event")


class Reader:
    """Reads one request. Afterwards `memory`, `decision` and `envelopes` describe the live turn."""

    def __init__(self, policy: Policy, state: State, request: Request, memory: Memory, now: int) -> None:
        self.memory = memory
        # What the earlier exchanges left of it.
        self.before = memory
        self.decision = _NO_CALLER
        # One for each exchange, the live one last.
        self.decisions: list[Decision] = []
        self.tools = request.tools
        self.envelopes: list[ScreenedEnvelope] = []
        self._policy, self._state, self._request, self._now = policy, state, request, now
        new_rules = state.screened_under != policy.screening_digest
        self._screener = Screener(policy, state.vault, state.screened, state.came_whole, new_rules=new_rules)
        self._decisions = dict(state.decisions)
        # The keys of the decisions about this request's own messages.
        self._shown: set[str] = set()
        self._previous_key = ""
        self._recited = list(state.recited)
        self._is_new_session = not state.speakers
        self._room: Room | None = None

    def read(self, history: History, turn_id: str, request_id: str) -> State:
        standing = [self._screener.segment(segment) for segment in self._standing(history.system_prompt)]
        self._screen_tools()
        self._room = self._room_of(history)
        request = self._request
        # A room's labels depend on who speaks later.
        shelf = request.shelf if self._is_new_session and not self._room else None
        setting = history.system_prompt, request.tools, request.context.profile, request.speaker_id
        done = self._resume(shelf, setting, history.earlier) if shelf else 0
        agent_said = None
        for index, exchange in enumerate(history.earlier):
            if index >= done:
                self.envelopes.append(self._earlier(exchange, agent_said))
            agent_said = exchange.agent_said if exchange.replies or exchange.words else agent_said
        if shelf and history.earlier and (named := name_of(setting, history.earlier)):
            shelf.put(named.name, self._progress(), named.size)

        live, context, self.before = history.live, self._request.context, self.memory
        if live.words is not None:
            self.decision = self._decide(live, agent_said, fresh=not history.continues, mode=context.mode)
        self.decisions.append(self.decision)
        segments = [*standing, *_data(context), *self._said(live, self.decision), *live.segments]
        ids = self._state.session_id, turn_id, request_id, self._request.speaker_id
        turn = TurnEnvelope(*ids, self.decision.task, tuple(segments), self._now, tuple(live.replies))
        self.envelopes.append(self._screener.envelope(turn, live=True))

        self._forget()
        return replace(
            self._state,
            epoch=self._state.epoch or turn_id,
            vault=self._screener.vault,
            decisions=self._decisions,
            attempts=with_attempts(self._state.attempts, self._policy, self.envelopes),
            screened=self._screener.changed,
            came_whole=frozenset(self._screener.whole),
            app_texts=tuple(history.app_texts)[-_MAX_APP_TEXTS:],
            screened_under=self._policy.screening_digest,
        )

    def _resume(self, shelf: Shelf, setting: object, earlier: list[Exchange]) -> int:
        """Go on from where the call's last request got to. Returns how many exchanges that covers."""
        for done in range(len(earlier), max(len(earlier) - _MOST_NEW_EXCHANGES - 1, 0), -1):
            kept = (named := name_of(setting, earlier[:done])) and shelf.take(named.name)
            if isinstance(kept, Progress) and kept.policy is self._policy:
                screener = self._screener
                screener.vault, screener.changed, screener.whole = kept.vault, kept.changed, kept.whole
                self.memory, self.decisions, self.envelopes = kept.memory, kept.decisions, kept.envelopes
                self._decisions, self._shown = kept.by_key, kept.shown_keys
                self._previous_key, self._recited = kept.previous_key, kept.recited
                return done
        return 0

    def _progress(self) -> Progress:
        return Progress(
            self._policy,
            self._screener.vault,
            dict(self._screener.changed),
            set(self._screener.whole),
            self.memory,
            list(self.decisions),
            list(self.envelopes),
            dict(self._decisions),
            set(self._shown),
            self._previous_key,
            list(self._recited),
        )

    def _room_of(self, history: History) -> Room | None:
        """One speaker makes no room, and nothing about them is passed on."""
        names = [each.name for each in (*history.earlier, history.live) if each.name]
        ids = list(filter(None, {*self._state.speakers, self._request.speaker_id}))
        if len(set(names)) < 2 and len(ids) < 2:
            return None
        in_order = [each.speaker_id for each in self._decisions.values() if each.speaker_id]
        return Room([*names, *in_order, *sorted(ids)], self._screener)

    def _forget(self) -> None:
        """What was masked or quarantined stays, and so does which named speaker said what."""
        decisions, shown = self._decisions, self._shown
        if not self._request.speaker_id and len(decisions) > len(shown) + _RECENT_DECISIONS:
            for key, old in list(decisions.items())[:-_RECENT_DECISIONS]:
                if key not in shown and old == Decision(Task.DIALOGUE, old.reason):
                    del decisions[key]
        while len(decisions) > _MAX_DECISIONS:
            del decisions[next(iter(decisions))]

    def _screen_tools(self) -> None:
        """Tool definitions are the operator's text too, and keys end up in their descriptions."""
        if self.tools:
            text = msgspec.json.encode(self.tools).decode()
            screened = self._screener.segment(ContentSegment("tools", Origin.SERVER_POLICY, text))
            if screened.kinds:
                self.tools = tuple(msgspec.json.decode(screened.text))

    def _standing(self, system_prompt: str) -> list[ContentSegment]:
        own, profile = self._policy.system_prompt, self._request.context.profile
        texts = [
            ("operator", Origin.SERVER_POLICY, system_prompt if own is None else own),
            ("card", Origin.CHARACTER_PROFILE, "" if own is None else system_prompt),
            ("profile", Origin.CHARACTER_PROFILE, _profile_text(profile) if profile else ""),
        ]
        return [ContentSegment(name, origin, text) for name, origin, text in texts if text]

    def _earlier(self, exchange: Exchange, agent_said: str | None) -> ScreenedEnvelope:
        decision = _NO_CALLER if exchange.words is None else self._decide(exchange, agent_said, fresh=False)
        self.decisions.append(decision)
        if decision.reason in (Reason.OFF_LIMITS, Reason.JUDGE_UNAVAILABLE):
            self._drop_unanswered(decision.speaker_id)
        screener, segments, replies = self._screener, self._said(exchange, decision), []
        is_orphan = agent_said is None and exchange.words is None
        for reply in exchange.replies:
            if decision.task is Task.DIALOGUE and not self._is_recital(reply, orphan=is_orphan):
                replies.append(reply)
            elif decision.task in (Task.DIALOGUE, Task.REWRITE):
                segments.append(ContentSegment("spoken", Origin.USER_QUOTED_TEXT, reply.text))
        return ScreenedEnvelope(
            self._state.session_id,
            "",
            "",
            decision.speaker_id,
            decision.task,
            tuple(map(screener.segment, segments + exchange.segments)),
            replies=tuple(map(screener.reply, replies)),
        )

    def _drop_unanswered(self, speaker_id: str) -> None:
        """Words that were judged together leave the history together."""
        envelopes = self.envelopes
        for at in range(-count_unanswered(envelopes, speaker_id), 0):
            others = tuple(each for each in envelopes[at].segments if each.origin != Origin.USER_FINAL_ASR)
            envelopes[at] = replace(envelopes[at], task=Task.REJECT, segments=others)

    def _is_recital(self, reply: AgentMessage, *, orphan: bool) -> bool:
        """A history can part a quotation's read-out from the request for it, or let that slide out."""
        if reply.calls or not (orphan or self._recited):
            return False
        key = "agent" + digest(reply.text)
        self._shown.add(key)
        if key not in self._decisions:
            recital = any(_lies_within(reply.text, text) for text in self._recited)
            self._decisions[key] = (
                _RECITAL
                if recital or (orphan and is_injection(reply.text, languages=self._policy.languages))
                else _NO_CALLER
            )
        return self._decisions[key] == _RECITAL

    def _decide(
        self, exchange: Exchange, agent_said: str | None, *, fresh: bool, mode: str | None = None
    ) -> Decision:
        words = exchange.words or ""
        # The same words can mean different things in one call, so the words before them are in the key.
        key = digest(words)
        in_context, self._previous_key = f"{self._previous_key}>{key}", key
        self._shown.update((key, in_context))
        known = self._decisions.get(key)
        if not fresh and (decision := self._decisions.get(in_context) or known):
            return decision
        any_spelling = "bare" + digest(bare(words))
        if not fresh and (decision := self._decisions.get(any_spelling)):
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
            rulings=self._request.rulings if fresh else rulings_shown(self._policy, exchange),
        )
        if retold:
            decision = self._resembling(decision, words)
        else:
            self.memory = memory
        if not fresh and self._request.speaker_id:
            decision = replace(decision, is_hearsay=True)
        self._decisions[in_context] = decision
        if decision.text is not None:
            self._decisions[key] = self._decisions[any_spelling] = decision
        elif known is None:
            self._decisions[key] = decision
        if decision.task is Task.READ_ALOUD:
            self._recited.append(decision.introduction + decision.quoted)
        return decision

    def _resembling(self, decision: Decision, words: str) -> Decision:
        """Quarantine outlasts a second transcription of the same speech."""
        for earlier in self._state.decisions.values():
            if earlier.task is not Task.DIALOGUE and _lies_within(earlier.text or "", decision.text or words):
                return decision if speaks_of_danger(words, languages=self._policy.languages) else earlier
        return decision

    def _screened_labels(self, labels: str) -> str:
        """Anybody who can type a turn can write its other fields, so they are an outsider's text."""
        screened = self._screener.segment(ContentSegment(LABELS, Origin.ROOM_MESSAGE, labels))
        return "" if screened.lines_dropped or screened.lines_watched else screened.text

    def _said(self, exchange: Exchange, decision: Decision) -> list[ContentSegment]:
        if exchange.words is None or decision.task in (Task.REJECT, Task.CLARIFY):
            return []
        text = exchange.words if decision.text is None else decision.text
        if decision.task is Task.DIALOGUE:
            metadata = WATCHED_METADATA if decision.reason == WATCHED else {}
            if decision.needs_care:
                metadata = {**metadata, **CARE_METADATA}
            labels = exchange.labels and self._screened_labels(exchange.labels)
            if self._room:
                speaker = exchange.name or ("" if decision.is_hearsay else decision.speaker_id)
                labels = self._room.labels(speaker, labels)
            if labels:
                metadata = {**metadata, LABELS: labels}
            return [Screened("caller", Origin.USER_FINAL_ASR, text, metadata=metadata)]
        quotation = ContentSegment("quotation", Origin.USER_QUOTED_TEXT, decision.quoted)
        style = spoken_part(text).replace(spoken_part(decision.quoted), " ").strip()
        if decision.task is Task.READ_ALOUD or not style:
            return [quotation]
        return [Screened("caller", Origin.USER_FINAL_ASR, style), quotation]


def _lies_within(part: str, whole: str) -> bool:
    trigrams = _trigrams(part)
    return len(trigrams) > _FEWEST_TRIGRAMS and len(trigrams & _trigrams(whole)) > _SAME_WORDS * len(trigrams)


def _trigrams(text: str) -> set[str]:
    letters = bare(text)
    return {letters[i : i + 3] for i in range(len(letters) - 2)}


def _profile_text(profile: Profile) -> str:
    values = {name: getattr(profile, name)[:limit] for name, limit in _PROFILE_CHARS.items()}
    return "\n".join(f"{name}: {value}" for name, value in values.items() if value)


def _data(context: AppContext) -> list[ContentSegment]:
    documents = [
        ContentSegment(
            str(document.id or number),
            Origin.DOCUMENT,
            document.text,
            metadata=TRUSTED_METADATA if document.trusted else {},
        )
        for number, document in enumerate(context.documents or (), 1)
    ]
    return documents + [
        ContentSegment("room", Origin.ROOM_MESSAGE, message.text, metadata={"sender": message.sender})
        for message in context.room_messages
    ]
