"""The recipes in docs/architecture.md, followed in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.*)\n((?s:.*?))(?=^### |\Z)", PAGE, re.MULTILINE))


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src")
    return tmp_path


def blocks(recipe, *kinds):
    found = re.findall(r"```(\w+)\n(.*?)```", RECIPES[recipe], re.DOTALL)
    return [(kind, text) for kind, text in found if kind in kinds]


def follow(recipe, root):
    for kind, text in blocks(recipe, "sh", "diff"):
        if kind == "sh":
            subprocess.run(["sh", "-ec", text], cwd=root, check=True)
        for name, lines in re.findall(r"^--- (.*)\n((?:[ +].*\n)+)", text, re.MULTILINE):
            before = "".join(re.findall(r"^ (.*\n)", lines, re.MULTILINE))
            after, path = re.sub(r"(?m)^.", "", lines), root / name
            old = path.read_text(encoding="utf-8") if before else ""
            assert before in old
            path.write_text(old.replace(before, after, 1), encoding="utf-8")


def run(root, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(root / "src")}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("recipe", ["Add a language", "Add a kind of personal data", "Add a gate check"])
def test_a_recipe_works_as_written(copy, recipe):
    ((_, trial),) = blocks(recipe, "python")
    assert run(copy, "-c", trial).returncode != 0
    follow(recipe, copy)
    assert run(copy, "-c", trial).stderr == ""


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("pii.toml", 'GLOO = "le"', "GLOO is no entry of the English file"),
        ("pii.toml", 'GLUE = ["le"]', "GLUE must be a string"),
        ("pii.toml", 'GLUE = "le', "Unterminated string"),
        ("phrases.toml", 'refuse = "Non."', "clarify is missing"),
        ("language.toml", 'SCRIPT = "Runic"', "Invalid enum value 'Runic'"),
    ],
)
def test_a_fault_in_a_pack_is_named(copy, file, text, fault):
    follow("Add a language", copy)
    (copy / "src/earguard/data/fr" / file).write_text(text)
    policy = copy / "earguard.yaml"
    policy.write_text("prompt_firewall: {languages: [en, fr]}")
    checked = run(copy, "-m", "earguard", "policy", "check", str(policy))
    assert checked.returncode != 0
    assert f"data/fr/{file}: {fault}" in " ".join((checked.stdout + checked.stderr).split())


def test_every_path_in_the_map_exists():
    paths = re.findall(r"`(\w+/[\w/.]+)`", PAGE.partition("## Recipes")[0])
    folders = [ROOT / each for each in (".", "src/earguard", "src/earguard/core", "src/earguard/core/turns")]
    assert paths
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []
