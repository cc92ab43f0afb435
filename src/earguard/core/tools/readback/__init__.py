"""Whether the agent's own question read a call back well enough for a yes to it to count.

Every word of the reply must be accounted for, by the call and its records or as a routine phrase, so a
condition or another meaning in words that nobody listed doesn't count. The sentences around the proposal may
give its values, and must contradict none. The packs' readback.toml has the words.
"""
