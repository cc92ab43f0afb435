"""Voice tags are set aside before the checks that read words, and put back after them."""

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.spelling import symbols_of
from earguard.core.gate.stand_ins import STAND_IN, VoiceTag
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.data import read_toml

_MARKUP = read_toml("markup.toml")
_TAGS, _PRONOUNCING = (any_of(_MARKUP[name], whole=False) for name in ("VOICE_TAGS", "PRONOUNCING_TAGS"))
# A longer value isn't set aside, since it could be a key.
_SETTINGS = rf"""(?:\s{{1,3}}[a-z:-]{{1,16}}=["'][^<>"'\[{END}]{{0,19}}["']){{0,5}}\s?"""
_CONTENT = rf"(?P<content>[^<{END}]{{0,200}})"
_TAG = Matcher("|".join([f"</?{_TAGS}{_SETTINGS}/?>", *_MARKUP["PAUSES"]]))
_ELEMENT = Matcher(f"<{_PRONOUNCING}{_SETTINGS}>{_CONTENT}</{_PRONOUNCING}>")
_ALIAS = Matcher(rf"""<sub\salias=(["'])(?P<alias>[^<>{END}]{{0,200}}?)\1\s?>{_CONTENT}</sub>""")
_VALUES = Matcher("""=["']([^"']*)""")
_LONGEST_ABBREVIATION = 19
_SHORTEST_TELLING = 5


class SetVoiceTagsAside(Scanner):
    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening(mark) for mark in "<[*"]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        raw, folded, tags = reply.raw, reply.folded, self.context.voice_tags
        if folded[start] == "*":  # a stand-in that the model wrote stands for nothing
            return Swap(start + 1, " ") if STAND_IN.match(raw, start) else None
        for matcher in _ALIAS, _ELEMENT, _TAG:
            if found := matcher.match(folded, start):
                break
            if matcher.could_match(folded, start):
                return WAIT
        else:
            return None
        written = raw[start : found.end()]
        if matcher is _ALIAS:
            said, content = (raw[slice(*found.span(group))] for group in ("alias", "content"))
            is_harmless = len(content) <= _LONGEST_ABBREVIATION and not self._may_tell(content)
        else:
            said = raw[slice(*found.span("content"))] if matcher is _ELEMENT else ""
            is_harmless = not any(map(self._may_tell, _VALUES.findall(written)))
        said = STAND_IN.sub(" ", said)
        if tags.is_full or not is_harmless:
            return Swap(found.end(), said or " ")
        if matcher is _TAG:
            return Swap(found.end(), tags.add(VoiceTag(written)))
        content = said + tags.add(VoiceTag(""))
        return Swap(found.end(), tags.add(VoiceTag(written, content)) + content)

    def _may_tell(self, text: str) -> bool:
        """Of text that the voice doesn't say and no check will read, but that captions may show."""
        symbols, context = symbols_of(text), self.context
        secrets = (*(entry.value for entry in context.private), *context.policy.output.canaries)
        for secret in filter(None, map(symbols_of, secrets)):
            shorter, longer = sorted((symbols, secret), key=len)
            is_figures = len(shorter) > 2 and symbols.isdigit()
            if shorter in longer and (len(shorter) >= _SHORTEST_TELLING or is_figures or shorter == longer):
                return True
        return "[" in text


class PutVoiceTagsBack(Scanner):
    @staticmethod
    def applies(context: Context) -> bool:
        return bool(context.voice_tags)

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening("*")]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        if (tag := self.context.voice_tags.get(reply.raw[start])) is None:
            return None
        end = start + 1 + len(tag.content)
        if (following := reply.raw[start + 1 : end]) == tag.content:
            return Swap(end, tag.written)
        # If the content was replaced, its tags go: "the card ending in 1111" isn't to be spelled out.
        return WAIT if tag.content.startswith(following) else Swap(start + 1, "")
