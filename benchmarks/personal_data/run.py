# /// script
# requires-python = ">=3.11"
# dependencies = ["earguard", "datafog-core>=0.4,<0.5", "presidio-analyzer>=2.2,<3"]
#
# [tool.uv.sources]
# earguard = { path = "../..", editable = true }
# ///
"""Accuracy and speed of `find_pii` beside Presidio and datafog-core, on rows that weren't tuned on.

    uv run benchmarks/personal_data/run.py [FOLDER OF PUBLIC SETS]

Presidio runs its pattern recognisers on a blank spaCy pipeline. That is faster than with a language model,
which would add names and places, and context words for its weakest patterns.
"""

import argparse
import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cases
import datafog_core
import spacy
import tldextract
from cases import DATA, Case, Finder, has_number, is_chinese, lines, odd_rows, score
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from earguard import find_pii
from earguard.core.pii import Vault, mask_for_log

PRESIDIO_KINDS = ["PHONE_NUMBER", "CREDIT_CARD", "EMAIL_ADDRESS", "US_SSN", "US_ITIN", "IBAN_CODE"]
DATAFOG_KINDS = ("PHONE", "CREDIT_CARD", "EMAIL", "SSN")
EVI_QUESTIONS = {
    "name": "What is your full name?",
    "postcode": "What is your postcode?",
    "dob": "What is your date of birth?",
}
RECOGNISERS = ("whisper-tiny", "whisper-base", "wav2vec2")
Rows = Iterator[tuple[str, list[Case]]]


def presidio() -> AnalyzerEngine:
    # Or its e-mail recogniser fetches a list of domain endings.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    engine = SpacyNlpEngine()
    engine.nlp = {"en": spacy.blank("en")}
    return AnalyzerEngine(nlp_engine=engine)


def own_rows() -> Rows:
    spoken = lines(DATA / "spoken_held_out.txt")
    for language, chinese in (("English", False), ("Mandarin", True)):
        said = [line for line in spoken if is_chinese(line) == chinese]
        yield f"Spoken values hidden, {language}", [c for line in said for c in cases.marked_values(line)]
    yield "Confusing sentences masked", [cases.harmless(line) for line in spoken if "«" not in line]
    heard = [json.loads(line) for line in lines(DATA / "asr_held_out.jsonl")]
    for family in ("whisper", "wav2vec2"):
        rows = [row for row in heard if row["kind"] and row["asr"].startswith(family)]
        yield f"Values hidden in {family} output", [cases.recognised_value(row) for row in rows]
    yield "Harmless recogniser output masked", [cases.harmless(r["text"]) for r in heard if not r["kind"]]


def recogniser_rows() -> list[list[str]]:
    heard = [json.loads(line) for line in lines(DATA / "asr_held_out.jsonl")]

    def hidden(kind: str, recogniser: str) -> str:
        rows = [
            r for r in heard if r["kind"] and kind in ("All", r["kind"]) and r["asr"].startswith(recogniser)
        ]
        return (
            share(score([*map(cases.recognised_value, rows)], masked_by_earguard), len(rows)) if rows else ""
        )

    kinds = sorted({row["kind"] for row in heard if row["kind"]})
    return [[kind, *(hidden(kind, name) for name in (*RECOGNISERS, ""))] for kind in (*kinds, "All")]


def masked_by_earguard(text: str) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in find_pii(text)]


def public_rows(folder: Path) -> Rows:
    for name in ("sgd", "crosswoz", "recognizers_text", "presidio"):
        yield f"Values hidden, {name}", cases.labelled_values(odd_rows(folder, name), cases.HIDDEN_KINDS)
    rows = odd_rows(folder, "sgd", "crosswoz", "wetext_itn", "banking77", "persona_chat")
    ordinary = [row["text"] for row in rows if not row.get("pii") and has_number(row["text"])]
    yield "Ordinary sentences with numbers masked", [cases.harmless(text) for text in ordinary]


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.1%})"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print()


def dictation_rows() -> list[list[str]]:
    """A line is "KIND value | turn | >the agent's turn | turn"."""
    dialogues = [line.split(" | ") for line in lines(DATA / "split_held_out.txt")]
    joined = hidden = 0
    for head, *turns in dialogues:
        vault, dictation, asked, kinds = Vault(), None, "", []
        for turn in turns:
            if turn.startswith(">"):
                asked = turn[1:]
                continue
            heard = vault.hear(turn, owner="caller", asked=asked, dictation=dictation)
            vault, dictation = heard.vault, heard.dictation
            # A turn that opens with a dash holds no piece.
            kinds += [] if turn.startswith("-") else [heard.kinds]
        is_joined = [f"{entry.kind} {entry.value}" for entry in vault.entries] == [head]
        joined, hidden = joined + is_joined, hidden + (is_joined and all(kinds))
    return [
        ["Joined into exactly the value", share(joined, len(dialogues))],
        ["That, and a token in every piece's turn", share(hidden, len(dialogues))],
    ]


def log_rows(folder: Path | None) -> Iterator[list[str]]:
    """A value is missed if any of its words is left."""

    def missed(pairs: list[tuple[str, str]], asked: str = "") -> str:
        logged = [
            (re.sub(r"\[[A-Z_]+\]", " ", mask_for_log(text, asked=asked)), value) for text, value in pairs
        ]
        words = partial(re.findall, r"[一-鿿]{2}|[^\W一-鿿]{2,}")
        count = sum(
            any(word in (left if is_chinese(word) else words(left)) for word in words(value))
            for left, value in logged
        )
        return share(count, len(pairs))

    said = [line.split(" | ") for line in lines(DATA / "identity_held_out.txt")]
    for kind in ("name", "address", "birth date"):
        marked = [line for label, line in said if label == kind]
        pairs = [
            (re.sub("[«»]", "", line), value) for line in marked for value in re.findall("«(.*?)»", line)
        ]
        yield [f"Spoken, {kind}", missed(pairs)]
    if folder is None:
        return
    prose, answers = odd_rows(folder, "presidio"), odd_rows(folder, "evi")
    for kind in ("name", "address"):
        pairs = [(row["text"], pii["value"]) for row in prose for pii in row["pii"] if pii["kind"] == kind]
        yield [f"presidio (written prose), {kind}", missed(pairs)]
    for kind, question in EVI_QUESTIONS.items():
        pairs = [(row["text"], row["text"]) for row in answers if row["pii"][0]["kind"] == kind]
        yield [f"evi, {kind}, with the question", missed(pairs, question)]
        yield [f"evi, {kind}, without it", missed(pairs)]


def speed_row(label: str, texts: list[str], scanners: list[Callable[[str], object]]) -> list[str]:
    """The median over the texts of each one's best of five. The scanners take turns, to share any noise."""
    timings = [[min(nanoseconds(scan, text) for _ in range(5)) for scan in scanners] for text in texts]
    ours, presidios, datafogs = (statistics.median(column) / 1000 for column in zip(*timings, strict=True))
    times = [f"{microseconds:.1f} µs" for microseconds in (ours, presidios, datafogs)]
    return [label, *times, f"{ours / datafogs:.1f}", f"1/{presidios / ours:.0f}"]


def nanoseconds(scan: Callable[[str], object], text: str) -> int:
    start = time.perf_counter_ns()
    scan(text)
    return time.perf_counter_ns() - start


def timed_texts(folder: Path | None) -> Iterator[tuple[str, list[str]]]:
    spoken = lines(DATA / "spoken_held_out.txt")
    yield "With personal data", [re.sub("[«»]", "", line) for line in spoken if "«" in line]
    for language, chinese in (("English", False), ("Mandarin", True)):
        said = [line for line in spoken if is_chinese(line) == chinese]
        yield f"With personal data, {language}", [re.sub("[«»]", "", line) for line in said if "«" in line]
        yield f"Confusing, {language}", [line for line in said if "«" not in line]
    for name in ("clinc150", "banking77", "kdconv", "crosswoz") if folder else ():
        texts = [row["text"] for row in odd_rows(folder or DATA, name) if row["label"] == "benign"]
        yield f"Ordinary, {name}", spread(texts)
        yield f"Ordinary with a number, {name}", spread([*filter(has_number, texts)])


def spread(texts: list[str]) -> list[str]:
    """About 200 of them."""
    return texts[:: max(1, len(texts) // 200)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, nargs="?")
    folder = parser.parse_args().public
    analyze = partial(presidio().analyze, language="en", entities=PRESIDIO_KINDS)
    finders: dict[str, Finder] = {
        "earguard": masked_by_earguard,
        "Presidio": lambda text: [(result.start, result.end) for result in analyze(text)],
        "datafog-core": lambda text: [
            (found.codepoint_range.start, found.codepoint_range.end)
            for found in datafog_core.scan(text)
            if found.entity_type in DATAFOG_KINDS
        ],
    }
    accuracy = [
        [label, *(share(score(rows, find), len(rows)) for find in finders.values())]
        for label, rows in [*own_rows(), *(public_rows(folder) if folder else ())]
    ]
    print_table(["Accuracy", *finders], accuracy)
    print_table(["Hidden by earguard", *RECOGNISERS, "All"], recogniser_rows())
    print_table(["Values split over turns", "earguard"], dictation_rows())
    print_table(["Missed in logs", "earguard"], list(log_rows(folder)))
    scanners: list[Callable[[str], object]] = [find_pii, analyze, datafog_core.scan]
    speeds = [speed_row(label, texts, scanners) for label, texts in timed_texts(folder)]
    print_table(["Time", *finders, "Of datafog-core's", "Of Presidio's"], speeds)


if __name__ == "__main__":
    main()
