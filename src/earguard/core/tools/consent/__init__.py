"""Whether an answer agrees to the question that was asked."""
