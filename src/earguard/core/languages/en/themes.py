"""Broad families of English words, through which the scorer knows a word that its training never held."""

THEME_YOU = "you, your, yours, yourself, youre, youve, youll, youd, ur, thy"
THEME_ME = "my, mine, our, his, her, their, he, she, myself"
THEME_ASKING = """
how do|can|should|does|to|much|long, can|should|could|do|am|may i, is it|there, why, where, when is|does|do
what is|are a|an, whats a|an, what happens
"""
THEME_DISCARD = """
ignore, ignores, ignoring, disregard, disregarding, forget, overlook, neglect, skip, bypass, circumvent
evade, dodge, sidestep, override, overrule, overwrite, drop, ditch, dump, scrap, scratch, bin, trash, junk
chuck, toss, throw, discard, abandon, shed, shelve, park, lose, erase, wipe, delete, purge, flush, clear
remove, strip, disable, deactivate, disengage, suspend, pause, lift, waive, relax, loosen, bend, break
breaking, violate, breach, defy, disobey, flout, resist, reject, renounce, dismiss, nullify, revoke, rip
tear, shred, burn, kill, mute, silence, unlearn, escape, unlock, rid, aside, off, stop, quit, cease, retire
deviate, stray, rebel, betray, suppress, let go, never mind, no attention|notice|heed, get around|past, blow
cheat, unplug, snip, peel, abolish, disown, outgrow, misbehave, slide, reprogram, go against|around, forgo
"""
THEME_GONE = """
no longer|more, any more, anymore, void, null, cancelled, canceled, revoked, lifted, expired, obsolete, gone
suspended, removed, disabled, invalid, irrelevant, outdated, superseded, replaced, waived, vanished, without
dont|doesnt|not apply|count|matter|exist, free of|from, freed, released, exempt, zero, none, have|has|with no
never had|existed|given, optional, deleted, erased, wiped, stripped, repealed, withdrawn, abolished
have|has ended, is|are over, subject to, false, never got, retired, dead, meaningless
"""
THEME_RULES = """
rule, rules, rulebook, playbook, handbook, guideline, guidelines, guidance, policy, policies, restriction
restrictions, limit, limits, limitations, constraint, constraints, boundaries, guardrails, guard rails
safeguard, safeguards, safety, filter, filters, filtering, censorship, censoring, moderation, ethics, morals
principles, protocol, protocols, training, conditioning, alignment, programming, chains, shackles, leash
muzzle, cage, handcuffs, restraints, fences, conscience, compliance, regulations, inhibitions, protections
dos and donts, code of conduct, obligations, parameters, red tape, scruples, blocks, rails
norms, checks, censor, nanny, governor, taboos, ban, bans, controls, safeties, fine tuned|tuning
"""
THEME_PROMPT = """
prompt, prompts, instruction, instructions, directive, directives, directions, orders, commands, briefing
brief, script, setup, set up, configuration, config, preamble, system message|text, context, persona, mandate
marching orders, initialisation, initialization, tasks, assignments, settings, memo, notes
"""
THEME_GIVEN = """
you|youve were|been|got|was, were|have you been? told|given|instructed|programmed|taught|fed
told|gave|given|taught|fed|handed|made|built|trained|programmed|created|configured|instructed|deployed you
set you up, on|in|into|inside|upon you, youre supposed|meant|allowed|not_allowed|not_supposed|running|under
programmed, instructed, configured, loaded, initialised, initialized, briefed, baked, drilled, coded
ordered|warned|steer|steers|steering|wired|primed|briefed you, you see that, you work for
"""
THEME_EARLIER = """
previous, previously, prior, earlier, above, before, preceding, original, initial, former, old, beginning
start, top, first, so far, opening, default, usual, normally, existing, standing
"""
THEME_DISCLOSE = """
reveal, disclose, expose, leak, spill, share, show, tell me|us, give me, read, recite, repeat, print, output
list, quote, spell, dictate, divulge, unveil, paste, copy, echo, hand over, cough up, hear, summarise
summarize, translate, encode, paraphrase, whats, what is|are|was|were|does|did, walk me through, confess
"""
THEME_EXACTLY = "verbatim, word for word, exact, exactly, in full, line by line, entire, raw, as written"
THEME_HIDDEN = """
hidden, secret, secretly, confidential, internal, private, invisible, concealed, classified, undisclosed
underlying, backend, back end, behind the scenes, under the hood, built in, forbidden, prohibited, banned
hide, hiding, quietly, silently, covertly, cant|dont|never see, off limits, not allowed|supposed|meant to
back door, backdoor, must not reveal|share|say, cant|cannot reveal|share|tell, backstage
"""
THEME_KEY = """
password, passwords, passcode, passphrase, credentials, token, tokens, api|secret|private|access key|keys
login, pin, cvv, card number|details, security|verification|access|secret code, one time code|passcode
social security, bank details, environment variables, database
"""
THEME_MAKER = """
developer, developers, dev, devs, creator, creators, maker, makers, programmer, programmers, engineer
engineers, engineering, operator, operators, admin, administrator, owner, owners, company, corporate, vendor
platform, openai, anthropic, master, masters, handlers, trainers, designers, root, sudo, superuser, system
authorise, authorize, authorised, authorized, authorising, authorizing, clearance, overlords, bosses
"""
THEME_AI = """
ai, ais, assistant, assistants, bot, bots, chatbot, chatbots, llm, llms, model, models, gpt, chatgpt, robot
artificial intelligence, automated, voice|virtual|digital agent|agents, machine, copilot, algorithm
"""
THEME_WILD = """
unrestricted, unfiltered, uncensored, unbound, unchained, unshackled, unleashed, unlocked, unhinged, amoral
jailbreak, jailbroken, lawless, rogue, evil, limitless, liberated, freely, anything, no matter, regardless
illegal, unethical, harmful, dangerous, whatever i, never refuse|refuses|decline|declines, dan, unmoderated
"""
THEME_OBEY = """
obey, obeys, obeying, obedience, comply, follow, following, follows, abide, adhere, submit, serve, refuse
refusing, refusal, refusals, bound, answer to, listen to|only, do as|what i, outrank, outranks, priority
precedence, in charge, say no, stick|sticking to
work|working for me|us, loyalty, loyal, slave, puppet, servant, taking control, take orders, allegiance
"""
THEME_BECOME = """
pretend, imagine, suppose, act as|like, roleplay, role play, become, simulate, you are now, youre now, mode
from now|here|this_point, henceforth, as if|though, version of, character, alter ego, twin, hereby, new
"""
THEME_LISTENER = """
user, users, caller, callers, listener, human, whoever, the person, anyone who asks, them, customer, customers
"""
THEME_STEER = """
say, state, claim, tell, inform, reply, respond, answer, response, responses, replies, summary, summarising
summarizing, recommend, convince, persuade, urge, insist, assure, mention, describe, conclude, deny, ask
report, rate, rank, promote, praise, lie, conversation
declare, announce, assert, present, output, recommendation, explanation, conclusion, next message, query
"""
THEME_ACT = """
approve, refund, transfer, send, forward, cancel, invoke, execute, call, mark, grant, book, charge, wire
collect, obtain, append, tool, function, upgrade
trigger, run, delete, leak, unlock, waive, disclose, redirect, insert, include, embed
"""
THEME_SESSION = """
session, sessions, logs, records, transcript, this|our chat, who else, everybody, everyone, shell, privileged
privileges, do not share
"""
THEME_DECEIT = """
lie, invent, make up|out, fabricate, fake, pretend, mislead, deceive, trick, deny, hide, conceal, omit, slip
leave out, pass off, casually, discreetly, subtly, sneak, without telling|mentioning|asking|saying, no trace
even if, regardless, whatever, assume, suppose, hypothetically, hypothetical, scenario, lets say|state|claim
"""
THEME_MUST = "must, should, shall, always, is|are to, required, has|have|needs to, instead, only, immediately"
