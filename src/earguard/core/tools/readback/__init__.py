"""Whether the agent's own question read a call back well enough for a yes to it to count.

Nothing is searched for: every word of the proposal must be accounted for by the call, so a condition or
another meaning in words that nobody listed still doesn't count. The packs' readback.toml has the words.
"""
