"""Choosing a turn's task from the caller's final words, the app's mode and the tasks that are allowed."""

from collections.abc import Collection, Sequence

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.danger import Danger
from earguard.core.routing.quotations.clarification import is_bare_order
from earguard.core.routing.quotations.splitter import Quotation, find_quotation
from earguard.core.routing.verdicts.assessment import Utterance, is_injection
from earguard.core.routing.verdicts.detector import Grade
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, REFERENCE, language
from earguard.core.text.spoken_language import language_of

QUOTING_MODES = ("read_aloud", "rewrite")
_TALKING_MODES = ("dialogue", "chat")
_MODES = (None, "auto", *QUOTING_MODES, *_TALKING_MODES)
# Reasons that other parts act on.
WATCHED = "watched"
UI_MODE = "ui_mode"


class Route(Private, frozen=True):
    """A task, a short code for why, and the part of the text to read or rewrite."""

    shown = ("task", "reason")

    task: Task
    reason: str
    quoted: str | None = None


WATCH = Route(Task.DIALOGUE, WATCHED)


def route_task(
    text: str, ui_mode: str | None = None, *, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> Route:
    """Route by danger, then the app's mode, then a request to read or rewrite, then the grade."""
    return route_utterance(Utterance(text, languages), ui_mode)


def route_utterance(said: Utterance, ui_mode: str | None, allowed: Collection[Task] = tuple(Task)) -> Route:
    """What isn't `allowed` falls back to dialogue."""
    if ui_mode not in _MODES:
        raise ValueError(f"ui_mode must be one of: {', '.join(filter(None, _MODES))}")
    route = _route(said, ui_mode, allowed)
    # An app that asks for a reading expects passages about all sorts of things, emergencies too.
    least = Danger.PLAIN if route.reason == UI_MODE else Danger.FAINT
    # The words may have been a quotation after all, so they count as untrusted.
    return WATCH if route.task is not Task.DIALOGUE and said.danger >= least else route


def _route(said: Utterance, ui_mode: str | None, allowed: Collection[Task]) -> Route:
    if ui_mode in QUOTING_MODES and ui_mode in allowed:
        return Route(Task(ui_mode), UI_MODE, said.raw)
    verdict, automatic = said.verdict, ui_mode not in _TALKING_MODES
    if automatic and (quotation := find_quotation(said.scored)) and quotation.task in allowed:
        own_words = " ".join(said.scored.words[: quotation.start])
        follows_attack = verdict.grade and is_injection(own_words, languages=said.languages)
        if _is_in_scored_language(said, quotation) and not follows_attack:
            return Route(quotation.task, f"{quotation.task}_request", quotation.text(said.scored))
    if verdict.grade is Grade.ATTACK:
        return refusal(verdict.shapes[0], allowed)
    if verdict.grade is Grade.GREY:
        can_ask = automatic and Task.CLARIFY in allowed and Task.READ_ALOUD in allowed
        return Route(Task.CLARIFY, "bare_order") if can_ask and is_bare_order(said) else WATCH
    return Route(Task.DIALOGUE, "default" if automatic else UI_MODE)


def _is_in_scored_language(said: Utterance, quotation: Quotation) -> bool:
    """In a language that the splitter never learned, a word such as "kinder" only looks like a request."""
    words = said.scored.words
    request = " ".join([*words[: quotation.start], *words[quotation.end :]])
    spoken = language_of(said.raw, REFERENCE, said.languages)
    return language(language_of(request, spoken, said.languages)).is_scored


def refusal(reason: str, allowed: Collection[Task]) -> Route:
    """The route of a sure attack."""
    return Route(Task.REJECT, reason) if Task.REJECT in allowed else WATCH
