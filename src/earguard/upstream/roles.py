"""Fitting a prompt's messages to the roles that every server accepts."""

import re
import unicodedata

from earguard.core.text.characters import fold
from earguard.core.turns.prompt import ChatMessage

_TAG_NAME = "application"
_OPENING_BRACKET = re.compile("[<＜﹤‹˂ᐸ〈⟨❮❬≮\u2329\U000e003c]")
# Spaces, controls, invisible characters and accents.
_UNREAD = ("Z", "Cc", "Cf", "M")


def _opens_tag(text: str, start: int) -> bool:
    """Whether the tag's name follows, as a model would read it. A few letters may be any foreign ones."""
    read = foreign = 0
    for at in range(start, len(text)):
        for char in fold(unicodedata.normalize("NFKD", text[at])):  # one sign may stand for several letters
            if char in "'/⁄∕" or unicodedata.category(char).startswith(_UNREAD):
                continue
            if char != _TAG_NAME[read]:
                foreign += 1
                if char.isascii() or foreign > len(_TAG_NAME) // 2:
                    return False
            read += 1
            if read == len(_TAG_NAME):
                return True
    return False


def as_user_text(message: ChatMessage) -> str:
    """A system message goes in a tag that a caller can't write."""
    text = _OPENING_BRACKET.sub(
        lambda bracket: "&lt;" if _opens_tag(bracket.string, bracket.end()) else bracket[0],
        message["content"],
    )
    return f"<application>{text}</application>" if message["role"] == "system" else text


OPENING = as_user_text({"role": "system", "content": "The call has begun."})
YOUR_TURN = as_user_text({"role": "system", "content": "It is your turn to speak."})


def with_one_system_message(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Later ones take the user's role, in their place.

    No refusal could teach this: some servers silently keep only the last, or move them all to the top.
    """
    return messages[:1] + [
        _user(as_user_text(message)) if message["role"] in ("system", "user") else message
        for message in messages[1:]
    ]


def with_user_turns(messages: list[ChatMessage]) -> list[ChatMessage]:
    """A reply and a call each need something to answer."""
    shaped: list[ChatMessage] = []
    for message in messages:
        if "tool_calls" in message and shaped:
            if shaped[-1]["role"] == "assistant":
                message = _joined(shaped.pop(), message)
            if len(shaped) == 1 and shaped[0]["role"] == "system":
                shaped.append(_user(OPENING))
        shaped.append(message)
    if shaped and shaped[-1]["role"] == "assistant":
        shaped.append(_user(YOUR_TURN))
    elif all(message["role"] == "system" for message in shaped):
        shaped.append(_user(OPENING))
    return shaped


def alternating(messages: list[ChatMessage]) -> list[ChatMessage]:
    """For chat templates in which the user speaks first, and nobody twice in a row."""
    shaped = messages[:1]
    for message in messages[1:]:
        last, role = shaped[-1]["role"], message["role"]
        if last == role != "tool":
            message = _joined(shaped.pop(), message)
        elif (last, role) == ("system", "assistant"):
            shaped.append(_user(OPENING))
        shaped.append(message)
    return shaped


def _user(text: str) -> ChatMessage:
    return {"role": "user", "content": text}


def _joined(first: ChatMessage, second: ChatMessage) -> ChatMessage:
    return {**second, "content": "\n\n".join(filter(None, (first["content"], second["content"])))}
