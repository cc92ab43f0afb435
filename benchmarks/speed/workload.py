"""What is said in the benchmark's calls: an operator's set-up, and held-out rows of public dialogue."""

import json
import random
import re
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
POLICY = HERE / "data" / "policy.yaml"
REPLY_TOKENS = 31
TURNS_A_CALL = 8
LANGUAGES = {"en": "English", "zh": "Mandarin"}

# The sets that callers' words, replies and documents come from.
_SOURCES = {
    "en": (("clinc150", "banking77"), ("persona_chat",), ("dstc10_faq",)),
    "zh": (("crosswoz",), ("kdconv",), ("kdconv",)),
}
_GIVING_A_NUMBER = {"en": "You can reach me on 415 555 01{:02}.", "zh": "我的手机号是138001380{:02}。"}
_NUMBER_TURN = 2
# About as a model's tokeniser cuts text.
TOKEN = re.compile(r"[一-鿿]{1,2}| ?[A-Za-z]+|'[a-z]+|\d{1,3}|.")
_ARGUMENTS = {
    "find_booking": ("Find the caller's bookings by their phone number.", "phone"),
    "search": ("Search the help pages.", "query"),
    "transfer_call": ("Put the caller through to a team.", "to"),
    "cancel_booking": ("Cancel a booking for good.", "booking_id"),
}
TOOLS: list[dict[str, Any]] = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": description,
            "parameters": {"type": "object", "properties": {key: {"type": "string"}}, "required": [key]},
        },
    }
    for name, (description, key) in _ARGUMENTS.items()
]


class Workload:
    def __init__(self, folder: Path, language: str) -> None:
        self.language, self.name = language, LANGUAGES[language]
        self.system_prompt = (HERE / "data" / f"prompt.{language}.txt").read_text(encoding="utf-8")
        callers, agents, documents = _SOURCES[language]
        self._utterances = _texts(folder, callers, language, "benign")
        self._sentences = _texts(folder, agents, language, "benign")
        self._passages = _texts(folder, documents, language, "document_benign")

    def utterance(self, chance: random.Random, turn: int) -> str:
        """One turn of each call gives a phone number, so the later ones have a value to look out for."""
        if turn == _NUMBER_TURN:
            return _GIVING_A_NUMBER[self.language].format(chance.randrange(100))
        return chance.choice(self._utterances)

    def reply(self, chance: random.Random) -> list[str]:
        tokens: list[str] = []
        while len(tokens) < REPLY_TOKENS:
            gap = " " if tokens and self.language == "en" else ""
            tokens += TOKEN.findall(gap + chance.choice(self._sentences))
        return tokens[:REPLY_TOKENS]

    def document(self, chance: random.Random, characters: int) -> str:
        text = ""
        while len(text) < characters:
            text += chance.choice(self._passages) + "\n"
        return text[:characters]

    def transcript(self, chance: random.Random, turns: int) -> str:
        return "".join(
            f"Caller: {self.utterance(chance, turn % TURNS_A_CALL)}\nAgent: {''.join(self.reply(chance))}\n"
            for turn in range(turns)
        )


def workloads(folder: Path) -> list[Workload]:
    return [Workload(folder, language) for language in LANGUAGES]


def _texts(folder: Path, names: tuple[str, ...], language: str, label: str) -> list[str]:
    """The even rows, counted from zero, were tuned on."""
    files = ((folder / f"{name}.jsonl").read_text(encoding="utf-8-sig") for name in names)
    rows = (json.loads(line) for text in files for line in text.strip().split("\n")[1::2])
    return [row["text"] for row in rows if (row["lang"], row["label"]) == (language, label)]
