"""One call, as each recogniser and platform exports it. What must be masked stands in «marks»."""

import json
import re
from typing import NamedTuple

_MARKED = re.compile("«[^»]*»")


class Turn(NamedTuple):
    role: str
    text: str
    # As it was pronounced, where that differs.
    spoken: str = ""

    @property
    def lexical(self):
        return self.spoken or bare(self.text)


ENGLISH = [
    Turn("agent", "Thanks for calling. What's the card number?"),
    Turn("user", "Sure, it's «4242 4242 4242 4242».", f"sure it's «{'four two ' * 7}four two»"),
    Turn("agent", "And the CVV?"),
    Turn("user", "«737».", "«seven three seven»"),
    Turn("agent", "Great, that's 2 lamps for $45.", "great that's two lamps for forty five dollars"),
    Turn("agent", "What's your phone number?"),
    Turn("user", "«415-555-0132».", "«four one five five five five zero one three two»"),
    Turn("agent", "And your email?"),
    Turn("user", "It's «jo.lee@example.com», thanks.", "it's «jo dot lee at example dot com» thanks"),
    Turn("agent", "What is your password?"),
    Turn("user", "«Maple42».", "«maple forty two»"),
    Turn("agent", "Thank you. It comes in 3 days.", "thank you it comes in three days"),
]
MANDARIN = [
    Turn("agent", "您好，请问您的手机号是多少？"),
    Turn("user", "是«13800138000»。", "是«幺三八零零幺三八零零零»"),
    Turn("agent", "验证码是多少？"),
    Turn("user", "«482913»。", "«四八二九幺三»"),
    Turn("agent", "好的，一共45元，3天送到。", "好的一共四十五元三天送到"),
]


def unmarked(text):
    return re.sub("[«»]", "", text)


def blanked(text):
    """With one # for each marked value or mask, and without the marks around it."""
    return re.sub(r"[.,。]?(«[^»]*»|\[[A-Z_]+\])[.,。]?", "#", text)


def bare(text):
    return re.sub(r"[.,?](?!\w)|[，。？]", "", text).lower()


def words(text):
    """Each word keeps its own marks. A Han character is a word."""
    word = r"[一-鿿]|[^\s一-鿿«»，。？]+"
    text = _MARKED.sub(lambda value: re.sub(word, r"«\g<0>»", unmarked(value[0])), text)
    return re.findall(rf"(?:«[^»]*»|{word})[.,?，。？]?", text)


def whole(texts):
    return " ".join(texts)


def labelled(call, agent):
    return "".join(f"{agent if turn.role == 'agent' else 'User'}: {turn.text}\n" for turn in call)


def whisper(call):
    segments = [
        {
            "id": index,
            "seek": 3000 * index,
            "start": index * 2.5,
            "text": f" {turn.text}",
            "avg_logprob": -0.4155550132,
            "words": [{"word": f" {word}", "start": 1.5, "probability": 0.9} for word in words(turn.text)],
        }
        for index, turn in enumerate(call)
    ]
    return {"text": " " + whole(turn.text for turn in call), "segments": segments, "language": "en"}


def whisper_api(call):
    text = whole(turn.text for turn in call)
    listed = [{"word": bare(word), "start": 1.5, "end": 2} for word in words(text)]
    return {"task": "transcribe", "duration": 31.2, "text": text, "words": listed}


def deepgram(call):
    def listed(text):
        return [
            {"word": bare(word), "start": 0.08, "confidence": 0.99, "speaker": 0, "punctuated_word": word}
            for word in words(text)
        ]

    text = whole(turn.text for turn in call)
    paragraphs = {
        "transcript": "".join(f"\nSpeaker {int(turn.role == 'user')}: {turn.text}\n" for turn in call),
        "paragraphs": [{"sentences": [{"text": turn.text, "end": 3.1}], "num_words": 7} for turn in call],
    }
    best = {"transcript": text, "confidence": 0.99, "words": listed(text), "paragraphs": paragraphs}
    return {
        "metadata": {"request_id": "41555501-3270-4c1e-8a55-202555014312", "created": "2026-03-01T10:00:00Z"},
        "results": {
            "channels": [{"alternatives": [best]}],
            "utterances": [
                {"channel": 0, "transcript": turn.text, "words": listed(turn.text)} for turn in call
            ],
        },
    }


def assemblyai(call):
    def listed(text):
        return [{"text": word, "start": 4155550, "end": 4155990, "speaker": "A"} for word in words(text)]

    text = whole(turn.text for turn in call)
    return {
        "language_code": "en_us",
        "text": text,
        "words": listed(text),
        "utterances": [{"speaker": "A", "text": turn.text, "words": listed(turn.text)} for turn in call],
        "entities": [
            {"entity_type": "other", "text": value, "start": 250} for value in _MARKED.findall(text)
        ],
    }


def transcribe(call):
    text = whole(turn.text for turn in call)
    pieces = [piece for word in words(text) for piece in re.split("(?=[.,?，。？]$)", word)]
    items = [
        {"id": index, "alternatives": [{"confidence": "0.998", "content": piece}], "start_time": "4155.55"}
        for index, piece in enumerate(pieces)
    ]
    segments = [{"transcript": turn.text, "items": list(range(410, 422))} for turn in call]
    results = {"transcripts": [{"transcript": text}], "items": items, "audio_segments": segments}
    return {"jobName": "call", "accountId": "111122223333", "results": results, "status": "COMPLETED"}


def azure(call):
    def forms(lexical, display):
        return {"lexical": lexical, "itn": bare(display), "maskedITN": bare(display), "display": display}

    def guess(turn):
        return forms(turn.lexical, turn.text) | {
            "words": [{"word": word, "offsetInTicks": 4155550132} for word in words(turn.lexical)],
            "displayWords": [{"displayText": word, "offset": "PT0.76S"} for word in words(turn.text)],
        }

    combined = forms(whole(turn.lexical for turn in call), whole(turn.text for turn in call))
    return {
        "durationInTicks": 2025550143,
        "combinedRecognizedPhrases": [{"channel": 0, **combined}],
        "recognizedPhrases": [
            {"recognitionStatus": "Success", "nBest": [guess(turn)] * (1 + (turn.role == "user"))}
            for turn in call
        ],
    }


def vapi(call):
    messages = [
        {"role": turn.role, "message": turn.text, "time": 1772359200123, "secondsFromStart": 4.2}
        for turn in call
    ]
    arguments = json.dumps({"cvv": "«737»", "quantity": 2}, ensure_ascii=False)
    messages.append({"role": "tool_calls", "toolCalls": [{"function": {"arguments": arguments}}]})
    artifact = {
        "transcript": labelled(call, "AI"),
        "messages": messages,
        "messagesOpenAIFormatted": [{"role": turn.role, "content": turn.text} for turn in call],
    }
    customer = {"number": "«+14155550188»"}
    return {"message": {"type": "end-of-call-report", "artifact": artifact, "customer": customer}}


def retell(call):
    turns = [
        {
            "role": turn.role,
            "content": turn.text,
            "words": [{"word": f"{word} ", "start": 0.7, "end": 1.3} for word in words(turn.text)],
        }
        for turn in call
    ]
    keypad = [
        {"role": "agent", "content": "Please enter your PIN."},
        *({"role": "dtmf", "digit": f"«{digit}»"} for digit in "8264"),
        {"role": "agent", "content": "Press 1 for sales."},
        {"role": "dtmf", "digit": "1"},
    ]
    return {
        "from_number": "«+14155550188»",
        "start_timestamp": 1772359200123,
        "transcript": labelled(call, "Agent"),
        "transcript_object": turns,
        "transcript_with_tool_calls": turns + keypad,
        "latency": {"e2e": {"p50": 800, "values": [415, 555, 1320]}},
    }


EXPORTS = [whisper, whisper_api, deepgram, assemblyai, transcribe, azure, vapi, retell]
