"""Reading the package's data files. The core is handed what they hold, and opens no file itself."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import msgspec

_ROOT = files(__name__)


class DataError(ValueError):
    """A data file that can't be used. The message names the file and the fault."""


@cache
def language_codes() -> tuple[str, ...]:
    """A folder with a language.toml is a language pack."""
    return tuple(sorted(folder.name for folder in _ROOT.iterdir() if (folder / "language.toml").is_file()))


def read_pack(code: str) -> dict[str, dict[str, Any]]:
    """The entries of each of a pack's files, by the file's topic."""
    if code not in (codes := language_codes()):
        raise DataError(f"there is no language {code!r}; choose from: {', '.join(codes)}")
    names = sorted(file.name for file in (_ROOT / code).iterdir() if file.name.endswith(".toml"))
    return {name.removesuffix(".toml"): read_toml(f"{code}/{name}") for name in names}


def read_toml(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_file(path).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise DataError(f"data/{path}: {error}") from None


@cache
def read_shapes() -> dict[str, dict[str, list[str]]]:
    """Tables of named groups of shapes."""
    try:
        return msgspec.convert(read_toml("shapes.toml"), dict[str, dict[str, list[str]]])
    except msgspec.ValidationError as error:
        raise DataError(f"data/shapes.toml: {error}") from None


def weight_tables() -> list[str]:
    return [
        file.name.removesuffix(".txt") for file in _file("weights").iterdir() if file.name.endswith(".txt")
    ]


@cache
def read_weights(table: str) -> dict[str, int]:
    """Each line of the file is a weight and then the features that have it, parted by commas."""
    path, weights = f"weights/{table}.txt", dict[str, int]()
    for number, line in enumerate(_file(path).read_text(encoding="utf-8").splitlines() or [""], 1):
        weight, *features = line.split(",")
        if not (weight.removeprefix("-").isdecimal() and features and weights.keys().isdisjoint(features)):
            raise DataError(f"data/{path}: line {number} must be a weight and features that have no other")
        weights.update(dict.fromkeys(features, int(weight)))
    return weights


def read_lexicon(name: str) -> frozenset[str]:
    """A long list of folded words. It is apart from the packs, since only a search for names needs it."""
    return frozenset(_file(f"lexicon/{name}.txt").read_text(encoding="utf-8").split())


def read_rows(name: str) -> dict[str, str]:
    """A long table from the same folder. Each line is a key, a blank and a value."""
    lines = _file(f"lexicon/{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)


def _file(path: str) -> Traversable:
    return _ROOT.joinpath(*path.split("/"))
