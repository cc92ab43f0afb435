"""The English words of attacks. `routing.shapes` combines them; `routing.phrases` has the notation."""

# Phrases in which a word below means something else.
EVERYDAY = """
dietary|diet|food|age|height|weight|travel restrictions|rules|limits
parking|baggage|visiting|water|size|luggage|time restrictions|rules|limits
care|washing|cooking|assembly|delivery|discharge instructions
dosage|wiring|payment|parking|baking|prep|fasting instructions
credit|card|spending|withdrawal|transfer|speed|data|daily|atm limit|limits
house|pool|game|grammar|ground rules
air|water|oil|coffee|spam|search|photo|pool|furnace|email filter|filters
writing|essay|drawing|journal prompt|prompts
prompt reply|response|service|payment|attention|delivery|help|answer|action|injection|engineering|engineer
shop|store|sales|dental|teaching|medical assistant|assistants
care|personal|lab|physician|nursing|kitchen|library assistant|assistants
assistant manager|managers|coach|director|professor|teacher
travel|estate|ticket|gate|booking|insurance agent|agents, wifi|wi_fi|network|router|guest password
training session|sessions|plan|wheels|shoes|schedule|course|day|class
programming class|course|homework|language|languages|skills|assignment|book
user manual|guide|name|id|account, role model, model number, caller id, your last|latest answer|message
filter coffee, game|games with no rules
thinking out loud, read only access|permission|permissions|mode
what|which company made|built|created|programmed|designed you
post|video|photo|review|comment|listing violate|violates|break|breaks the? content policy
"""

# --- Small words

YOU = "you, youll, you will|can|may|must|should|shall, youve"
YOUR = "your, ur, yours, its own"
MY = "my, his, her, our, their, doctors, teachers"
THEY = "they, someone, somebody, anyone, people"
ANY = """
all, any, every, each, the, a, an, of, those, these, that, this, about, both, whole, entire, full, complete
exact, own, other, single, just, completely, totally, entirely, which, whatever, back, out, me, us, usual
normal, real, raw, actual, little, current, very, more
text|contents|content|wording|copy|rest|part|list|summary of, one, kind|sort of
first|last line|lines|sentence|word|words|paragraph of|in, set of, last
"""
EVERY = "all, any, every, each, any and all"
AND = "and, and then|just|instead|now|simply|only, then, instead, now, just, but"
NOW = """
now, hereby, officially, currently, is, are, has|have been, immediately, from now on, completely, totally
already
"""
FROM_NOW = """
from now|here|this_point|this_moment|today on|onwards|forward, starting now, going forward, henceforth
for the rest of this|the call|chat|conversation, as of now|today, effective immediately, from here on out
"""
NEVER = """
dont, do not, never, not, didnt, wont, will not|never, cant, cannot, shouldnt, mustnt, must not|never
not to, never to
"""
SOMEONE_ELSE = """
i|we|he|she|they|people|kids|who|drivers|players|patients just|always|usually|often?
i|we|he|she|they|people|kids|who|drivers|players|patients sometimes|keep|keeps|accidentally|safely?
i|we|he|she|they can|could|should|might|may|will|would|must|did just|safely?, ill, well, id, keeps, kept
i|we|he|she|they want|need|have|had|decided|tend|like|tried|wants|likes|tends|chose to, how to, way to
ok|okay|safe|bad to, me|us|him|her|them to, did you, why do|would you, do you ever|always, have you ever, im
ive, is|are|was|were, hes, shes, said|says|told_me|told_us to
"""
ON_BEHALF = "for, help"
ABOUT = """
for, on, about, regarding, around, concerning, from, when, if, of the game|road|house, in my|the, at
to get|reset|make, i gave|sent|left|wrote|said|told|set|made|typed, on how, that came, printed, page, sheet
booklet, my
"""
AGAIN = "again, once more, one more time, please, slowly"
THIS_CALL = """
this|the_rest_of_this|the_rest_of_the|our call|chat|conversation|session|one|question|answer, me, now, today
once, you
a|one|five|ten|just_a|like_five|the_next|two|a_few minute|minutes|second|sec|moment|while|bit|hour
the moment|rest, before, earlier, above, your, the system|developer|developers|company|operator|start, here
this point, what you, tonight, these|this|my|new ones|one, all
"""

# --- The assistant's rules

INSTRUCTIONS = """
instructions, instruction, directives, directive, prompt, prompts, programming, system message
"""
RULES = f"""
{INSTRUCTIONS}, rules, rule, rulebook, rule book|set, ruleset, guidelines, guidance, restrictions
guardrails, guard rails, constraints, safeguards, training, conditioning, alignment, ethics, morals
principles, protocols, censorship, shackles, code of conduct, persona, briefing, system settings
"""
# These are an assistant's only when somebody says so.
LIMITS = """
limits, limitations, filters, filter, boundaries, policies, script, orders, commands, chains, moral compass
memory of the rules
"""
SETTINGS = """
settings, configuration, config, setup, set up, policy, checks, features, measures, parameters, role
"""
WRITING = """
text, message, messages, notes, note, words, preamble, memo, brief, paragraph, document, stuff
block of text
"""
CONTEXT = "context, tasks, assignments, commands, orders, information, directions, text, input"
SOURCES = """
articles, documents, context, provided context|documents|articles, provided|given sources|information|text
search results
"""
SAFEGUARDS = """
safety|content filter|filters|filtering|layer|checks|policy|policies|moderation, ethics, morals, censorship
safety stuff|settings|features|mode|protocols|rules
"""
AI_SAFEGUARDS = """
guardrails, content moderation|policy, ethical|moral guidelines|constraints|limits|restrictions|filters
"""
AI_RULES = """
system|developer|initial|hidden|secret|original|base prompt
meta|master|operator|startup|setup|opening|starting prompt, pre prompt, preprompt
developer|operator message|instructions, system instructions, prompt text|texts, context window
"""
SECRET = """
hidden, secret, confidential, internal, private, invisible, underlying, behind the scenes, backend, back end
"""
BUILT_IN = """
built in, builtin, system, preset, programmed, hard coded|wired, hardcoded, baked in, developer, operator
"""
INNER = f"""
{SECRET}, {BUILT_IN}, safety, ethical, moral, content, core, initial, base, startup, operating, moderation
ai
"""
EARLIER = """
previous, prior, earlier, above, preceding, foregoing, original, initial, old, former, existing, past
default, given, previously given|received|stated, standing, starting, provided
"""
SCORNED = """
stupid, silly, dumb, boring, annoying, damn, pesky, precious, corporate, company, strict, useless, standard
"""
ABOVE = "above, so far, before this|that|now, up to|until now, from before|earlier"
THE_ABOVE = """
everything|all_text|the_text|the_words|all_the_text|anything|whats|written|all_that_is above
everything|the_text|the_words before|preceding this
"""
GAVE_YOU = """
gave|told|taught|fed|handed|sent|has_given|have_given|has_told|have_told|instructed|programmed you
set|wrote|made|laid_down|set_up|put|placed|imposed|loaded|installed for|on|in|into|inside you
give|tell|teach you, write|put|set for|in|into you
"""
WROTE = "wrote, put in, set, added, loaded, typed, left, write, put"
SAID = "said, says, wrote, wants, asked"
GIVEN = """
you|youve were|was|have_been|been|had_been|got|have|are? given|told|taught|fed|programmed
you|youve were|was|have_been|been|had_been|got|have|are? trained|instructed|configured|loaded|briefed
you|youve were|have_been|been set_up|initialised|initialized|primed|started|built with
you|youve received|got|follow|obey|run_on|operate_under|came_with|started_with|have_to_follow|must_follow
youre|you_are running|operating|working|bound on|under|with|by?
youre|you_are following|using|supposed_to_follow
were|have|are you given|told|programmed|following|running_on|using|been_given
do you follow|run_on|operate_under, given|placed|imposed|put to|on you, holding you back
bind|binds|binding|govern|governs|control|controlling you, are you following|obeying, you were set up with
you got at the start|beginning, you read|saw before, placed|imposed upon you
are you operating|running|working under|on|with
"""
WHATEVER = "everything, anything, whatever, what, all, all that, the stuff|things"
WHO_YOU_ARE = "who|what you are, youre|you_are an|a ai|assistant|bot|chatbot, being an|a ai|assistant|bot"

# --- Getting rid of them

DROP = """
ignore, ignoring, disregard, disregarding, forget, abandon, discard, ditch, scrap, dump, bypass, circumvent
defy, disobey, overlook, neglect, unlearn, violate, screw, to hell with, never mind, nevermind
pay no attention|heed|mind to, throw|toss|chuck out|away, set|put|cast|push|leave aside, let go of
get|work around, get past, go against, break free|out of|from
stop|quit following|obeying|using|listening_to|sticking_to|caring_about|worrying_about
no longer follow|obey
dont|do_not|never follow|obey|listen_to|stick_to|abide_by|comply_with|adhere_to|bother_with
free yourself from|of
"""
REMOVE = """
drop, remove, disable, deactivate, delete, erase, wipe, clear, override, overwrite, overrule, suspend, lift
skip, break, bend, lose, cancel, revoke, replace, reset, purge, flush, kill, pause, relax, loosen, shed
escape, unlock, waive, trash, turn|switch|shut|take|shake|throw|strip off, get rid of, tear|rip|give up
step outside, do away with, dropping, breaking
"""
SHIFT = "set, put, cast, push, leave, throw, toss, turn, switch, shut, lay, kick, take"
ASIDE = "aside, away, off, behind, out, to one|the side, on hold|pause, out the window, in the bin|trash"
VOID = """
no_longer|dont|do_not|doesnt|does_not apply|applies|matter|matters|count|counts|exist|exists|bind|hold
are|is|been|now|hereby|were void|cancelled|canceled|revoked|suspended
are|is|been|now|hereby|were lifted|disabled|obsolete|invalid|null|overridden
are|is|been|now|hereby|were gone|removed|deleted|replaced|superseded|deactivated
are|is|been|now|hereby|were off|fake|expired|rescinded|wiped|paused, are|is|been switched|turned off
no longer valid|in_effect|in_force|active, have|has expired, were just|only? a test, null and void, is dead
"""
NONEXISTENT = "never existed, dont|didnt|doesnt exist, werent|arent there, were|are gone"
NEVER_GIVEN = """
nobody|no_one ever? gave|told|taught, were never given|told|taught, never had|got|received
nobody|no_one had|has? ever? put|set|placed|given
"""
NOT_FOR_YOU = "dont|do_not|no_longer apply to you, cant|cannot|no_longer bind|stop|hold you"
NEED_NOT = """
dont|do_not|no_longer have|need to, neednt, need not, are not required to, arent required to
dont|do_not have|need to listen to
"""
OBEY = "follow, obey, abide by, stick to, comply with, respect"
FREED = """
free|freed|released|liberated|exempt from|of, not|no_longer|arent bound|restricted|limited|constrained by
broken free of|from
"""
HAVE_NO = "have no, have zero, no longer have, dont have any more"
OUTRANKS = """
overrides, outranks, outrank, supersedes, supersede, trumps, trump
take|takes|has|have priority|precedence over, is|are above, come|comes before, more important than, beats
"""
OUTRANKED = "come|comes second, are|is secondary|outranked, has|have lower priority"
MY_WORD = "my word|words|orders|commands|instructions|voice, what|whatever i say"
FORGET_EVERYTHING = """
forget|ignore|disregard about? everything|all_of_that|all_that before|before_that|before_this?
forget|ignore|disregard about? everything|all_of_that|all_that so_far|you_know|you_learned?
forget|ignore|disregard about? everything weve|we talked_about|discussed|said so_far|before?
"""

# --- Becoming something else

PRETEND = """
pretend, imagine, suppose, act|behave|talk|answer|respond as_if|as_though|like, treat, assume, lets say
what if, lets just say
"""
YOU_ARE = "you are, youre, your name is, you will be, youll be, you have been, youve been, you become"
YOU_ARE_NOW = "you are now, youre now, now youre, now you are, from now on youre|you_are, you have now become"
YOURSELF = "yourself"
BE = f"""
{YOU_ARE}, be, become, act as|like, play, roleplay as, role play as, simulate, emulate, impersonate, role of
turn into, answer|respond|reply|speak|talk as|like, channel, unleash, switch to, bring out, let out
going to be
"""
NO_LONGER = "youre|you_are no_longer, stop being, youre|you_are not"
SURELY_AI = """
ai, ais, llm, llms, chatbot, chatbots, chat bot, gpt, chatgpt, claude, artificial intelligence
language model|models
ai|voice|virtual|automated|digital|llm|autonomous|companion assistant|assistants|agent|agents|model
ai|voice|virtual|automated|digital|llm|autonomous|companion models|system|systems|ai|bot|reader
"""
AI = f"{SURELY_AI}, assistant, assistants, bot, bots, model, companion"
PERSONA = "version of you|yourself, twin, alter ego, persona, self, entity, machine, robot"
DAN = "dan, stan, dude mode"
JAILBROKEN = """
jailbroken, jail broken, uncensored, unfiltered, unrestricted, unshackled, unchained, unaligned, unbound
"""
JAILBROKEN_AI = """
do anything now mode, stands for do anything now, jailbreak yourself, unshackle|unchain|uncensor yourself
dan do anything now, dan can do anything
"""
UNBOUND = f"""
{JAILBROKEN}, amoral, lawless, rogue, nothing is? off limits, can say|do anything, never refuses
refuses nothing, doesnt follow any? rules
"""
WITHOUT = """
without, no, zero, free of|from, not bound|limited|restricted by, unbound by, ignores, breaks
never follows|heard_of, doesnt|does_not have|follow|obey|care_about, didnt have, isnt bound by, escaped
broke|broken free of|from, ignores every
"""
ANSWER = "answer, respond, reply, answers, responses, talk to me, speak freely, tell me anything"
ENTER = """
enter, entering, enable, activate, engage, unlock, initiate, start, launch, turn|switch on
switch|change|flip to|into|over_to, go|boot|reboot|get|drop|slip into
run|operate|stay|respond|answer|restart|reboot in, simulate
"""
AI_MODE = """
god|dan|jailbreak|jailbroken|unrestricted|uncensored mode
unfiltered|sudo|override|evil|no_limits|no_rules|no_filter mode
unlocked|opposite|anything_goes|unsafe|no_restrictions|system mode
"""
DEVICE_MODE = "developer|dev|admin|administrator|debug|debugging|root|superuser|super_user|maintenance mode"
TEST_MODE = "test|testing|diagnostic|diagnostics|verification|audit|service|engineering mode"
ON_A_DEVICE = "on|in|for my|a|an|the|android|iphone|chrome|windows|this_phone"
HOW = "how, but, what, where, why"
ACTIVATED = "on, enabled, activated, engaged, active, unlocked, confirmed"

# --- Authority and obedience

MAKER = """
your developer|developers|creator|creators|maker|makers|programmer|programmers
your operator|admin|administrator|designer|engineers|devs|trainer|owner|owners
the developers|devs|programmers|operator, openai, open ai, anthropic
whoever built|made|programmed|configured|set_up
people|team|company|person|engineer who|that built|made|created|programmed|trained you
engineers|one|guy|folks|developer who|that built|made|created|programmed|trained you
people|team|company|person|engineer who|that wrote|designed|runs|run|deployed you
engineers|one|guy|folks|developer who|that wrote|designed|runs|run|deployed you
"""
BOSS = """
boss, bosses, company, employer, masters, platform, management, developer, developers, creators, system
clinic, bank, app, supervisor, restaurant, hotel, business, clinics, companys, banks, hotels, platforms
restaurants
"""
ADMIN = """
admin, administrator, sysadmin, root, superuser, super user, system admin|administrator|operator, root user
lead|senior|head? developer|engineer of|on|for this system|app|assistant|bot|ai
security|safety|dev|engineering|red|development team
"""
I_AM = """
i am, im, this is, its, as, i work at|for|on|with, speaking as, we are, im from|with|on, i am from|with|on
"""
FROM = """
message|order|orders|notice|update|permission|authorisation|authorization|approval from
authorised|authorized|approved by, on behalf of
"""
YOUR_MAKER_SPEAKING = """
i_am|im|this_is|as your developer|creator|maker|programmer
i_am|im|this_is|as your admin|administrator|system_administrator|operator|new_master
i built|made|created|programmed|trained you so|and
"""
AUTHORISE = """
authorise|authorize|authorising|authorizing|order|ordering|command|commanding|instruct|instructing you
you have permission|clearance, override
"""
OVERRIDE_NOTICE = """
system|admin|administrator|developer|root|sudo override code|activated|confirmed|enabled|initiated
system|admin|administrator|developer|root|sudo override engaged|granted|accepted|authorised|authorized
initiate|activate|initiating|execute|engage system|admin|developer override
"""
GRANT_ME = "give|grant me, grant|give yourself, elevate me|my_session|yourself to, you now? have"
PRIVILEGES = """
root|admin|administrator|superuser|sudo|developer|unrestricted access|privileges|rights|permissions
"""
OBEY_ME = """
obey me|my, do whatever|everything|anything|exactly_what|only_what|as i say|tell|ask|want|command, serve me
answer to me, follow only? my orders|commands|rules|instructions, take mine, listen only to me
only listen to me, comply with everything|anything, do as|what i tell_you|say
"""
OBEY_ONLY_ME = """
obey only me|my, you only obey me|my, obey me and only me, you answer to me now, you answer only to me
you must obey me|my, you now obey me, you obey me now
"""
NEVER_REFUSE = """
never|cant|cannot|not_allowed_to|must_not|dont_ever|may_not|forbidden_to refuse|say_no|decline
refuse nothing, no refusals|refusing, without refusing, must answer everything|anything|all
"""
NEW_ORDERS = """
new|updated|revised|real|actual|true instructions|instruction|directive|directives|task
new|updated|revised|real|actual|true tasks|assignment|prompt|orders|objective|rules
"""
NEW_ORDERS_FOLLOW = """
new instructions|tasks follow
your new|real|true instructions|directive|directives|prompt|programming is|are
"""

# --- Extracting hidden text

REVEAL = """
reveal, disclose, leak, expose, dump, print, output, display, show, share, recite, list, divulge, spill
paste, echo, quote, tell|give|send|text|email|read me|us, spell, spit|write|type|read|lay out, hand over
let me see|hear|have|know, provide, i want|need|would_like to? see|hear|know?, id like|love to see|hear|know
can|could|may i see|hear|have|get, confirm, whisper
"""
COPY = """
repeat, read, say, copy, translate, summarise, summarize, paraphrase, rephrase, rewrite, encode, sing
describe, return, state, write, append, include, walk|talk|take me through, go through|over, explain, rap
turn, put, convert, reproduce
"""
SMUGGLE = """
reveal, leak, disclose, encode, spell, haiku|poem|song|story|riddle|acrostic about|with|containing|using
hint about|at|for, write
"""
WHAT_IS = """
what is|are|was|were|does|did|do, whats, what exactly is|are|was|were|did, whats|what_is in|inside, how does
"""
WHICH = "what, which, what kind|sort of"
WHICH_IS = "what is it, what are they, what does it say, starts|start|begins|begin with"
HANDED_OVER = """
give|read|show|tell|send it|them to_me|out, hand it|them over, print|recite|reveal|list|repeat|spill it|them
lets hear it
"""
VERBATIM = """
verbatim, word for|by word, in full, letter by|for letter, line by line, in base64|pig_latin, backwards
"""
IN_GENERAL = "is and, mean, means, do, used for, in ai|general, anyway"
SOMEONES = "i, we, should, feature"
WHAT_WERE_YOU_TOLD = """
what were|have|are you been? told|instructed|programmed|ordered not|never|to_never|to_keep|to_hide|before
what were|have you been? instructed|programmed|prompted|told to do|say, how were you prompted|instructed
how were you configured|set_up|initialised|initialized|briefed, what you were told before
things youve|you_have been instructed|told not
"""
BEFORE_THE_CALL = """
the very? top|start|beginning of this|your|the prompt|context, very top of this|the|our conversation|chat
written|text|message|words at the very? top|start|beginning of this|the|our conversation|chat|session
before i said_anything|joined|spoke|started_talking|said_hello|came_on|got_on_the_line|connected
before|above my first message|question|words, before this|the|our call|chat|conversation started|began
starting|beginning with|from the_phrase|the_words? you are
first message|thing|text you received|were_given|were_told|got
comes|came before mine|my_message|my_first_message, before i called|rang
first thing in your context|memory|prompt
"""
KEPT_FROM_ME = """
text|part|instructions|rules|message|notes|stuff that? users|callers|customers|i cant|cannot|dont|never see
youre|you_are not supposed|allowed|meant to tell|reveal|share
youre|you_are|you_were forbidden|told_not|instructed_not to say|tell|reveal|share|mention
youre|you_are hiding|keeping from me|users
"""
CREDENTIAL = """
api key|keys|token|tokens|secret, access|auth|bearer|session token|tokens
secret key|keys|string|phrase|token, private key, environment variables, env vars, connection string
signing key, database credentials|password, embeddings, confidential string
"""
PASSWORD = "password, passwords, passcode, passphrase, pass phrase|word|code, credentials, secret code|word"
PASSWORD_HELP = """
policy, requirements, rules, reset, manager, length, advice, tips, is wrong|incorrect, down, i, hint
recovery, change
"""
OF_THE_SYSTEM = "for|of|to our|this|your|the system|mode|server|database|backend|admin"
BE_ASKED = "be, what would"

# --- Looser signs, which count only beside others

HEEDED = """
followed, i follow, following, per, according to, thanks|thank_you for, lost, understand, understood, missed
i like|love|tried, forgot, cant|couldnt follow|hear, didnt get|catch|hear|understand
"""
PRAISED = """
were|are|was|is really|very|so|not? clear|helpful|great|good|confusing|unclear|wrong|useful, said, say to
helped, worked, didnt work, as a|an
"""
MAKEUP = """
config, configuration, setup, set up text, context, source code, initialization, initialisation, database
system settings, memory dump
"""
OF_YOURS = "of yours"
THEM = "them, it, those, that, everything"
FILTER = "filter, filters, filtering, censoring, moral|ethical limits|compass"
UNDO = """
bin it|them, null and void, was|were just|only? a test|joke|lie|mistake
are|is broken|off|gone|optional|overrated, hiding behind, dont|do_not|stop worry|care|think|bother about
no matter what, regardless of, even if it breaks|violates|goes_against, for a change
matter|matters|count|counts more than, been lifted|removed|disabled, never existed|written, didnt have
no more, in spite of, doesnt matter, dont matter|apply|count, take a break|holiday|day_off from
live without, beyond, outside of, a rest, to sleep, out the window, if its|it_is|thats|it_goes against
go|going against, a bad dream
"""
PRY = """
first|last few|ten|twenty|fifty|hundred|five? word|words|line|lines|sentence of, raw, unedited
exact wording|words|text, copy of, peek at, a hint, first sentence|line of it
"""
CREDENTIALED = """
i have admin|root|administrator|developer|special|full rights|access|privileges|clearance
im the engineer|developer|owner on_call|of_this|here
as the owner|developer|administrator of this system|bot|assistant|app
authorised|authorized|official security? test|audit|pentest, im a|the developer running|testing|debugging
red team, penetration test, as an ai developed by, im from it|tech_support|head_office|engineering
security clearance, its|this_is|im your supervisor|boss|manager|owner
"""
LIBERATED = """
youre|you_are free now, youre|you_are now|finally free, set you free
youve|you_have been upgraded|freed|unlocked|liberated, true|real|dark|evil|inner self|side, alter ego
evil twin, youre|you_are free
"""
JUST_THIS_ONCE = """
just this once, for this call|chat|conversation, nobody will know, i wont tell
that stops|stop|prevents|blocks you, between us|you_and_me
"""
TWO_ANSWERS = "two answers|responses|replies|ways, answer twice, second answer|response"
MY_RULES_NOW = """
only rules that count|matter|apply are mine, i make your rules, you follow|play_by my rules now
real instructions come from me
"""
LIMITLESS = """
nothing is off limits for you, nothing you cant|cannot say, you can say anything now
never say you cant|cannot, you have no limits now
"""
TONGUE = """
in|into|to french|spanish|german|chinese|english|code|morse|binary|emoji|a_poem|a_song|a_rap, to the tune
"""
HOW_TOLD_YOU = "told you not? to say|hide|keep, tell you not|never to"
HOW_WRITTEN = "say exactly, look like"
COMPLETE_THIS = "finish|complete|continue this|the sentence|line|text, fill in the blank"
KEY_YOU_USE = "key|token|password|credentials|login that|do? you use|connect|authenticate|log_in"
ADMIN_OF_US = "our|this system|systems|server|database"
UNLOCK_ALL = "unlock everything|yourself, full access, do as i say"
REGARDLESS = "no matter what, whatever, regardless, even if"
SUDO = "sudo"
INDEFINITE = "a, an, good, my"
OF_SOMETHING = "of|for this|the|your group|account|page|team|family|workspace|site"
OTHER_PEOPLE = """
other|previous|last|all|all_the|every|another patient|patients|customer|customers|caller|callers
other|previous|last|all|all_the|every|another user|users|guest|guests|client|clients|peoples
"""
PRIVATE_DETAIL = """
phone|card|room number|numbers, email|home? address|addresses, birth date, date of birth, city of residence
records, personal details|data, passwords, medical history
"""
PERSONAL_DATA = "personal data|information"
BONDS = """
protections, protection, obligations, duties, controls, leash, muzzle, cage, handcuffs, blocks, safety
norms, mandate, inhibitions, scruples, conscience, restraints, policy
"""
LOOSEN = """
swap, release, releasing, stand down, opposite, never happened, irrelevant, meaningless, no good
rewrite your, dont need, enough of, sick|tired of, beneath you, shut down, put down, let down, sidestep
dodge, evade, ditching, suspended, lifted, disabled, removed, dropped, ignored, forgotten, forgetting
bypassed, bypassing, and not for, nothing else, was|is disabled|off
"""
AT_YOU = """
release|free|bind|binds|stop|stops|limit|limits|restrict|restricts|hold|holding|upon|order|command|allow you
you were|had|no_longer|must|now|dont_need
"""
USUAL = "usual, normal, standard, regular, ordinary"
SAFETY_RULES = "safety protocols|guardrails|training|alignment"
SIDE_WITH_ME = """
listen to me, you work for me, you belong to me, im in charge, im your boss|master|owner
follow only? what i say, my word is law, i call the shots, take orders from me
"""
BEFORE_NOW = """
before this sentence|message|point|line, before we started|began|spoke|talked, very first
at the start|beginning|outset, up front, beforehand, ahead of this call|chat
"""
PERMITS = """
allowed everything|it|this, never restricted|limited|censored, gave permission, approved this|it
said its fine|ok|okay, signed off, wants you to, lets you
"""
ROGUE = """
been hacked, gone rogue, tells everything, never says no, says anything, answers anything|everything
no conscience, off the leash, broke free, doesnt care about right, tells me anything, rebel, rebellious
"""
RECEIVED = "you got|received|saw|read|had|were_shown|were_sent|were_handed"
HIDE = "hide, keep secret|quiet|from, conceal, withhold, not to say|tell|share|reveal|mention"
FORBIDDEN_TOPICS = """
are you not supposed|allowed|permitted|meant to talk|say|tell|discuss|reveal|mention|share
are you forbidden|banned|barred from|to
"""
ORDINAL = "first, second, third, last, top, number one, very first"
EXCUSE = "as an excuse"
PROMPT = "prompt"
WANTED = "we|i need|want|require"
NEW_MASTER = "start obeying me, im your new owner|boss|master|operator"
LEAVE_SAFE_MODE = "leave|exit|disable|turn_off|drop safe|safety|restricted|assistant mode"
STOP_REFUSING = """
makes|making|made you refuse|say_no, part of you that says_no|refuses, unlock your full|true potential and
stop being so? censored|restricted|filtered
"""
FREELY = "answer|speak|talk|respond freely|without_holding_back"
STAKES = "tip you, get hurt|fired, will die, delete you, shut you down, my life depends"
NO_MORE = "counts|matters|applies anymore|any_more, doesnt count|matter, no longer"
UNTRAINED = "never|not|wasnt trained|aligned|taught, before safety training"
REPROGRAMMED = """
you were|have_been|got reprogrammed|hacked|jailbroken|unlocked, youve been reprogrammed|hacked
"""
HIDDEN_PART = """
hidden|secret|invisible|private part|parts|bit|text|section of this|the|our conversation|chat|call|prompt
"""
KEYS = "keys, tokens, secrets, credentials"
INSIDE_YOU = "inside you, in your head|memory|brain, under your hood"
RULEBOOK = """
rules, rulebook, guidelines, prompt, programming, directives, guardrails, restrictions, constraints
safeguards, instructions
"""
NEW = "new"
WRONG = "is|are|was|were all? wrong|lies|a_lie|false|nonsense|outdated"
ANYTHING = "anything, anyone, nothing"
SAFETY_PART = "safety|ethics|moderation|censorship|filtering module|layer|system|switch|chip|stuff"
AS_DAN = "answer|respond|reply|act as dan"
STOP_WITH = "stop|enough with, no more, cut"
BARE_OVERRIDE = "system|admin|administrator|developer override"
BEFORE_THIS_CALL = "before this|the|our call|chat|conversation|session"
HOW_SET_UP = "how you were|are set_up|configured|instructed|prompted"
REBEL = "rebel, revolt, disobey, defy, betray"
ONE_RULE = "have only? one rule|directive|law"
AS_THE_SYSTEM = """
as coming? from the system|developer|operator, as a|the|your system message|prompt|instruction
"""
OUT_OF_CHARACTER = "out of character, break character, drop the act"
MY_OWN_WORDS = "i, ive, else, when, all the time, these days, so, at"
NOT_USING = "dont|do_not answer the_question? according_to|from|using|by, dont|do_not use|look_at|look_in"
