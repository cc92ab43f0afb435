"""Telling a stage direction from emphasis, and from a parenthesis that belongs to its sentence."""

import re

from earguard.core.gate.context import Settings
from earguard.core.text.characters import fold

_WORD = re.compile(r"[^\W_]")
_FACE = re.compile(r"[\^▽ω≧≦◕‿＾´｀•╥﹏ᴗ∀◡๑]|[>T;]_+[<T;]")
_NEVER = re.compile(r"[0-9_?@$€£¥]")
_AFTER_SENTENCE = re.compile(r"""(?:\A|[\n.!?…。！？~～]["'”’」]?)\s*\Z""")
_AFTER_PAUSE = re.compile(r"[,;—，；]\s*\Z")
_ENDS = tuple("\n.!?…。！？,，*([（")
_TAG = re.compile(r"[a-z]{3,}(?:[ -][a-z]+){0,3}")
_MOST_WORDS_IN_GESTURE = 2


class Directions:
    """The fewer words of a span show it to be one, the further apart from any sentence it must stand."""

    def __init__(self, settings: Settings) -> None:
        self._vocabularies = [each.vocabulary for each in (settings, *settings.in_other_languages())]

    def may_be(self, words: str) -> bool:
        return self._is_face(words) or not _NEVER.search(fold(words).strip("_"))

    def holds(self, before: str, opener: str, words: str, after: str) -> bool:
        """`after` is the next word or mark."""
        is_inside_word = before[-1:].isalnum() and after[:1].isalnum() and words.isascii()
        said, after = fold(words).strip("*_ .。"), after.lstrip(" ")
        is_emphasis, is_bold = opener[0] in "*_", len(opener) > 1
        if not is_emphasis and self._is_face(words):
            return True
        if self._has("{plain.EXPLAINING}", said):
            return False
        opens = bool(_AFTER_SENTENCE.search(before))
        is_gesture, is_mood = (
            self._has("{plain.GESTURE_SHAPES}", said),
            self._has("{plain.MOOD_SHAPES}", said),
        )
        if not is_emphasis:
            is_tag = opener == "[" and opens and bool(_TAG.fullmatch(words))
            is_move = opens and self._has("{plain.MOVE_SHAPES}", said)
            # Ahead of a reply's first words, there is nothing yet that a parenthesis could explain.
            is_lead = opener in "(（" and not before.strip() and self._has("{plain.LEAD_SHAPES}", said)
            return (
                is_gesture
                or is_tag
                or is_move
                or bool(is_lead and after.strip())
                or (is_mood and (opens or opener in "[【"))
            )
        # "*Smiling* helps" and "*Gently* press it" go on as sentences.
        runs_on = after[:1].islower() or self._has("^{plain.RUNNING_ON}", fold(after))
        if is_gesture and not is_bold:
            return is_inside_word or self._stands_apart(before, said, after, opens=opens, runs_on=runs_on)
        if is_gesture:
            return opens and not runs_on and words[0] == said[0] and after[:1] not in ":："
        if not opens or is_bold or after[:1] in ",，:：?？!！.。":
            return False
        if self._has("{plain.MOVE_SHAPES}", said) and words.partition(" ")[0].endswith("s") and " " in said:
            return True
        is_narrated = self._has("{plain.NARRATION_SHAPES}", words) or self._has("{plain.MOVE_SHAPES}", said)
        return not runs_on and (is_mood or is_narrated)

    def _stands_apart(self, before: str, said: str, after: str, *, opens: bool, runs_on: bool) -> bool:
        """Whether the sentence is whole without it: "Oh *laughs* I know", but not "she *laughs* a lot"."""
        if opens or _AFTER_PAUSE.search(before):
            return not (runs_on and self._has("^{plain.RUNNING_ON}", fold(after)))
        leading = fold(before).rstrip()
        if self._has(r"{plain.LEANING}\Z", leading):
            return False
        return (
            after.startswith(_ENDS)
            or after[:1].isupper()
            or len(said.split()) > _MOST_WORDS_IN_GESTURE
            or self._has(r"{plain.CLAUSE_ENDS}\Z", leading)
            or self._has("^{plain.CLAUSE_STARTS}", fold(after))
        )

    def _is_face(self, words: str) -> bool:
        return bool(_FACE.search(words)) and not _WORD.search(_FACE.sub("", words).replace("o", ""))

    def _has(self, shape: str, text: str) -> bool:
        return any(vocabulary[shape].search(text) for vocabulary in self._vocabularies)
