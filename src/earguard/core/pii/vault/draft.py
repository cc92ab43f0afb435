"""What one text adds to a vault, and what it changes there."""

from collections.abc import Collection

from msgspec.structs import replace as changed

from earguard.core.pii.context import Context, Custom
from earguard.core.pii.corrections.turn import correction_in, disputed_in
from earguard.core.pii.corrections.wording import DISOWNED
from earguard.core.pii.dictation.state import Piece
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.lettered.corrections import lettered_correction
from earguard.core.pii.spans import Span, in_order, replace
from earguard.core.pii.vault.denials import asked_again, denied
from earguard.core.pii.vault.entries import TELLING, Entry, Index, Layer, stretches_of
from earguard.core.pii.vault.mentions import mentions_in
from earguard.core.pii.vault.repeats import repeats_in, spelled_repeats_in
from earguard.core.pii.whose import is_a_callers

# How many of the latest values a caller may still be correcting.
_CORRECTABLE = 6


class Draft:
    """The next vault, while one text is being hidden."""

    def __init__(
        self,
        known: tuple[Entry, ...],
        layers: tuple[Layer, ...],
        owner: str | None,
        public: bool,
        wanted: Collection[str] | None,
        custom: Custom,
    ) -> None:
        self._custom = custom
        self._known, self._owner, self._public, self._wanted = known, owner, public, wanted
        self.index = Index(known, layers)
        self._by_span: dict[Span, Entry] = {}
        # The contacts that a public text gives as a caller's.
        self._callers: set[str] = set()
        self.kinds: dict[str, None] = {}

    @property
    def size(self) -> int:
        return len(self.index.entries)

    def find(self, context: Context) -> list[Span]:
        """The values in a text, and wherever the rest of it has those or the vault's."""
        found = find_in(context)
        if not (found or self.index.entries):
            return found
        if self._public:
            self._callers |= _callers_among(found, context)
        for span in filter(self._is_wanted, found):
            entry = self._entry_for(span, context.raw)
            # Said again, and clearly, it is what the caller means, however odd.
            is_again = entry.is_unsure and entry.owner == self._owner and entry in self._known
            is_clear = not self._is_unsure(span) or (span.value.isdecimal() and not span.is_unsure)
            # So are a place, or a name in characters, that only the question showed to be one.
            is_bare = span.kind == Kind.ADDRESS or (span.kind == Kind.NAME and span.value in context.raw)
            if is_again and is_bare and (span.kind == Kind.ADDRESS or context.has_han):
                is_clear = is_clear or not context.words_after(span.end)
            if is_again and is_clear and not context.vocabulary[DISOWNED].match(context.folded, span.end):
                self._mark(entry, is_unsure=False)
        return in_order(filter(self._is_wanted, (*found, *self.known_in(context.without(found)))))

    def known_in(self, context: Context, *, has_numbers: bool = True) -> list[Span]:
        """Wherever a text has the vault's values."""
        repeats = (repeats_in if has_numbers else spelled_repeats_in)(context, self.index)
        return [*repeats, *(mentions_in(context, self.index) if context.hide else ())]

    def of_operator(self, context: Context) -> list[Span]:
        """The values in the operator's own text, whose contacts stay unless it gives them as a caller's."""
        spans = self.find(context)
        return [
            span for span in spans if span.value in self._callers or not record_of(span.kind).may_be_public
        ]

    def _mark(self, entry: Entry, *, is_unsure: bool) -> None:
        for place, known in self.index.under(entry.token).items():
            self.index.put(changed(known, is_unsure=is_unsure), place)

    def corrected(self, context: Context) -> list[Span]:
        """The values of a turn that corrects one of its speaker's, or else none."""
        latest = self._known[: -_CORRECTABLE - 1 : -1]
        own = [
            entry for entry in latest if entry.owner == self._owner and not (entry.public or entry.is_unsure)
        ]
        given = [(entry.kind, entry.value) for entry in own]
        found = correction_in(context, given) or (own and lettered_correction(context, given))
        if not found and context.hide and (wrong := denied(own, context)):
            spans = self.find(asked_again(wrong, context))
            anew = {span.kind for span in spans}
            for entry in [entry for entry in wrong if entry.kind in anew] or wrong:
                self._mark(entry, is_unsure=True)
            return spans
        if not found:
            if own and (disputed := disputed_in(context, given)) is not None:
                self._mark(own[disputed], is_unsure=True)
            return []
        span, replaced = found
        if replaced is not None:
            self._mark(own[replaced], is_unsure=True)
        if span.is_unsure and replaced is not None:
            # Words that make no value get no token of their own.
            self._by_span[span] = own[replaced]
        elif not span.is_unsure:
            self._mark(self._entry_for(span), is_unsure=self._is_unsure(span))
        return in_order([span, *self.find(context.unasked().without([span]))])

    def keep_slips(self, spans: list[Span], context: Context) -> None:
        """A code that was taken back is much like the right one, and only the vault can know it again."""
        for span in spans if len(spans) <= _CORRECTABLE else ():
            for run in context.runs if span.kind in (Kind.OTP, Kind.SECRET) else ():
                if run.is_corrected and run.start == span.start:
                    slip = "".join(run.groups[: run.groups.index("")])
                    if slip != span.value and len(slip) == len(span.value):
                        self._entry_for(changed(span, value=slip, is_unsure=True))

    def accepts(self, piece: Piece) -> bool:
        return True

    def token_for(self, span: Span, continued: str = "") -> str:
        for place, entry in self.index.under(continued).items():
            if entry.kind == span.kind:
                # A piece keeps its dictation's token, even if another entry has the same value.
                self._by_span[span] = self.index.put(
                    changed(entry, value=self._laid_out(span).value, is_unsure=self._is_unsure(span)), place
                )
        entry = self._entry_for(span)
        return "" if entry.public else entry.token

    def with_tokens(self, text: str, spans: list[Span]) -> str:
        if not spans:
            return text
        self.kinds |= dict.fromkeys(str(span.kind) for span in spans)
        return replace(text, [(span, self._entry_for(span, text).token) for span in spans])

    def _is_unsure(self, span: Span) -> bool:
        """Only speech can be misheard: what a tool or a document wrote is as it is."""
        return self._owner is not None and (
            span.is_unsure or not record_of(span.kind, self._custom).is_complete(span.value)
        )

    def _laid_out(self, span: Span) -> Span:
        return changed(span, value=record_of(span.kind, self._custom).laid_out(span.value))

    def _is_wanted(self, span: Span) -> bool:
        return self._wanted is None or span.kind in self._wanted

    def _entry_for(self, span: Span, text: str = "") -> Entry:
        if span not in self._by_span:
            self._by_span[span] = self._found_or_added(self._laid_out(span), text)
        return self._by_span[span]

    def _found_or_added(self, span: Span, text: str) -> Entry:
        kind, index, record = str(span.kind), self.index, record_of(span.kind)
        indexed = index.under(("value", kind, value := record.normal_form(span.value)))
        same = {place: entry for place, entry in indexed.items() if record.normal_form(entry.value) == value}
        for entry in same.values():
            if entry.public or self._owner in (None, entry.owner):
                return entry
        for place, entry in same.items():
            if entry.owner is None:
                return index.put(changed(entry, owner=self._owner), place)
        public = self._public and record.may_be_public and span.value not in self._callers
        public = public and not (same or self._overlaps_private(span))
        token, written = index.next_token(kind, public), text[span.start : span.end] if public else ""
        return index.put(
            Entry(token, kind, span.value, self._owner, public, written, self._is_unsure(span), span.part)
        )

    def _overlaps_private(self, span: Span) -> bool:
        """A caller's number doesn't become the business's by gaining or losing an area code."""
        value, digits = span.value.lstrip("+"), record_of(span.kind).digits_of(span.value)
        near = self.index.under(*((False, stretch) for stretch in stretches_of(digits or value)))
        others = (entry.value.lstrip("+") for entry in near.values())
        return any(len(other) >= TELLING and (value in other or other in value) for other in others)


def _callers_among(found: list[Span], context: Context) -> set[str]:
    """A contact that the text also gives as the business's is that."""
    contacts = [span for span in found if record_of(span.kind).may_be_public]
    callers = {span for span in contacts if is_a_callers(span, context)}
    return {span.value for span in callers} - {span.value for span in contacts if span not in callers}
