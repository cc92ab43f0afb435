"""The OpenAI-compatible HTTP server. It translates to and from the guard, and decides nothing."""
