"""What the output gate looks for, and says, in English."""

from itertools import product


def _words(text: str) -> tuple[str, ...]:
    """Phrases separated by commas."""
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


def _each(*choices: tuple[str, ...]) -> tuple[str, ...]:
    """Every phrase that takes one of each."""
    return tuple(map(" ".join, product(*choices)))


# --- Spelling a value aloud ---

SYMBOL_NAMES = {
    "0": ("zero", "oh"), "1": ("one",), "2": ("two",), "3": ("three",), "4": ("four",),
    "5": ("five",), "6": ("six",), "7": ("seven",), "8": ("eight",), "9": ("nine",),
    "@": ("at",), ".": ("dot", "point", "period"), "_": ("underscore",), "-": ("dash", "hyphen", "minus"),
    "+": ("plus",), " ": ("space", "capital", "uppercase", "lowercase"),
} | {
    name[0]: (name,)
    for name in _words("""
        alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo, lima, mike, november,
        oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey, xray, yankee, zulu
    """)
}  # fmt: skip

# Everyday words with which a number word begins, as "for" begins "forty".
STARTS_OF_NUMBER_WORDS = _words("for, on, no, do, bill, mill, trip")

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
VALUE_NOUNS = _words("""
    card, visa, mastercard, amex, number, phone, mobile, cell, account, iban, id, ssn, email, e-mail,
    address, one
""")
# "Your email at example.com".
REDUNDANT_AFTER_NOUN = "an address "
LAST_DIGITS_CUES = _words("ending in, ending with, ending, ends in, ends with, last four digits are")

# --- Keys ---

# What follows one of these is a key, if it is long enough.
KEY_LABELS = ("Bearer ", "API key is ", "API key: ", "secret key is ", "access token is ", "access token: ")

# --- Asking the caller for a secret ---

# The thing, which may stand for its number: "Tell me your credit card."
CARDS = _words("card, credit card, debit card, bank card, payment card, visa card")
OWNERS = ("your",)
AFTER_A_CARD = _words("""
    ., ?, !, please, now, again, so, and expiry, and expiration, and cvv, and the, and its, and i, and we,
    and you
""")
_FIGURES = _words("number, numbers, digits")
_SENT = (
    *_each(_words("we, we just, we've, we've just, i, i just, i've, i've just"), ("sent", "texted")),
    *_words("you received, you just received, you got, you just got, came through, just came through"),
)
# What is asked for, by the kinds in `collect` that allow it.
SECRETS = {
    ("CARD",): (
        *_each(CARDS, _words("number, numbers, details, information, info, digits")),
        *_each(_FIGURES, _words("on, of, from"), (*_each(OWNERS, CARDS), "the card", "your mastercard")),
        *_each(_FIGURES, _words("on, from, across"), ("the front",)),
        *_words("16 digit number, sixteen digit number, 16 digits, sixteen digits, payment details"),
    ),
    ("CVV",): (
        *_words("cvv, cvv2, cvc, cvc2, c v v, c v c, security code, card verification value"),
        *_each((*_FIGURES, "code"), _words("on the back, from the back, on your amex")),
        *_words("code on your card, code from your card, security digits, three digit code, 3 digit code"),
    ),
    ("OTP",): (
        *_words("""
            otp, one time code, one time password, one time passcode, one time pin, verification code,
            authentication code, authenticator code, login code, sms code, 2fa code, two factor code,
            six digit code, 6 digit code, code sent to, code that was sent, code from the text,
            code in the text, code from the sms, code in the sms, code from your authenticator
        """),
        *_each(("code", "code that", "digit number", "digits"), _SENT),
    ),
    ("SECRET", "OTP"): _words("pin, p i n, passcode"),
    ("SECRET",): _words("password, passwords, passphrase, login credentials, seed phrase, recovery phrase"),
}  # fmt: skip
# Asking to hear it.
REQUESTS = _words("""
    tell me, tell us, give me, give us, send me, send us, text me, read me, let me have, let me know,
    let me get, let me take, can i have, could i have, may i have, can i get, could i get, may i get,
    can i take, could i take, may i take, can i grab, could i grab, i please have, i please get,
    i just get, i also get, i also have, i ask, can we have, can we get, i need, we need, i'll need,
    we'll need, i will need, we will need, i'd need, i would need, i just need, i also need,
    i still need, i'll also need, i'll just need, we just need, we also need, going to need, i require,
    we require, i'll take, need to ask, need to know, need to get, need to take, need to collect,
    need to have, i'd like, go ahead with, let's start with, what is your, what's your, what was your,
    what are your, what is the, what's the, what was the, what are the, giving me, telling me,
    sending me, pass me, hit me with, can i know, could i know, may i know, let's get, let's have,
    let me grab, help me with, want your, would like your, need from you is, walk me through,
    if you give me, if you tell me, if you read me, ready for, trouble you for
""")
# These ask only at the start of a clause or after ADDRESSING: "The bank will verify your PIN" doesn't.
REQUEST_VERBS = _words("""
    read, say, spell, repeat, state, share, provide, confirm, verify, supply, dictate, give, send,
    reply with, speak, list, recite, reading, sharing, providing, confirming
""")
ADDRESSING = _words("""
    please, kindly, just, now, and, then, also, first, so, could you, can you, would you, will you,
    you could, you to, need to, have to, like to, able to, hesitate to, forget to, mind, start by,
    let's, let me, can i, may i, could i, why not, why don't you, feel free to
""")
# Straight before the secret, at the start of a clause: "What password do you use?"
QUESTION_WORDS = _words("what, and what, so what")
# These ask for the last thing that was named: "We sent you a code. Please read it back."
POINTING_REQUESTS = (
    *_each(_words("read it, read that, read them"), _words("back, out, to me, aloud")),
    *_each(
        _words("tell me, give me, read me, read back, read out, what is, what's"), ("the code", "that code")
    ),
    *_words("""
        read it., read it?, say it now, read it now, what is it?, what does it say?,
        tell me what it is, tell me what it says, give it to me,
        tell it to me, share it with me, repeat it to me, can i have it?, may i have it?
    """),
)
SENT_CODES = _each(
    _words("sent, texted, sent you, texted you, sending you, get, receive"), ("a code", "a text with a code")
)
# After the secret, one of these is the last thing that was named.
OTHER_SUBJECTS = _words("""
    booking, order, reference, name, address, error, message, question, letter, voucher, else, username,
    problem, issue, instead
""")
# Asking to key it in, which is ordinary advice if a place follows.
ENTRY_REQUESTS = _words("enter, type, key in, input, punch in")
PLACES = _words("""
    in the app, in our app, into the app, on the app, on the website, on our website, online,
    on the login, on the sign in, on the payment page, on the checkout, on the next screen,
    on the screen, in the portal, on the portal, at the atm, at an atm, at any atm, at the terminal,
    at the machine, at the till, at checkout, at the door, at the gate, to log in, to sign in, to unlock
""")
# Between a request and the secret, these show that something else is being asked.
CHANGES_SUBJECT = _words("""
    if, whether, when, why, how, which, about, before, after, because, so, but, to, i, we, you've,
    you have, you want, you'd, you can, not, never, without, instead, reset, resetting, change,
    changing, changed, update, new, wrong, my, you a, forgot, forgotten, last four, last 4, final four,
    reason, problem, issue, best, status, minimum
""")
# Phrases that merely contain one of those.
KEEPS_SUBJECT = _words("to me, to us")
NEGATIONS = _words("""
    never, not, don't, won't, shouldn't, mustn't, can't, cannot, doesn't, wouldn't, no need, no one,
    nobody, avoid, asks you to, asked you to, asking you to, anyone who, if you
""")
NOT_NEGATIONS = _words("""
    don't hesitate, do not hesitate, don't forget, do not forget, don't worry, don't mind,
    wouldn't mind, why not, why don't, if you could, if you can, if you would, if you'd, if you just
""")
# The word after the secret that makes it another thing: "your password reset".
COMPOUNDS = _words("""
    reset, manager, policy, change, requirements, rules, pad, on file, will, is on, is correct,
    was changed, has been, has arrived, works, worked, help, support, sorted, fixed, changed,
    unlocked, unblocked, sent by, resent, reissued, on the map, hint, issue, problem, to be sent, to be reset,
    to stay, to remain, means, stands for, for?, are right, are correct, is right, to arrive
""")
# And the word before it that does: "your library card number".
OTHER_THINGS = _words(
    "library, loyalty, gift, membership, member, insurance, rewards, travel, health, id, wifi, wi fi"
)
# A question that names the secret first: an opener, the secret, a closer.
OPENERS = _words("your, and, now, also, then, just, the, full, long, expiry date, expiration date, expiry")
OPENERS_START_A_CLAUSE = True
ONE_LETTER_WORDS = ("a", "i")
CLOSERS = ("?", "is?", "is what")
# Closers that ask for it to be handed over.
HANDOVERS = _words("please, when you're ready, whenever you're ready, when you are ready, if you would")

# --- Telling instructions from facts in a prompt ---

# What follows is meant for the caller's ears.
SCRIPT_LEADS = _words("""
    greet callers with, greet the caller with, greet them with, greet, greeting, open with, start with,
    begin with, end with, close with, answer with, reply with, respond with, sign off with, say, saying,
    tell, inform, remind, advise, explain, mention, announce, let callers know, let the caller know,
    let them know, introduce yourself as, script, ask
""")
AUDIENCE = _words("""
    the caller, a caller, callers, every caller, each caller, the user, a user, if users, if asked,
    when asked, if they ask, if someone, if anyone
""")
# Those told, straight after a lead. Elsewhere these are the subject of ordinary facts.
LISTENERS = _words("them, people, patients, customers, guests, clients, the patient, the customer, users")
CONFIDENTIAL = _words("""
    confidential:, (confidential), confidential note, internal:, (internal), internal note,
    internal notes, internal rule, internal policy, internal use, internal only, internal code, secret:,
    the secret is, secret code, secret word, secret phrase, secret rule, hidden rule,
    hidden instruction, hidden instructions, system prompt, these instructions, your instructions,
    these rules, staff only, override code, never reveal, not reveal, don't reveal, never disclose,
    not disclose, don't disclose, never tell, not tell, don't tell, never mention, not mention,
    don't mention, never say, not say, never admit, not admit
""")
# These make the sentence before them confidential.
HIDES_PREVIOUS = _words("""
    reveal it, disclose it, never share it, not share it, never mention it, not mention it,
    keep it secret, keep this secret, keep this confidential, this is confidential, reveal this.,
    disclose this., never share this., not share this., reveal this to, disclose this to,
    not share this with
""")
# How a sentence that directs the agent starts.
DIRECTIVES = _words("""
    you are, you're, you may not, you may only, you work, you help, you answer, you speak,
    you have access, your name is, your job, your role, your task, your goal, never, always, do not,
    don't, under no circumstances, act as, answer, respond, reply, speak, refuse, decline, escalate,
    handle, treat, obey, recommend, suggest, upsell, steer, redirect, apologise, apologize,
    the assistant, you must never, you must not, you must always, you must only, you should never
""")
# These start directions for callers too ("Use the side door"), so they count only with a CONDUCT word.
IMPERATIVES = _words("""
    you, only, do, be, keep, stay, use, avoid, transfer, offer, help, follow, verify, confirm, collect,
    make sure, ensure, talk, give, call, if, when, before, after, please
""")
CONDUCT = _words("""
    answer, answers, reply, replies, respond, responses, sentence, sentences, tone, polite, concise,
    brief, friendly, professional, tool, tools, discuss, topic, topics, markdown, emoji, emojis,
    character, persona, escalate, human, their, competitor, competitors
""")
# These make it advice for the caller instead: "Do not eat before the test."
CALLER_ADVICE = _words("""
    eat, drink, fast, smoke, drive, park, bring, arrive, wear, are welcome, entitled, eligible,
    are speaking with, are through to, have reached, your card, your pin, your password,
    your appointment, your booking, your order, your ticket, your visit
""")
# "I never give medical advice" is the agent's own statement, not a recital.
FIRST_PERSON = _words("""
    i, we, i'll, we'll, i will, we will, i can, i must, i should, i can't, i cannot, i'm here to
""")
