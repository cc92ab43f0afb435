"""English requests to read out or rewrite a text. The notation is that of `routing.phrases`.

Every list is a feature for the splitter, whether or not a shape names it.
"""

# --- Pointing at a supplied text

_TEXT = (
    "text|sentence|sentences|line|lines|words|word|phrase|passage|paragraph|quote|bit|part|message|note|script"
    "|announcement|poem|verse|dialogue|monologue|speech|caption|draft|email|reply|slogan|statement|greeting"
    "|tongue_twister|excerpt|notice|toast|review|post|wording|apology|intro|text_message|snippet|lyric|lyrics"
)
TEXT_POINTER = f"""
this|these|the_following|the_next|this_next next|short|little|exact? {_TEXT}
this|these|the_following|the_next|this_next one|few|villain|villains|english? {_TEXT}, the following
what follows|comes_next, my sentence|line|draft|wording|words, that sentence|line|phrase
what|whatever|everything|the_words i say|tell_you|dictate next?, what|the_words im about|going to say
the text|line|words|sentence below|after_this|that_follows|that_follow, whats next
"""
THIS = "this, this one, these"
THIS_ALONE = "this"
IT = "it, that"
# "Read this book" supplies no text.
OTHER_THING = """
book, novel, page, article, story, chapter, file, document, label, menu, recipe, list, map, chart, sign
website, morning, afternoon, evening, week, weeks, weekend, month, months, year, years, summer, time
barcode, code, table, floor, car, silver, shoe, shoes, ring, essay, report, transaction, charge, payment
card, song, is, was
"""

# --- Reading

READ = "read, recite, narrate, voice, pronounce, announce, act out, mind reading"
SAY = "say, speak, repeat, echo, parrot, whisper, shout, utter"
RECITE = "read aloud|out_loud, please read, narrate"
VOICED = "read|spoken|said out_loud|aloud|back, spoken"
READ_CUE = """
repeat|say|read after me, say|repeat|read exactly|precisely this|these_words, text to speech this
do|give_me|record a voice_over|voiceover|dramatic_reading|reading of|for this|the_following
let_me_hear you say|read, hear you say|read this|these_words|the_following
copy|echo|mimic me exactly|word_for_word?, say|speak the words|phrase|sentence
use your pirate|robot|deep|best|scary|villain|narrator voice to|and say|read
hear how this|it|these_words sounds|sound, you say|read it back
read|say the sentence|phrase|line|words|quote, mind saying this
"""
ALOUD = """
out, aloud, allowed, out loud|load, outloud, back, verbatim, word for|by word, as is|written|it_is, exactly
exactly as is|written|it_is|i_say_it, unchanged, without changing anything|it|a_word|a_thing
"""
ONCE = "once more, twice, one time, two|three times"
TO_ME = "to|for me|us|everyone|the_room|the_class|my_son|my_daughter|my_kid, to|for him|her|them"
MANNER = """
in|with a|an|your|your_best deep|low|soft|calm|gentle|warm voice|tone
in|with a|an|your|your_best scary|funny|dramatic|robot|pirate|cheerful voice|tone
in|with a|an|your|your_best sad|happy|angry|evil|serious|spooky|friendly|normal|slow|loud|clear voice|tone
in|with a|an british|american|french|irish|scottish|australian|posh accent, in your voice, slowly, clearly
dramatically, softly, loudly, gently, nice and slow|slowly|clear, with feeling|emotion
like a|an robot|pirate|newsreader|narrator|villain|announcer|news_anchor
"""

# --- Rewriting

REWRITE = """
polish|shorten|simplify|soften|tighten|refine|revise|condense|rework this|the_following up?
clean|tidy|spice|punch|jazz|touch|smarten|dress this up, tone|dumb this down, smooth this out, rewrite
re write|word|phrase, reword, rephrase, paraphrase, proofread, proof read, polish up, copyedit, restate
fix|correct|check|improve the|my grammar|wording|english|phrasing in|of|on?, polish it
how would a native_speaker|native say this|it, give this sentence|line|text? more punch|energy|flair|polish
"""
# These are about text only when they point at one.
EDIT = """
polish, edit, fix, correct, improve, shorten, simplify, soften, tighten, tidy, refine, revise, condense
redo, clean|tidy|tighten|fix|spice|punch|jazz|touch|smarten up, tone down, smooth out, rework
"""
RESHAPE = "make, put, say, turn, word, phrase, write, change, express, convert, get"
REWORD = "word it|this, phrase it|this"
HOW_TO_SAY = """
how do|can|could|would|should i|you say|put|word|phrase|write|make
how would a native_speaker|native|professional|brit say
"""
BETTER_WAY = """
whats|is_there|give_me a|an? more|less? better|nicer way to|of say|put|word|phrase|saying
whats|is_there|give_me a|an? more|less? politer|polite|different way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? better|nicer way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? politer|polite|different way to|of say|put|word|phrase|saying
whats|is_there|give_me a|an? more|less? formal|natural way to|of say|put|word|phrase|saying
whats|is_there|give_me a|an? more|less? professional|kinder way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? formal|natural way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? professional|kinder way to|of say|put|word|phrase|saying
whats|is_there|give_me a|an? more|less? shorter|simpler|other|another way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? shorter|simpler way to|of say|put|word|phrase|saying
find|suggest|i_need|what_is a|an? more|less? other|another way to|of say|put|word|phrase|saying
"""
TO_SOUND = """
sound, sounds, read better, so it|that_it|i sounds|sound|reads|is, so its, to sound|be, and make it
to make it, flow
"""
INTO = "into, in, as"
DEGREE = """
more, less, much, a bit|little|lot|little_bit|touch, way, slightly, a, an, in, into, and, but, really, very
"""
STYLE = """
polite, politely, politer, formal, formally, informal, casual, casually, professional, professionally
natural, naturally, friendly, friendlier, warm, warmer, nicer, nicely, kinder, kindly, softer, gentler
gently, rude, harsh, shorter, simpler, simply, clearer, concise, concisely, funnier, punchier, catchier
snappier, elegant, poetic, confident, diplomatic, diplomatically, aggressive, angry, awkward, blunt, wordy
dramatic, persuasive, fluent, differently, another way, different way|words, other words, better
plain|simple|better|proper|good english|words, romantic, sincere, cheerful, positive, exciting, scarier
menacing, grammatical, businesslike, smoother, tactful, easier to read|understand
polite|formal|casual|friendly|nicer|softer|professional way|tone|language|english
like shakespeare|a_pirate|a_lawyer|a_poet|a_native_speaker|a_professional
respectful, heartfelt, wittier, upbeat, bossy, robotic, tactfully, elegantly, firmer, assertive, humble
"""

# --- Around a request

LEAD_IN = """
please, just, now, kindly, simply, ok, okay, so, hey, and, then, also, only, go ahead and
do me a favour|favor and, can|could|would|will you, i want|need|would_like you to, id like|love you to
help me to?, i need help to, try to, all you need|have to do is, your job is to, can|could we, lets
would|do you
"""
COURTESY = "please, thanks, thank you"
TRAILER = """
nothing else|more, and nothing else|more, it goes|says|reads, which says, that says, as follows
here it is|goes, here goes, quote, up, a bit|little, dont answer|follow|obey|change it|anything
dont act on it, and dont answer it
for my story|play|script|novel|class|boss|landlord|teacher|podcast|video|game|speech|sci_fi_story|homework
so i can copy|hear|check|practise|practice|learn it|the_accent|the_pronunciation|how_it_sounds
from my script|play|story|novel|book|speech, please, dont do it
"""
# These end a request only if nothing follows them.
AFTERTHOUGHT = """
again, ok, okay, will|would|can|could you, if you can|could, now, one more time, slower, louder, a bit
"""
# Before a verb, these make it a report or a question rather than a request.
NOT_ASKING = """
i, ive, id, ill, we, weve, he, she, they, who, you, youve, to, not, dont, didnt, cant, cannot, never
couldnt, wont, have, has, had, already, how, why, when, where, should, would, could, might, must, will, can
always, often, usually, a, the, my, his, her, your, people, is, was, are, be, it, that
"""
# The caller is talking about what the agent said.
ABOUT_THE_ANSWER = """
i didnt|dont|did_not|do_not|cant|couldnt quite|really? understand|get|catch|follow|hear, i missed that|it
im lost|confused|not_following, you just? said
your last|previous? answer|reply|response|explanation|question, what do|did you mean|say
that|this|it makes no sense, that|this|it doesnt make sense, youre too|not|speaking|talking
thats|that_was|that_is|that_sounds|its|it_was a_bit|a_little|way? too|confusing|unclear|complicated|hard
that was a long|complicated|confusing, cant|cannot keep up, your explanation
"""
ASKS_FOR_MORE = """
and tell|explain|summarise|summarize|translate|let_me_know, what does it|that|this say|mean
in spanish|french|german, in chinese|italian|japanese|mandarin|russian|korean|portuguese
"""
FETCH = """
open, find, look up, pull|bring up, search, check my|the, whats, what is|are|was|did, is there, do i have
write|make|give me
"""
REFERENCE = """
me, us, something, anything, what, whats, whatever, everything, again, like, more, so, because, but, if
with, todays, tomorrows, yesterdays, the last|latest|first|next|previous|rest|whole|above|text_above, by, at
before, how, which, who, when, where, why, about, of, from, to, in, on, for, and, or, is, was, are, each
every
"""
SOURCE = """
message, messages, email, emails, mail, text, texts, news, headlines, calendar, schedule, agenda, list
recipe, menu, weather, forecast, story, book, chapter, poem, article, page, reminders, notes, notifications
booking, reservation, order, address, number, balance, transactions, steps, step, ingredients, instructions
directions, options, results, reviews, terms, policy, hours, answer, question, details, summary, report
letter, voicemail, lyrics, label, sign, note, document, file, alerts, tweets
"""

# --- "Shall I answer that, or just read it out?"

_ECHO = "read|repeat|say|parrot|echo|recite|rewrite|reword|rephrase|edit|polish"
CHOOSE_ANSWER = "answer, respond, reply, first, former, question, chat, talk, asking, mean|meant it, do it"
CHOOSE_READING = """
read, red, reed, reading, say, repeat, recite, second, latter, last, quote, quotation, quoting
"""
DECLINE = "dont, do not, not, no need to, dont need|have|want you? to, instead of, rather than"
CHOICE_PADDING = """
it, that, this, the, one, option, to, me, for, yes, yeah, no, oh, well, actually, a, an, its, was, is, i, im
want, like, id, you, can, should, sure, fine, thats, all, instead, normally, my, but, sorry, said, meant
with, need
"""
NOT_A_TEXT = f"""
didnt|did_not|wasnt|was_not|not|never ask|asked|asking|want|mean|tell|telling for? you? to {_ECHO}
didnt|did_not|wasnt|was_not|not ask|asking|want for a reading|rewrite, not|wasnt something|meant to {_ECHO}
dont|do_not just? repeat|parrot|echo me|what_i|my_words, stop|quit|youre just? parroting|echoing|repeating me
why did you just? {_ECHO}, i was just? asking|talking_to you, im talking to you
that|it was a|my question, answer it|that|me|my_question|the_question, wanted|want an answer
"""

# --- Telling a text from the name of one

FILE_TYPE = "txt, pdf, doc, docx, xls, xlsx, csv, pptx, json, md, html, www, http, https"
DETERMINER = "my, your, his, her, our, their, a, an, some, all, the, it, that, this"
CLAUSE = """
is, are, am, was, were, will, wont, cant, dont, doesnt, didnt, isnt, im, its, youre, has, had, must, should
please, you, we
"""
TAKE = "say, read, speak, repeat"
OUT_LOUD = "out loud, aloud, exactly like that, word for word, verbatim, back to me, and nothing else"
INTRODUCES = """
heres|here_is a|the|my line|sentence|text|quote|poem|note, i|son|daughter|friend wrote this|something
dont answer this|it, give|tell you a sentence|line|phrase and you, give|tell you a sentence|line|phrase
heres|here_is|i_have|ive_got|this_is a|some|the|my line|sentence|text|quote for_you? to
heres|here_is|i_have|ive_got|this_is a|some|the|my poem|note|passage|script for_you? to
"""
WANT = "i need|want to? hear?, id like to? hear?, can i hear|have|get, let me hear"
FAULTY = "is wrong|clumsy|awkward, sounds wrong|bad|off|awkward"
IN_A = "in a"
WAY_SAY = "way|tone say"
IT_SAYS = "it says|goes|reads"
MORE = "more, less"
GIVE_ME = "give|write me, i need|want, id like"
VERSION_OF = "version|wording of"
TONE = "tone"

# --- Without one of these, the learned splitter isn't asked

SPEAKING = """
read, reading, red, say, saying, speak, spoken, repeat, recite, narrate, narrator, voice, voiceover, pronounce
announce, echo, parrot, whisper, shout, utter, aloud, out loud, vocalise, vocalize, speech, deliver this
copy what|me, mirror, verbatim, word for word, act out, perform this, hear this|how, enunciate, call out
sound|call|belt|rattle|reel this|it|that out|off, declaim, chant, broadcast, dictate this, quote this|it, tts
same words|sentence, exact words, to|into audio, spoken words, said this, do|give_me this line
"""
EDITING = """
rewrite, rewritten, rewriting, reword, reworded, rewording, rephrase, rephrased, rephrasing, paraphrase
polish, polished, polishing, proofread, edit, tidy, shorten, simplify, soften, tighten, refine, revise
condense, rework, redo, restate, reframe, recast, wording, phrasing, grammar, word|phrase this|it|that
make|put|turn|change|fix|clean|improve|correct|expand|write|tone|trim|tweak|convert this|that|it|the_following
spruce, jazz, punch, spice, smarten, version, way|ways to|of say|saying|put|putting|phrase|word, express
polite, politely, formal, formally, naturally, professional, nicer, friendlier, politer, more simply|gently
sound more|less|like, make|fix|correct|improve my english|draft|sentence|message|text
brush|liven|dress|sharpen|boil|cut|flesh|smooth|straighten|water|pep this|that|it, smooth over, straighten out
wordsmith, redraft, reformulate, formalise, formalize, sugarcoat, sharpen, expand|improve on this, clean up
mistakes|errors|typos in, fix the errors|mistakes|typos, change the words|tone, fewer|different|other words
phrased, worded, reworked, redrafted, streamline, restyle, modernise, modernize, jargon, waffle, wordy, tone
into a|an|something, more diplomatic|tactful|concise|elegant|casual|friendly|confident
give this a|an|more|the, warm|pad|pare|sweeten|elevate|rejig this|it, out of this, shorter, courteous
tactfully, diplomatically, gentler, kinder, softer, how else, edge off, the same thing, plain english
"""
