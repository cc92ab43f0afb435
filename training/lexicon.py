# /// script
# requires-python = ">=3.11"
# dependencies = ["earguard", "faker>=40,<41"]
#
# [tool.uv.sources]
# earguard = { path = "..", editable = true }
# ///
"""Writes the word lists that tell a name from an everyday word.

    uv run training/lexicon.py /usr/share/dict

The folder holds the lists of Debian's `scowl` and `wspanish` packages.
"""

import re
import sys
import textwrap
from importlib import import_module
from pathlib import Path

from earguard.core.text.characters import fold

LEXICON = Path(__file__).parents[1] / "src/earguard/data/lexicon"
# A name from one of these is kept even if it is a word too, as Grace, Baker and Rosa are.
HOME = ["en_US", "en_GB", "es_MX"]
ABROAD = "en en_IE en_IN en_KE en_NG en_NZ en_PK es_AR es_CO es_ES de_DE fr_FR it_IT pt_BR pl_PL tr_TR vi_VN"
ROMANISED = ["zh_CN", "zh_TW", "ja_JP"]


def words_in(texts: list[str]) -> set[str]:
    return {word for text in texts for word in fold(text).split() if re.fullmatch("[a-z]{2,}", word)}


def names(locales: list[str], *lists: str) -> set[str]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    return words_in(
        [name for provider in providers for each in lists for name in getattr(provider, each, ())]
    )


def write(name: str, words: set[str]) -> None:
    (LEXICON / f"{name}.txt").write_text(textwrap.fill(" ".join(sorted(words)), 110) + "\n", encoding="utf-8")


def main(folder: Path) -> None:
    files = [
        folder / f"scowl/{kind}-words.{size}" for kind in ("english", "american") for size in (10, 20, 35)
    ]
    english = words_in([file.read_text(encoding="utf-8") for file in files])
    either = english | words_in([(folder / "spanish").read_text(encoding="utf-8")])
    write("words", english)
    for name, part in (("given_names", "first"), ("surnames", "last")):
        abroad = names(ABROAD.split(), f"{part}_names") | names(ROMANISED, f"{part}_romanized_names")
        write(name, names(HOME, f"{part}_names") | (abroad - either))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
