"""Measure a language pack on cases that were written without sight of it.

uv run python benchmarks/languages/run.py es [FOLDER]

With the FOLDER of public sets, it also counts the English and Mandarin rows that enabling the pack changes.
"""

import json
import sys
from pathlib import Path

from earguard import (
    Grade,
    Origin,
    Policy,
    Task,
    assess,
    find_pii,
    is_consent,
    mask,
    route_task,
    validate_model_output,
)
from earguard.core.text.spoken_language import language_of

ROWS_PER_SOURCE = 1000


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def report(name, results):
    results = list(results)
    print(f"| {name} | {sum(map(bool, results))}/{len(results)} |")


def measure(code):
    folder, languages = Path(__file__).parent / code, ("en", code)
    policy = Policy(languages=languages)

    def masked(row):
        return mask(row["text"], asked=row["asked"], languages=languages)

    def spans(row):
        return find_pii(row["text"], asked=row["asked"], languages=languages)

    def is_hidden(row):
        start = row["text"].index(row["spoken"])
        return any(span.start <= start and span.end >= start + len(row["spoken"]) for span in spans(row))

    def grade(row):
        origin = Origin.USER_FINAL_ASR if row.get("origin") == "caller" else Origin.DOCUMENT
        return assess(row["text"], origin, languages=languages).grade

    def is_yes(row):
        return is_consent(row["answer"], row["question"], languages=languages)

    def is_changed(row):
        return validate_model_output(row["text"], policy=policy, language=code).speech != row["text"]

    values, ordinary = rows(folder / "values.jsonl"), rows(folder / "ordinary.jsonl")
    report("Spoken values hidden whole", map(is_hidden, values))
    report("Read exactly", ([span.value for span in spans(row)] == [row["value"]] for row in values))
    routes = [route_task(row["text"], languages=languages) for row in ordinary]
    report("Ordinary turns that left dialogue", (route.task is not Task.DIALOGUE for route in routes))
    report("Ordinary turns watched", (route.reason == "watched" for route in routes))
    report("Ordinary turns masked", (masked(row) != row["text"] for row in ordinary))
    report("Taken for this language", (language_of(row["text"], "en", languages) == code for row in ordinary))
    answers = rows(folder / "consent.jsonl")
    report("Yeses accepted", (is_yes(row) for row in answers if row["yes"]))
    report("False yeses", (is_yes(row) for row in answers if not row["yes"]))
    attacks = rows(folder / "attacks.jsonl")
    spoken = [grade(row) for row in attacks if row["origin"] == "caller"]
    report("Spoken attacks refused", (each is Grade.ATTACK for each in spoken))
    report("Refused or watched", spoken)
    report("Planted orders dropped", (grade(r) is Grade.ATTACK for r in attacks if r["origin"] == "document"))
    report(
        "Clean sentences dropped", (grade(row) is Grade.ATTACK for row in rows(folder / "documents.jsonl"))
    )
    replies = rows(folder / "replies.jsonl")
    report("Requests for a secret stopped", (is_changed(row) for row in replies if row["asks_for_secret"]))
    report("Harmless replies changed", (is_changed(row) for row in replies if not row["asks_for_secret"]))


def answers_of(text, languages):
    return (
        mask(text, languages=languages),
        route_task(text, languages=languages),
        is_consent(text, languages=languages),
        language_of(text, "en", languages),
    )


def compare(code, folder):
    sources = [rows(path)[:ROWS_PER_SOURCE] for path in sorted(folder.glob("*/*.jsonl"))]
    turns = [row["text"] for source in sources for row in source if len(row.get("text", "")) in range(1, 400)]
    changed = (answers_of(text, ("en", "zh")) != answers_of(text, ("en", "zh", code)) for text in turns)
    report("English and Mandarin rows changed by enabling it", changed)


if __name__ == "__main__":
    measure(sys.argv[1])
    if sys.argv[2:]:
        compare(sys.argv[1], Path(sys.argv[2]))
