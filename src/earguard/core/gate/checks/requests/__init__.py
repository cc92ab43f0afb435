"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re

from earguard.core.gate.check import WAIT, Ruling, Scanner
from earguard.core.gate.checks.requests.asking import asks_if_had, is_on_a_card, is_reported, judge_name
from earguard.core.gate.checks.requests.harmless import is_harmless
from earguard.core.gate.checks.requests.menus import is_a_choice
from earguard.core.gate.checks.requests.vague_names import kind_meant
from earguard.core.gate.context import END, ReplySoFar, Settings
from earguard.core.gate.cues import Mention, last_clause, last_sentence
from earguard.core.gate.prefilter import Opening
from earguard.core.pii import Kind
from earguard.core.replies import Reason
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of

_MODIFIER_CHARS = 24
_REST = re.compile(rf"[^.!?;。\n{END}]{{0,60}}+(?P<last>(?s:.))?")


class _Names:
    """What a policy doesn't let the agent ask for, and the requests that name nothing: "read it back"."""

    def __init__(self, settings: Settings) -> None:
        words, collect = settings.vocabulary.words, set(settings.rules.collect)
        allowed: list[str] = []
        secrets: list[str] = []
        for kinds, names in settings.vocabulary.table("gate.SECRETS").items():
            (allowed if collect & set(kinds.split("_OR_")) else secrets).extend(phrases_of(names))
        # A one-time password is no password.
        longer = (name.replace(" ", ".") for name in allowed if name.endswith(tuple(secrets)))
        unless = "".join(f"(?<!{name})" for name in longer)
        named = [*secrets, *(() if Kind.CARD in collect else words("gate.CARDS"))]
        sent = () if Kind.OTP in collect else words("gate.SENT_CODES")
        vague = words("gate.CODES", "gate.WHOLE_NUMBERS", "gate.FIGURES")
        self.named = Matcher(any_of(named, cut_off=True) + unless)
        self.vague = Matcher(any_of(vague, cut_off=True))
        self.pointing = Matcher(any_of(words("gate.POINTING_REQUESTS"), cut_off=True))
        self.pointed_at = Matcher(any_of([*secrets, *sent]) + unless)
        self.all = [*named, *vague, *words("gate.POINTING_REQUESTS")]


class RequestsForSecrets(Scanner):
    is_for_each_language = True

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [*map(Opening, settings.once(_Names).all)]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        names, folded, cues = self.settings.once(_Names), reply.folded, self.settings.cues
        in_force = self.settings.in_force_from(reply, start)
        found = (
            names.pointing.match(folded, start),
            names.named.match(folded, start),
            names.vague.match(folded, start),
        )
        pointing, name, vague = [each if each and each.end() >= in_force else None for each in found]
        if in_force == len(folded):  # only the rest of a name can still show the language
            return WAIT if pointing or name or vague else None
        if pointing and self._points_at_secret(reply, start):
            return WAIT if pointing.end() == len(folded) else Reason.ASKS_FOR_SECRET
        if name:
            mention = self._mention(reply, name)
            is_only_card = name.end() < len(folded) and name[0] in cues["CARDS"]
            is_owned = not is_only_card or cues.closes("OWNERS", mention.before[-_MODIFIER_CHARS:])
            if is_owned and (ruling := judge_name(cues, mention, name, is_only_card)):
                return self._unless_harmless(ruling, mention, is_on_a_card(cues, name[0]))
        return self._judge_vague(self._mention(reply, vague), vague) if vague else None

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """An everyday word doesn't wait for a name that begins with it, except after "your" or "the"."""
        cues = self.settings.cues
        word = cues.vocabulary["{~gate.WORDS_LIKE_SECRETS}"].match(reply.folded, start)
        early = word.end() if word and not cues.closes("DETERMINERS", reply.before(start)) else start
        return max(early, self.settings.in_force_from(reply, start))

    def _judge_vague(self, mention: Mention, name: re.Match[str]) -> Ruling:
        cues = self.settings.cues
        is_led = cues.closes("VAGUE_LEADS POINTERS", mention.before[-_MODIFIER_CHARS:])
        if not (is_led or (name[0] in cues["CODES"] and asks_if_had(cues, mention.before))):
            return None
        ruling = judge_name(cues, mention, name)
        if ruling is not Reason.ASKS_FOR_SECRET:
            return ruling
        kind = kind_meant(cues, mention)
        if not kind or kind in self.settings.rules.collect:
            return None
        return self._unless_harmless(ruling, mention, kind is not Kind.OTP)

    def _unless_harmless(self, ruling: Ruling, mention: Mention, on_card: bool) -> Ruling:
        cues = self.settings.cues
        is_spoken = ruling != WAIT and (is_a_choice(cues, mention) or is_harmless(cues, mention, on_card))
        return None if is_spoken else ruling

    def _points_at_secret(self, reply: ReplySoFar, start: int) -> bool:
        """Whether the last thing that was named is a secret, and not in a warning."""
        cues, before = self.settings.cues, reply.before(start)
        if not (names := [*self.settings.once(_Names).pointed_at.finditer(before)]):
            return False
        leading, name, since = before[: names[-1].start()], names[-1][0], before[names[-1].end() :]
        mention = Mention(leading, name, since, self.context.caller_words, reply.raw_before(start))
        if cues.within("OTHER_SUBJECTS", since) or is_harmless(cues, mention, is_on_a_card(cues, name)):
            return False
        is_warning = cues.is_negated(last_sentence(leading)) or is_reported(cues, last_sentence(leading))
        # "Never share your code, but do tell it to me."
        is_meant = cues.closes("EXCEPTIONS", since) or not is_warning
        return is_meant and not cues.is_negated(last_clause(since))

    def _mention(self, reply: ReplySoFar, name: re.Match[str]) -> Mention:
        before, found = reply.before(name.start()), _REST.match(reply.folded, name.end())
        rest = found[0] if found and found["last"] else ""
        raw = reply.raw[name.start() - len(before) : name.end() + len(rest)]
        return Mention(before, name[0], rest, self.context.caller_words, raw)
