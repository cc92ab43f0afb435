"""The values that a session has hidden, and the tokens that stand for them."""

from collections.abc import Collection

from msgspec.structs import replace as changed

from earguard.core.languages import topic
from earguard.core.pii.dictation import Dictation, has_moved_on, opening_piece, still_open
from earguard.core.pii.emails import unspelled
from earguard.core.pii.entries import Entry, EntryIndex
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import NO_CUSTOM, Custom, Kind, record_of
from earguard.core.pii.known import may_repeat
from earguard.core.pii.mentions import kinds_named
from earguard.core.pii.pieces import Piece, may_end_in_piece, piece_in, question_for, remembered
from earguard.core.pii.reading import Reading, read
from earguard.core.pii.spans import Span, blank, in_order, replace
from earguard.core.private import Private
from earguard.core.text.json_text import edit_text, may_be_json

_FEW_ENTRIES = 16


class Vault(Private, frozen=True, dict=True):
    """Its `__dict__` holds a `_Draft`'s index, which is neither compared nor stored."""

    entries: tuple[Entry, ...] = ()

    def get(self, token: str) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.token == token), None)

    def hide(
        self,
        text: str,
        *,
        owner: str | None = None,
        public: bool = False,
        asked: str = "",
        kinds: Collection[str] | None = None,
        custom: Custom = NO_CUSTOM,
    ) -> "Hidden":
        """Put tokens for the values found in `text` and for those already here. JSON stays JSON."""
        text = unspelled(text)
        if may_be_json(text):
            draft = _Draft(self, owner, public, kinds)
            hidden = edit_text(text, lambda value, key: draft.hide(value, key or asked, custom))
        else:
            said = read(text, skims=not custom, asked=asked)
            spans = find_in(text, asked, custom, said)
            if not (spans or self._may_be_in(said)):
                return Hidden(text, self)
            draft = _Draft(self, owner, public, kinds)
            hidden = draft.substitute(text, draft.with_repeats(_without(spans, said), spans, asked))
        return Hidden(hidden, draft.finished(), tuple(draft.kinds))

    def _may_be_in(self, said: Reading) -> bool:
        """Whether it takes the index to tell if a text repeats an entry."""
        return len(self.entries) > _FEW_ENTRIES or may_repeat(said, self.entries)

    def hear(
        self,
        text: str,
        *,
        owner: str | None,
        asked: str = "",
        dictation: Dictation | None = None,
        custom: Custom = NO_CUSTOM,
    ) -> "Heard":
        """Hide a caller's utterance, joining the pieces of a number that is dictated over several turns."""
        if dictation and has_moved_on(asked, dictation, custom):
            dictation = None
        said = read(text, skims=not (custom or (dictation and dictation.token)), asked=asked, is_turn=True)
        if dictation or custom or may_be_json(text) or may_end_in_piece(said):
            return self._in_dictation(said, asked, dictation, owner, custom)
        named = kinds_named(asked, said)
        if Kind.EMAIL in named:
            return self._in_dictation(said, asked, None, owner, custom)
        is_answer = said.runs or Kind.SECRET in named or Kind.IBAN in named
        spans = find_in(text, asked if is_answer else "", custom, said)
        if spans or self._may_be_in(said):
            return self._with_spans(said, spans, asked, None, owner, custom)
        return Heard(text, self, (), remembered(said, asked, None, custom) if named else None)

    def _in_dictation(
        self, said: Reading, asked: str, dictation: Dictation | None, owner: str | None, custom: Custom
    ) -> "Heard":
        """An utterance that may begin a dictation or carry one on."""
        text = said.text
        entry = self.get(dictation.token) if dictation else None
        if entry and entry.owner != owner:
            return changed(self.hear(text, owner=owner, asked=asked, custom=custom), dictation=dictation)
        piece = piece_in(
            said, asked, dictation if entry or not (dictation and dictation.token) else None, custom
        )
        if piece is None:
            return self._with_values(
                said, question_for(text, asked, dictation, custom), dictation, owner, custom
            )
        entry = entry if piece.continues else None
        if piece.is_certain:
            return self._with_piece(text, piece, entry, owner, custom)
        heard = self._with_values(said, "", None, owner, custom)
        return changed(heard, dictation=piece.left_open(entry.token if entry else "", custom))

    def _with_values(
        self, said: Reading, asked: str, dictation: Dictation | None, owner: str | None, custom: Custom
    ) -> "Heard":
        """An utterance that carries no dictation on, though it may open one."""
        if may_be_json(said.text):
            hidden = self.hide(said.text, owner=owner, asked=asked, custom=custom)
            return Heard(hidden.text, hidden.vault, hidden.kinds, dictation.waited() if dictation else None)
        return self._with_spans(
            said, find_in(said.text, asked, custom, said), asked, dictation, owner, custom
        )

    def _with_spans(
        self,
        said: Reading,
        spans: list[Span],
        asked: str,
        dictation: Dictation | None,
        owner: str | None,
        custom: Custom,
    ) -> "Heard":
        if not (spans or self._may_be_in(said) or opening_piece(said, asked, custom)):
            return Heard(said.text, self, (), remembered(said, asked, dictation, custom))
        text, draft = said.text, _Draft(self, owner, public=False)
        found, rest = spans, _without(spans, said)
        spans = draft.with_repeats(rest, found, asked)
        if piece := opening_piece(rest if spans is found else _without(spans, said), asked, custom):
            spans = in_order([*spans, piece])
        if not spans:
            return Heard(text, draft.finished(), (), remembered(said, asked, dictation, custom))
        masked = draft.substitute(text, spans)
        if dictation := still_open("", spans[-1], custom):
            last = draft.entry_for(spans[-1], text)
            dictation = None if last.public else changed(dictation, token=last.token)
        return Heard(masked, draft.finished(), tuple(draft.kinds), dictation)

    def _with_piece(
        self, text: str, piece: Piece, entry: Entry | None, owner: str | None, custom: Custom
    ) -> "Heard":
        """`piece` holds the whole value so far, which replaces that of `entry`."""
        span, draft = piece.span, _Draft(self, owner, public=False)
        if entry and span.kind == entry.kind:
            entry = draft.revise(entry, span.value)
        else:
            entry = draft.entry_for(span, text)
        rest = draft.finished().hide(replace(text, [(span, entry.token)]), owner=owner, custom=custom)
        kinds = tuple(dict.fromkeys((entry.kind, *rest.kinds)))
        dictation = None if entry.public else piece.left_open(entry.token, custom)
        return Heard(rest.text, rest.vault, kinds, dictation)


class Hidden(Private, frozen=True):
    shown = ("kinds",)

    text: str
    vault: Vault
    kinds: tuple[str, ...] = ()


class Heard(Private, frozen=True):
    shown = ("kinds",)

    text: str
    vault: Vault
    kinds: tuple[str, ...] = ()
    dictation: Dictation | None = None


def safe_form(entry: Entry, language: str, read_back: Collection[str] = ()) -> str:
    """What may be said aloud in place of an entry's token."""
    if entry.public:
        return entry.written or entry.value
    record = record_of(entry.kind)
    if entry.kind in read_back and record.may_be_read_back:
        return entry.value
    part = record.spoken_part(entry.value) if record.spoken_part else ""
    forms: dict[str, str] = topic("pii")[language].SAFE_FORMS
    return forms[record.spoken_form].format(part) if part else ""


def _without(spans: list[Span], said: Reading) -> Reading:
    return read(blank(said.text, spans)) if spans else said


class _Draft:
    """A vault while one text is being hidden.

    Indexing a large vault for every text would make a long history quadratic. So a draft takes the index
    that its vault was left with, changes it, and leaves it with the vault that results. A vault that has
    lost its index, or was just loaded, gets a new one.
    """

    def __init__(
        self, vault: Vault, owner: str | None, public: bool, wanted: Collection[str] | None = None
    ) -> None:
        self._original, self._owner, self._public, self._wanted = vault, owner, public, wanted
        self._index: EntryIndex = vars(vault).pop("index", None) or EntryIndex(vault.entries)
        self._is_changed = False
        # Known while this text is read, whether or not they get an entry. They are indexed only when needed.
        self._found: list[Span] = []
        self._unindexed: list[Span] = []
        self.kinds: dict[str, None] = {}

    def finished(self) -> Vault:
        for span in self._found:
            self._index.known.remove(span.kind, span.value)
        vault = Vault(tuple(self._index.by_token.values())) if self._is_changed else self._original
        vars(vault)["index"] = self._index
        return vault

    def hide(self, text: str, asked: str, custom: Custom) -> str:
        said = read(text, skims=not custom, asked=asked)
        spans = find_in(text, asked, custom, said)
        return self.substitute(text, self.with_repeats(_without(spans, said), spans, asked))

    def with_repeats(self, rest: Reading, spans: list[Span], asked: str) -> list[Span]:
        """`spans`, and wherever the `rest` of their text has their values or the vault's."""
        self._unindexed += spans
        entries = self._index.by_token.values()
        is_small = len(entries) + len(self._unindexed) <= _FEW_ENTRIES and not self._found
        if is_small and not may_repeat(rest, [*entries, *self._unindexed]):
            return spans
        for span in self._unindexed:
            self._index.known.add(span.kind, span.value)
        self._found += self._unindexed
        self._unindexed = []
        again = self._index.known.find(rest, asked)
        return in_order(spans + again) if again else spans

    def substitute(self, text: str, spans: list[Span]) -> str:
        if self._wanted is not None:
            spans = [span for span in spans if span.kind in self._wanted]
        return replace(text, [(span, self.entry_for(span, text).token) for span in spans]) if spans else text

    def entry_for(self, span: Span, text: str) -> Entry:
        kind, index = str(span.kind), self._index
        self.kinds[kind] = None
        same = index.same_as(kind, span.value)
        for entry in same:
            if entry.public or self._owner in (None, entry.owner):
                return entry
        for entry in same:
            if entry.owner is None:
                return self._put(changed(entry, owner=self._owner))
        public = (
            self._public
            and record_of(kind).may_be_public
            and not (same or index.overlaps_private(span.value))
        )
        written = text[span.start : span.end] if public else ""
        return self._put(
            Entry(index.next_token(kind, public), kind, span.value, self._owner, public, written)
        )

    def revise(self, entry: Entry, value: str) -> Entry:
        entry = self._put(changed(entry, value=value))
        # Where two entries fit, their order decides, and the index has this one last now.
        if entry.token != self._original.entries[-1].token:
            self._index = EntryIndex(self._index.by_token.values())
        return entry

    def _put(self, entry: Entry) -> Entry:
        self._index.put(entry)
        self._is_changed = True
        return entry
