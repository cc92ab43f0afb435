"""The values that a session has hidden, and the tokens that stand for them."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace as changed

from earguard.core.languages import topic
from earguard.core.pii.dictation import Dictation, has_moved_on, opening_piece, still_open
from earguard.core.pii.find import find_pii
from earguard.core.pii.kinds import NO_CUSTOM, Custom, Kind, Span, blank, in_order, replace
from earguard.core.pii.known import KnownValues
from earguard.core.pii.pieces import Piece, piece_in, question_for, remembered
from earguard.core.private import Private
from earguard.core.text.json_text import edit_text

_MAY_BE_PUBLIC = (Kind.PHONE, Kind.EMAIL, Kind.IBAN)
_NEVER_SAID = (Kind.CVV, Kind.OTP, Kind.SECRET)
_ENDING = 4
_NATIONAL_PHONE_DIGITS = 10


class Entry(Private, frozen=True):
    shown = ("token", "public")

    token: str
    kind: str
    value: str
    # The speaker who gave it. None if no speaker did, as with a tool's result.
    owner: str | None = None
    # The business's own, which is said aloud as `written`.
    public: bool = False
    written: str = ""


class Vault(Private, frozen=True):
    entries: tuple[Entry, ...] = ()

    def get(self, token: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.token == token), None)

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
        draft = _Draft(self, owner, public)

        def edit(value: str, key: str) -> str:
            spans = draft.find(value, key or asked, custom)
            return draft.substitute(value, [span for span in spans if kinds is None or span.kind in kinds])

        hidden = edit_text(text, edit)
        return Hidden(hidden, draft.vault(), tuple(draft.kinds))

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
        entry = self.get(dictation.token) if dictation else None
        if entry and entry.owner != owner:
            return changed(self.hear(text, owner=owner, asked=asked, custom=custom), dictation=dictation)
        piece = piece_in(
            text, asked, dictation if entry or not (dictation and dictation.token) else None, custom
        )
        if piece is None:
            return self._with_values(
                text, question_for(text, asked, dictation, custom), dictation, owner, custom
            )
        entry = entry if piece.continues else None
        if piece.is_certain:
            return self._with_piece(text, piece, entry, owner, custom)
        heard = self._with_values(text, "", None, owner, custom)
        return changed(heard, dictation=piece.left_open(entry.token if entry else "", custom))

    def _with_values(
        self, text: str, asked: str, dictation: Dictation | None, owner: str | None, custom: Custom
    ) -> "Heard":
        """An utterance that carries no dictation on, though it may open one."""
        if text.lstrip().startswith(("{", "[")):
            hidden = self.hide(text, owner=owner, asked=asked, custom=custom)
            return Heard(hidden.text, hidden.vault, hidden.kinds, dictation.waited() if dictation else None)
        draft = _Draft(self, owner, public=False)
        spans = draft.find(text, asked, custom)
        if piece := opening_piece(blank(text, spans), asked, custom):
            spans = in_order([*spans, piece])
        if spans:
            masked = draft.substitute(text, spans)
            last = draft.entry_for(spans[-1], text)
            dictation = None if last.public else still_open(last.token, spans[-1], custom)
            return Heard(masked, draft.vault(), tuple(draft.kinds), dictation)
        return Heard(text, self, (), remembered(text, asked, dictation, custom))

    def _with_piece(
        self, text: str, piece: Piece, entry: Entry | None, owner: str | None, custom: Custom
    ) -> "Heard":
        """`piece` holds the whole value so far, which replaces that of `entry`."""
        span = piece.span
        if entry and span.kind == entry.kind:
            entry = changed(entry, value=span.value)
            vault = Vault(tuple(entry if old.token == entry.token else old for old in self.entries))
        else:
            draft = _Draft(self, owner, public=False)
            entry, vault = draft.entry_for(span, text), draft.vault()
        rest = vault.hide(replace(text, [(span, entry.token)]), owner=owner, custom=custom)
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
    if entry.kind in read_back and entry.kind in (Kind.PHONE, Kind.EMAIL):
        return entry.value
    forms: dict[str, str] = topic("pii")[language].SAFE_FORMS
    if entry.kind == Kind.EMAIL:
        _, at, domain = entry.value.rpartition("@")
        return forms["email"].format(domain) if at else ""
    # The ending of a short value would be most of it.
    if entry.kind in _NEVER_SAID or len(entry.value) < _ENDING + 3:
        return ""
    return forms["number"].format(entry.value.partition("x")[0][-_ENDING:])


def _label(kind: str, public: bool) -> str:
    """The business's values are numbered apart, so that the model can tell them from the caller's."""
    return f"PUBLIC_{kind}" if public else kind


def _identity(kind: str, value: str) -> tuple[str, str]:
    """A phone number is the same with or without its country code."""
    return kind, value.lstrip("+")[-_NATIONAL_PHONE_DIGITS:] if kind == Kind.PHONE else value


class _Draft:
    """A vault while one text is being hidden."""

    def __init__(self, vault: Vault, owner: str | None, public: bool) -> None:
        self._original, self._owner, self._public = vault, owner, public
        self._entries = {entry.token: entry for entry in vault.entries}
        self._known = KnownValues((entry.kind, entry.value) for entry in vault.entries)
        self._counts: dict[str, int] = defaultdict(int)
        self._tokens: dict[tuple[str, str], list[str]] = {}
        self.kinds: dict[str, None] = {}

    def vault(self) -> Vault:
        entries = tuple(self._entries.values())
        return self._original if entries == self._original.entries else Vault(entries)

    def find(self, text: str, asked: str, custom: Custom) -> list[Span]:
        spans = find_pii(text, asked=asked, custom=custom)
        for span in spans:
            self._known.add(span.kind, span.value)
        again = self._known.find(blank(text, spans), asked)
        return in_order(spans + again) if again else spans

    def substitute(self, text: str, spans: list[Span]) -> str:
        return replace(text, [(span, self.entry_for(span, text).token) for span in spans]) if spans else text

    def entry_for(self, span: Span, text: str) -> Entry:
        if not self._tokens:
            for entry in self._entries.values():
                self._index(entry)
        kind = str(span.kind)
        self.kinds[kind] = None
        same = [self._entries[token] for token in self._tokens.get(_identity(kind, span.value), ())]
        for entry in same:
            if entry.public or self._owner in (None, entry.owner):
                return entry
        if unowned := next((entry for entry in same if entry.owner is None), None):
            entry = changed(unowned, owner=self._owner)
        else:
            public = self._public and kind in _MAY_BE_PUBLIC and not same and not self._overlaps_private(span)
            written = text[span.start : span.end] if public else ""
            label = _label(kind, public)
            entry = Entry(
                f"[{label}_{self._counts[label] + 1}]", kind, span.value, self._owner, public, written
            )
            self._index(entry)
        self._entries[entry.token] = entry
        return entry

    def _index(self, entry: Entry) -> None:
        self._counts[_label(entry.kind, entry.public)] += 1
        self._tokens.setdefault(_identity(entry.kind, entry.value), []).append(entry.token)

    def _overlaps_private(self, span: Span) -> bool:
        """A caller's number doesn't become the business's by gaining or losing an area code."""
        value = span.value.lstrip("+")
        private = (entry.value.lstrip("+") for entry in self._original.entries if not entry.public)
        return any(len(other) >= 7 and (other in value or value in other) for other in private)
