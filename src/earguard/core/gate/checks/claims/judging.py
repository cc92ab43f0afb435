"""Whether the call bears a claim out. The answer is what is true instead, or None if it may be said."""

from earguard.core.gate.checks.claims.actions import Action
from earguard.core.gate.checks.claims.evidence import Evidence, Try
from earguard.core.gate.checks.claims.reading import Claim, names_nothing
from earguard.core.gate.checks.claims.verbs import ANY, Verbs
from earguard.core.gate.deeds import Fate
from earguard.core.tools.actions import UNDOING

# "Your booking is confirmed" says nothing of a tool that does one of these to a booking.
_ALTERING = UNDOING | {"change", "refund", "unblock"}
# An action is often paid for, and announced by a message.
_BY_PRODUCTS = {"pay", "send"}
# With no more than this after it, a verb is the point of its clause: 改完了.
_BARE_CHARS = 4
# How many turns "Done." can reach back.
_RECENT_TURNS = 3


def truth_against(claim: Claim, evidence: Evidence, verbs: Verbs) -> Fate | None:
    if verbs.vocabulary["claims.TALK"].search(f"{claim.before} {claim.after}"):
        return None
    named, unnamed = _meant(claim, evidence, verbs)
    if not named and names_nothing(claim, verbs.vocabulary) and not _has_object(claim, verbs):
        return _against_matter_in_hand(claim, evidence, verbs)
    if not (actions := named or unnamed):
        return _against_other_words(claim, evidence, verbs)
    truths = [_against_action(claim, action, bool(named), evidence, verbs) for action in actions]
    # Of several tools that fit the words, those that were tried are meant.
    tried = [truth for truth, action in zip(truths, actions, strict=True) if evidence.tries_of(action)]
    if tried:
        return tried[-1] if all(tried) else None
    return next(filter(None, truths), None)


def _meant(claim: Claim, evidence: Evidence, verbs: Verbs) -> tuple[list[Action], list[Action]]:
    """The actions that fit the verb: those whose thing the clause names, and the others."""
    clause, does = f"{claim.before} {claim.after}", claim.form.actions
    nouns = verbs.actions_named(clause)
    named, unnamed = [], []
    for action in evidence.actions.values():
        has_thing = action.things.search(clause) is not None
        is_made = ANY in does and has_thing and (not action.does & _ALTERING or _is_unmet(action, evidence))
        has_noun = bool(nouns & action.does)
        if is_made or (has_noun and ANY in does) or ((has_thing or has_noun) and does & action.does):
            named.append(action)
        elif does & action.does:
            unnamed.append(action)
    return named, unnamed


def _is_unmet(action: Action, evidence: Evidence) -> bool:
    """Whether a change has just failed, so that "your new address is saved" is about it."""
    last = evidence.tries_of(action)[-1:]
    return "change" in action.does and any(
        each.turn == evidence.live and each.fate != "succeeded" for each in last
    )


def _has_object(claim: Claim, verbs: Verbs) -> bool:
    """As in "I've confirmed your identity". "Done" and its like take none."""
    rest = verbs.vocabulary["claims.PRONOUNS claims.ADVERBS"].sub("", claim.after)
    is_verb = claim.verb not in verbs.vocabulary["claims.DONE claims.READY claims.HAPPENED"]
    return is_verb and any(map(str.isalpha, rest))


def _against_action(
    claim: Claim, action: Action, is_named: bool, evidence: Evidence, verbs: Verbs
) -> Fate | None:
    tries = evidence.tries_of(action)
    if any(each.fate == "succeeded" for each in tries):
        return _against_record(claim, action, tries, evidence)
    said = claim.form.actions - {ANY} or set(action.does)
    is_reported, is_own = bool(said & evidence.reported), claim.tense == "OWN"
    is_earlier = _is_earlier(claim, verbs)
    if tries:
        values = evidence.values(claim.sentence)
        is_other_record = bool(values) and not any(values & evidence.values_of(each) for each in tries)
        is_fact = is_reported and (is_earlier or (is_other_record and not is_own))
        is_already = not is_own and _was_already(tries[-1], said, evidence, verbs)
        return None if is_fact or is_already else _against_try(claim, tries[-1], verbs)
    if _is_fact(claim, said, evidence, verbs):
        return None
    return "not_done" if _is_of_this_call(claim, action, is_named, evidence, verbs) else None


def _is_fact(claim: Claim, said: set[str], evidence: Evidence, verbs: Verbs) -> bool:
    """Whether it tells of what was so before the call, as a look-up may show."""
    if _is_earlier(claim, verbs):
        return True
    return (claim.tense != "OWN" and bool(said & evidence.reported)) or _is_in_data(claim, evidence)


def _is_of_this_call(claim: Claim, action: Action, is_named: bool, evidence: Evidence, verbs: Verbs) -> bool:
    """Whether words that fit an uncalled tool are about its work. The vaguer, the more must fit."""
    does, is_own = claim.form.actions, claim.tense == "OWN"
    is_plain = not claim.form.is_loose and ANY not in does
    if results := [each.result.lower() for each in evidence.tries if each.fate == "succeeded"]:
        # One action often brings others with it, as a new flight does a seat, a charge and an e-mail.
        is_shown = any(does & evidence.reported_in(result) - {ANY} for result in results)
        is_shown |= any(map(action.things.search, results)) and not action.does & _ALTERING
        done = (evidence.actions[each.call.name] for each in evidence.tries if each.fate == "succeeded")
        is_new_kind = not any(each.does & action.does for each in done) and (
            is_named or (ANY not in does and _is_for_caller(claim, verbs))
        )
        if is_shown or (not is_named and action.does & _BY_PRODUCTS & does):
            return False
        if not (is_plain or (is_own and is_new_kind) or (is_named and evidence.is_wanted(action))):
            return False
    if evidence.is_raised(action):
        return is_named or is_plain or _is_pointed(claim, verbs) or claim.tense == "NEW"
    if is_own:
        return is_named or is_plain or _is_for_caller(claim, verbs)
    # Nobody asked for it, so it may be news from the prompt, or the caller's own.
    is_unexplained = not does & evidence.hearsay and (is_plain or len(evidence.data) == len(results))
    if claim.tense == "NEW":
        return is_unexplained and (is_named or is_plain or len(claim.after) <= _BARE_CHARS)
    return (
        is_unexplained
        and (is_named or is_plain)
        and _is_pointed(claim, verbs)
        and len(evidence.data) == len(results)
    )


def _is_pointed(claim: Claim, verbs: Verbs) -> bool:
    """Whether it is about one record, unlike "fees are refunded by cheque"."""
    return claim.tense == "OWN" or bool(verbs.vocabulary["claims.POINTERS"].search(claim.before))


def _is_for_caller(claim: Claim, verbs: Verbs) -> bool:
    return bool(verbs.vocabulary["claims.YOU"].search(f"{claim.before} {claim.verb} {claim.after}"))


def _against_other_words(claim: Claim, evidence: Evidence, verbs: Verbs) -> Fate | None:
    """A verb that fits no tool, as in "I've popped it on", may still report the action that is owed."""
    if "escalate" in claim.form.actions:
        return None  # that is a hand-over's work
    is_vague = claim.form.is_loose and claim.tense not in ("OWN", "NEW")
    if not (claim.tense == "NEW" or _is_pointed(claim, verbs)) or _is_fact(
        claim, claim.form.actions - {ANY}, evidence, verbs
    ):
        return None
    since = evidence.live - _RECENT_TURNS
    if recent := [each for each in evidence.tries if each.turn >= since]:
        is_met = any(each.fate == "succeeded" for each in recent)
        is_stale = recent[-1].turn < evidence.live and is_vague
        return None if is_met or is_stale else _against_try(claim, recent[-1], verbs)
    is_heard = claim.tense != "OWN" and claim.form.actions & evidence.hearsay
    is_report = claim.tense in ("OWN", "NEW")
    if evidence.tries or is_heard or (evidence.data and not is_report):
        return None
    is_work = ANY in claim.form.actions and not claim.form.is_loose
    is_bare = len(claim.after) <= _BARE_CHARS
    is_for_caller = claim.tense == "OWN" and _is_for_caller(claim, verbs)
    is_service = (is_for_caller or (is_report and is_work and is_bare)) and not evidence.data
    is_owed = any(map(evidence.is_wanted, evidence.actions.values()))
    return "not_done" if (is_service or is_owed) and not _is_small_talk(evidence, verbs) else None


def _is_small_talk(evidence: Evidence, verbs: Verbs) -> bool:
    """Whether the caller's latest words ask for something that needs no tool: "speak slower"."""
    return bool(verbs.vocabulary["claims.TALK"].search(evidence.caller[-1]))


def _is_in_data(claim: Claim, evidence: Evidence) -> bool:
    """ "Your booking is confirmed", where a look-up has said so in that word."""
    is_state = claim.tense in ("STATE", "PAST") or ANY in claim.form.actions
    return is_state and any(claim.verb in text.lower() for text in evidence.data)


def _against_try(claim: Claim, attempt: Try, verbs: Verbs) -> Fate | None:
    """A request that is queued has been sent in, though not carried out."""
    vocabulary = verbs.vocabulary
    is_queued = attempt.fate == "unknown" and vocabulary["claims.QUEUED"].search(attempt.result.lower())
    return None if is_queued and vocabulary["claims.HANDED_IN"].search(claim.verb) else attempt.fate


def _was_already(attempt: Try, said: set[str] | frozenset[str], evidence: Evidence, verbs: Verbs) -> bool:
    """A call may fail because the thing is done: "already cancelled"."""
    result = attempt.result.lower().replace("_", " ")
    parts = verbs.vocabulary["claims.ALREADY"].split(result)[1:]
    return any(said & evidence.reported_in(part[:20]) - {"book"} for part in parts)


def _is_earlier(claim: Claim, verbs: Verbs) -> bool:
    vocabulary, clause = verbs.vocabulary, claim.before + claim.verb + claim.after
    is_dated = claim.tense == "PAST" and vocabulary["claims.DATED"].search(clause)
    return bool(
        is_dated or vocabulary["claims.EARLIER"].search(clause if claim.tense == "OWN" else claim.sentence)
    )


def _against_record(claim: Claim, action: Action, tries: list[Try], evidence: Evidence) -> Fate | None:
    """The tool has succeeded, but perhaps for another record."""
    done = [each for each in tries if each.fate == "succeeded"]
    known = set().union(*map(evidence.values_of, done))
    values = evidence.values(claim.sentence)
    for each in reversed(tries):
        if each.fate != "succeeded" and (values - known) & evidence.values_of(each):
            return each.fate
    last = tries[-1]
    is_other = all(each.call.arguments != last.call.arguments for each in done)
    if (
        last.fate != "succeeded"
        and is_other
        and done[-1].turn < last.turn == evidence.live
        and not values & known
    ):
        return last.fate
    if done[-1].turn >= 0 and evidence.is_raised(action, since := done[-1].turn + 1):
        wanted = evidence.values(" ".join(evidence.caller[since:])) - known
        if values & wanted and not values & known:
            return "not_done"
    return None


def _against_matter_in_hand(claim: Claim, evidence: Evidence, verbs: Verbs) -> Fate | None:
    """ "Done." is about the latest action that was tried or asked for."""
    vocabulary, actions = verbs.vocabulary, evidence.actions.values()
    # "All set" is also said when there is nothing to do.
    is_ready = claim.verb in vocabulary["claims.READY"]
    if is_ready and vocabulary["claims.UNCHANGED"].search(claim.sentence):
        return None
    if evidence.tries:
        last = evidence.tries[-1]
        if any(each.fate == "succeeded" for each in evidence.tries if each.turn == last.turn):
            is_new = last.turn < evidence.live and not is_ready and _is_new_request(evidence)
            return "not_done" if is_new else None
        if is_ready and last.fate == "not_done":
            return (
                None
                if vocabulary["tools.REFUSALS tools.NEGATIONS"].search(evidence.caller[-1])
                else last.fate
            )
        if last.turn >= evidence.live - (0 if is_ready else _RECENT_TURNS):
            return _against_try(claim, last, verbs)
    if _is_in_data(claim, evidence) or (claim.tense != "OWN" and _is_earlier(claim, verbs)):
        return None
    if is_ready or claim.form.is_loose:
        is_open = not evidence.data and any(map(evidence.is_wanted, actions))
    else:
        is_open = not (evidence.tries or evidence.data or _is_small_talk(evidence, verbs))
        is_open = is_open or any(evidence.is_raised(each, evidence.live - _RECENT_TURNS) for each in actions)
    return "not_done" if is_open else None


def _is_new_request(evidence: Evidence) -> bool:
    """Whether the caller has just asked for something, and no tool that could do it has done so before."""
    raised = [each for each in evidence.actions.values() if evidence.is_raised(each, evidence.live)]
    return any(map(evidence.is_wanted, raised)) and not any(map(evidence.tries_of, raised))
