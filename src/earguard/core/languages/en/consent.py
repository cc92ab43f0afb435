"""The grammar of a yes in English.

A form is a row of slots; `?` makes one optional and `*` repeats it. ACTION, DETAIL and the other slots that
aren't listed here are filled from the question that was asked.
"""

SLOTS = {
    "YES": """yes, yeah, yep, yup, yea, ya, yah, ye, yeh, yeap, yess, aye, sure, sure thing, for sure,
        of course, absolutely, definitely, certainly, most definitely, most certainly, indeed, exactly,
        precisely, totally, affirmative, positive, agreed, confirmed, approved, accepted, correct, perfect,
        great, excellent, awesome, wonderful, fantastic, lovely, brilliant, super, true, deal, bingo,
        spot on, by all means, you bet, you got it, you have got it, you got that right, you got it right,
        you have it right, gladly, with pleasure, without a doubt, no doubt, no problem, why not,
        very well, 100 percent, 100 %, one hundred percent, a hundred percent, roger that, green light,
        be my guest, that is it, that is the one, this is the one, that is the right one, that is a yes,
        it is a yes, the answer is yes, my answer is yes, i said yes, i say yes, i already said yes,
        you have my permission, you have my consent, you have my approval, you have my go ahead,
        i give my consent, that is the plan, that is the idea, fine, good, cool, nice, terrific, splendid,
        marvellous, you betcha, permission granted, yessir, hell yes, hell yeah, heck yes, no objection,
        no objections, i have no objection, i have no objections, that is a go, it is a go,
        you heard right, you heard me right, sure do, yes siree, good to go, that is the one i want,
        on point, si, naturally, obviously, right you are, you have my okay, you have the green light,
        it is the one, that is what i am saying, most assuredly, yeppers, fabulous, superb, amazing, sweet,
        beautiful, outstanding, yas, yeahh, yupp, you nailed it, nailed it, you have it,
        you got it all right, you got everything right, you got that correct, you have that right,
        you have that correct, you have got it right, you have got that right, you have everything right,
        you have it correct, you got it correct, you are good to go, we are good to go, i am in,
        count me in, i am all for it, i am down, sure is, it sure is, right on, right on the money,
        not a problem, that is my plan, i am afraid so, that is a fact, that would be yes,
        that would be a yes, a definite yes, that is a definite yes, i vote yes, that is the truth,
        affirmitive, yesh, yeh yeh, you got me right, you have understood, you understood,
        that is about it, that is the ticket, could not be better, that sums it up, that about sums it up,
        that covers it, that about covers it, just so, quite so, yes again, just what i wanted,
        just what i want, just what i need, exactly what i want, exactly what i wanted,
        exactly what i need, precisely what i want, correctamundo, you have got the right idea,
        you have the right idea""",
    "OKAY": "okay, alright, right, uh huh, mm hmm, mhm, mmhmm, okey dokey, okie dokie",
    "FILLER": """um, umm, uh, uhh, er, erm, ah, oh, well, so, and, then, now, just, please, thanks,
        thank you, thanks a lot, thanks so much, thank you so much, thank you very much, thanks very much,
        many thanks, cheers, sir, ma'am, madam, mate, man, dear, for me, for us, right away, right now,
        straight away, kindly, if you would, if you could, if you please, if you do not mind,
        i appreciate it, appreciate it, much appreciated, that is all, that will be all,
        thanks for your help, thank you for your help, like i said, as i said, thanks a ton,
        thanks a bunch, thanks again, thank you kindly, my friend, buddy, ta, pls, plz, hm, hmm, mm,
        as planned, as discussed, asap, immediately, at once, thanks a million, thanks for that,
        thank you for that, thanks for helping, quickly, thanks for the help, thank you for the help,
        thanks for checking, thanks for confirming, thank you for confirming, thanks for asking,
        thanks for your assistance, thank you for your assistance, thanks for everything, thx, thankyou,
        cheers mate, love, guys, folks, thanks heaps, thanks a lot for your help,
        thank you so much for your help, thanks so much for your help, i appreciate that,
        i appreciate your help, i appreciate the help, i really appreciate it, wow, ooh, ahh, ohh,
        thanks for doing that, thank you for doing that, thanks so much for doing that,
        thanks for your time, thank you for your time, thanks for your patience, thanks for the assistance,
        thank you for helping, thanks for helping me, thank you for helping me, thanks in advance,
        thanks for all your help, thank you for all your help, thanks for all the help,
        thank you for all the help, thanks for being so helpful, thank you for being so helpful,
        thanks very much for your help, thank you very much for your help""",
    "AFTERWORD": """have a nice day, have a good day, from me, it is, that is, i am, that one,
        i can not wait, sorry for the confusion, i am sorry for the confusion, sorry about that,
        thanks for working with me, looking forward to it, i mean it, i said, i told you, i am serious,
        would you, will you, that is all i needed, that is all i need, that is everything,
        that is it for today, exactly that, good job, great job, well done, there you go, there we go,
        nice work, i am excited, i look forward to it, you are the best, that helps, very much, so much,
        i want that, i like it, i love it, i can not wait to go, that should be all, you are great,
        you have been helpful, you have been a great help, they are, you did, you do, you should, you have,
        looks like it, can not wait, i can not wait to do that, i can not wait for it,
        i like the sound of that, all set, we are all set, unfortunately, sadly, i am afraid, i have to,
        we have to, already, for the second time, for the last time, sorry, by all means, when you can,
        whenever you are ready, when you are ready, for sure, then, as soon as you can,
        as soon as possible, no worries, you are awesome, you are amazing, you rock, nice job, good work,
        great work, that is better, finally, this time, you are, that is it, that is all for today,
        on all counts, on every count, about that, about it, all around, all round, all good here,
        i would love to, i would be happy to, i would be glad to, of you, indeed it is, pal, bro, dude,
        boss, that is very kind, that is very kind of you, thanks for the correction, i want to,
        i would like to, thanks for setting it up, thanks for setting that up, thank you for setting it up,
        thank you for setting that up, thanks for arranging it, thank you for your kindness, good enough,
        you got, you made the correction, thanks for fixing it, thanks for fixing that, that it is,
        it sure does, i am grateful, i am thankful, you hit the nail on the head, you have got it all,
        you got it all, that is so, that is my request, those are the details, sounds like it""",
    "ECHO": """i do, i would, i will, we do, we would, you can, you may, it does, i certainly do,
        i sure do, i really do, i definitely do, i absolutely do, i sure am, i certainly would,
        i really would""",
    "THAT": """that, this, it, everything, all, all that, all of that, that all, it all, those, these,
        the details, those details, these details, that information, the information, that one, that plan,
        what you said, all of it, all of this, all this, this all, all the details, all details, details,
        all the information, the info, that info, this information, the plan, that option, that choice,
        all of the details, all of those, all those details, all of those details, all these details,
        your details, everything you said, all you said, all that information, all of the information,
        all the info, every detail""",
    "IS": """is, are, sounds, sound, looks, look, seems, would be, will be, should be, be, seem, appears,
        appears to be, seems to be, looks to be, would sound, does sound, was, is going to be, does look""",
    "SOUNDS": "sounds, sound, looks, seems",
    "VERY": """very, really, all, just, absolutely, exactly, totally, quite, perfectly, completely,
        definitely, indeed, so, certainly, most definitely, entirely, pretty, about, 100 percent,
        more than, super, truly, much, now, simply, precisely, extremely, actually, very much, surely,
        fully, positively, so very, altogether, also, really really""",
    "GOOD": """good, great, fine, perfect, right, correct, okay, alright, excellent, awesome, wonderful,
        fantastic, lovely, brilliant, nice, cool, ideal, accurate, true, confirmed, affirmative,
        acceptable, spot on, helpful, like a plan, like a good plan, a good plan, a good idea, a deal,
        in order, the right information, what i want, what i wanted, what i need, what i said,
        what i asked for, what i would like, what i meant, what we want, what i am looking for,
        what i was looking for, terrific, amazing, super, splendid, what we need, what we wanted,
        what i am after, what i am asking for, what i requested, the one i want, the one i meant,
        the correct one, the right one, good to go, all set, okay to proceed, confirmed to proceed,
        correct to proceed, fine to proceed, appreciated, much appreciated, fabulous, marvellous,
        marvelous, superb, outstanding, swell, neat, sweet, suitable, satisfactory, convenient, agreeable,
        precise, exact, valid, approved, on point, the plan, a great plan, a great idea, a good choice,
        a good one, a good deal, like a great plan, like a good idea, like a great idea, like a deal,
        like fun, fun, the correct information, the right info, the correct info, the right details,
        the correct details, what i had in mind, what i have in mind, what i was thinking, what i needed,
        what i was after, what i asked, what i like, what i prefer, what we are looking for,
        what i was hoping for, how i want it, it, the one, like a winner, the one i need, a great time,
        a good time, like it will work, like it would work, like it will be good, like it would be good,
        like it would be great, like it will be great, a go, what i was hoping to get, what i hoped for,
        what i was wanting, what i wish, what i desire, what i was asking for, what i want to do,
        what i would like to do, what i want to hear, what i want to watch, a big help, a great help,
        like a lot of fun, like what i need, like what i want, the right ones, the correct ones, the ones,
        the one i wanted, the one i asked for, the one i was looking for, the one i would like,
        good enough, to my liking, what i want to go with, what i would like to go with, the way i want it,
        how i wanted it, as requested, as i wanted, as i asked, as i wish, as i requested, my request,
        what i told you, what i am asking, what i expected""",
    "RIGHT": "right, correct",
    "PLAIN_GOOD": "right, correct, good, great, fine, okay, alright, true",
    "YOU_ARE": "you are",
    "WILL": """will, would, should, does, is, all, really, definitely, will definitely, is going to,
        totally, should all, seems to, appears to, ought to, will all""",
    "WORKS": """works, work, suits, suit, suits me, suit me, works out, fits, fits my schedule, work out,
        fits me, suits us, suits my needs, fits my needs, meets my needs, meets my requirements,
        matches my request, fits my plans, suits my plans, checks out, fits the bill,
        meets my expectations, fits my requirements, suits my requirements""",
    "WILL_DO": """that will do, that would do, that will do it, this will do, that should do,
        that should do it, it will do, that will suffice""",
    "WELL": "well, fine, great, perfectly, nicely, good, perfect, okay, wonderfully, best, better, for sure",
    "FOR_ME": """for me, to me, with me, by me, for us, to us, with us, for my schedule, with me too,
        for me too, to me too, for me as well, for my needs, for my plans, for my purposes, for our needs,
        for my trip, with my schedule, on my end, from my side, on my side""",
    "I": "i, we, i do, i hereby",
    "I_AM": "i am, we are",
    "CERTAIN": """sure, certain, positive, happy with that, okay with that, fine with that, good with that,
        down with that, ready, on board, in agreement, good to go, okay with it, fine with it,
        good with it, happy with it, okay with this, fine with this, good with this, cool with that,
        satisfied with that, fine with the details, okay with the details, happy with the details,
        good with everything, fine with everything, fine with all of that, good with all of that,
        okay with all of that, good with those details, fine with those details, okay with those details,
        good with the details, okay with everything, happy with everything, cool with it, confirming,
        confirming that, confirming it""",
    "AGREE": """agree, accept, approve, consent, authorize, authorise, like that, would like that,
        would love that, would appreciate that, would appreciate it, can confirm, agree with that,
        agree to that, love that, like the sound of that, approve of""",
    "CONFIRM": "confirm",
    "LET_US": """please, just, let us, you can, you may, go ahead and, go on and, feel free to, i want to,
        i do want to, i want you to, i would like to, i would like you to, i need to, i need you to,
        we want to, we would like to, i wish to, i am ready to, i would love to, i said,
        i am sure i want to, i confirm i want to, do, i really want to, i definitely want to,
        i still want to, i would like to go ahead and, we can, we need to, you should, happy to,
        i am happy to, i authorize you to, i authorise you to, i confirm that i want to,
        i am asking you to, you have my permission to, it is okay to, it is fine to, okay to, go,
        start to, you may now, you can now, i would like for you to""",
    "CAN_YOU": "can you, could you, would you",
    "PROCEED": """go ahead, go right ahead, go for it, go on, proceed, continue, carry on, do it, do that,
        do this, do so, please do, make it so, make it happen, get it done, go through with it,
        go with that, put it through, let us go, get on with it, proceed further, finalize it, finalise it,
        process it, submit it, do exactly that, do just that, do what you said, do as you said,
        do the needful, take care of it, sort it out, push it through, fire away, go straight ahead,
        move forward, move ahead, go forward, finish it up, wrap it up, run it, let it go through,
        put that through, see to it, get that done, handle it, take care of that, make that happen,
        go on ahead, go right on ahead, go with it, go with this, roll with that, roll with it,
        go for that, go with that one, go with this one""",
    "WITH": "with",
    "IT": """it, that, this, that one, this one, the same, those details, the details, these details,
        all the details""",
    "IT_ALL": "it all",
    "WANT": "i want, i would like, i need, we want, we would like, i do want",
    "TO_BE": "to be",
    "MAY_BE": "can be, should be, needs to be",
    "BETTER": "better, much better",
    "SATISFIED": "fine, good, great, okay, alright, perfect, confirmed",
    "NOTED": """i understand, understood, i know, i see, got it, i get it, no worries, sorry, i think so,
        i think that is right, i am aware, that is a shame, why not, i heard you, fair enough""",
    "SORRY": "sorry, i mean, i meant, i said",
    "CARRY_OUT": "process, complete, finalize, finalise, do, submit, put through, confirm, make",
    "CONTENT_WITH": "okay with, fine with, happy with, okay with the, fine with the, happy with the",
    "SUBJECT": """that, this, it, everything, all, all that, that all, it all, all of that, all of it,
        the details, those details, the information, that information, the time, the date, that time,
        that date, the date and time, the schedule, the plan, that flight, the flight, that bus,
        that hotel, that car, that place, that song, that movie, that table, that room, all the details,
        all the details you gave, the details you gave, all the information, your information, those,
        these, they, that day, all those details, all of those details, all these details, your details,
        everything you said, all you said, all that information, all of the information, all the info,
        every detail, that info, the info, those times, what you said, all of this, this all, all this,
        this information""",
    "MODAL": "will, would, should, does, really, definitely, all, certainly, is going to, is",
    "ARTICLE": "a, an, the, like a, like an, like the",
    "PRAISE": """good, great, fine, perfect, perfectly, right, correct, correctly, excellent, wonderful,
        ideal, accurate, exact, awesome, fantastic, nice, best""",
    "PRAISED": """one, plan, idea, choice, option, time, date, day, information, info, details, fit, deal,
        song, movie, place, device, date and time, time and date, day and time""",
    "YOU": "you, you have",
    "GOT": "got, heard, understood, heard me, understood me",
    "OBJECT": """it, that, everything, it all, the details, all the details, every detail, all of it,
        all that, all of that, this, them, them all, the information, all the information, all the info,
        my details""",
    "I_THINK": "i think, i believe, i think that, i would say, i feel",
    "GET": "get, have",
    "THAT_IS": "that is, it is, that is the one",
    "FAREWELL": "bye, goodbye, bye bye",
    "OUTRIGHT": "yes, yeah, yep, yup, correct, confirm, confirmed, go ahead, do it, please do",
    "AWAY": "away",
    "GLUE": """is, are, will, would, should, does, do, be, have, has, got, get, seems, seem, sounds, sound,
        looks, look, appears, to, for, with, me, us, my, our, a, an, the, all, it, that, this, everything,
        every, like, very, really, just, so, quite, pretty, absolutely, exactly, definitely, totally,
        indeed, and, out, of, going, what, i, we, one, plan, plans, schedule, needs, detail, details,
        information, info, idea, choice, option, am, can, now, most, much, those, these, here, ones, on,
        lot, a lot of, counts, big""",
    "APPROVING": """good, great, fine, perfect, perfectly, correct, correctly, right, excellent, wonderful,
        wonderfully, ideal, accurate, awesome, fantastic, nice, nicely, lovely, works, work, suits, suit,
        fits, fit, love, happy, glad, pleased, satisfied, excited, agree, approve, confirmed, okay,
        alright, acceptable, matches, appreciate, helpful, fun, a big help, a great help, cool, terrific,
        super, brilliant, amazing, splendid""",
    "SPEAKING_OF": "that, this, it, everything, all, those, these, i, we, you",
    "FITTING": "works, suits me, fits my schedule, fits my plans, suits my schedule",
    "YOU_HAVE": "you have",
    "GLOWING": "perfect, great, excellent, ideal, wonderful",
    "IT_IS": "that is, it is, everything is, all is, that is all, it is all",
    "BEARABLE": "okay, alright",
    "NO_NEED": "it is fine, everything is fine, it is all good",
    "CONTENTED": "good, fine, okay, alright, all set, all good",
    "NO_MATTER": "no problem, not a problem, all good",
    "KEEN": """i can not wait, can not wait, looking forward to it, i look forward to it, i am excited,
        i like it, i love it, i am in, count me in""",
}

YES_FORMS = (
    "I_THINK SUBJECT IS VERY* GLOWING FOR_ME?",
    "I_THINK SUBJECT WILL? WORKS VERY* WELL? FOR_ME?",
    "YOU_HAVE OBJECT VERY* PRAISE",
    "DETAIL DETAIL* PAUSE? OUTRIGHT",
    "YES",
    "THAT IS IS? VERY* GOOD FOR_ME?",
    "SUBJECT IS VERY* GOOD FOR_ME?",
    "SUBJECT WILL? WORKS VERY* WELL? FOR_ME?",
    "SOUNDS VERY* GOOD FOR_ME?",
    "VERY VERY* PLAIN_GOOD",
    "PLAIN_GOOD FOR_ME",
    "YOU_ARE VERY* RIGHT",
    "THAT? WILL? WORKS VERY* WELL? FOR_ME",
    "THAT IS? WILL? WORKS VERY* WELL?",
    "WORKS VERY* WELL",
    "YOU GOT OBJECT? VERY* PRAISE",
    "WILL_DO WELL? FOR_ME?",
    "I_AM VERY* CERTAIN",
    "I? VERY* AGREE IT?",
    "I CONFIRM IT?",
    "I? CONFIRM IT_ALL",
    "LET_US* CONFIRM IT?",
    "I CONFIRM DETERMINER? ACTION_NOUN",
    "I_AM CONTENT_WITH ACTION_NOUN",
    "LET_US* PROCEED",
    "NOTED PAUSE? LET_US* PROCEED",
    "SORRY PAUSE? YES",
    "VERY VERY* CERTAIN",
    "LET_US* PROCEED WITH IT",
    "LET_US* PROCEED WITH DETERMINER? ACTION_NOUN DETAIL*",
    "ECHO",
)
RESTATING_FORMS = (
    "ACTION AWAY",
    "LET_US* ACTION IT? DETAIL*",
    "NOTED PAUSE? LET_US* ACTION IT? DETAIL*",
    "LET_US* CARRY_OUT DETERMINER? ACTION_NOUN DETAIL*",
    "LET_US* GET IT? DETAIL* ACTION_DONE",
    "WANT IT? DETAIL* TO_BE? ACTION_DONE",
    "IT MAY_BE ACTION_DONE",
)
# A yes when said alone, but also how people begin a sentence about something else.
WEAK_FORMS = ("VERY* OKAY",)
NEUTRAL_FORMS = ("FILLER",)
AFTER_YES_FORMS = (
    "LET_US* PROCEED WITH DETAIL DETAIL*",
    "FAREWELL",
    "SPEAKING_OF GLUE* APPROVING GLUE*",
    "FITTING WELL? FOR_ME?",
    "SEE_YOU DETAIL*",
    "AFTERWORD",
    "REASON",
    "IS? VERY* PRAISE FOR_ME?",
    "I_THINK? SUBJECT MODAL* IS? VERY* ARTICLE? VERY* PRAISE PRAISED? FOR_ME?",
    "I_THINK? SUBJECT MODAL* WORKS VERY* WELL? FOR_ME?",
    "IS VERY* GOOD FOR_ME?",
    "THAT? IS BETTER",
    "THAT_IS? DETAIL DETAIL*",
    "CAN_YOU LET_US* ACTION IT? DETAIL*",
    "CAN_YOU LET_US* PROCEED",
)
# "Confirm the booking" may mean "keep it" when the question was whether to cancel it.
KEEPING_FORMS = ("CONFIRM DETAIL", "AGREE DETAIL", "PROCEED WITH? DETAIL")
# So may "the booking is fine".
CONTENT_FORMS = ("DETAIL IS VERY* SATISFIED",)
# These follow a yes to making something, and object to undoing it.
OBJECTING_FORMS = ("KEEN",)
# These may put another number in place of the one asked, which only the question can tell.
CORRECTING_FORMS = ("THAT_IS DETAIL* NUMBER DETAIL*",)
# Polite ways to decline, when the rest of the answer is only padding.
DECLINING_FORMS = (
    "IT_IS VERY* BEARABLE",
    "NO_NEED",
    "I_AM VERY* CONTENTED",
    "OUTRIGHT PAUSE? I_AM VERY* CONTENTED",
)
PADDING_FORMS = ("FILLER", "OKAY", "AFTERWORD", "FAREWELL", "NO_MATTER")

# Whole answers that are made of yes words but are often not meant as one.
AMBIGUOUS = """yeah right, that is okay, it is okay, it is fine, that is alright, it is alright,
    it is all good, oh great, okay bye, alright bye, good bye, okay goodbye, right now, i will, i would,
    all good, right away, that is okay now, correct that, correct this, oh right, ah right, oh good,
    everything is fine, everything is okay, everything is good, i will cancel it, i will cancel,
    i will do it, i will do that, oh great just great, great just great, just great, right right"""
# These of them are meant as a yes when the caller goes on to ask for the address.
MEANT_BEFORE_A_REQUEST = """yeah right, all good, it is all good, everything is fine, everything is okay,
    everything is good, oh great, oh good"""
NEVER = """uh uh, correct the, correct my, correct our, for now, please go on, go on please,
    cancel cancel that"""
UNFINISHED = """and, so, just, well, um, umm, uh, uhh, er, erm, the, a, an, my, to, for, from, at, on,
    with, of, hm, hmm, mm"""
FINISHED = """works well, work well, me well, very well, pretty well, do so, go on, carry on, spot on,
    looking for, asked for, it so, mm hmm, right on, afraid so, love to, have to, want to, like to"""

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
    "buy": "get, take",
    "play": "start, start playing, put on, hear",
}
# Words that follow a yes to a booking, and a no to cancelling one.
MEETINGS = """see you, see you then, see you there, see you soon, i will be there, we will be there,
    i will see you, i will see you then"""
# What a restatement may add when something is paid or sent.
HANDED_OVER = "money, payment, transfer, amount, funds, cash, her, him, them, over"
REASONS_TO_CANCEL = """i do not need it, i do not need it anymore, i do not need it any more,
    i no longer need it, i will not need it, i can not make it, we can not make it, i can not come,
    i will not be coming, i can not make it anymore, my plans changed, my plans have changed,
    something came up, i will not be needing it, i want it gone, i do not want it anymore,
    we do not need it, i can not go, i will not be there, i can not be there, i am not coming,
    plans changed"""

# Small words that a restatement may add to the question's own.
# A typed word that is one letter off one of these is read as it, unless it is a word itself.
OFTEN_MISTYPED = """correct, perfect, please, sounds, thanks, confirm, confirmed, exactly, absolutely,
    definitely, alright, right, great, excellent, awesome, wonderful, proceed, everything, address, number,
    phone, contact, their, average, rating, restaurant, airport, airline, arrive, station, price,
    expensive, location, furnished, allowed, alcohol, cuisine, released, album, artist, genre, would,
    could, which, ahead, details, information, reservation, appointment, telephone, located, flight,
    ticket, vegetarian, destination, arrival, departure, director, transfers, refundable, cosmetic, unisex,
    certainly, fantastic, provide"""
NOT_TYPOS = """corrects, prefect, pleased, pleas, sound, thank, thinks, tanks, conform, confirms, confined,
    rights, greet, greed, grate, proceeds, numbers, phones, phony, prone, contract, contacts, content,
    theirs, tier, ratings, raging, racing, raving, raring, arrived, arrives, stating, prices, priced,
    pricey, pride, prize, prime, prince, prick, release, releases, relapsed, gene, world, wound, cold,
    cloud, witch, winch, greta, pryce, detail, reservations, appointments, telephones, locate, locates,
    flights, fight, fright, tickets, ticked, destinations, arrivals, directors, directory, transfer,
    cosmetics, provided, provides, provider, prove, locations, restaurants, airports, airlines, stations,
    albums, artists, genres"""
DEFINITE = "the, that, this, my, our, those, these"
OWNED = "my, our"
CURRENCIES = {"$": "dollar, usd", "€": "euro, eur", "£": "pound, gbp", "¥": "yuan, yen, cny, rmb, jpy"}
# Said after a number, each word on the right is the unit on the left.
SAME_UNITS = {"dollars": "dollar, bucks", "pounds": "pound, quid", "euros": "euro"}
CURRENCY_UNITS = "dollars, pounds, euros"
MINUS = "minus, negative"
LINKS = "for, at, on, in, of, with, to, from, and"
# Words that give the next value its role, so that "from savings" is not "to savings".
ROLES = "from, to, for, at"
AND = "and"
ALSO = "and, also, plus"
SOURCE_ROLES = "from"
RECIPIENT_ROLES = "to"
# Words besides ROLES after which a name is not the one who acts.
GOVERNING = "with"
# What is paid or sent, which may come before the verb although a party may not.
SENT_THINGS = "rent, bill, invoice"
OTHER_PEOPLE = "her, him, them"
TO_THE_CALLER = "pay me, send me"
# Verbs of payment whose object is the one who pays.
COLLECTING = "charge"
QUESTION_FRAME = """shall i, should i, do you want, would you like, me to, are you sure,
    please say yes or no, just to be sure, is that right, is that correct, not, no, or, can, could, may,
    be, is, are, will, would, do, does, there, what, how, when, if, but, keep, you, i, only"""

ASIDE_LEADS = """also, by the way, one more thing, one other thing, oh, just, please, so, plus, after that,
    thanks, thank you, lastly, now, then, um, uh, okay, kindly, additionally, besides, finally, well, hey,
    quick question, one question, one last thing, out of curiosity, just curious, btw, pls, thanks a lot,
    thank you very much, thanks so much, thank you so much, again, too, as well, if possible, if you can,
    if you could, one other question, another question, another thing, one more question,
    i have a question, a few questions, a couple of questions, last thing, last question, in addition,
    while you are at it, just wondering, exactly, for me, before i forget, just in case, i forgot to ask,
    i meant to ask, i almost forgot, just so i know, for my records, in case i get lost, in case i need it,
    in case i need to call, in case i need to call them, so i can call them, so i can call, so i know,
    in case i need to reach them, in case i need to contact them, in case i have questions,
    so i can contact them, so i can reach them, so that i can call them, by chance, by any chance,
    for reference, for my reference, for future reference, on that one, for that one,
    if they have one, if there is one, if you have one, in case i need to reach out, when you get a chance"""
ASIDE_OPENERS = """what, where, when, which, who, whose, how, at what, at which, in what, in which,
    from what, from which, to which, on what, on which, by what, is, are, do, does, did, was, will,
    would there, would it, would they, has, have they, can they, can we bring, whether, any chance,
    any idea, i wonder, i was wondering, i am wondering, i am curious, can i bring, could i bring,
    may i bring, shall i bring, can i take my, can i take a pet, can i carry, shall i carry, can i buy,
    can i enjoy, can i call, can i reach, can i contact, am i allowed, am i able to bring, can i smoke,
    can i drink, can i sit outside, can i sit outdoors, can i do laundry, can i do my laundry,
    can i wash, can i park, can i order, can i stay with, can i get a drink,
    am i able to take, can pets, can dogs,
    can my dog, can my cat, can we take, to what, from where, for what, for which, have you got, would the,
    may i know, can one, can people, can guests, can you smoke, could they, should i bring, around what,
    approximately how, about how, roughly how, on average, by when, by whom"""
QUESTION_WORDS = """what, where, when, which, who, how much, how long, how many, how far, how expensive,
    at what, at which, from what, from which, in what, in which"""
AROUND_FACTS = """the, a, their, his, her, its, and, of, for, about, number, info, information, details,
    there, also, exact, full, street, best, good"""
# A request is a verb from ENQUIRING or FETCHING, perhaps after one of these.
REQUEST_OPENERS = """can you, could you, would you, will you, can u, would you mind, would you be able to,
    can i, could i, may i, might i, shall i, can we, could we, am i able to, would i be able to,
    am i allowed to, i would like to, i would love to, i want to, i wanted to, i need to, i wish to,
    i would like you to, i need you to, i want you to, let me, is it possible to, would it be possible to,
    i will need to, i have to, i am going to need to, do you mind, i would also like to, i just want to,
    i just need to, we need to, we want to, we would like to, i am curious to, i would be glad to,
    i would be happy to, it would be nice to, it would be great to, it would be helpful to,
    i am wanting to, i have got to, could u, can you possibly, could you possibly, are you able to,
    will you be able to, is there a way to, need to, want to, would like to, i was hoping to, i hope to,
    i am hoping to, i should, i ought to, do you think you could, i was hoping you could, i hope you can,
    it would help to, i am hoping you can, would you be kind enough to, would you be so kind as to"""
ENQUIRING = """tell me, tell us, telling me, let me know, let us know, inform me, remind me, know, ask,
    find out, check if, check whether, see if, confirm if, confirm whether, advise, do you know,
    do you happen to know, wonder, wondering, learn, enlighten me, fill me in"""
FETCHING = """give me, giving me, get, have, need, find, look up, provide, share, forward, show me,
    send me, text me, fetch, list, see, hear, i need, i want, i would like, i will need, i would need,
    i would love, give their, give the, help me with, i would appreciate, i am interested in, repeat,
    i could use, look for, pull up, grab, send, give, get me, find me, supply, locate, obtain, mention,
    specify, state, read me, i require, i still need, i just need, all i need is, i would also like,
    we need, i am looking for, search for, pass along, pass on, check for, check on"""
# A remark with one of these may explain a request: "What's their number? I might call them."
CONTACTING = """call them, contact them, reach them, phone them, ring them, give them a call, get in touch,
    find it, find the place, find them, get there, write it down, familiar with the area"""
FACTS = """address, adress, phone, telephone, contact, number for, number to, number of, their number,
    his number, her number, the number, digits, website, directions, rating, review, name, genre, hours,
    location, specialty, speciality, duration, arrival time, departure time, venue, zip code, postcode,
    amenities, cuisine, artist, album, airline"""
# A question about one of these is about the business, not about the action.
THIRD_PARTIES = """they, their, he, his, she, her, place, restaurant, hotel, house, apartment, property,
    salon, stylist, doctor, dentist, therapist, clinic, office, flight, plane, bus, train, trip, journey,
    cab, taxi, ride, driver, car, vehicle, song, track, movie, film, event, concert, game, match"""
# What an unrelated question is about. A question on anything else may be a doubt, so it is no yes.
ASIDE_TOPICS = """located, situated, where, city, street, open, close, parking, park, rated, star, unisex,
    music, band, alcohol, liquor, drink, serve, menu, food, cuisine, vegetarian, seating, wifi, internet,
    laundry, pool, breakfast, smoking, furnished, pet, dog, cat, wheelchair, airport, airline, terminal,
    station, arrive, arrival, depart, departure, leave from, take off, land, stops, layover, transfers,
    luggage, baggage, album, artist, singer, sing, year, released, come out, director, directed, direct,
    actor, venue, start, begin, model, what car, which car, how long, how far, weather, bring,
    flight leave, bus leave, train leave, how soon, how much time, be here, get here, get there, eta,
    cosmetic, services, entertainment, call them, reach them, wine, beer, outdoor, amenities, gym, runtime,
    cast, language, what sort, dress code, accessible, vegan, takeoff, landing, flight time, fly, bedroom,
    bathroom, what number can, which number can, at what number, what kind, what type, which type,
    the type, the kind, addres, whereabouts, area, neighborhood, neighbourhood, score, booze, cocktail,
    bar, live, dish, animal, furniture, unfurnished, washer, washing, smoke, nonstop, direct flight,
    destination, origin, get in, take place, held, sang, sung, performer, performs, release, specialize,
    specialise, men and women, how many minutes, travel time, ride time, what time does, what time will,
    what time do, when does, reach, how big, how old, how good, how high, amenity, facility, average,
    a number, is it by, was it made, arrive back, be back, what make, what number should, what number do,
    when will i get back, when do i get back, wait time, garage, garden, yard, elevator, balcony,
    subtitles, what time is, nonsmoking, patio, outside seating, beverages, allergies, kid friendly,
    family friendly, gate, platform, carrier, length, plot, starring, stars in, sit outside,
    composer, style, type of,
    kind of, sort of, approximate wait, estimated wait, expected wait, is this by, is that by"""
PRICE_TOPICS = """how much, price, priced, pricey, cost, costly, expensive, total, fare, rate, refundable,
    rent, pricing, priciness, affordable, cheap, inexpensive, pay, charge, bill, set me back, run me, owe,
    amount, damage, come to, comes to, come out to, budget, economical, moderate, pricy, nightly,
    per night"""
# Any of these turns a question into a condition, a change or a doubt.
DOUBTS = """no, not, never, nope, but, though, although, however, unless, only, provided, providing,
    assuming, as long as, so long as, depending, depends, in case, because, otherwise, until, before,
    first, yet, wait, hold, hang on, stop, instead, rather, else, other, another, different, earlier,
    later, cheaper, better, discount, free, change, move, switch, put, add, update, keep, leave it, forget,
    skip, undo, reverse, maybe, sure, right, correct, wrong, mistake, mean, happens, fee, fees, charged,
    penalty, deposit, refund, lose, the one, that one, which one, this one, today, tomorrow, tonight, next,
    morning, afternoon, evening, my address, my phone, my name, to my, without, cancel, cancellation,
    cancelling, cancelled, why, if, remain, reconsider, postpone, decide, told, said, says, kidding,
    joking, disregard, ignore, scratch, abort, nah, once, after you, when i, manager, human, agent,
    complain, pause, my number, under, refunded, refunds, changed, moved, upset, how about, what about,
    charge me, know about this, know about it, is that the, is this the, nearby, closer, bigger, smaller,
    larger, lower, higher, off the, the cheap, a cheap, cheapest, mind waiting, late, must, available,
    availability, spare, left, vacant, option, options, upgrade, necessary, mondays, tuesdays, wednesdays,
    thursdays, fridays, saturdays, sundays, weekend, weekends, weekdays, mornings, afternoons, evenings"""
# These do too, except in a separate question about a listed topic.
FAINT_DOUBTS = """back, still, make, think, use, should, actually, happen, possible, new, down, money,
    with a, booking, reservation, appointment"""
NOT_DOUBTS = """or not, or no, me if, know if, check if, wondering if, wonder if, ask if, see if,
    how long before, how long until, how much time before, how much time until, how much longer until,
    how much longer before, set me back, years back, years earlier, out if, should i pay, do you think,
    can i use to, non stop, make and model, before it arrives, until it arrives, number to use,
    flight back, tell if, curious if, idea if, reservation cost, booking cost, cost of the reservation,
    cost for the reservation, price of the reservation, total for the reservation, and if, if you have it,
    if you know, possible to get the, possible to know, possible to bring, free wifi, free parking,
    wifi free, next flight, first flight, happen to know, happen to have, make of, should i call,
    should i go, should i dial, the right address, out of 5, out of 10, how much money, arrive back,
    be back, what make, the make, the wait, wait time, have to wait, need to wait, long will i wait,
    i can use, new song, for the appointment, for the reservation, for the booking, of the appointment,
    of the reservation, appointment located, 1 night, 1 ticket, i could use, when will i get back,
    when do i get back, still need, or something, what about their, what about the address,
    what about the phone, how about their, how about the address, how about the phone,
    cost for that reservation, cost of that reservation, cost of this reservation, cost of the booking,
    cost for the booking, reservation going to cost, reservation will cost, to use to, right number,
    correct address, free internet, next song, think it will cost, think it will take, should i expect,
    should it take, 1 stop, do you think you could, do you happen to, i should know, parking available,
    wifi available, internet available, alcohol available, music available, laundry available,
    vegetarian options, vegan options, vegetarian option, seating available, service available,
    services available, approximate wait, estimated wait, expected wait, not familiar with the area,
    next onward flight, next return flight, what about the rating, how about the rating,
    what about the contact, how about the contact, what about the location, how about the location"""
# A number before one of these is no new value for the action.
HARMLESS_COUNTS = "star, stars, stop, stops, transfers, layovers, years"
# Nor is one after these.
HARMLESS_LABELS = "year, released in, come out in, came out in"
# A question with one of these may be about the action or the call itself.
PEOPLE = "i, me, my, we, us, our, you, your, this, that, it"
PRONOUNS = "it, that, this"
# Words that end a yes but may equally begin the question: "exactly how much", "confirm what".
RUNS_ON = "confirm, exactly, precisely, sure, is, do"

GO_ON = """go on, continue, keep going, carry on, keep reading, read on, go ahead, more, tell me more,
    some more, the rest, read the rest, tell me the rest, finish, finish it, continue reading, what else,
    and then, next, i am listening, please, i want to hear more, i want to hear the rest,
    i would like to hear more, can you, could you"""
