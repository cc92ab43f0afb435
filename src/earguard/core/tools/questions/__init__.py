"""The question before an irreversible call: its wording, and the evidence that it was heard."""
