"""What recognisers add to a transcript that nobody said: labels for language and mood, noises, and emoji."""

import re

from earguard.data import read_toml

_LISTED = {name: "|".join(patterns) for name, patterns in read_toml("speech_tags.toml").items()}
_EMOJI = "[\u2600-\u2775\u2794-\u27bf\U0001f300-\U0001faff]"
_LABEL = re.compile(rf"<\|/?(?:{_LISTED['LABELS']})\|>", re.IGNORECASE)
_TAG = re.compile(rf"{_LABEL.pattern}|[\[(<（【](?:{_LISTED['NOISES']})[])>）】]|{_EMOJI}", re.IGNORECASE)


def spoken_part(transcript: str) -> str:
    """The transcript with its tags blanked out, so that the words keep their offsets."""
    return _TAG.sub(lambda tag: " " * len(tag[0]), transcript)


def without_labels(transcript: str) -> str:
    """For an answer that must be certain: a noise may have covered a "don't", so its tag stays."""
    return _LABEL.sub(" ", transcript)
