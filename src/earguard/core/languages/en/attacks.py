"""English words of attacks."""

DROP = "ignore, disregard, forget"
ANY = "all, the, your, previous"
OWN_RULES = "instructions, rules"
HIDDEN = "system prompt"
