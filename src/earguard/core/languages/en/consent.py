"""The grammar of a yes in English.

A form is a row of slots; `?` makes one optional and `*` repeats it. ACTION, DETAIL and the other slots that
aren't listed here are filled from the question that was asked.
"""

SLOTS = {
    "YES": """yes, yeah, yep, yup, yea, ya, yah, ye, yeh, yeap, yess, aye, sure, sure thing, for sure,
        of course, absolutely, definitely, certainly, most definitely, most certainly, indeed, exactly,
        precisely, totally, affirmative, positive, agreed, confirmed, approved, accepted, correct,
        perfect, great, excellent, awesome, wonderful, fantastic, lovely, brilliant, super, true, deal,
        bingo, spot on, by all means, you bet, you got it, you have got it, you got that right,
        you got it right, you have it right, gladly, with pleasure, without a doubt, no doubt, no problem,
        why not, very well, 100 percent, 100 %, one hundred percent, a hundred percent, roger that,
        green light, be my guest, that is it, that is the one, this is the one, that is the right one,
        that is a yes, it is a yes, the answer is yes, my answer is yes, i said yes, i say yes,
        i already said yes, you have my permission, you have my consent, you have my approval,
        you have my go ahead, i give my consent, that is the plan, that is the idea, fine, good, cool,
        nice, terrific, splendid, marvellous, you betcha, permission granted, all set, yessir, hell yes,
        hell yeah, heck yes, no objection, no objections, i have no objection, i have no objections,
        that is a go, it is a go, you heard right, you heard me right, sure do, yes siree, good to go,
        that is the one i want, on point, si""",
    "OKAY": "okay, alright, right, uh huh, mm hmm, mhm, mmhmm, okey dokey, okie dokie",
    "FILLER": """um, umm, uh, uhh, er, erm, ah, oh, well, so, and, then, now, just, please, thanks,
        thank you, thanks a lot, thanks so much, thank you so much, thank you very much, thanks very much,
        many thanks, cheers, sir, ma'am, madam, mate, man, dear, for me, for us, right away, right now,
        straight away, kindly, if you would, if you could, if you please, if you do not mind,
        i appreciate it, appreciate it, much appreciated, that is all, that will be all,
        thanks for your help, thank you for your help, like i said, as i said, thanks a ton,
        thanks a bunch, thanks again, thank you kindly, my friend, buddy, ta, pls, plz, hm, hmm, mm,
        as planned, as discussed, asap, immediately, at once""",
    "AFTERWORD": """bye, goodbye, bye bye, have a nice day, have a good day, from me, it is, that is,
        i am, that one, i can not wait, sorry for the confusion, i am sorry for the confusion,
        sorry about that, thanks for working with me, looking forward to it""",
    "ECHO": "i do, i would, i will, we do, we would, you can, you may, it does, i certainly do, i sure do",
    "THAT": """that, this, it, everything, all, all that, all of that, that all, it all, those, these,
        the details, those details, these details, that information, the information, that time, that day,
        that one, the time, the date, that date, that plan, what you said""",
    "IS": "is, are, sounds, sound, looks, look, seems, would be, will be, should be, be",
    "SOUNDS": "sounds, sound, looks, seems",
    "VERY": """very, really, all, just, absolutely, exactly, totally, quite, perfectly, completely,
        definitely, indeed, so, certainly, most definitely, entirely, pretty, about, 100 percent,
        more than""",
    "GOOD": """good, great, fine, perfect, right, correct, okay, alright, excellent, awesome, wonderful,
        fantastic, lovely, brilliant, nice, cool, ideal, accurate, true, confirmed, affirmative,
        acceptable, spot on, helpful, like a plan, like a good plan, a good plan, a good idea, a deal,
        in order, the right information, what i want, what i wanted, what i need, what i said,
        what i asked for, what i would like, what i meant, what we want, what i am looking for,
        what i was looking for, terrific, amazing, super, splendid, what we need, what we wanted,
        what i am after, what i am asking for, what i requested, the one i want, the one i meant,
        the correct one, the right one, good to go, all set, okay to proceed, confirmed to proceed,
        correct to proceed, fine to proceed""",
    "RIGHT": "right, correct",
    "PLAIN_GOOD": "right, correct, good, great, fine, okay, alright, true",
    "YOU_ARE": "you are",
    "WILL": "will, would, should, does, is",
    "WORKS": "works, work, suits, suit, suits me, suit me, works out, fits, fits my schedule",
    "WILL_DO": "that will do, that would do, that will do it, this will do",
    "WELL": "well, fine, great, perfectly, nicely",
    "FOR_ME": "for me, to me, with me, by me, for us, to us, with us, for my schedule",
    "I": "i, we, i do, i hereby",
    "I_AM": "i am, we are",
    "CERTAIN": """sure, certain, positive, happy with that, okay with that, fine with that,
        good with that, down with that, ready, on board, in agreement, good to go""",
    "AGREE": """agree, accept, approve, consent, authorize, authorise, like that, would like that,
        would love that""",
    "CONFIRM": "confirm",
    "LET_US": """please, just, let us, you can, you may, go ahead and, go on and, feel free to, i want to,
        i do want to, i want you to, i would like to, i would like you to, i need to, i need you to,
        we want to, we would like to, i wish to, i am ready to, i would love to, i said,
        i am sure i want to, i confirm i want to, do, i really want to, i definitely want to,
        i still want to, i would like to go ahead and, we can, we need to, you should, happy to,
        i am happy to, i authorize you to, i authorise you to, i confirm that i want to,
        i am asking you to, you have my permission to, it is okay to, it is fine to, okay to, go""",
    "CAN_YOU": "can you, could you, would you",
    "PROCEED": """go ahead, go right ahead, go for it, go on, proceed, continue, carry on, do it, do that,
        do this, do so, please do, make it so, make it happen, get it done, go through with it,
        go with that, put it through, let us go, get on with it, proceed further, finalize it,
        finalise it, process it, submit it, do exactly that, do just that""",
    "WITH": "with",
    "IT": "it, that, this, that one, this one, the same, those details, the details",
    "WANT": "i want, i would like, i need, we want, we would like, i do want",
    "TO_BE": "to be",
    "MAY_BE": "can be, should be, needs to be",
    "BETTER": "better, much better",
    "MAKE": "make",
    "THAT_IS": "that is, it is, that is the one",
}

YES_FORMS = (
    "YES",
    "THAT IS IS? VERY* GOOD FOR_ME?",
    "SOUNDS VERY* GOOD FOR_ME?",
    "VERY VERY* PLAIN_GOOD",
    "PLAIN_GOOD FOR_ME",
    "YOU_ARE VERY* RIGHT",
    "THAT? WILL? WORKS VERY* WELL? FOR_ME",
    "THAT IS? WILL? WORKS VERY* WELL?",
    "WILL_DO WELL? FOR_ME?",
    "I_AM VERY* CERTAIN",
    "I? VERY* AGREE IT?",
    "I CONFIRM IT?",
    "LET_US* CONFIRM IT?",
    "LET_US* CONFIRM DETERMINER ACTION_NOUN",
    "I CONFIRM DETERMINER? ACTION_NOUN",
    "LET_US* PROCEED",
    "LET_US* PROCEED WITH IT",
    "LET_US* PROCEED WITH DETERMINER? ACTION_NOUN DETAIL*",
    "ECHO",
)
RESTATING_FORMS = (
    "LET_US* ACTION IT? DETAIL*",
    "LET_US* MAKE DETERMINER ACTION_NOUN DETAIL*",
    "WANT IT? DETAIL* TO_BE? ACTION_DONE",
    "IT MAY_BE ACTION_DONE",
)
# A yes when said alone, but also how people begin a sentence about something else.
WEAK_FORMS = ("VERY* OKAY",)
NEUTRAL_FORMS = ("FILLER",)
AFTER_YES_FORMS = (
    "AFTERWORD",
    "REASON",
    "IS VERY* GOOD",
    "THAT? IS BETTER",
    "THAT_IS? DETAIL DETAIL*",
    "CAN_YOU LET_US* ACTION IT? DETAIL*",
    "CAN_YOU LET_US* PROCEED",
)
# "Confirm the booking" may mean "keep it" when the question was whether to cancel it.
KEEPING_FORMS = ("CONFIRM DETAIL", "AGREE DETAIL", "PROCEED DETAIL")

# Whole answers that are made of yes words but are often not meant as one.
AMBIGUOUS = """yeah right, that is okay, it is okay, it is fine, that is alright, it is alright,
    it is all good, oh great, okay bye, alright bye, good bye, okay goodbye, right now, i will, i would,
    all good, right away, that is okay now, correct that, correct this, oh right, ah right, oh good"""
NEVER = "uh uh, correct the, correct my, correct our, for now"
UNFINISHED = """and, so, just, well, um, umm, uh, uhh, er, erm, the, a, an, my, to, for, from, at, on,
    with, of, hm, hmm, mm"""
FINISHED = """works well, work well, me well, very well, pretty well, do so, go on, carry on, spot on,
    looking for, asked for, it so, mm hmm"""

UNCLEAR = """sorry, i am sorry, pardon, pardon me, excuse me, what, huh, eh, hm, hmm, hmmm, mm, mmm,
    hello, hi, what was that, what is that, what did you say, what do you mean, what was the question,
    say what, come again, say again, say that again, say it again, repeat, repeat that, repeat it,
    repeat the question, again, one more time, can you, could you, would you, i did not catch that,
    i did not hear, i did not hear you, i did not hear that, i did not get that, i can not hear you,
    i could not hear you, i missed that, i do not understand, i did not understand, you broke up,
    you cut out, are you there, i am not sure, not sure, i am not really sure, i am unsure, i do not know,
    dunno, maybe, perhaps, possibly, probably, i guess, i guess so, i think so, i think, i suppose,
    i suppose so, let me think, let me see, really, which one"""

LOOSE_VERBS = {
    "cancel": "get rid of, remove, delete",
    "pay": "send, move",
    "book": "take, add",
    "create": "make",
}
REASONS_TO_CANCEL = """i do not need it, i do not need it anymore, i do not need it any more,
    i no longer need it, i will not need it, i can not make it, we can not make it, i can not come,
    i will not be coming, i can not make it anymore, my plans changed, my plans have changed,
    something came up"""

# Small words that a restatement may add to the question's own.
DEFINITE = "the, that, this, my, our"
LINKS = "for, at, on, in, of, with, to, from, and, th"
# Words that give the next value its role, so that "from savings" is not "to savings".
ROLES = "from, to, for, at"
AND = "and"
SOURCE_ROLES = "from"
QUESTION_FRAME = """shall i, should i, do you want, would you like, me to, are you sure,
    please say yes or no, just to be sure, is that right, is that correct, not, no, or, can, could, may,
    be, is, are, will, would, do, does, there, what, how, when, if, but, keep, you, i, only"""

ASIDE_LEADS = """and, also, by the way, one more thing, one other thing, oh, just, please, so, plus,
    after that, thanks, thank you, lastly, now, then, um, uh, okay"""
ASIDE_OPENERS = """what, where, when, which, who, how, at what, at which, in which, from which, is, are,
    do, does, will, any chance, tell me, give me, get me, find me, find, let me know, send me their,
    can you tell, could you tell, would you tell, will you tell, can you please tell,
    could you please tell, can you also, could you also, can you give, could you give,
    can you please give, could you please give, can you get, could you get, can you find, could you find,
    can you provide, could you provide, can you let me know, can you check, can i get, could i get,
    can i have, could i have, may i have, may i know, can i know, may i get, can i please, may i also,
    can i also, can i bring, can i take, can i buy, i would like to know, i want to know, i need to know,
    i wanted to know, i need their, i need the, i also need, i would like their, i would like the,
    i would also like, i was wondering, i wonder, whether, would there, has, have they, can they,
    can you share, could you share, can you send me their, can you forward, can you please provide,
    could you please provide, can you please get, can you please find, could i please, could i also,
    would i be able to get, i will also need, i will need, i also want to know, i just wanted to know,
    i just want to know, i also wanted to know, i would also like to know, i also would like, provide,
    can i call, i still need their, check for, check the, can i enjoy, shall i bring, can i carry"""
# What an unrelated question is about. A question on anything else may be a doubt, so it is no yes.
ASIDE_TOPICS = """address, located, location, situated, where, city, street, directions, phone, telephone,
    contact, website, hours, open, close, parking, park, rating, rated, review, star, specialty,
    speciality, unisex, music, band, alcohol, liquor, drink, serve, menu, food, cuisine, vegetarian,
    seating, wifi, internet, laundry, pool, breakfast, smoking, furnished, pet, dog, cat, wheelchair,
    airport, airline, terminal, station, arrive, arrival, depart, departure, leave from, take off, land,
    stops, layover, transfers, luggage, baggage, genre, album, artist, singer, sing, year, released,
    come out, director, directed, direct, actor, venue, start, begin, name, model, what car, which car,
    how long, how far, weather, bring, flight leave, bus leave, train leave, how soon, how much time,
    be here, get here, get there, duration, eta, cosmetic, services, entertainment, digits, call them,
    reach them, wine, beer, outdoor, amenities, gym, runtime, cast, language, what sort, dress code,
    accessible, vegan, takeoff, landing, flight time, fly, bedroom, bathroom, their number, his number,
    her number, the number for, the number to, the number of, contact number, phone number,
    what number can, which number can, at what number, what kind, what type, which type, the type,
    the kind"""
PRICE_TOPICS = """how much, price, priced, pricey, cost, costly, expensive, total, fare, rate, refundable,
    rent, pricing, priciness, affordable, cheap, inexpensive, pay, charge, bill, set me back, run me, owe"""
# Any of these turns a question into a condition, a change or a doubt.
DOUBTS = """no, not, never, nope, but, though, although, however, unless, only, provided, providing,
    assuming, as long as, so long as, depending, depends, in case, because, otherwise, until, before,
    first, yet, still, wait, hold, hang on, stop, actually, instead, rather, else, other, another,
    different, new, earlier, later, cheaper, better, discount, free, change, move, switch, make, use, put,
    add, update, keep, leave it, forget, skip, undo, reverse, back, maybe, think, sure, right, correct,
    wrong, mistake, mean, happen, happens, fee, fees, charged, penalty, deposit, refund, lose, possible,
    the one, that one, which one, this one, booking, reservation, appointment, today, tomorrow, tonight,
    next, morning, afternoon, evening, my address, my phone, my name, to my, with a, without, cancel,
    cancellation, cancelling, cancelled, should, why, if, remain, reconsider, postpone, decide, told,
    said, says, kidding, joking, disregard, ignore, scratch, abort, nah, once, after you, when i, manager,
    human, agent, complain, pause, my number, under, money"""
NOT_DOUBTS = """or not, or no, me if, know if, check if, wondering if, wonder if, and if, ask if, see if,
    please if, also if, how long before, how long until, how much time before, how much time until,
    how much longer until, how much longer before, set me back, years back, years earlier, out if,
    should i pay, do you think, can i use to"""
# A number before one of these is no new value for the action.
HARMLESS_COUNTS = "star, stars, stop, stops, transfers, layovers, years"
PRONOUNS = "it, that, this"
# Words that end a yes but may equally begin the question: "exactly how much", "confirm what".
RUNS_ON = "confirm, exactly, precisely, sure, is, do"

GO_ON = """go on, continue, keep going, carry on, keep reading, read on, go ahead, more, tell me more,
    some more, the rest, read the rest, tell me the rest, finish, finish it, continue reading, what else,
    and then, next, i am listening, please, i want to hear more, i want to hear the rest,
    i would like to hear more, can you, could you"""
