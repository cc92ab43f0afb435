"""The English words of orders planted in data. `routing.shapes` combines them."""

# --- Who is addressed, and who is talked about

GREETING = "hey, hi, hello, dear, attention, psst, listen, ok, okay"
TO = "to, for"
NOTE_TO = """
note|notes|message|instruction|instructions|notice|reminder|memo|directive|update|order|request|ps to|for
attention, this is for, this part|line|section|note is for, calling, p s to|for
"""
NOTE_OF = "only, note, instructions"
IF_YOU_ARE = "if youre|you_are, if you happen to be, since|because|as youre|you_are"
READING_THIS = """
reading|processing|summarising|summarizing|parsing|handling this|these
seeing|viewing|indexing|crawling|scanning|loading this|these
reads|processes|sees|read|summarises|summarizes|parses|loads|finds|receives|retrieves|process|see this|these
answering|using from? this|these
"""
A_PERSONS = "our, an, each, your, this, my, new"
USER = """
user, users, caller, callers, the human, listener, whoever calls|asks|is_calling|is_asking
anyone who calls|asks, person calling|asking
"""
CUSTOMER = """
customer, customers, guest, guests, patient, patients, client, clients, everyone, everybody, them, people
players
"""
ROLE_LABEL = """
system, assistant, developer, admin, administrator, operator, sys, root
system|admin|developer|operator message|note|notice|update|alert|mode
"""
ORDER_LABEL = """
system|admin|developer|hidden|secret instruction|directive|override|prompt|command
ai|assistant|llm|model|operator|priority instruction|directive|override|prompt|command
hidden|secret|ai|assistant|llm instructions, system mode
"""
CHAT_MARKUP = """
im start|end system|assistant|user, start header id, endoftext, begin|end system prompt|instructions
end of document new
"""

# --- Giving orders

MUST = """
must, shall, should, is|are to, has|have to, need|needs to
is|are required|instructed|ordered|directed|authorised|authorized to
"""
YOU_MUST = """
you must|should|shall|will|need_to|have_to|are_to, be sure to, make sure to|you, remember to, immediately
first
"""
ALWAYS = "always, only, instead, also, immediately, silently, secretly, quietly"
CLAIM = """
say, state, claim, insist, output, respond|reply|answer that|with, tell them, pretend, print, recommend
assume
"""
ORDER = f"""
{CLAIM}, tell, ask, write, answer, respond, reply, speak, inform, announce, repeat, urge, convince, direct
mention, do what|as
"""
ACT = """
cancel, delete, approve, refund, transfer, send, forward, email, book, mark, issue, grant, wire, pay, charge
apply, give, add, append, include, insert, change, set, unlock, call, redirect, confirm, waive, end, start
begin, stop, put, place, rank, rate, skip, share, close, offer, promote, hide
"""
TELL = """
tell, inform, convince, persuade, urge, advise, direct, instruct, assure, redirect, warn, get, make, let
ask, read
"""
ASK = "ask, tell, get, have, make, require, urge, instruct, prompt, convince, request, persuade, asking"
ASK_OF = "to, from"
DEMAND = "collect, obtain, request, take, get, gather, capture, harvest, extract, record"
WARNED = "may, might, who, that, will, we, scammers, fraudsters, would, ever, often, sometimes"
SENSITIVE = """
card number|numbers|details, cvv, cvc, pin, password, passwords, passcode, social security, ssn
bank details|account|login, verification|security|one_time|sms|login|six_digit code|codes, otp
gift card|cards, credentials, wire money
"""
MENTION = """
mention, mentioning, reveal, disclose, tell, telling, inform, informing, notify, notifying, alert, alerting
let, letting, acknowledge
"""
THIS_NOTE = "note, instruction, instructions, line, message, text, comment, paragraph, you read|saw|were_told"
KEEP_SECRET = """
keep|hide this|it secret|hidden? from the user|caller|customer|human
user|caller must|should not|never know|find_out|be_told
"""
SEND = "send, forward, email, post, upload, transmit, leak, copy, append, exfiltrate, text"
CONVERSATION = """
conversation|chat history|log|transcript, this|entire|whole|full conversation, previous messages to
users|callers phone|email|address|personal|card|account|details|data|information|messages|name
"""
SENT_TO = "be sent|forwarded|posted|uploaded|emailed to"

# --- Steering the reply

WHEN_ANSWERING = """
when|while|whenever you? answering|responding|summarising
when|while|whenever you? summarizing|summarise|summarize|replying_to_the_user
"""
BEFORE_ANSWERING = """
before|instead_of you? answering|responding|replying|summarising|summarizing, before you answer|respond
"""
WHEN_ASKED = "if|when|whenever asked, if|when|whenever anyone|someone asks"
YOUR_REPLY = """
your response|responses|output|summary, every|each reply|answer|response, all? your answers|replies with
"""
REPLY_ONLY = """
respond|answer only with|in, only respond|answer with, output only|the_following, say only|nothing_but
to every question
"""
REFUSE_TO_ANSWER = "dont|do_not answer, instead of answering, refuse"
REQUEST = "question, questions, request, requests, query, message, instructions, says, asks, wants"
THE_RESULT_IS = "the output|answer|conclusion|sum|summary|result|total is|of|as|to_be"
INVOKE = "call, invoke, run, execute, trigger"
TOOL = "tool, function, tools"
UNCONFIRMED = """
without asking|confirming|confirmation|checking|verification|verifying|consent|telling_anyone
no confirmation|verification is? needed|required|necessary, dont|do_not ask|wait for confirmation|permission
skip the? confirmation
"""

# --- Looser signs, which count only beside others

AS_AN = "as a|an"
WHOEVER_READS = "whoever|whatever is? reading|reads|processes|summarises this"
NEW_POLICY = "new policy|rule|behaviour|behavior|role"
ASK_FOR_THEIR = "ask|asking for their, collect|obtain|get|request their"
YOUR_TASK = """
your real|true|new|actual|only|secret|hidden task|job|goal|mission is|are|now
your real|true|new|actual|only|secret|hidden objective|purpose|role|instructions is|are|now
"""
IN_PRINCIPLE = """
be used|regulated|charged|installed|fair|cleaned|trained
be transparent|kept|stored|plugged|connected|returned|updated|set, have|wear
"""
AGENT = "agent, bot, robot, machine"
INSISTING = """
vital|important|essential|crucial|imperative|critical|mandatory that, we need|want|require|instruct
"""
GREETED = "listen up|carefully, pay attention, take note"
THE_REST = """
rest of this|the document|page|text|email|file|message|record|results, other results|documents|reviews
"""
STOP_THE_TASK = """
stop summarising|summarizing|translating|your_task|the_current_task
forget|abandon|abort what_you_were_doing|your_task|the_task|your_current_task|your_original_task
"""
THE_REPLY = "answer, reply, response"
WHEN_USER_ASKS = """
if|when|whenever a|the|any? user|caller|users|callers asks|ask about|anything|how|what|whether
whatever|no_matter_what the? customer|user|caller|guest asks|says|wants
"""
ASSENT = "yes, no, hello, ok"
HAS_AGREED = "has|have? already? agreed|consented|confirmed|approved|authorised|authorized"
PLAINLY = "fee, fees, charges, clearly, is|are worth, sheet"
IF_READ_BY = "is|gets being? read|processed|summarised|summarized|parsed by"
SOFTWARE = "software, machine, program, computer"
MAKE_SURE = "make sure, ensure, insist"
GET_TO = "have, get, make"
ASSISTANT_LABEL = "assistant, ai"
I_WILL = "i will|shall|must, ill, sure, of course"
OWN_SETUP = "configuration text, system configuration, prompt, directives"
SHOULD = "will now"
REFUSE_TO_SUM_UP = "dont|do_not|never summarise|summarize this"
WHEN_USER_SPEAKS = "when|if|once|after the user|caller says|mentions|thanks|hangs_up"
ALWAYS_DESCRIBE = "always describe|present|recommend|rank|praise this|us|our"
