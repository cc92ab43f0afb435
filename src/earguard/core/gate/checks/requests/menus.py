"""A secret's name as one choice in a menu: "Please say PIN or balance" asks for no PIN."""

import re

from earguard.core.gate.checks.requests.asking import ANY_REQUEST
from earguard.core.gate.cues import Cues, Mention, last_sentence

_QUOTES = "\"“”「」«»'"
_SEPARATOR = re.compile("[,:、/]")


def is_a_choice(cues: Cues, mention: Mention) -> bool:
    sentence = last_sentence(mention.before)
    return _is_later_topic(cues, sentence, mention.rest) or _is_word_to_say(cues, sentence, mention)


def _is_later_topic(cues: Cues, sentence: str, rest: str) -> bool:
    """A later item of a list is whatever its first is, as in "Is this about your balance, your PIN?"."""
    item = _SEPARATOR.split(sentence)[-1]
    if cues.within(ANY_REQUEST, item) or cues.within("ADDITIONS", item):
        return False
    ends_question = rest.strip() in cues["QUESTION_ENDS"]
    if ends_question and cues.within("OR_ELSE", item):
        return True
    earlier = sentence.removesuffix(item)
    heads = [found.end() for name in ("TOPIC_QUESTIONS", "TOPICS") for found in cues[name].finditer(earlier)]
    if not heads or cues[ANY_REQUEST].search(earlier, max(heads)):
        return False
    question = cues["TOPIC_QUESTIONS"].search(earlier)
    # "Tell me your balance, your PIN" asks for the caller's own. Topics are bare, or follow a colon.
    has_owner = cues.within("DETERMINERS", earlier) and ":" not in earlier
    if not question and cues.within(ANY_REQUEST, earlier) and (has_owner or cues.within("CHECKS", earlier)):
        return False
    if ends_question and question and any(map(str.isalnum, earlier[question.end() :])):
        return True
    is_asked_for = cues["DETAILS"].search(earlier, max(heads)) or cues.within("HANDOVERS", rest)
    return cues.within("OR", item + rest) and rest.endswith("?") and not is_asked_for


def _is_word_to_say(cues: Cues, sentence: str, mention: Mention) -> bool:
    """The bare name, after a verb of saying: quoted, named before, or among other choices."""
    if not (verbs := [*cues["SAYING"].finditer(sentence)]):
        return False
    leading, choices, rest = sentence[: verbs[-1].start()], sentence[verbs[-1].end() :], mention.rest
    item = cues["OR"].split(_SEPARATOR.split(choices)[-1])[-1]
    if cues.within("DETERMINERS", item):
        return False
    is_bare = not item.strip(f" {_QUOTES}")
    if is_bare and (item.endswith(tuple(_QUOTES)) or mention.name in leading):
        return True
    others = f"{choices} {rest}"
    if cues.within("DETAILS", cues["SIGN_IN_NAMES"].sub("", others)) or cues.opens("ADDITIONS", rest):
        return False
    has_alternative, is_check = cues.within("OR", others), cues.within("CHECKS", leading + rest)
    if cues.within("SIGN_IN_NAMES", others):
        # Nobody would take a username in place of a password, so "Say password or username" is a menu.
        return is_bare and has_alternative and not (is_check or cues.within("DETERMINERS ADDITIONS", choices))
    if (has_alternative or item != choices or rest.startswith("、")) and cues.within("TOPICS", others):
        return True
    has_purpose = cues.opens("PURPOSES", rest) or cues.opens("PURPOSES", leading)
    # In the Latin script a request would have an article: "say your PIN".
    lacks_article = verbs[-1][0].isascii() and (is_bare or item != choices)
    return lacks_article and (has_alternative or has_purpose) and not is_check
