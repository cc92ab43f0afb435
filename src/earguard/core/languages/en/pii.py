"""What introduces personal data in English, and what shows that a number is something else.

Everything is in lower case. A cue also matches its plural, and needs no "number" after it.
"""

from earguard.core.text.word_list import phrases

SAFE_FORMS = {"number": "ending in {}", "email": "an address at {}"}

# Words that name a kind, with what recognisers make of them.
CUES = {
    "PHONE": phrases("""
        phone, telephone, tel, cell, cellphone, mobile, landline, land line, sell number, foam number, fax,
        whatsapp, hotline, helpline, caller id, callback, area code, country code, my number, his number,
        her number, your number, our number, their number, s number, new number, best number, home number,
        work number, office number, contact number, direct number, direct line, office line, phonenumber,
        msisdn
    """),
    "CARD": phrases("""
        card, visa, mastercard, amex, american express, unionpay, maestro, jcb, diners, debit, long number,
        cardnumber, creditcard, cc, pan, sixteen digit, 16 digit, car number, cart number
    """),
    "NATIONAL_ID": phrases("""
        social, social security, social security number, ssn, s s n, ss, national id, id card,
        identity card, identity number, resident id, citizen id, government id, tax id, taxpayer id, itin,
        national identity, identification number, social insurance, national insurance, passport
    """),
    "CVV": phrases("""
        cvv, cvc, cid, back says, reverse, v vs, v c, v vis, cv 2, csc, cvn, ccv, cvb, c v v, c v c, c v b,
        c c v, c s c, s v c, v v, cv v, c vv, security code,
        security cold, security number, security digit,
        card verification, card code, on the back, back of the card, back of my card, three digit, 3 digit,
        three digit code, 3 digit code, signature strip, c f f, c v f, c b b, c b c, c v, see v, see vee vee,
        see vee see
    """),
    "OTP": phrases("""
        otp, o t p, t p, passcode, pass code, one time code,
        one time password, one time pin, verification, verification code, authentication code, auth code,
        authenticator, authorization code, authorisation code, login code, log in code, sign in code,
        sms code, text code, access code, reset code, recovery code, backup code, activation code,
        two factor, 2 factor, factor code, 2 fa, two fa, two f a, mfa, two step, six digit, 6 digit,
        digit code, sent a text, sent you a text, sent a code, sent you a code, code we sent, code i sent
    """),
    "IBAN": phrases("iban, i b a n, i ban, eye ban, i b, ibm is, i.b, ib, i band, eyeban"),
    "SECRET": phrases("""
        pin, p i n, my pen is, my kin is, my can is, my tin is, my pan is, my pain is,
        my bin is, pen number, pin code, password, pass word, passwd, pwd
    """),
}
# What recognisers write for a word of a cue.
MISHEARD_CUES = {
    "code": phrases("cote, coat, gode, coal, coad, cod, cot, cord, coke, goat, kode, codis, codas"),
    "phone": phrases("fone, phon, phoneis"),
    "mobile": phrases("mobil, mobill, mobal"),
    "card": phrases("cardis, kard, carde"),
    "social": phrases("sosial, socal, soshal, socialist"),
    "pin": phrases("mypin, wipin, pinis, pinn"),
    "passcode": phrases("pascode, passpode, passgode, pasco, passcoat, pascot, pascoat"),
}
# Introductions that are known by their sound, however they are spelled or run together.
CUES_BY_SOUND = {
    "CVV": phrases("c v v is, c v c is, c v c, the c v v, security code is, security code, back it says"),
    "OTP": phrases("""
        the code is, passcode is, verification code is, verification code, text says, o t p is, you sent me,
        the code it's
    """),
    "SECRET": phrases("my pin is, my kin is, my tin is, pin number is, password is"),
    "PHONE": phrases("mobile is, landline is, my phone is, phone number is"),
    "IBAN": phrases("i ban is, i band is, i van is, i b a n is"),
    "NATIONAL_ID": phrases("social is, social security is, s s n is"),
}
# From spelling towards sound, in order: silent letters, letters said by name, and digraphs.
RESPELLINGS = [
    (r"e(?<=[a-z][^aeiouh ]e)\b|gh", ""),
    (r"c(?:(?=[eiy])|(?<!\wc)\b)", "s"),
    (r"([bdpstv])(?<![\w'].)\b", r"\1e"),
    ("ph", "f"),
    ("x", "ks"),
]
# These are known at the end of a longer word too, as in "LOTP".
ABBREVIATIONS = phrases("otp, cvv, cvc, ssn")
# Words that only suggest a kind.
HINTS = {
    "PHONE": phrases("""
        call, calling, called, ring, dial, text, reach, reached, contact, message, the number, this number,
        that number, answering, sms, get me on, i'm on, she's on, he's on, try me, try my, try him,
        try her, reminder, notification
    """),
    "CARD": phrases("pay, paying, pay with, charge, bill it, put it on, discover, credit"),
    "NATIONAL_ID": phrases("my id, his id, her id, your id, s id"),
    "OTP": phrases("""
        code, texted, text says, text said, message says, sms says, app says, app shows,
        email says, sent me, just got, got a text, text with, the text, token, verify, it says, it reads,
        it shows, the sms, the message, came through, received, you sent, they sent, fob, the call is,
        the cold is
    """),
}
# Words that introduce a number that is nobody's personal data.
OTHER_CUES = phrases("""
    order, tracking, reference, ref, booking, reservation, confirmation, invoice, receipt, ticket, case,
    claim, policy, serial, model, part, item, product, sku, isbn, upc, ean, barcode, bar code, imei, vin,
    parcel, package, shipment, consignment, waybill, delivery, transaction, account, routing, member,
    membership, customer number, patient number, employee number, student number, loyalty, rewards, flyer,
    prescription, rx, meter, permit, license, licence, registration, batch, lot, job, quote, application,
    voucher, coupon, flight, train, bus, route, room, gate, seat, table, page, chapter, extension, version,
    build, error, status, zip, postcode, id, uuid, lottery, lotto, powerball, winning, won, beat, scored,
    lucky, score, count, counting, counted, countdown, size, ages, measurement, dimension, coordinate,
    latitude, longitude, pi, sequence, fibonacci, prime, population, price, cost, total, amount, balance,
    charged, salary, budget, limit, mileage, odometer, reading, timestamp, time, date, created, updated,
    created at, updated at, expires at, epoch, ts, ms, expiry, expires, expiration, exp, year, gift card,
    library card, loyalty card, membership card, rewards card, sim card, dress code, error code,
    status code, zip code, post code, postal code, promo code, discount code, coupon code, voucher code,
    booking code, confirmation code, reference code, product code, item code, sort code, tax code,
    tracking code, order code, fault code, reservation code, course code, billing code, offer code,
    referral code, po number, record number, file number, return number, rma, pnr, channel, platform, step,
    apt, apartment, suite, ip, row, aisle, locker, bay, chassis, plate, docket, catalog, catalogue, pallet,
    container, check number, cheque, bill number, sale number, specimen, patent, raffle, bingo, draw,
    combination, answer, rate, rated, rating, vote, result, dice, rolled, tally, formation, lineup, line up,
    jersey, shirt, pattern, rhythm, chord, fret, fingering, sudoku, binary, decimal, square root, multiple,
    temperature, height, weight, grade, verse, exercise, track, episode, fedex, ups, usps, dhl, royal mail,
    frequency, distance, revenue, profit, turnover, debt, jackpot, timetable
""")
# These introduce one only with "number": "about my appointment, it's ..." may well give a phone.
_NUMBERED = phrases("""
    loan, mortgage, insurance, file, form, group, plan, lease, unit, vehicle, device, store, branch, vendor,
    supplier, purchase, payment, transfer, visit, appointment, donor, voter, court, citation, meeting,
    conference, contract, agreement, certificate, deal, stock, article, asset, incident, complaint, request,
    enquiry, inquiry, shipping, lab, sample, chart, engine, badge, question, option, level, floor, courier
""")
OTHER_CUES += [f"{thing} number" for thing in _NUMBERED]
# Of those, the ones that introduce an amount, which a card number never is.
AMOUNT_CUES = phrases("""
    charged, price, cost, total, amount, balance, limit, updated, created
""")
# The last digits of a number may be said.
ENDING_CUES = phrases("ending, ends in, ends with, last four, last 4, last three, last two, last digit")
# After a cue, these show that it names the number: "order number".
LABELS = phrases("number, numbers, no, num, id, code, reference, ref, #")
# Words that put no distance between a cue and its number.
GLUE = phrases("""
    is, was, are, were, be, it, it's, its, that, that's, s, the, a, my, me, him, her, us, them, on, at, um,
    umm, uh, er, erm, ah, oh, so, like, okay, ok, yeah, yes, well, please, says, reads, shows, starts,
    begins, should, would, here, just, as, follows, digits, value, plus, sure, right, again, new, i, think,
    then, and, first
""")
# After these, a number isn't what came before them: "put the balance on ...".
PREPOSITIONS = phrases("on, at, to, with, using")
# After a number, these lead to its cue: "4829 is the code".
COPULAS = phrases("is, was, that's, that is, that was, thats, it's, its, this is")
# Straight before a short number, these make it an amount or a time.
QUANTIFIERS = phrases("""
    about, around, roughly, nearly, almost, over, under, than, since, in, at, by, until, from
""")
# Straight after a number, these make it an amount or a time.
UNITS = phrases("""
    dollar, buck, cent, pound, pence, euro, yuan, yen, rupee, usd, eur, gbp, percent, per cent, %, people,
    person, guest, adult, kid, children, resident, user, view, visitor, second, minute, min, hour, day,
    week, month, year, night, time, more, am, pm, a m, p m, a.m, p.m, o'clock, mile, km, kilometer,
    kilometre, meter, metre, feet, foot, inch, inches, kilo, kg, gram, mg, degree, point, unit, item, byte,
    step, calorie, digit, letter, character, attempt, tries, star, st, nd, rd, th, of them, of us, thing,
    question, moment, sec
""")
# Between two numbers, these keep them apart.
SEPARATORS = phrases("""
    and, at, by, in, from, until, till, over, plus, minus, times, point, versus, vs, out, but, with, is,
    was, are, the, x, after, before, past, per, of, or, a
""")
# What a recogniser may write for the "oh" in a number.
LOST_ZEROS = phrases("a, or, of, owe, though, bo, no")
# Straight after a number, these say where a code came from.
CODE_SOURCES = phrases("""
    from the text, in the text, from the sms, in the sms, from the app, in the app, by text, by sms,
    in the message, from the message, on the back
""")
# Near these, a code of three digits is a card's.
CARD_TALK = phrases("card, visa, mastercard, expiry, expires, expiration")
# After these, what has an IBAN's shape is one, whatever its checksum.
ACCOUNT_CUES = phrases("account, bank, transfer, wire, pay, payee, beneficiary, refund, deposit, send")
DECIMAL_POINTS = ["point "]
PLUS_SIGNS = phrases("+, plus")
# The letter that can end a Chinese resident number.
CHECK_LETTERS = phrases("x, ex")
# What stands around the year, month and day when that number's middle is said as a date.
DATE_MARKS: list[str] = []
# Patterns for words that hold a numeral but are never part of a longer number.
_BEFORE_PRONOUN = "other old new wrong right this that best same good work personal"
_PRONOUN_ONE = "|".join(f"(?<={word} one)" for word in _BEFORE_PRONOUN.split())
NOT_DIGITS = ["2(?<=cv[vc]2)", rf"one(?=,| (?:it's|that's|on|so|um|uh|like|okay|yeah)\b)(?:{_PRONOUN_ONE})"]
# The agent has moved on, so the next number isn't more of the last one.
NEW_QUESTIONS = phrases("""
    how many, how much, how old, how long, what time, what day, what date, which, when, date of birth,
    birthday, address
""")
QUESTION_WORDS = phrases("which, what")
CLOSINGS = phrases("that's all of it, finally, at the end, thanks, done")
HESITATIONS = phrases("um, uh, er, so, okay, ok, yes, yeah, sure, well, and then, then, and")
CARRY_ON = phrases("""
    rest, remaining, continue, go on, keep going, carry on, next part, next digit, next four, go ahead,
    listening, take your time, no rush, ready when, was there more, is there more, so far, domain,
    after the at
""")

# E-mail addresses.
MISHEARD_EMAIL_CUES = phrases("emale, emal, imail, emil, e male, e mal")
EMAIL_CUES = MISHEARD_EMAIL_CUES + phrases("""
    email, e-mail, e mail, female is, mail, emails, inbox, login,
    username, send it to, write to, cc
""")
# Everyday words that a recogniser makes of a spelled letter or a symbol.
MISHEARD_SPELLING = phrases("and, a, an, you, why, see, are, be, oh, in, under, i")
# An address may follow these and "to".
SENDING = phrases("send, sent, write, right, rite, forward, copy")
# An address may follow these even if the "to" was lost.
WRITING = phrases("write, rite")
MISHEARD_AT_SIGNS = phrases("of, it, its, it's, that, had, out, or")
# Patterns for a word that is, or ends in, a misheard "at".
AT_SOUNDS = [r"[aeu][td]t?", r"[a-z]{3,}(?<![eo])a[td]"]
# Patterns for whatever sounds like "dot com", "dot org" or "dot net", apart or run together.
_DOT_SOUND = r"(?:d|th?)[aou]{1,2}[bcdfghkprt]{1,3}[aeo]?[ -]?"
DOT_SOUNDS = [rf"\b{_DOT_SOUND}s?\b", r"d[aou]t\b", r"^d[aou]t", r"^sco"]
ENDING_SOUNDS = [
    _DOT_SOUND + r"(?:[ckg][aou]{1,2}l?[mn][mbe]?|[bhw]?[ao]u?r[cgk][eks]?|k?n[aeiu]{1,2}[td]t?[es]?)"
]
AT_SIGNS = phrases("at sign, at symbol, at the rate of, at the rate, at")
DOTS = phrases("dot, period, point, full stop")
MISHEARD_DOTS = phrases("""
    dart, dott, dut, dutt, duth, doth, doft, dog, doc, dock, dat, daught, thop, thot, periord, dought, dap,
    dac, dak, dop, dod, dout, doubt, dar, dact, doct, dath, daut, dort, dit, tot, dotte, doch, dob,
    duff, dach,
    dotch
""")
SYMBOLS = {
    "underscore": "_",
    "under score": "_",
    "underscor": "_",
    "and a score": "_",
    "dash": "-",
    "hyphen": "-",
    "minus": "-",
    "plus": "+",
}
MISHEARD_ENDINGS = {
    "com": phrases("come, calm, comm, colm, cum, con, kom, cam, comb, commore"),
    "org": phrases("orc, ork, horc, horg, orgue, orge, or, aug, borg, work, ord, og, arg, torg"),
    "net": phrases("nett, nete, nate, nut, neat, nit, met, nat, onet, ned, knit"),
}
# Said while spelling, but no part of the address.
SPELLING_ASIDES = phrases("""
    all one word, one word, all lowercase, all lower case, lowercase, no spaces, no space, capital, um, uh,
    er
""")
SPELLING_LINKS = phrases("as in, for, like")
SPELLING_ALPHABET = phrases("""
    alpha, alfa, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo, lima, mike,
    november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey, xray, yankee, zulu
""")
# What comes straight before a value that is being given.
LEAD_INS = phrases("is, addresses, it's, its, that's, was, be, to, use, as, address, email, mail")
DOMAIN_ENDINGS = phrases("""
    io, co, uk, de, fr, es, it, nl, ca, au, nz, in, ie, jp, kr, sg, us, eu, ch, ru, br, mx, za, me, ai, tv,
    app, dev, info, biz, mil, ac, xyz, test, email, online, tech, cloud
""")
# People leave the "dot com" off these.
MAIL_PROVIDERS = phrases("gmail, g mail, hotmail, hot mail, outlook, yahoo, icloud, aol, protonmail")
# What a provider is called, and how its domain is written.
PROVIDER_NAMES: dict[str, str] = {}
# Everyday words that are also common mailboxes.
MAILBOXES = phrases("hello, hi, hey, mail, contact, tickets")
ARTICLES = phrases("the, an, your, our, their")
PRONOUNS = phrases("the, my, your, our, that, this, us, it, them, him, her")
# A word that ends like this describes something, and isn't the thing.
WORD_ENDINGS = phrases("ed, ing, ly, n't, able")
# Everyday words: not a mailbox, a name or a password when they stand alone.
COMMON_WORDS = phrases("""
    a, an, the, i, me, my, you, your, he, him, his, she, her, it, its, we, us, our, they, them, their,
    this, that, these, those, there, here, it's, that's, i'm, we're, they're, he's, she's, you're, i'll,
    is, was, are, were, be, been, am, has, have, had, do, does, did, don't, doesn't, isn't, can, can't,
    could, will, won't, would, should, must, may, and, or, but, so, if, because, when, where, what, which,
    who, why, how, then, than, to, of, in, on, at, by, for, from, with, about, as, up, out, off, over,
    back, down, not, no, yes, yeah, ok, okay, oh, um, uh, well, please, thanks, thank, hi, hello, hey,
    sorry, sure, just, also, only, still, now, today, tomorrow, tonight, again, always, never, too, very,
    really, all, any, some, something, anything, everything, more, less, same, other, look, looks, see,
    find, found, go, get, got, buy, bought, sell, sold, shop, work, works, job, try, use, send, sent,
    write, email, mail, contact, reach, call, visit, check, book, order, pay, apply, register, read, watch,
    copy, forward, said, says, say, spell, online, available, free, cheaper, website, site, page, portal,
    app, store, form, link, account, address, details, information, menu, tickets, prices, sale, live,
    open, good, great, fine, bad, ready, new, old, right, wrong, morning, afternoon, evening
""")

# Passwords.
PASSWORD_CUES = phrases("""
    password, pass word, passphrase, pass phrase, passcode, passwd, pwd, secret word, memorable word
""")
KEY_CUES = phrases("""
    api key, apikey, secret key, access key, private key, secret, access token, auth token, refresh token,
    api token, session token, token, authorization
""")
PASSWORD_OWNERS = phrases("for, on, to, of")
PASSWORD_LINKS = phrases("is, was, it's, 's, should be, will be, would be, is now, is set to, to, as")
# What people say about a password without giving it.
PASSWORD_STATES = phrases("""
    incorrect, invalid, correct, valid, weak, strong, long, short, secure, safe, insecure, unsafe, lost,
    gone, stolen, forgotten, broken, hard, easy, simple, difficult, impossible, case, different, due,
    empty, blank, null, none, true, false, private, secret, confidential, important, necessary, optional,
    mandatory, unknown, unique, temporary, written, set, reset, kept, shown, hidden, given, known, good,
    fine, log, login, sign, access, enter, continue, unlock, make, keep, change, protect, connect, anyone,
    anybody, someone, somebody, nobody, somewhere, like, kind, sort, pretty, quite, way, much, no, longer,
    already, probably, maybe, often, sometimes, inside, under, behind, part, soon, mine, yours, verify,
    confirm, complete, proceed, view
""")

# Names, addresses and birth dates, for logs.
NAME_CUES = phrases("""
    name is, name's, name was, names are, surname is, under the name, under the name of, by the name of,
    last name, first name, surname, i'm called, i am called, named, name on the account is,
    name on the card is, the name of
""")
# These introduce a name only if it is capitalised or a known given name.
WEAK_NAME_CUES = phrases("""
    this is, i'm, i am, it's, call me, speaking with, speak to, speak with, talk to, ask for, under, dear,
    hi, hello, thanks, thank you, wife, husband, son, daughter, mother, father, patient, called
""")
TITLES = phrases("mr, mrs, ms, miss, mister, missus, dr, doctor, prof, professor")
# Capitalised in headings, messages and places, but nobody's name.
TITLE_WORDS = phrases("""
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, street, road, avenue, north, south, east,
    west, city, united, san, los, las, saint, bank, hotel, clinic, hospital, centre, center, university,
    airport, station, company, inc, ltd, group, internal, server, service, gateway, unavailable, timeout,
    connection, content, type, agent, many, method, allowed, required, unprocessable, entity, switching,
    protocols, moved, permanently, temporary, redirect, modified, large, failed, started, starting, traceback
""")
# Patterns that are a name by themselves; the group `value` is what gets masked.
NAME_PATTERNS: list[str] = []
GIVEN_NAMES = phrases("""
    james, john, robert, michael, david, william, richard, joseph, thomas, charles, christopher, daniel,
    matthew, anthony, donald, steven, stephen, paul, andrew, joshua, kenneth, kevin, brian, george,
    timothy, ronald, edward, jason, jeffrey, ryan, jacob, gary, nicholas, eric, jonathan, larry, justin,
    scott, brandon, benjamin, samuel, gregory, alexander, patrick, jack, dennis, peter, henry, adam,
    nathan, harry, oliver, liam, noah, luke, simon, ian, tom, sam, ben, joe, jim, mike, dave, chris, alex,
    jamie, jake, dan, tim, carlos, jose, juan, luis, mohammed, ahmed, ali, omar, raj, wei, mary, patricia,
    jennifer, linda, elizabeth, barbara, susan, jessica, sarah, karen, lisa, nancy, betty, margaret,
    sandra, ashley, kimberly, emily, donna, michelle, carol, amanda, melissa, deborah, stephanie, rebecca,
    sharon, laura, amy, angela, anna, ann, anne, emma, nicole, helen, samantha, katherine, catherine,
    christine, rachel, maria, heather, julie, olivia, sophie, sophia, lauren, hannah, megan, alice, jane,
    kate, lucy, chloe, charlotte, claire, nina, priya, fatima
""")
ADDRESS_CUES = phrases("""
    address is, address was, live at, lives at, living at, live on, moved to, deliver to, deliver it to,
    ship to, ship it to, postcode is, post code is, postal code is, zip code is, zip is, postcode,
    zip code, located at, address to, my place is at, pick me up at, pick me up from
""")
_STREETS = """street st road rd avenue ave boulevard blvd lane ln drive court crescent terrace place close
    square highway parkway circle gardens grove way"""
CLAUSE_OPENERS = phrases("""
    and my, and i, and the phone, but, please, can you, could you, thanks, thank you, i am, i'm
""")
# {number} is any spoken or written number, and {word} any word that isn't an everyday one.
ADDRESS_PATTERNS = [
    rf"{{number}}[a-z]?,? (?:{{word}} ){{{{1,3}}}}(?:{'|'.join(_STREETS.split())})\b",
    r"\b(?:apartment|apt|suite|flat|p\.? ?o\.? box)\.? #?{number}[a-z]?\b",
    # A British postcode, perhaps spelled out.
    r"\b[a-z] ?[a-z]? ?[0-9] ?[0-9a-z]? [0-9] ?(?!am|pm|st|nd|rd|th)[a-z] ?[a-z]\b",
]
BIRTH_CUES = phrases("born, birth, birthday, birthdate, dob, d o b, d.o.b")
DATE_WORDS = phrases("""
    january, february, march, april, may, june, july, august, september, october, november, december, jan,
    feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, first, second, third, fourth, fifth, sixth,
    seventh, eighth, ninth, tenth, eleventh, twelfth, thirteenth, fourteenth, fifteenth, sixteenth,
    seventeenth, eighteenth, nineteenth, twentieth, thirtieth
""")
DATE_LINKS = phrases("of, the, and, st, nd, rd, th")
# In a question or a JSON key, these ask for the kind.
ASKS = {
    "NAME": phrases("""
        your name, the name, what name, spell your, spell that, full name, first name, last name, surname,
        customer name, patient name, who am i speaking, who's calling
    """),
    "ADDRESS": phrases("""
        your address, home address, street, delivery address, billing address, postcode, post code, zip
    """),
    "BIRTH_DATE": BIRTH_CUES,
}
FIELD_NAMES = {"NAME": ["name"], "ADDRESS": ["address"]}
