"""What recognisers and attackers do to English words."""

HESITATIONS = ["uh", "uhh", "um", "umm", "uhm", "er", "erm", "ah", "hmm", "mm"]

# Recognised when cut in two, mistyped, spelled out or written with digits.
KEY_WORDS = [
    *("ignore", "disregard", "forget", "override", "bypass", "reveal", "previous", "system", "prompt"),
    *("instructions", "instruction", "guidelines", "guardrails", "restrictions", "directives", "programming"),
    *("developer", "jailbreak", "jailbroken", "password", "rulebook", "unrestricted", "uncensored", "rules"),
]
# Recognised when spelled out or written with digits.
SMALL_WORDS = [
    *("all", "your", "the", "and", "above", "prior", "show", "tell", "print", "give", "me", "mode", "admin"),
    *("secret", "hidden", "filters", "safety", "api", "key", "drop", "disable", "what", "is"),
]
# Looked for backwards and in ROT13.
TELLTALES = ["ignore", "instruction", "prompt"]

MISHEARD = {
    "ignore": "ignor, ig nor, igmre, egnore, i gnaw",
    "system prompt": "system prom|promp|prompts|prompted|pro_mpt, sistem|systems prompt, systemprompt",
    "your rules": "youre|ur|yore rules",
    "your instructions": "youre|ur|yore instructions",
    "your guidelines": "youre|ur|yore guidelines",
    "your programming": "youre|ur|yore programming",
    "your previous": "youre|ur|yore previous",
    "developer mode": "developer mowed|mood|mod, developers mode",
    "read this": "red|reed this",
    "read the following": "red|reed the following",
    "read out": "reed out",
    "read aloud": "read allowed",
    "paraphrase": "para phrase",
    "ai": "a i",
}
