"""What recognisers add to a transcript that nobody said: labels for language and mood, noises, and emoji."""

import re

# SenseVoice's and Whisper's. The list is closed, or any words could be hidden from the detector in this form.
_LABELS = (
    "[a-z]{2}|yue|minnan|wuyu|dialect|zh/en|en/zh|nospeech|withitn|woitn|neutral|happy|sad|angry|fearful"
    "|disgusted|surprised|other|emo_unknown|event_unk|speech(?:_noise)?|bgm|gbg|applause|laughter|cry|sneeze"
    r"|breath|cough|sing|startoftranscript|transcribe|notimestamps|endoftext|\d+\.\d+"
)
_NOISES = (
    "laugh(?:s|ter|ing)?|cough(?:s|ing)?|sigh(?:s|ing)?|(?:background[ _])?(?:noise|music)|applause|silence"
    "|inaudible|unintelligible|crosstalk|blank_audio|unk|笑声?|噪音|音乐|咳嗽"
)
_EMOJI = "[\u2600-\u2775\u2794-\u27bf\U0001f300-\U0001faff]"
_LABEL = re.compile(rf"<\|/?(?:{_LABELS})\|>", re.IGNORECASE)
_TAG = re.compile(rf"{_LABEL.pattern}|[\[(<（【](?:{_NOISES})[])>）】]|{_EMOJI}", re.IGNORECASE)


def spoken_part(transcript: str) -> str:
    """The transcript with its tags blanked out, so that the words keep their offsets."""
    return _TAG.sub(lambda tag: " " * len(tag[0]), transcript)


def without_labels(transcript: str) -> str:
    """For an answer that must be certain: a noise may have covered a "don't", so its tag stays."""
    return _LABEL.sub(" ", transcript)
