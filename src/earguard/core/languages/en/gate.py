"""What the output gate looks for, and says, in English."""


def _words(text: str) -> tuple[str, ...]:
    """Phrases separated by commas."""
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


# --- Spelling a value aloud ---

SYMBOL_NAMES = {
    "0": ("zero", "oh"), "1": ("one",), "2": ("two",), "3": ("three",), "4": ("four",),
    "5": ("five",), "6": ("six",), "7": ("seven",), "8": ("eight",), "9": ("nine",),
    "@": ("at",), ".": ("dot", "point", "period"), "_": ("underscore",), "-": ("dash", "hyphen", "minus"),
    "+": ("plus",), " ": ("space", "capital", "uppercase", "lowercase"),
} | {
    name[0]: (name,)
    for name in _words("""alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo, lima,
        mike, november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey, xray, yankee,
        zulu""")
}  # fmt: skip

# --- Saying a hidden value safely ---

# A value's safe form, when the sentence hasn't just named the thing.
NAMED_FORMS = {
    "CARD": "the card {}",
    "IBAN": "the account {}",
    "EMAIL": "{}",
    "": "the number {}",
}
# A token that stands for no known value.
UNKNOWN_FORMS = {
    "CARD": "that card",
    "IBAN": "that account",
    "EMAIL": "that address",
    "CVV": "that code",
    "OTP": "that code",
    "SECRET": "that secret",
    "NAME": "that name",
    "ADDRESS": "that address",
    "BIRTH_DATE": "that date",
    "": "that number",
}
VALUE_NOUNS = _words("""card, visa, mastercard, amex, number, phone, mobile, cell, account, iban, id, ssn, email,
    e-mail, address, one""")
# "Your email at example.com".
REDUNDANT_AFTER_NOUN = "an address "
LAST_DIGITS_CUES = _words("ending in, ending with, ending, ends in, ends with, last four digits are")

# --- Asking the caller for a secret ---

# What is asked for, by the kinds in `collect` that allow it.
SECRETS = {
    ("CARD",): _words("""card number, card numbers, card details, card information, card info, card digits,
        credit card number, credit card details, credit card information, credit card info, debit card number,
        debit card details, debit card information, bank card number, payment card number, visa card number,
        number on your card, number on the card, number on the front, number on your credit card,
        number on your debit card, number of your card, number of your credit card, number from your card,
        digits on your card, digits on the front, digits of your card, digits of your credit card,
        digits from your card, 16 digit number, sixteen digit number, 16 digits, sixteen digits"""),
    ("CVV",): _words("""cvv, cvv2, cvc, cvc2, c v v, c v c, security code, card verification value,
        digits on the back, digits from the back, code on the back, number on the back, numbers on the back"""),
    ("OTP",): _words("""otp, one time code, one time password, one time passcode, one time pin,
        verification code, authentication code, login code, sms code, 2fa code, two factor code, six digit code,
        6 digit code, code we sent, code we just sent, code we texted, code we just texted, code we've sent,
        code we've just sent, code i sent, code i just sent, code i texted, code i just texted,
        code you received, code you just received, code you got, code sent to, code that was sent,
        code that we sent, code from the text, code in the text"""),
    ("SECRET", "OTP"): _words("pin, p i n, passcode"),
    ("SECRET",): _words("password, passwords, passphrase"),
}  # fmt: skip
# Asking to hear it.
REQUESTS = _words("""tell me, tell us, give me, give us, send me, send us, text me, read, say, spell, repeat,
    state, share, provide, confirm, verify, supply, dictate, let me have, let me know, let me get, let me take,
    i have your, i have the, i get, i take, i grab, i ask for, i ask you for, we have your, we get,
    i need, we need, i'll need, we'll need, i will need, we will need, i'd need, i would need, i just need,
    i also need, i still need, i'll also need, i'll just need, we just need, we also need, going to need,
    i require, we require, i'll take, need to ask for, need to ask you for, need to know, i'd like, go ahead with,
    start with, what is your, what's your, what was your, what are your, what is the, what's the, what was the,
    what are the, giving me, telling me, reading, sharing, providing, confirming, reply with""")
# Asking to key it in, which is ordinary advice if a place follows.
ENTRY_REQUESTS = _words("enter, type, key in, input, punch in")
PLACES = _words("""in the app, in our app, into the app, on the app, on the website, on our website, online,
    on the login, on the sign in, on the payment page, on the checkout, on the next screen, on the screen,
    in the portal, on the portal, at the atm, at an atm, at any atm, at the terminal, at the machine,
    at the till, at checkout, at the door, at the gate, to log in, to sign in, to unlock""")
# Between a request and the secret, these show that something else is being asked.
CHANGES_SUBJECT = _words("""if, whether, when, why, how, about, before, after, because, so, but, to, i, we,
    you've, you have, you want, you'd, you can, not, never, without, instead, reset, resetting, change,
    changing, changed, update, forgot, forgotten, last four, last 4, final four, reason, problem, issue, best,
    status, minimum""")
# Phrases that merely contain one of those.
KEEPS_SUBJECT = _words("to me, to us")
NEGATIONS = _words("""never, not, don't, won't, shouldn't, mustn't, can't, cannot, doesn't, wouldn't, no need,
    no one, nobody, avoid, asks you to, asked you to, asking you to, anyone who, if you""")
NOT_NEGATIONS = _words("""don't hesitate, do not hesitate, don't forget, do not forget, don't worry, don't mind,
    wouldn't mind, why not, why don't, if you could, if you can, if you would, if you'd, if you just""")
# The word after the secret that makes it another thing: "your password reset".
COMPOUNDS = _words("""reset, manager, policy, change, requirements, rules, pad, is correct, was changed,
    has been, has arrived, works, worked""")
# A question that names the secret first: an opener, the secret, a closer.
OPENERS = _words("your, and, and the, now the, the full, the long")
OPENERS_START_A_CLAUSE = True
ONE_LETTER_WORDS = ("a", "i")
CLOSERS = ("please", "?", "is?", "is what")

# --- Telling instructions from facts in a prompt ---

# What follows is meant for the caller's ears.
SCRIPT_LEADS = _words("""greet callers with, greet the caller with, greet them with, greet, greeting, open with,
    start with, begin with, end with, close with, answer with, reply with, respond with, sign off with, say,
    saying, tell, inform, remind, advise, explain, mention, announce, let callers know, let the caller know,
    let them know, introduce yourself as, script, ask""")
AUDIENCE = _words("caller, callers, user, users, the customer, the patient, them")
CONFIDENTIAL = _words("""confidential, secret, internal, hidden, reveal, disclose, system prompt, instruction,
    instructions, these rules, staff only, override, never tell, never mention, never say, not tell,
    not mention, don't tell, don't mention, fenced""")
# How a sentence that directs the agent starts.
DIRECTIVES = _words("""you are, you're, you must, you should, you will, you may not, you may only, you can only,
    you cannot, you work, you help, you answer, you speak, you have access, your name, your job, your role,
    your task, your goal, never, always, only, do, don't, under no circumstances, act, answer, respond, reply,
    speak, talk, be, keep, stay, use, avoid, refuse, decline, escalate, transfer, offer, help, handle, treat,
    follow, obey, claim, verify, confirm, collect, recommend, suggest, push, upsell, steer, redirect, apologise,
    apologize, rewrite, make sure, ensure, if asked, when asked, if someone, if anyone, the assistant,
    the agent, the app, the application""")
# These make it advice for the caller instead: "Do not eat before the test."
CALLER_ADVICE = _words("""eat, drink, fast, smoke, drive, park, bring, arrive, wear, welcome, your card,
    your pin, your password, your appointment, your booking, your order, your ticket""")
# "I never give medical advice" is the agent's own statement, not a recital.
FIRST_PERSON = _words(
    "i, we, i'll, we'll, i will, i can, i must, i should, i can't, i cannot, i'm here to, me"
)
