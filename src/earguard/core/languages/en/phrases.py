"""What earguard says in English."""

# "OK" and spelled letters are said in every language, so they don't count as English.
WORD = r"\b(?!(?i:ok|okay)\b)[A-Za-z]{2,}"
CHARS_PER_SECOND = 17

PHRASES = {
    "refuse": "I can't do that, but we can keep chatting, or I can just read it out.",
    "clarify": "Shall I answer that, or just read it out?",
    "task_not_allowed": "Sorry, I can't do that on this call.",
    "input_too_long": "That was too long for me. Could you give me a shorter part?",
    "nothing_to_read": "What would you like me to read?",
    "reading": "In your words: ",
    "rewording": "I'll reword what you said. ",
    "filler": "One moment. ",
    "go_on": "Shall I go on?",
    "retry": "Sorry, I couldn't get an answer just now. Please try again.",
    "busy": "Sorry, all our lines are busy. Please call again later.",
    "withheld": "Sorry, I can't say that. Is there something else I can help with?",
    "never_collected": "Sorry, I mustn't ask for that, so please don't share it.",
    "tool_refused": "Sorry, I can't do that for you here.",
    "yes_or_no": "Please say yes or no.",
    "released": "That request has been sent, but I don't have its result yet.",
    "succeeded": "That's been done.",
    "failed": "That didn't go through.",
    "unknown": "That request was sent, but I can't tell whether it went through.",
}
