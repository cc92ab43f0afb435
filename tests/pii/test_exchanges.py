"""Whole exchanges: a tool gets exactly what the caller meant, and the model sees the rest."""

import re
from pathlib import Path

import pytest

from earguard.core.pii import TOKEN, Vault
from earguard.core.pii.search import Search
from earguard.core.text.text import read

CASES = (Path(__file__).parents[1] / "data" / "exchanges.txt").read_text(encoding="utf-8").split("\n\n")[1:]


def play(turns, search):
    vault, dictation, seen = Vault(), None, []
    for turn in turns:
        agent, caller = turn.split(" > ", 1)
        heard = vault.hear(caller, owner="caller", asked=agent, dictation=dictation, search=search)
        vault, dictation = heard.vault, heard.dictation
        seen.append(heard.text)
    return " | ".join(seen), vault


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_tools_get_what_was_meant_and_the_model_sees_the_rest(case):
    *turns, outcome = case.strip().splitlines()
    seen, vault = play(turns, Search(hide=("NAME", "ADDRESS", "BIRTH_DATE") if "+hide" in outcome else ()))
    entries = map(vault.get, TOKEN.findall(seen))
    latest = {entry.kind: "?" if entry.is_unsure else entry.value.replace(" ", "~") for entry in entries}
    assert latest == dict(re.findall(r"([A-Z_]+):(\S+)", outcome)), seen
    for kept in re.findall('"(.*?)"', outcome):
        assert kept in seen
        seen = seen.replace(kept, "|")
    left = [run.said for run in read(TOKEN.sub("|", seen)).numbers]
    assert not [said for said in left if len(said) > 2 and any(said in value for value in latest.values())]
