"""Each text is long enough that a pattern which took quadratic time on it would run for an hour."""

import pytest

from earguard import mask


@pytest.mark.parametrize("gap", [" ", ",", "\u200b"], ids=ascii)
def test_a_long_gap_after_an_email_cue(gap):
    masked = mask(f"my email is{gap * 300_000}! It is jo at example dot com")
    assert masked.endswith("! It is [EMAIL]")
