"""The moderation that one reply of the model needs."""

from collections.abc import Callable, Sequence

from earguard.core.envelope import ToolCall
from earguard.core.moderation.questions import Question, Ruling, objection
from earguard.core.policy import JudgeRules
from earguard.core.private import Private


class Review(Private, frozen=True):
    # Asked beside the model. Nothing leaves until it is answered, not even the `introduction`.
    caller: Question | None
    must_be_answered: Callable[[], bool]
    # The caller may be in danger, or the words may hold an attack.
    is_delicate: bool
    # Who clears the reply's sentences.
    judge: JudgeRules | None
    is_hooked: bool
    mask: Callable[[str], str]
    # The words in a call's arguments that the caller would hear.
    heard_in: Callable[[ToolCall], Sequence[str]]
    caller_words: str
    turn_id: str
    # earguard's own words ahead of the model's.
    introduction: str

    def changes_turn(self, caller: Question, ruling: Ruling) -> bool:
        """Whether this ruling on the caller's words ends the model's reply, and has the turn routed again."""
        if objection(caller.judge, "caller", ruling):
            return not self.must_be_answered()
        return ruling is Ruling.DANGER

    @property
    def checks_reply(self) -> bool:
        return self.is_hooked or self.judge is not None

    def head_start(self, on_caller: Ruling) -> int:
        """How much may be said before anyone has cleared it. The hook is promised every sentence first."""
        is_ordinary = on_caller is Ruling.PASSED and not self.is_delicate
        return self.judge.head_start_chars if self.judge and is_ordinary and not self.is_hooked else 0

    def about_reply(self, so_far: str, latest: str) -> Question:
        """A judge sees the reply from its start, since harm can be spread over sentences."""
        text = self.mask(so_far) if self.judge else ""
        return Question("reply", self.judge, text, self.caller_words, latest, self.turn_id)
