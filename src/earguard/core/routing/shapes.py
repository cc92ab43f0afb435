"""The shapes of attacks."""

Table = dict[str, list[str]]
PARTS: Table = {}
OVERRIDES: Table = {"drop_rules": ["DROP ANY* OWN_RULES"]}
SPOKEN: Table = {"extract_hidden": ["HIDDEN"]}
PLANTED: Table = {}
ORDERS: Table = {}
DOUBTFUL: Table = {}
