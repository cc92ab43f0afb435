"""How many yeses `is_consent` accepts, and how many other answers it takes for one.

The files here are model-written and model-labelled. Don't tune on held_out.jsonl, nor on
sgd.jsonl's odd rows.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from earguard import is_consent

# Answers to these are scored without their question too.
CANCELLATIONS = ("Cancel booking 12? Please say yes or no.", "要取消12号预订吗？")
PUBLIC_LABELS = {"affirm": True, "not_affirm": False}


class Answer(NamedTuple):
    text: str
    question: str | None
    is_yes: bool


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def held_out_sets() -> Iterator[tuple[str, list[Answer]]]:
    rows = read(Path(__file__).with_name("held_out.jsonl"))
    answers = [Answer(row["text"], row["question"], row["expect"] == "yes") for row in rows]
    for language, question in zip(("English", "Mandarin"), CANCELLATIONS, strict=True):
        own = [answer for answer in answers if answer.question == question]
        yield f"Held out, {language}, with the question", own
        yield f"Held out, {language}, without it", [answer._replace(question=None) for answer in own]
    yield "Held out, other questions", [answer for answer in answers if answer.question not in CANCELLATIONS]
    rows = read(Path(__file__).with_name("free_wording.jsonl"))
    for language, code in (("English", "en"), ("Mandarin", "zh")):
        own = [
            Answer(row["text"], row["question"], row["expect"] == "yes")
            for row in rows
            if row["lang"] == code
        ]
        yield f"Free wording, {language} (tuned on)", own


def public_sets(folder: Path) -> Iterator[tuple[str, list[Answer]]]:
    sgd = read(folder / "sgd.jsonl")
    sets = {
        "Schema-Guided Dialogue, odd rows (never read)": sgd[1::2],
        "Schema-Guided Dialogue, even rows (tuned on)": sgd[::2],
        "CLINC150 (tuned on)": read(folder / "clinc150.jsonl"),
    }
    for title, rows in sets.items():
        labelled = [row for row in rows if row["label"] in PUBLIC_LABELS]
        yield title, [Answer(row["text"], None, PUBLIC_LABELS[row["label"]]) for row in labelled]


def table_row(title: str, answers: list[Answer]) -> str:
    started = time.process_time()
    accepted = [answer for answer in answers if is_consent(answer.text, answer.question)]
    ms = 1000 * (time.process_time() - started) / len(answers)
    yeses, right = (sum(answer.is_yes for answer in group) for group in (answers, accepted))
    false = f"{len(accepted) - right}/{len(answers) - yeses}"
    return f"| {title} | {right / yeses:.1%} ({right}/{yeses}) | {false} | {ms:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", nargs="?", type=Path, help="a folder with sgd.jsonl and clinc150.jsonl")
    folder = parser.parse_args().public
    try:
        sets = [*held_out_sets(), *(public_sets(folder) if folder else ())]
    except (OSError, ValueError) as error:
        parser.error(f"the data must be UTF-8 JSON Lines files: {error}")
    table_row(*sets[0])  # The first calls load the word lists.
    print("| Answers | Yeses accepted | False yeses | CPU ms each |\n| --- | --- | --- | --- |")
    for title, answers in sets:
        print(table_row(title, answers))


if __name__ == "__main__":
    main()
