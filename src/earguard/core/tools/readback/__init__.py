"""Whether the agent's own question read a call back well enough for a yes to it to count.

Every word of the sentence that proposes the action must be accounted for by the call, so a condition or
another meaning in words that nobody listed doesn't count. The sentences around it may be in any words. They
give the values, and must contradict none. The packs' readback.toml has the words.
"""
