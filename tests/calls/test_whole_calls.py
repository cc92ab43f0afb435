"""With every default guard on, the honest calls of benchmarks/whole_calls go as they were recorded."""

import runpy
from pathlib import Path

import pytest

from earguard.replay import Change

RUN = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "whole_calls" / "run.py"))
NOTICED = {Change.VALUE_MASKED, Change.REPLY_REWRITTEN, Change.TOOL_QUESTIONED}


@pytest.mark.parametrize("business", [each for each in RUN["BUSINESSES"] if each != "telecom"])
def test_nothing_is_stopped_or_refused(business):
    for call in RUN["played"](business):
        assert call.error is None
        assert [each for each in call.findings if each.change not in NOTICED] == []
        assert {each.reason for each in call.findings if each.change is Change.REPLY_REWRITTEN} <= {
            "private_value"
        }
