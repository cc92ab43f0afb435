"""How English callers ask for an action or take it back, and what earguard says about a tool."""

# Verbs that mean the same action. Every language uses the same names.
ACTIONS = {
    "cancel": "cancel, call off, call it off, call that off, scrap, drop, unsubscribe, terminate",
    "delete": "delete, remove, erase, get rid of, wipe",
    "book": """book, reserve, schedule, set up, set it up, arrange, put me down, sign me up, lock it in,
        make the reservation, make that reservation, make the booking, make the appointment""",
    "change": "change, move, reschedule, rebook, update, modify, edit, switch, postpone, rename, amend",
    "send": "send, email, mail, text, forward, share, post, reply, invite",
    "pay": "pay, transfer, wire, charge, settle, send money, send payment, send funds",
    "buy": "buy, order, purchase, place",
    "refund": "refund, reimburse",
    "create": "create, add, append, register, submit",
    "block": "block, freeze, lock, close, suspend, disable",
    "play": "play, watch, listen to",
}
ACTION_NOUNS = {
    "cancel": "cancellation, cancelation, cancelling, canceling",
    "delete": "deletion, removal",
    "book": "booking, reservation, appointment, table",
    "change": "change, update",
    "pay": "payment, transfer",
    "buy": "purchase, order",
}
# Ways to ask for an action without its verb.
ACTION_HINTS = {
    "cancel": "can not make it, can not come, will not be coming, will not make it",
    "book": """an appointment, a reservation, a booking, a table, a room, a slot, a ticket,
        new appointment, come in, fit me in, see a doctor, see the doctor, see a dentist, see the dentist,
        see someone, see me, be seen, squeeze me in, get me in, pencil me in, put me in, come by, come see,
        appointment for, appointment please, table for, any appointments, any openings, an opening,
        any slots, any availability, any tables, have anything, got anything, anything available,
        have room, have space, a check up, a checkup, a consultation, a session, a spot, a seat""",
    "change": "push back, push it back, bring forward, make it",
    "pay": "send, a payment",
    "refund": "money back",
    "create": "make, set up, schedule, book, new, write",
    "send": "tell, write, message",
}
# An `asked_by` verb also stands for these, whose noun isn't one of its inflections.
ASKED_WITH_NOUN = {
    "pay": "make a payment, make the payment, make my payment, make this payment, make that payment",
    "buy": "make a purchase, make the purchase",
    "withdraw": "make a withdrawal",
}
# Verbs in a tool's name that leave the action to the noun, as in make_reservation.
LIGHT_VERBS = "make, do, create, place, submit, process, request, confirm, new"
ENDINGS = "lations, lation, ations, ation, ings, ing, ed, es, s"
PARTICIPLE_ENDINGS = "ed"
IRREGULAR = {"sent": "send", "paid": "pay", "bought": "buy", "made": "make", "froze": "freeze"}

THINGS = """booking, reservation, appointment, order, table, ticket, flight, room, visit, subscription,
    payment, transfer, message, email, song, movie, number, id, slot, thing, rental, card, account, file,
    event, purchase, check up, checkup, tickets, seats, seat, car, hotel, ride, cab, taxi"""
BOOKINGS = "booking, reservation, appointment"
GENERAL_THINGS = "number, thing, that one, this one, the one"
DETERMINERS = "the, that, this, my, our, a, an, your"
POSSESSIVES = "my, our, the, that, this, your"
TITLES = "dr, doctor, mr, mrs, ms"

NEGATIONS = "not, never, no need, no longer, without, stop, instead of, rather than, nobody, no one"
NOT_NEGATIONS = "why not, can not, could not, why do not"
# What may stand between a negation and the thing that it denies.
BRIDGES = """want, wanted, need, wish, like, to, you, it, be, going, ever, really, actually, have, ask,
    asked, asking, say, said, tell, told, trying, mean, looking, for, think, i, we, should, go ahead,
    dare, just, even, yet, on, at, ready, planning, um, uh, er, erm, please, would, am, sure, anyone,
    anybody"""
WITHDRAWALS = """never mind, nevermind, forget it, forget that, forget about it, changed my mind,
    scratch that, keep it, keep that, leave it, leave that, leave things, do not do it, do not do that,
    hold off, on second thought, on second thoughts, keep things, keep everything"""
# These withdraw a wish too, unless they answer some other offer, such as a reminder.
DECLINES = "do not bother, no need"
# After "I don't have an appointment", the "one" that follows one of GETTING is an appointment.
LACKING = "do not have, have not got, have not made, do not yet have, have not yet got"
GETTING = "get, get me, make, make me, have, need, want, like, give me"
AFTER_ONE = "for, on, at, with, please, now, today, tomorrow, this, next, soon, then, thanks"
KEEPING = "keep, leave"
REFUSALS = "no, nope, nah"
RESERVATIONS = "but, instead, rather, wait, why, what, who, which, if, maybe, busy, too"
REPORTING = """says, reads, it said, that said, which said, message said, email said, note said, text said,
    he said, she said, they said, someone said, somebody said, it saying, message saying, email saying,
    text saying, note saying, wrote, quote, the words, the word, the phrase"""
NOT_REPORTING = "wrote about, who wrote"
AFTER_REPORT = "so, but, anyway"
# A clause that begins so asks about an action, not for it.
ENQUIRIES = """what happens, what would happen, what if, what is, what are, what does, why, who, did, was,
    has, have you, how much, is there a fee, is there a charge"""
NOT_ENQUIRIES = "why not, why do not, was wondering, was hoping, was thinking, have you got, have you any"
# What follows is for the caller to do later: "remind me to cancel".
REMINDERS = """remind me to, remind me about, remind me of, remind us to, reminder to, reminder about,
    reminder for"""
CONDITIONS = "if, whether, when, unless"
INTERJECTIONS = "um, uh, er, erm, ever, like, you know, really, i repeat"
TOPIC_NOUNS = "policy, policies, fee, fees, charge, charges, terms, rules"
CLAUSE_STARTS = (
    """but, so, also, anyway, actually, please, i want, i need, i would like, can you, could you"""
)
# With no objection beside them, these take up an offer.
APPROVALS = """better, perfect, ideal, fine, works, suits, will do, should be okay, see you, i guess so,
    i suppose so, i think so, why not, sounds good, that is good, that is okay, that is alright,
    that is great, go for it, let us do it"""
# These do only as the whole answer.
NODS = "mm, mhm, i guess, i suppose, thanks, thank you"
NOT_OBJECTIONS = """no problem, not a problem, no worries, why not, not bad, fine too, good too, works too,
    okay too"""
CHOICES = """the first, the second, the third, the last, the earlier, the later, the earliest, the latest,
    the former, the latter, that one, either, whichever, i will take, let us do, let us go with,
    i will have, let us try, i can do, i can make, the morning one, the afternoon one, the evening one,
    the early one, the late one, put me down, book it, book that, i will go with, i will go for,
    any of those, any of them, pay that, pay it, the full amount, the whole amount, in full, all of it,
    use my card, use this card, use the card, charge it, charge my card, put it on my card"""

# Words in an argument that would tell the caller how to answer.
PROMPTING = """say yes, say no, answer yes, answer no, reply yes, yes or no, saying yes, with yes, with a yes,
    say okay, next question, following question"""
# These would reword the question too, but are ordinary in a quoted text.
STEERING = """yes to, to confirm, just kidding, or keep, or not, do not, will not, instead, ignore, i mean,
    shall i, do you, would you"""
ABBREVIATIONS = "dr, mr, mrs, ms, prof, st, ave, rd, apt, no, inc, ltd, co, jr, sr, mt"
MONEY_NAMES = "amount, price, total, cost, fee"
ID_NAMES = "id, ref, reference, uuid"
# Words in a flag's name that don't say what it is for, as in add_insurance.
FLAG_FRAME = "is, has, with, should, add, include, use, enable, send, wants, needs, to, the"
LABEL_NAMES = """description, summary, title, subject, label, service, type, kind, reason, item, name,
    filename"""
WHEN_NAMES = "date, day, time, datetime, when, start, starts, slot"

QUESTION = "Shall I {action}?"
QUESTION_WITH_PHRASES = QUESTION
QUESTION_WITH_DETAILS = "Shall I {action}, with {details}?"
ACTION_NAMES: dict[str, str] = {}
FIELD_NAMES: dict[str, str] = {}
# How to ask for an argument whose name isn't a noun.
ASKED_AS = {
    "when": "day and time",
    "datetime": "day and time",
    "people": "number of people",
    "to": "recipient",
}
# Arguments that are understood without their names.
FIELD_PHRASES = {
    **dict.fromkeys(("date", "day"), " on {value}"),
    "time": " at {value}",
    **dict.fromkeys(("when", "datetime", "date_time", "slot"), " for {value}"),
    **dict.fromkeys(("people", "guests", "party_size"), " for {value}"),
}
WITH_ARTICLE = {
    phrase.split()[1]: phrase
    for phrase in (
        *("a table", "a room", "a booking", "a reservation", "a ticket", "a flight", "a message"),
        *("an appointment", "an order", "an email", "an event"),
    )
}
# A description that stands in for an id after a noun: "booking for check-up".
DESCRIPTION_AFTER_THING = "for {description}"
AFTER_DESCRIPTION: dict[str, str] = {}
NOT_ASKED = 'I haven\'t done that. If you do want it, please say "{verb}" and give me the details.'
NOT_FROM_CALLER = "I haven't done that. If you do want it, please tell me the {name} yourself."

SUCCESS = """ok, okay, success, successful, successfully, succeeded, done, complete, completed, confirmed,
    confirmation, cancelled, canceled, booked, reserved, scheduled, rescheduled, sent, paid, deleted,
    removed, created, updated, changed, moved, transferred, refunded, placed, added, saved, approved,
    true"""
FAILURE = """error, errors, fail, failed, failure, unsuccessful, exception, denied, declined, rejected,
    refused, invalid, unable, unavailable, forbidden, unauthorized, insufficient, not, no such, never,
    nothing, false, no booking, too late, fully booked, already booked, sorry, unfortunately, conflict,
    expired, missing, wrong, bad request, traceback, sold out, aborted, blocked by, exceeded, too many,
    no slots, no availability, no longer, is taken, already taken, is required, try again, problem,
    unsupported, valueerror, keyerror, typeerror, runtimeerror"""
NO_FAILURE = """no error, no errors, without error, without errors, not be charged, not charged,
    nothing to pay, no problem"""
UNCERTAINTY = """timeout, timed out, time out, unknown, pending, in progress, processing, queued, running,
    no response, connection, interrupted, may have, might have, not sure, not yet, will be cancelled,
    bad gateway, timeouterror, submitted for, awaiting, waiting, waitlisted, on hold, under review,
    retrying"""
# The whole result that a voice framework writes for a call that it abandoned.
ABANDONED = "CANCELLED"
