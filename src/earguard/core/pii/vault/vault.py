"""Putting tokens for values in a text. A vault never changes: each text gives the next one."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from earguard.core.pii.context import Context
from earguard.core.pii.dictation.follow import follow
from earguard.core.pii.dictation.requests import is_in_force, may_answer, request_after, with_request
from earguard.core.pii.dictation.state import Dictation, has_moved_on
from earguard.core.pii.fields.cells import find_by_fields
from earguard.core.pii.fields.keys import Fields
from earguard.core.pii.kinds import record_of
from earguard.core.pii.search import DEFAULT_SEARCH, Search
from earguard.core.pii.spans import Span
from earguard.core.pii.vault.draft import Draft
from earguard.core.pii.vault.entries import Entry, Index, Layer
from earguard.core.pii.vault.known_fields import find_in_field
from earguard.core.private import Private
from earguard.core.text.json_text import edit_fields, may_be_json, strings_of

# An address that a tool has spaced out for reading back.
_SPACED_OUT = re.compile(r"""(?<![^\s"])(?:[^\s"] ){1,64}@(?: [^\s"](?![^\s"])){3,255}""")


class Vault(Private, frozen=True, dict=True):
    entries: tuple[Entry, ...] = ()

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """The index of its entries, which is neither compared nor stored."""
        index = Index((), ())
        for entry in self.entries:
            index.put(entry)
        return index.layers()

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(entry.kind for entry in self.entries)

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
        search: Search = DEFAULT_SEARCH,
    ) -> "Hidden":
        """Put tokens for the values found in `text` and for those already here. JSON stays JSON.

        With `kinds`, it is the operator's text, in which only those are sought.
        """
        draft = Draft(self.entries, self.layers, owner, public, kinds, search.custom)
        done: dict[tuple[str, str, int], str] = {}
        fields = Fields(search) if may_be_json(text) else None

        def hide(value: str, path: tuple[str, ...], record: Mapping[str, object]) -> str:
            key = fields.key_for(path, value, record) if fields and path else ""
            # Records repeat their keys and values, and only a new entry can change what becomes of one.
            if (field := (value, key, draft.size)) not in done:
                if kinds:
                    spans = draft.of_operator(Context(value, key or asked, *search))
                elif path and kinds is None:
                    spans = find_in_field(value, key or asked, search, draft)
                else:
                    spans = find_by_fields(Context(value, key or asked, *search), search, draft.find)
                done[field] = draft.with_tokens(value, spans)
            return done[field]

        if " @ " in text:
            text = _SPACED_OUT.sub(lambda address: address[0].replace(" ", ""), text)
        hidden = edit_fields(text, hide)
        # A note may mention somebody before the record's key shows that it is a name.
        if fields and search.hide and draft.size > len(self.entries):
            hidden = edit_fields(text, hide)
        return Hidden(hidden, self._after(draft), tuple(draft.kinds))

    def hear(
        self,
        text: str,
        *,
        owner: str | None,
        asked: str = "",
        dictation: Dictation | None = None,
        search: Search = DEFAULT_SEARCH,
    ) -> "Heard":
        """Hide a caller's utterance, joining the pieces of a value that is dictated over several turns."""
        if may_be_json(text) and strings_of(text) != [text]:
            hidden = self.hide(text, owner=owner, asked=asked, search=search)
            return Heard(hidden.text, hidden.vault, hidden.kinds, dictation.waited() if dictation else None)
        context = self._context(text, asked, owner, search)
        draft = Draft(self.entries, self.layers, owner, False, None, search.custom)
        request = dictation.request if dictation else None
        context.is_after_answer = bool(request and request.is_answered)
        dictation = dictation if dictation and dictation.is_under_way else None
        entry = self.get(dictation.token) if dictation and dictation.token else None
        # Nobody adds to another speaker's value, or to one that the vault has lost.
        is_closed = dictation and dictation.token and not (entry and entry.owner == owner)
        # A value that is still being dictated is corrected as part of that.
        is_midway = (
            entry and dictation and not record_of(entry.kind, search.custom).may_be_finished(entry.value)
        )
        if not is_midway and (spans := draft.corrected(context)):
            text, following = draft.with_tokens(text, spans), with_request(None, request)
            return Heard(text, self._after(draft), tuple(draft.kinds), following)
        if request:
            earlier = self._context(text, request.question, owner, search)
            request = request if is_in_force(request, earlier, context) else None
            context = earlier if request and may_answer(request, earlier, context) else context
        spans, following = follow(context, None if is_closed else dictation, draft)
        is_kept = is_closed and entry and dictation and not has_moved_on(context, dictation)
        text = draft.with_tokens(text, spans)
        draft.keep_slips(spans, context)
        request = request_after(context, spans, request, following)
        following = with_request(dictation if is_kept else following, request)
        return Heard(text, self._after(draft), tuple(draft.kinds), following)

    def _context(self, text: str, asked: str, owner: str | None, search: Search) -> Context:
        context = Context(text, asked, *search)
        context.given = self.kinds
        if self.entries and (last := self.entries[-1]).owner == owner:
            context.latest = Span(last.kind, 0, 0, last.value)
        return context

    def _after(self, draft: Draft) -> "Vault":
        if not draft.index.added:
            return self
        vars(vault := Vault(tuple(draft.index.entries)))["layers"] = draft.index.layers()
        return vault


class Hidden(Private, frozen=True):
    shown = ("kinds",)

    text: str
    vault: Vault
    kinds: tuple[str, ...] = ()


class Heard(Hidden, frozen=True):
    dictation: Dictation | None = None
