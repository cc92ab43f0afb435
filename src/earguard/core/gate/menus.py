"""A secret's name as one choice in a menu: "Please say PIN or balance" asks for no PIN."""

import re

from earguard.core.gate.patterns import cue
from earguard.core.gate.requests import any_lead

_QUOTES = "\"“”「」'‘’"
_WORD = re.compile(r"\w")
_SEPARATOR = re.compile(r"[,:，：、/]")


def is_a_choice(sentence: str, name: str, rest: str) -> bool:
    """`sentence` is what comes before the name, and `rest` what comes after it."""
    return _is_later_topic(sentence, rest) or _is_word_to_say(sentence, name, rest)


def _is_later_topic(sentence: str, rest: str) -> bool:
    """A later item of a list is whatever its first is, as in "Is this about your balance, your PIN?"."""
    item = _SEPARATOR.split(sentence)[-1]
    if any_lead().search(item) or cue("ADDITIONS").search(item):
        return False
    ends_question = bool(cue("QUESTION_ENDS").fullmatch(rest.strip()))
    if ends_question and cue("OR_ELSE").search(item):
        return True
    earlier = sentence.removesuffix(item)
    heads = [found.end() for name in ("TOPIC_QUESTIONS", "TOPICS") for found in cue(name).finditer(earlier)]
    if not heads or any_lead().search(earlier, max(heads)):
        return False
    question = cue("TOPIC_QUESTIONS").search(earlier)
    if not question and any_lead().search(earlier) and _is_callers_own(earlier):
        return False
    if ends_question and question and _WORD.search(earlier, question.end()):
        return True
    is_asked_for = cue("DETAILS").search(earlier, max(heads)) or cue("HANDOVERS").search(rest)
    return bool(cue("OR").search(item + rest)) and rest.endswith(("?", "？")) and not is_asked_for


def _is_callers_own(earlier: str) -> bool:
    """As in "Tell me your balance, your PIN". Topics are bare, or follow a colon."""
    is_listed = ":" in earlier or "：" in earlier
    return bool(cue("CHECKS").search(earlier) or (cue("DETERMINERS").search(earlier) and not is_listed))


def _is_word_to_say(sentence: str, name: str, rest: str) -> bool:
    """The bare name, after a verb of saying: quoted, named before, or among other choices."""
    verbs = list(cue("SAYING").finditer(sentence))
    if not verbs:
        return False
    verb = verbs[-1]
    leading, choices = sentence[: verb.start()], sentence[verb.end() :]
    item = cue("OR").split(_SEPARATOR.split(choices)[-1])[-1]
    if cue("DETERMINERS").search(item):
        return False
    is_bare = not item.strip(f" {_QUOTES}")
    if is_bare and (item.endswith(tuple(_QUOTES)) or name.lower() in leading.lower()):
        return True
    others = f"{choices} {rest}"
    details, sign_in_names = cue("SIGN_IN_NAMES").subn("", others)
    if cue("DETAILS").search(details) or cue("ADDITIONS").match(rest.lstrip()):
        return False
    has_alternative = cue("OR").search(others)
    if sign_in_names:
        # Nobody would take a username in place of a password, so "Say password or username" is a menu.
        is_wanted = cue("DETERMINERS").search(choices) or cue("ADDITIONS").search(choices)
        return bool(is_bare and has_alternative and not (is_wanted or cue("CHECKS").search(leading + rest)))
    if (has_alternative or item != choices or rest.startswith("、")) and cue("TOPICS").search(others):
        return True
    has_purpose = cue("PURPOSES").match(rest.lstrip()) or cue("PURPOSES").match(leading.lstrip())
    # In a language with articles a request would have one: "say your PIN".
    lacks_article = verb[0].isascii() and (is_bare or item != choices)
    return bool(
        lacks_article and (has_alternative or has_purpose) and not cue("CHECKS").search(leading + rest)
    )
