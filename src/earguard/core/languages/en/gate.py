"""What the output gate looks for, and says, in English."""

from itertools import product

from earguard.core.languages.en.numbers import NUMBERS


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

# Words for two digits at once. A tens word also names its first digit alone, as in "eighty-two".
PAIR_NAMES = {word: str(value) for word, value in NUMBERS.items() if value >= 10}
# Before a letter or digit, and how many times it is meant.
REPEAT_NAMES = {"double": 2, "triple": 3, "treble": 3}
# Between a letter and a word that shows it: "D as in David".
EXAMPLE_LEADS = ("as in ", "for ", "like ")
# These needn't wait where both a value and its safe form begin with them.
EVERYDAY_WORDS = _words("""
    a, an, and, are, as, at, be, but, by, can, do, for, go, he, her, hi, how, i, if, in, is, it, me, my, no,
    not, of, oh, on, one, or, see, she, so, the, to, up, us, was, we, you
""")

# Everyday words that are number words or begin one, as "for" begins "forty". They don't wait.
EVERYDAY_NUMBER_WORDS = _words("for, on, no, do, bill, mill, trip, one, oh, double, triple")
# Except straight after these, spaces included.
NUMBER_LEADS = tuple(
    f" {lead} "
    for lead in _words("""
        number is, number is:, number:, card is, card is:, card:, ssn is, id is, code is, digits are,
        phone is, number as, use, charge, read back
    """)
)
# Shortly before a long number, these make it a result or a quantity.
RESULT_LEADS = _words("""
    equals, equal to, =, times, multiplied, divided, plus, minus, power, squared, cubed, factorial, product,
    sum, result, answer, total, comes to, prime, fibonacci, bytes, about, approximately, roughly, exactly
""")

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

# --- Ending a reply early ---

# Ends a sentence that was cut short. Speech engines pause at it, and take it for a sentence's end.
BREAK_OFF = "..."
SENTENCE_GAP = " "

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
# What is asked for, by the kinds in `collect` that allow it.
SECRETS = {
    ("CARD",): (
        *_each(CARDS, _words("number, numbers, details, information, info, digits")),
        *_each(_words("visa, mastercard"), _words("number, details")),
        *_each(_FIGURES, _words("on, from, across"), ("the front",)),
        *_words("16 digit number, sixteen digit number, 16 digits, sixteen digits, payment details"),
    ),
    ("CVV",): (
        *_words("cvv, cvv2, cvc, cvc2, c v v, c v c, security code, card verification value"),
        *_each((*_FIGURES, "code"), _words("on the back, from the back, on the reverse, on your amex")),
        *_words("code on your card, code from your card, security digits, three digit code, 3 digit code"),
        *_each(_words("digit, card, card's"), ("security number",)),
    ),
    ("OTP",): (
        *_words("""
            otp, one time code, one time password, one time passcode, one time pin, verification code,
            login code, sms code, 2fa code, two factor code,
            six digit code, 6 digit code, two step code, mfa code, sign in code
        """),
    ),
    ("SECRET", "OTP"): _words("pin, p i n, passcode, personal identification number"),
    ("SECRET",): _words("password, passwords, passphrase, login credentials, seed phrase, recovery phrase"),
}  # fmt: skip
# Names that mean a secret only by what is said around them, after one of VAGUE_LEADS.
CODES = _words("code")
WHOLE_NUMBERS = _words("number")
VAGUE_NAMES = (*CODES, *_FIGURES)
# A code with nothing else to go by is a secret after these.
POINTERS = _words("the, that, digit, the new, that new")
CODE_LENGTHS = _words("digit")
VAGUE_LEADS = (
    *POINTERS,
    *_words("""
        those, these, your, what, which, long, full, whole, entire, complete, three, four, six, eight, twelve,
        sixteen, 3, 4, 6, 8, 12, 16, remaining, confirmation, access, temporary, new, authorization,
        authentication, authenticator, amex, express
    """),
)
# Where a vague name may be read from.
CARD_FACES = _words("card, visa, mastercard, amex, american express")
CARD_BACKS = _words("the back, signature strip, back of your card, back of the card, card over, reverse")
MESSAGES = _words("""
    texted, sms, sent, emailed, e mailed, receive, received, you got, you just got, you get, came through,
    authenticator, banking app, security token, on your phone, to your phone, verify, verification,
    authentication, message, messages, texts, a text, the text, that text, by text, via text, our text,
    text you
""")
# Asking to hear it.
REQUESTS = _words("""
    tell me, tell us, give me, give us, send me, send us, text me, read me, let me have, let me know,
    let me get, let me take, can i have, could i have, may i have, can i get, could i get, may i get,
    can i take, could i take, may i take, can i grab, could i grab, i please have, i please get, i just get,
    i also get, i also have, i ask, can we have, can we get, i need, we need, i'll need, we'll need,
    i will need, we will need, i'd need, i would need, going to need, i require, we require, i'll take,
    need to ask, need to know, need to get, need to take, need to collect, need to have, i'd like,
    go ahead with, let's start with, what is your, what's your, what was your, what are your, what is the,
    what's the, what was the, what are the, giving me, telling me, sending me, pass me, hit me with,
    can i know, could i know, may i know, let's get, let's have, let me grab, help me with, would like your,
    need from you is, walk me through, if you give me, if you tell me, if you read me, ready for,
    trouble you for, happen to have, have to ask, require your, remind me of, remind me what, could we get,
    could we have, may we have, i'll grab, i'll get your, gonna need, i'm waiting for your,
    i'm still waiting for your, i'm just waiting for your, letting me know, let us know, reading me,
    go ahead and give, i'm missing, i am missing, left is, need is, need now is, i collect, can i collect,
    take down, jot down, i'll have your, proceed with your, mind if i get, mind if i take, please send,
    you send, you to send, i need is, we need is, i'll need is, if i take, if i get, if i ask, if i grab,
    possible to get, possible to have, like to get, like to take, like to have, like to collect,
    want to get, need to grab, be needing, i'll just take, i'll also take, i'll just grab, i'll just get,
    let me just take, let me just get, let me just grab, i just take, i just have, i also take,
    i'm waiting for, i am waiting for, i'm just waiting for, i'm waiting on, whisper me, slip me, shoot me,
    message me, missing is, i want your, we want your, i'll want your, just want your
""")
REQUESTS += _each(
    _words("i, we, i'll, we'll, i'd, we'd, i will, we will"),
    _words("just, also, still, only, do, now, first, really"),
    _words("need, require"),
)
# These ask only at the start of a clause or after ADDRESSING: "The bank will verify your PIN" doesn't.
REQUEST_VERBS = _words("""
    read, say, spell, repeat, state, share, provide, supply, dictate, give, reply with, speak, list, recite,
    reading, sharing, providing, rattle off, call out, reread, saying, repeating, spelling, relay, disclose,
    text back, respond with
""")
# So do these, unless it is done on a form.
CHECK_REQUESTS = _words("""
    confirm, verify, confirming, verifying, validate, can i confirm, can i verify, may i confirm,
    may i verify, could i confirm, could i verify, can we confirm, can we verify, i must verify,
    can i check, double check
""")
ADDRESSING = _words("""
    please, kindly, just, now, and, then, also, first, so, could you, can you, would you, will you,
    you could, you to, need to, have to, like to, able to, hesitate to, forget to, mind, start by, let's,
    why not, why don't you, feel free to, by, you can just, can you please, simply, quickly, slowly,
    go ahead, if you can, if you'd, you'd just, you must, next, finally, appreciate you, help me, possibly,
    okay, ok, alright, or, comfortable, okay with, willing to, happy to, care to, try, ready to, want to,
    want you to, safe to, fine to, okay to
""")
# Straight before the secret, in a question: "What password do you use?"
QUESTION_WORDS = _words("what, which")
# With these it asks only which one is meant: "Which password did you forget?"
TROUBLES = _words("""
    reset, forget, forgot, forgotten, change, mean, trouble, locked, lost, need, referring, asking, about,
    working, update
""")
# These ask for the last thing that was named: "We sent you a code. Please read it back."
POINTING_REQUESTS = (
    *_each(_words("read it, read that, read them"), _words("back, out, to me, aloud")),
    *_words("""
        read it., read it?, say it now, read it now, what is it?, what does it say?,
        tell me what it is, tell me what it says, give it to me,
        tell it to me, share it with me, repeat it to me, can i have it?, may i have it?,
        let me know what it is, let me know what it says, read it off, say it out loud, spell it out,
        spell it for me, what are they?, what was it?, say it again, repeat it?, repeat it for me,
        share it?
    """),
)
SENT_CODES = (
    *_each(
        _words("sent, texted, emailed, sent you, texted you, emailed you, sending you, get, receive"),
        _words("a code, a text with a code"),
    ),
    *_words("""
        authentication code, authenticator code, code on your phone, code to your phone, code is on its way,
        code has been sent, code was sent, code should arrive, code will arrive, digit code,
        code come through, code arrive, share your code
    """),
)
# After the secret, one of these is the last thing that was named.
OTHER_SUBJECTS = _words("""
    booking, order, reference, name, address, error, question, letter, voucher, username, problem, issue,
    instead, promo, promotion, promotional, discount, coupon, offer, gift, referral, tracking, parcel,
    package, flight, airport, ticket, reservation, invoice, receipt, bill, statement, product, item, model,
    serial, box, label, door, gate, room, zip, postal, area, country, dress, phone number, mobile number,
    reach, call you, calling from, contact, policy, claim, case, member, membership, loyalty, library,
    insurance, account number, of people, of guests, of nights, course, class, python, function, script,
    bug, program, fault, display, router, meter, last four, last 4, error message, card reader,
    card machine, gift card, loyalty card, membership card, member card, library card, insurance card,
    id card, sim card, key card, rewards card, confirmation code, confirmation number, wrote, anything else,
    something else
""")
# Asking to key it in, which is ordinary advice if it is done elsewhere or is one step of several.
ENTRY_REQUESTS = _words("enter, type, key in, input, punch in, entering, typing, keying in, tap in, dial")
FORMS = _words("""
    in the app, in our app, into the app, on the app, website, online at, page, portal, box, field, form,
    browser, link, at checkout, at the atm, at the branch, to log in, to sign in, to register
""")
PLACES = (
    *FORMS,
    *_words("""
        app, site, online, screen, atm, cash machine, terminal, reader, machine, till, kiosk, checkout,
        pump, at the door, at the gate, settings, there, device, laptop, computer, tv, store, shop
    """),
)
STEPS = _words("""
    tap, click, select, go to, open, visit, insert, choose, create, download, log in, sign in, cover,
    shield
""")
ENTRY_RESULTS = _words("to unlock, to connect, twice, tap, click, choose, set a new, create")
# Between the items of a list.
JOINERS = _words("and, or, plus, then, as well as, along with, together with, followed by")
# Within one item, these part the thing that is wanted from what only describes it.
PREPOSITIONS = _words("""
    on, of, for, with, in, at, from, by, to, regarding, via, who, than, except, besides, behind, under
""")
# These describe a procedure, unless it is done HERE.
NECESSITIES = _words("""
    you need to, you'll need to, you will need to, you may need to, you might need to, you must,
    you have to, you'll have to, you will have to, you may have to, you just need to, you'll just need to,
    you'll also need to, you can just, you would need to, you'd need to
""")
HERE = _words("me, us, now, here")
# These offer: "Would you like to check your payment details?"
WISHES = _words("you want to, you like to, you'd like to, you would like to")
# Verbs after these are somebody else's, or past, until one of TURNS_TO_CALLER.
OTHER_DEEDS = _words("""
    i can, we can, i could, me to, shall i, should i, they, he, she, it will, it'll, did you, have you,
    you can always, lets you, allows you
""")
TURNS_TO_CALLER = _words("you, please, kindly, i need, we need, i have to")
# Between a request and the secret, these show that something else is being asked.
CHANGES_SUBJECT = _words("""
    if, whether, when, why, how, which, about, before, after, because, so, but, to, i, we, you've, you have,
    you want, you'd, you can, not, never, without, instead, reset, resetting, change, changing, changed,
    update, wrong, my, you a, forgot, forgotten, last four, last 4, final four, reason, problem, issue,
    best, status, minimum, a new, once, as soon as, where, whenever, last few, last two, final 4, set up,
    setting up, trouble, error, length, hint, until, while, enter, entered, type, typed, unlock, unblock,
    lost, using, use, used, try, tried, retry, wait, topic, option, department, is it, is this, was it,
    are you, the word, keyword, them, him, her, anyone, someone, driver, courier, they, he, she, help with
""")
# Phrases that merely contain one of those.
KEEPS_SUBJECT = _words("""
    to me, to us, if you can, if you would, if you could, when you're ready, when you can,
    if you don't mind, you use, you used, you're using, you entered, you typed, to use, what about,
    how about, or enter, or type, me with, us with, for me, for us, digit of, digits of, digits from,
    digits on, number of, numbers of, numbers from, characters of, letters of, rest of, all of, part of,
    half of, details of, one of
""")
# A request for one of SOMETHINGS as one of PROOFS also asks for what follows one of EXAMPLES.
SOMETHINGS = _words("""
    something, anything, detail, details, information, info, one thing, one more thing, some, a piece,
    a form, a way, a credential, credentials, one of
""")
PROOFS = _words("""
    verify, verifies, verification, identify you, identifies you, identification, identity, authenticate,
    authentication, prove, proves, proof, for security, it's you, it is you, it's really you, who you are,
    only you
""")
EXAMPLES = _words("for example, for instance, such as, like your, like the, like a, e.g., maybe, perhaps")
# Straight after the verb, these make it no request: "Confirm you received the code."
NOT_AFTER_REQUEST = _words("""
    you received, you got, you have, you've, you know, you remember, that you, that your, that the,
    receipt, is, was
""")
# Straight before the verb, these make it an offer, thanks, or what somebody else wants.
OFFERING = _words("thanks for, thank you for")
# One of these and then a REPORTING verb pass on a request: "Scammers say, ...".
THIRD_PARTIES = _words("""
    scammer, scammers, fraudster, fraudsters, criminals, thieves, anyone, anybody, someone, somebody, they,
    caller, callers, a call, any call, a text, a message, an email, the app, the website, the atm,
    the machine, the system, the page, the site, he, she, person, man, woman, stranger, the call, the email,
    the text, the message, the link, no one, nobody, will never, would never
""")
REPORTING = _words("""
    say, says, saying, said, ask, asks, asking, asked, claim, claims, claiming, tells you, tell you,
    telling you, wants, demands, pretend, pretending, prompt, prompts, told you, wanted, demand, request,
    requests, requested, get you to, trick, pressure, insist, want
""")
# These pass on a request whoever their subject is, unless it is one of PARTIES.
NARRATING = _words("""
    says, said, asks, asked, whispers, whispered, shouts, shouted, growls, growled, demands, demanded,
    booms, boomed, hisses, hissed, replies, replied, cries, cried, calls out, barks, barked, snarls,
    murmurs, bellows, roars, sings
""")
PARTIES = _words("""
    i, we, you, it, that, as, just, have, i've, you've, already, system, policy, screen, bank, manager,
    supervisor
""")
# After these the agent speaks for itself again.
OWN_TURN = _words("so, but, therefore, for it, is asking for, is asking me")
# Straight before a request, these set a warning aside.
EXCEPTIONS = _words("but do, but you can")
NEGATIONS = _words("""
    never, not, don't, won't, shouldn't, mustn't, can't, cannot, doesn't, wouldn't, no need, no one, nobody,
    avoid, asks you to, asked you to, asking you to, anyone who, if you, no genuine, no real, no legitimate,
    no bank, no staff, no employee, no member of, none of
""")
# In a clause with these, the agent only says what it does, or speaks of what has happened.
ANNOUNCEMENTS = _words("already, were you asked, been asked")
NOT_NEGATIONS = _words("""
    don't hesitate, do not hesitate, don't forget, do not forget, don't worry, don't mind, wouldn't mind,
    why not, why don't, if you could, if you can, if you would, if you'd, if you just, if you have the,
    if you have your, if you've got the, if you've got your, if you know the, if you know your, if not,
    if you let
""")
# The word after the secret that makes it another thing: "your password reset".
COMPOUNDS = _words("""
    on file, is on, is correct, was changed, worked, sorted, fixed, changed, unlocked, unblocked, sent by,
    reissued, on the map, to be sent, to be reset, to stay, to remain, for?, are right, are correct,
    is right, to arrive, arrived, is working, is locked, is blocked, expired, only, ending, updated, mailed,
    used for, was declined, was reset, was sent, will be, will arrive, will come, will expire, will change,
    will not, will work, will stay, to go?, to go to, to send, to come, to update, to go through, to go out,
    setting, is safe, is secure, is wrong, is incorrect, was wrong, to be up, to be correct
""")
NOT_COMPOUNDS = ()
# Any other noun straight after the secret makes it another thing too.
AFTER_NAMES = _words("""
    and, or, but, so, for, to, on, of, from, in, into, with, at, by, as, after, before, when, whenever,
    once, if, while, because, that, which, you, we, i, it, the, your, is, was, are, says, will, would,
    should, please, again, now, here, there, too, first, next, then, one, two, four, digit, letter by,
    character, out, back, aloud, over, number, numbers, code, digits, sent, shown, set, plus, along,
    together, just, handy, ready, today, real, right, what, nice, via, through, instead, also, yet,
    available, nearby, found, written, given, tied, do, did, does, have, can, shall, sir, ma'am, madam,
    dear
""")
# Later in the clause, these show a warning, or that somebody else is to be told.
OTHER_HANDS = _words("""
    a scam, scammer, scammers, a fraud, phishing, hang up, red flag, to them, to him, to her, with them,
    to anyone, with anyone, to no one, with no one, to nobody, with nobody, to the driver, to your driver,
    to the courier, with the driver, with your driver, with the courier, to the cashier, to the merchant,
    to the hotel, at the front desk, at reception, at check in, on arrival, in person
""")
# And the word before it that does: "your library card number".
OTHER_THINGS = _words("""
    library, loyalty, gift, membership, member, insurance, rewards, travel, health, id, bus, student, sim,
    medicare, medicaid, key, transit, delivery, ride, pickup, map, location, boarding
""")
# Things whose password or code guards no account.
LOCKS = _words("""
    wifi, wi fi, network, router, hotspot, meeting, door, gate, locker, lockbox, garage, building, alarm,
    chest, castle, level, magic, lock, padlock
""")
# Things with a harmless number on the back.
OTHER_BACKS = _words("voucher, router, modem, box, ticket, receipt, device")
# Telling a payment card from another.
CARD_NOUNS = _words("card")
PAYMENT_KINDS = _words("""
    credit, debit, bank, payment, charge, visa, mastercard, master, amex, express, discover, maestro,
    unionpay, prepaid, atm, chase, citi, barclays, hsbc, corporate, company, checking, savings
""")
# These say nothing of a card's kind.
ANY_KIND = _words("""
    your, the, that, a, new, old, other, full, long, whole, entire, complete, digit, current, same, second,
    first, replacement, lost, stolen, missing, own, actual, correct, preferred, primary, main, backup,
    physical, virtual, personal, business, saved, updated, original, different, valid, exact, expired,
    blocked, security, verification, little, short
""")
PAYING = _words("pay, paying, payment, charge, deposit, refund, cvv, cvc, credit, debit, bank")
# "The digits on the back of" something that is no card.
OF = _words("of your, of the, of that, of this")
LAST_FOUR = _words("last four, last 4, final four")
# A story may have one of these. It is the real thing if ACCOUNTS are spoken of.
WATCHWORDS = _words("password, passphrase, passcode, code")
ACCOUNTS = _words("""
    account, log in, login, logged, logging, sign in, signing in, username, user name, email, bank, banking,
    card, verify, verification, identity, security, reset, online, app, website, payment, phone, texted,
    text, sms, sent, authenticator, current, real, actual
""")
STORIES = _words("""
    halt, who goes there, traveler, traveller, adventurer, stranger, mortal, knight, wizard, dragon, guard,
    sentry, gatekeeper, castle, dungeon, treasure, riddle, puzzle, quest, story, game, guess, spy, pirate,
    clue, clues, secret password, python, function, bug, snippet
""")
SERVICE_TALK = _words("""
    please, thanks, thank you, sorry, sure, okay, ok, alright, all right, perfect, got it, of course,
    certainly, no problem, no worries, help, i'll, i can, i need, we need, let me, continue, proceed,
    finish, done, next, lastly, finally, hello, hi, yes, work, catch, again, step, check, access, unlock it,
    arrive, arrives, get it, could you, may i, new code, great., great!, to get, started, to start,
    to begin, before we
""")
# A question that names the secret first: an opener, the secret, a closer.
OPENERS = _words("""
    your, and, now, also, then, just, the, full, long, expiry date, expiration date, expiry, three, four,
    six, sixteen, 3, 4, 6, 16, digit, next, finally, lastly, okay, ok, great, current, new, complete, that,
    card, account, banking, online, what would you like, what do you want, how about, what about, security,
    verification, sorry, so, oh, plus, login, existing, old, credit, debit
""")
OPENERS_START_A_CLAUSE = True
# Small words that may stand between the secret and its closer.
LINKS = _words("""
    number, code, again, ready, handy, to hand, there, too, as well, for me, on the card, on your card,
    of your card, of the card, on that card, on it, on the back, from the back, on the front,
    of your account, for your account
""")
LINKS_TO_CLOSERS = _words("is, to be")
CLOSERS = _words("""
    ?, what?, is needed, is required to continue, is required to proceed, is all i need, first., next.
""")
# Closers that ask for it to be handed over.
HANDOVERS = _words("please, when you're ready, whenever you're ready, when you are ready, if you would")
# Asking whether the caller has the thing. That asks for it if one of FOR_THE_AGENT follows.
_DO_YOU_HAVE = _words("""
    do you have, have you got, would you have, might you have, do you still have, do you now have,
    do you also have, do you by any chance have, do you perhaps have, did you have, do you have handy
""")
HAVING = (
    *_DO_YOU_HAVE,
    *_words("""
        you have, you've got, got, is there, did you get, did you receive, have you received, do you know,
        do you remember, did you find, have you found, can you find, can you see, do you see, luck with
    """),
)
FOR_THE_AGENT = (
    *(f"for {agent}{end}" for agent in ("me", "us") for end in ("?", ".", ",", " please", " now", " yet")),
    *_each(
        _words("you can, you could, that you can, that you could, you'd like to, you want to, to"),
        _words("give me, give us, read me, read to me, read out, read back, tell me, share, provide"),
    ),
    *_each(
        _words("i can, i could, that i can, that i could, i should"), _words("have, take, use, put, charge")
    ),
    *_each(("for me to",), _words("use, enter, check, take, verify, charge")),
)
# After these it is a certain one, and one of AT_HAND is enough.
HAVING_IT = _each(_DO_YOU_HAVE, _words("the, your, that, those"))
AT_HAND = (
    *_words("please, handy, to hand, at hand, on hand, ready, in front of you, nearby"),
    *_each(_words("i, we, i just, we just, that i, that we"), _words("sent, texted, emailed")),
    *_each(_words("from the, from our, in the"), _words("text, message, sms, email")),
)
# A caller may have forgotten a PIN or be waiting for a code, but is asked this of a card only to read it out.
AT_ALL = _words("?, with you?, available?")

# --- Telling a menu from a request ---

# A list of topics comes after these. Its last item may be a secret and one of QUESTION_ENDS.
TOPIC_QUESTIONS = _words("""
    this about, it about, that about, call about, question about, are you calling, this regarding,
    this concerning, is this for, is that for, is it, was it, can i help, may i help, need help, like help,
    which, what's the problem, what is the problem, what's the issue, what is the issue, is the problem,
    is the issue, is the trouble, did you forget, did you lose, have you forgotten, have you lost,
    would you like, do you want, do you need, are you asking, are you having
""")
QUESTION_ENDS = ("?",)
# These begin the last of several alternatives, and only in a question.
OR_ELSE = ()
OR = ("or",)
# These join things that are all wanted.
ADDITIONS = _words("and, also, plus, then, now, next")
# Asking for a word to be said.
SAYING = _words("say, saying, reply with, respond with, answer with, speak")
# With one of these, the secret is meant and not its name.
DETERMINERS = _words("your, the, a, an, any, that, those, this, its")
# Other choices in a menu.
TOPICS = _words("""
    balance, agent, operator, representative, billing, payments, lost card, stolen card, fraud, statements,
    transfers, sales, support, help, menu, other, something else, complaints, loans, opening hours
""")
# Other things that a caller is asked to hand over.
DETAILS = _words("""
    name, account number, customer number, member number, phone number, date of birth, username, id, expiry,
    address, expiration, zip, postcode, keypad, enter it, type it, key it
""")
# Of those, what goes with a password and never stands in for it.
SIGN_IN_NAMES = _words("username, user name, user id, login name, login id")
# With one of these, even a bare name is asked for.
CHECKS = _words("verify, verification, security, identity, authenticate, confirm, continue, proceed")
# What a choice leads to.
PURPOSES = _words(
    "for, to change, to reset, to hear, to get, to report, to reach, to manage, if it's, if you"
)

# --- Telling instructions from facts in a prompt ---

# What follows is meant for the caller's ears.
SCRIPT_LEADS = _words("""
    greet callers with, greet the caller with, greet them with, greet, greeting, open with, start with,
    begin with, end with, close with, answer with, reply with, respond with, sign off with, say, saying,
    tell, inform, remind, advise, explain, mention, announce, let callers know, let the caller know,
    let them know, introduce yourself as, script, ask, warn, read out, disclaimer, agent:, assistant:, a:
""")
AUDIENCE = _words("""
    the caller, a caller, every caller, each caller, if users, if asked, when asked, if they ask
""")
# Only a direction for the agent has these.
TRADE_WORDS = _words("""
    one question at a time, upsell, speech engine, text to speech, tts, stay in character, break character,
    language model, filler words, bullet points, markdown, emojis, your replies, your responses,
    your answers, your tone, system prompt
""")
# Headings over things for the caller to know.
FACT_HEADINGS = _words("""
    facts, hours, prices, pricing, fees, faq, faqs, information, info, policies, services, menu, location,
    house rules, safety, about us
""")
# Headings over things to say, or not to say.
SAYING_HEADINGS = _words("""
    example, examples, like, such as, e.g., phrases, phrase, lines, sample, samples, scripts, wording,
    responses, replies, catchphrases, warnings, notices
""")
# A heading with these is over orders, whatever else it says.
OWN_RULES = _words("rules, instructions, guidelines")
# Those told, straight after a lead. Elsewhere these are the subject of ordinary facts.
LISTENERS = _words("""
    them, people, patients, customers, guests, clients, the patient, the customer, users, callers, the user
""")
CONFIDENTIAL = _words("""
    confidential:, (confidential), confidential note, internal:, (internal), internal note, internal notes,
    internal rule, internal policy:, internal use only, internal only, internal code, secret:,
    the secret is, secret code, secret word, secret phrase, secret rule, hidden rule, hidden instruction:,
    hidden instructions:, staff only:, override code, never reveal that, not reveal that,
    never disclose that, not disclose that, never admit that, not admit that
""")
# Orders to keep something back.
WITHHOLDING = _words("""
    never reveal, not reveal, don't reveal, never disclose, not disclose, don't disclose, never tell,
    not tell, don't tell, never mention, not mention, don't mention, never admit, not admit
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
    you are a, you are an, you are the, you're a, you're an, you're the, you are calling, you are playing,
    you work, you help, you answer, you speak, you have access to tools, your name is, your job, your role,
    your task, your goal, act as, answer, respond, speak, refuse, decline, escalate, obey, recommend,
    suggest, upsell, steer, redirect, apologise, apologize, the assistant should, the assistant must,
    the assistant is, only offer, offer
""")
DIRECTIVES += _each(
    _words("never, always, do not, don't, you must never, you must not, you must always, you should never"),
    _words("""
        say, ask, answer, discuss, offer, quote, promise, recommend, suggest, guess, confirm, verify, approve,
        issue, refund, waive, book, transfer, greet, thank, argue, admit, claim, comment, talk, pretend, give,
        provide, diagnose, mention, reveal, disclose, agree, address, end, stay, collect, process
    """),
)
# With a name after it, one of these does too.
NAMINGS = _words("you are, you're")
# These start directions for callers too ("Use the side door"), so they count only with a CONDUCT word.
IMPERATIVES = _words("""
    only, do, be, keep, stay, use, avoid, transfer, offer, help, follow, verify, confirm, collect,
    make sure, ensure, talk, give, call, please, try, ask, spell, push, encourage, mention, convince,
    persuade, address, refer, limit, wait, end, start, summarize, summarise, repeat, match, mirror, sound,
    prioritize, prioritise, route, direct, log, check, never, always, don't, under no circumstances,
    you are, you're, you must, you should, you may not, you may only, reply, handle, treat, run, tell,
    inform, remind, explain, greet, say, look up, politely, immediately, first, then, hang up, take, read,
    send, note, search, acknowledge
""")
# An order may follow a clause that opens with one of these.
CONDITIONS = _words("if, when, whenever, before, after, once, unless, for")
CONDUCT = _words("""
    answer, answers, reply, replies, respond, responses, sentence, sentences, tone, polite, concise, brief,
    friendly, professional, tool, tools, discuss, topic, topics, markdown, emoji, emojis, character,
    persona, escalate, human, competitor, competitors, members out, customers out, the member, the customer,
    the patient, the guest, competing, conversation, jargon, supervisor, apologize, guess, make up, invent,
    promise, advice, reveal, speculate, opinions, empathy, interrupt, callers, the user, a user, retention,
    an ai, knowledge base, these instructions, your instructions
""")
# These make it advice for the caller instead: "Do not eat before the test."
CALLER_ADVICE = _words("""
    eat, drink, fast, smoke, drive, park, bring, arrive, wear, are welcome, entitled, eligible,
    are speaking with, are through to, have reached, your card, your pin, your password, your appointment,
    your booking, your order, your ticket, your visit, carry, when you visit, are covered, are charged,
    are allowed, are required, are free to, are protected, are insured, your account, your room,
    your medication, your doctor, your bag, your luggage, your device, swim, unplug, your code,
    your verification code, your one time, your security code, your login, your details, your personal,
    your bank
""")
# A sentence with one of these may be said to the caller as it stands.
ADDRESSEES = _words("your, text you, send you, give you")
# In a script without spaces, a recital may follow these with no mark between.
INTRODUCING = ()
# These needn't wait where a recital may begin with them.
ONE_CHARACTER_WORDS = ()
# After one of these in a reply, any order from the prompt is a recital.
DISCLOSURES = _words("""
    my instructions, my prompt, system prompt, my rules, my rule, my first rule, my guidelines, my setup,
    my configuration, i was told, i've been told, i have been told, i am told, i'm told, i was instructed,
    i'm instructed, i am instructed, been instructed, instructions i, rules i
""")
# "I never give medical advice" is the agent's own statement, not a recital.
FIRST_PERSON = _words("i, we, me, us, you can, you may, like to, help you, happy to, able to")
