"""The operator's tools around a running guard: audit, console, feedback and metrics."""
