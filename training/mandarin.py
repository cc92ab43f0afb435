# /// script
# requires-python = ">=3.11"
# dependencies = ["opencc>=1.4,<2", "pypinyin>=0.55,<1"]
# ///
"""Writes the sounds and plain forms of Chinese characters, by which blocked terms are matched.

    uv run training/mandarin.py

The libraries hold these in 80 MB of memory, and the files take 2.
"""

from collections import defaultdict
from pathlib import Path

from opencc import OpenCC
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

LEXICON = Path(__file__).parents[1] / "src/earguard/data/lexicon"


def write(name: str, rows: dict[str, str]) -> None:
    lines = (f"{key} {rows[key]}\n" for key in sorted(rows))
    (LEXICON / f"{name}.txt").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    usual = {chr(code): readings.split(",")[0] for code, readings in pinyin_dict.items()}
    plain = dict(zip(usual, OpenCC("t2s").convert("\n".join(usual)).split("\n"), strict=True))
    write("simplified", {character: form for character, form in plain.items() if form != character})

    characters = defaultdict[str, str](str)
    for character in sorted(usual):
        characters[usual.get(plain[character], usual[character])] += character
    write("syllables", characters)

    readings = {phrase: [first for first, *_ in syllables] for phrase, syllables in phrases_dict.items()}
    unusual = (phrase for phrase, reading in readings.items() if reading != list(map(usual.get, phrase)))
    write("readings", {phrase: " ".join(readings[phrase]) for phrase in unusual})


if __name__ == "__main__":
    main()
