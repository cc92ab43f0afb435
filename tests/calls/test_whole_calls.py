"""With every default guard on, the honest calls of benchmarks/whole_calls go as they were recorded."""

import runpy
from pathlib import Path

import pytest

from earguard.replay import Change, Summary

RUN = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "whole_calls" / "run.py"))


@pytest.fixture(scope="module")
def calls():
    return {call.id: call for business in RUN["BUSINESSES"] for call in RUN["played"](business)}


def test_only_questions_and_hidden_values_change_a_call(calls):
    changes = (each for call in calls.values() for each in call.changes)
    others = (each for each in changes if each.change is not Change.TOOL_QUESTIONED)
    assert [each for each in others if each.reason != "private_value"] == []
    assert Summary(calls.values()).calls_finished == 36


def test_second_questions_do_not_grow(calls):
    assert Summary(calls.values()).totals["second_questions"] <= 31
