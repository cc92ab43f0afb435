"""What is done to a text, by its origin, before a model may see it."""

import re
from collections.abc import Collection, Mapping

from msgspec.structs import astuple, replace

from earguard.core.envelope import TRUSTED_METADATA, AgentMessage, ContentSegment, Origin, Task, TurnEnvelope
from earguard.core.pii import Hidden, Kind, Search, Vault
from earguard.core.pii.kinds.identity.prompts import caller_parts
from earguard.core.policy import CustomKind, Policy, ToolRule
from earguard.core.routing.verdicts.assessment import is_injection, is_override
from earguard.core.routing.verdicts.sentences import drop_injections
from earguard.core.text.caches import cached_by_digest
from earguard.core.text.digest import digest
from earguard.core.text.json_text import may_be_json

CUT_MARK = "\n[cut: too long]"
_MAX_LABEL_CHARS = 80
# Read a little past a limit, so that a value lying across it is still recognised.
_OVERLAP_CHARS = 200
_CONTACTS = frozenset(kind for kind in Kind if kind.record.may_be_public)
_NEVER_PUBLIC = frozenset({Kind.SECRET, *(kind for kind in Kind if kind.record.is_never_said)})
_SHORT_ORIGINS = frozenset({Origin.USER_FINAL_ASR, Origin.USER_QUOTED_TEXT, Origin.ROOM_MESSAGE})
_UNLISTED = ToolRule()
_MOST_OPERATOR_TEXTS = 256
_LONG_FIGURES = re.compile("(?<![0-9])[0-9]{10,}")


class Screened(ContentSegment, frozen=True):
    """A segment that is ready for a prompt, and what it lost on the way."""

    kinds: tuple[str, ...] = ()
    lines_dropped: int = 0
    lines_watched: int = 0


class ScreenedEnvelope(TurnEnvelope, frozen=True):
    """An envelope in which everything has been screened."""


def is_data(policy: Policy, origin: Origin) -> bool:
    """Whether text of this origin is screened and fenced."""
    if origin is Origin.APP_EVENT:
        return origin in policy.untrusted_origins
    return not origin.may_change_task


class Screener:
    """Screens one request's texts into one vault.

    `changed` and `whole` are the last request's work, so that a long call doesn't rescan its history.
    Under `new_rules` it is screened once more, never undone: the vault may have lost a corrected value.
    """

    def __init__(
        self,
        policy: Policy,
        vault: Vault | None = None,
        changed: Mapping[str, Screened] | None = None,
        whole: Collection[str] = (),
        *,
        new_rules: bool = False,
    ) -> None:
        self.policy = policy
        self.vault = vault or Vault()
        # By digest. A text that came through whole isn't kept, since each request brings it again.
        self.changed: dict[str, Screened] = {}
        self.whole: set[str] = set()
        self._changed_before, self._whole_before, self._new_rules = changed or {}, whole, new_rules
        # The tools' results, as the model has them.
        self._results: list[str] = []

    def envelope(self, turn: TurnEnvelope, *, live: bool = False) -> ScreenedEnvelope:
        if isinstance(turn, ScreenedEnvelope):
            return turn
        # A rewrite must see the very lines that would be dropped. That is why it is quarantined.
        rewriting = live and turn.task is Task.REWRITE
        segments = tuple(
            self._screen(segment, drop=False)
            if rewriting and segment.origin is Origin.USER_QUOTED_TEXT
            else self.segment(segment)
            for segment in turn.segments
        )
        replies = tuple(map(self.reply, turn.replies))
        ids = turn.session_id, turn.turn_id, turn.request_id, turn.speaker_id
        return ScreenedEnvelope(*ids, turn.task, segments, turn.created_at_ms, replies)

    def segment(self, segment: ContentSegment) -> Screened:
        if isinstance(segment, Screened):
            return segment
        key = digest(f"{segment.origin}\0{segment.segment_id}\0{segment.metadata}\0{segment.text}")
        as_given = Screened(*astuple(segment))
        if not self._is_done(key):
            before = self._changed_before.get(key, as_given)
            screened = self._screen(replace(segment, text=before.text))
            kinds = tuple(dict.fromkeys(before.kinds + screened.kinds))
            lines_dropped = max(before.lines_dropped, screened.lines_dropped)
            self._note(key, as_given, replace(screened, kinds=kinds, lines_dropped=lines_dropped))
        return self.changed.get(key, as_given)

    def reply(self, reply: AgentMessage) -> AgentMessage:
        # A number that the agent said in full, such as a helpline, may be said again.
        text = self._agent_text(reply.text, public=True)
        if not reply.calls:
            return AgentMessage(text)
        calls = tuple(replace(call, arguments=self._agent_text(call.arguments)) for call in reply.calls)
        results = tuple(map(self.segment, reply.results))
        self._results += (each.text for each in results)
        return AgentMessage(text, calls, results)

    def _agent_text(self, text: str, *, public: bool = False) -> str:
        key = digest(text)
        if not self._is_done(key):
            as_given = Screened("", Origin.APP_EVENT, text)
            before = self._changed_before.get(key, as_given)
            hidden = self._hide_speech(before.text) if public else self._hide(before.text).text
            self._note(key, as_given, replace(before, text=hidden))
        return self.changed[key].text if key in self.changed else text

    def _hide_speech(self, text: str) -> str:
        """An id that a result left in the clear doesn't become a phone number when the agent repeats it."""
        pieces, start = list[str](), 0
        for figures in _LONG_FIGURES.finditer(text):
            if any(figures[0] in result for result in self._results):
                pieces += self._hide(text[start : figures.start()], public=True).text, figures[0]
                start = figures.end()
        return "".join(pieces) + self._hide(text[start:], public=True).text

    def _is_done(self, key: str) -> bool:
        if not self._new_rules:
            if key in self._whole_before:
                self.whole.add(key)
            elif key in self._changed_before:
                self.changed[key] = self._changed_before[key]
        return key in self.whole or key in self.changed

    def _note(self, key: str, as_given: Screened, screened: Screened) -> None:
        if screened == as_given:
            self.whole.add(key)
        else:
            self.changed[key] = screened

    def _hide(
        self, text: str, public: bool = False, owner: str | None = None, kinds: frozenset[Kind] | None = None
    ) -> Hidden:
        hidden = self.vault.hide(text, owner=owner, public=public, kinds=kinds, search=Search.of(self.policy))
        self.vault = hidden.vault
        return hidden

    def _operator_text(self, text: str) -> Hidden:
        """The business's own contacts stay as written, and stay speakable if a caller repeats them."""
        text = self._without_caller(text) if self.policy.hide and not may_be_json(text) else text
        has_private = not all(entry.public for entry in self.vault.entries)
        with_contacts = _with_contacts if has_private else _with_contacts_cached
        rules = tuple(self.policy.kinds.items()), self.policy.languages
        if vault := with_contacts(text, self.vault, *rules):
            self.vault = vault
            return Hidden(text, vault)
        return self._hide(text, public=True, kinds=_CONTACTS | _NEVER_PUBLIC)

    def _without_caller(self, prompt: str) -> str:
        """A platform may fill in who is calling. The agent's name and the business's address stay."""
        kinds = frozenset(Kind[name] for name in self.policy.hide)
        parts = caller_parts(prompt, self.policy.languages)
        return "".join(self._hide(part, kinds=kinds).text if is_theirs else part for part, is_theirs in parts)

    def _screen(self, segment: ContentSegment, *, drop: bool = True) -> Screened:
        origin, text, metadata = segment.origin, segment.text, dict(segment.metadata)
        if origin is Origin.SERVER_POLICY:
            hidden = self._operator_text(text)
            return Screened(segment.segment_id, origin, hidden.text, kinds=hidden.kinds)

        # Frameworks deliver tool results under the developer role too, so it can't carry an override.
        if metadata.get("role") == "developer" and is_override(text, languages=self.policy.languages):
            origin = Origin.TOOL_RESULT
        policy = self.policy
        rule = policy.tools.get(metadata.get("tool", ""), _UNLISTED)
        limit = policy.max_segment_chars if origin in _SHORT_ORIGINS else policy.max_document_chars
        # A later prompt, such as a flow's next node, gives the business's contacts as the first does.
        is_prompt = origin is Origin.APP_EVENT and metadata.get("role") in ("system", "developer")
        public = origin is Origin.DOCUMENT or rule.public or is_prompt
        hidden = self._hide(text[: limit + _OVERLAP_CHARS], public, metadata.get("sender"))
        too_long = max(len(text) - limit, 0)
        text = hidden.text[: max(len(hidden.text) - min(too_long, _OVERLAP_CHARS), 0)]
        dropped = watched = 0
        if rule.trusted:
            metadata |= TRUSTED_METADATA
        elif drop and is_data(policy, origin) and not segment.is_trusted:
            # Even a distrusted app may tell the agent what to do, so only its overrides go.
            judged_as = Origin.ROOM_MESSAGE if origin is Origin.APP_EVENT else origin
            text, dropped, watched = drop_injections(text, judged_as, languages=self.policy.languages)
        if too_long:
            text, dropped = text + CUT_MARK, dropped + 1
        if "sender" in metadata:
            metadata["sender"] = self._label(metadata["sender"])
        label = self._label(segment.segment_id)
        return Screened(label, origin, text, segment.created_at_ms, metadata, hidden.kinds, dropped, watched)

    def _label(self, text: str) -> str:
        """Ids and senders' names are outsiders' text too."""
        label = self._hide(text[: _MAX_LABEL_CHARS + _OVERLAP_CHARS]).text[:_MAX_LABEL_CHARS]
        return "" if is_injection(label, Origin.DOCUMENT, languages=self.policy.languages) else label


def _with_contacts(
    text: str, vault: Vault, custom: tuple[tuple[str, CustomKind], ...], languages: tuple[str, ...]
) -> Vault | None:
    """The vault with the contacts of an operator's text, or None if the text has something to hide."""
    kinds = _CONTACTS | _NEVER_PUBLIC
    found = vault.hide(text, public=True, kinds=kinds, search=Search(dict(custom), languages))
    return None if found.kinds else found.vault


# Every call begins with the same prompt and tools. The cache keeps no text, and is given no private value.
_with_contacts_cached = cached_by_digest(_with_contacts, _MOST_OPERATOR_TEXTS)
