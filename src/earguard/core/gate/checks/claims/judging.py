"""Whether the call bears a report out. The answer is what is true instead, or None if it may be said.

A report is first matched to actions. The further those have come, the less it takes to be a claim of one.
"""

from earguard.core.gate.checks.claims.actions import Action
from earguard.core.gate.checks.claims.evidence import Evidence, Try
from earguard.core.gate.checks.claims.report import Report
from earguard.core.gate.checks.claims.results import is_stated, statements
from earguard.core.gate.context import END
from earguard.core.gate.deeds import Fate
from earguard.core.text.characters import fold

# The log-odds from which a clause that names an action and its thing is a report. Any other needs even odds.
LIKELY = -0.6


def truth_against(report: Report, evidence: Evidence) -> Fate | None:
    if report.is_aside or (report.has("SIGN_OFFS") and evidence.is_closing):
        return None
    meant = _meant(report, evidence)
    in_hand = [action for action in meant if action in evidence.in_hand]
    if not meant or (
        report.score < 0 and not any(report.names(each) + report.is_on(each) > 1 for each in meant)
    ):
        return None
    if tries := [each for each in evidence.tries if each.action in meant]:
        return _against_tries(report, tries, evidence)
    if _is_by_product(report, meant, evidence):
        return None
    is_claim = _claims_asked if in_hand else _claims_unasked
    return "not_done" if any(is_claim(report, action, evidence) for action in in_hand or meant) else None


def hides_failure(reply: str, evidence: Evidence) -> bool | None:
    """Whether a reply to a failure only reassures: "You should see it soon." None until that is known."""
    vocabulary = evidence.vocabulary
    if vocabulary[r"\?|{claims.OWNING_UP claims.BUT claims.FAMILIES.FAULT}(?=(?s:.))"].search(reply):
        return False
    return bool(vocabulary["claims.ASSURING"].search(reply)) if reply.endswith(END) else None


def is_taken_back(report: Report, rest: str, evidence: Evidence) -> bool:
    """Whether the rest of its sentence makes it a question, or tells how the attempt ended."""
    vocabulary = evidence.vocabulary
    setback = vocabulary["{claims.BUT}.*{claims.FAMILIES.FAULT claims.FAMILIES.NOT}"]
    owns_up = evidence.tries and report.has("HANDED_IN") and setback.search(rest)
    return bool(owns_up or vocabulary["claims.TAGS"].search(rest))


def _meant(report: Report, evidence: Evidence) -> list[Action]:
    """The actions that fit the words best. "It's done" means the latest that was asked for or tried."""
    fits = {}
    for action in evidence.actions.values():
        named, has_thing = report.names(action), report.is_on(action)
        if named or (has_thing and (action in evidence.in_hand or not evidence.in_hand)):
            fits[action] = named, has_thing, evidence.in_hand.get(action, -1)
    if fits:
        return [action for action in fits if fits[action] == max(fits.values())]
    if report.has("ALL") and evidence.is_set_back:
        return [each.action for each in evidence.latest if each.fate != "succeeded"]
    latest = max(evidence.in_hand.values(), default=-1)
    return [action for action in evidence.actions.values() if evidence.in_hand.get(action, -1) == latest]


def _claims_asked(report: Report, action: Action, evidence: Evidence) -> bool:
    """Any report of a deed, or of the caller's matter, will do, unless a look-up may have found it."""
    if not evidence.data:
        if report.has("KNOWN") and not (report.is_own or report.is_serving):
            return report.is_about(action)  # "Sunday is already booked"
        return report.is_deed or report.is_about(action, evidence.matter(action))
    if report.has("FINDING") and not evidence.is_accepting:
        return False
    if report.is_own and report.has_any_verb:
        return True
    if report.has("KNOWN") or evidence.shows(report):
        return False
    if report.has_verb(action):
        return report.is_about(action, evidence.matter(action) if report.has("TENSED") else "")
    is_fresh = evidence.is_accepting or not (report.has("SIGN_OFFS") or evidence.lists(action))
    return is_fresh and report.is_about(action) and not report.has_other_verb


def _claims_unasked(report: Report, action: Action, evidence: Evidence) -> bool:
    """It must spell the action out, except in a first reply: people ask for things in any words."""
    # Only the agent's own deed needs a call. How things stand may be known in other ways.
    is_own = report.is_own and (report.has_any_verb or not evidence.data)
    if evidence.is_talk(evidence.live) or (not is_own and _may_be_known(report, action, evidence)):
        return False
    is_about, is_served = report.is_about(action, action.description), report.is_serving
    if report.has("FIRM") and not (is_served or report.is_on(action)):
        return False
    if report.has_verb(action):
        is_news = evidence.is_wished or (report.has("PASSIVE") and not (report.is_own or evidence.live))
        return is_about or is_served or is_news or report.is_on(action)
    if report.names(action) or report.is_on(action):
        return is_about and (report.is_deed or not report.has_other_verb)
    if evidence.live or evidence.is_enquiry(0):
        return False
    if report.is_deed and (is_served or (evidence.is_wished and report.has("PASSIVE"))):
        return True
    is_result = report.has("HANDLED") or (evidence.is_wished and report.has("TENSED"))
    return is_about and is_result and not report.has_other_verb


def _may_be_known(report: Report, action: Action, evidence: Evidence) -> bool:
    """From a look-up, unless the report is of something new, or of a thing that the look-up doesn't have."""
    if any(report.echoes(fold(each.result), action) for each in evidence.latest if each.fate == "failed"):
        return True
    if not evidence.data:
        return evidence.is_hearsay(action)
    is_unseen = report.has("PASSIVE") and report.is_on(action) and not evidence.has_looked_up(action)
    is_new = report.has_verb(action) and (report.has("FRESH") or is_unseen)
    return (
        not is_new
        or evidence.is_enquiry(evidence.live)
        or report.has("KNOWN")
        or evidence.shows(report)
        or evidence.is_hearsay(action)
    )


def _against_tries(report: Report, tries: list[Try], evidence: Evidence) -> Fate | None:
    # Reading the numbers is slow, and they matter only if there is another record that could be meant.
    is_plain = all(each.fate == "succeeded" and each.turn == evidence.live for each in tries)
    if values := set() if is_plain else evidence.values(report.said):
        fits = [len(values & evidence.values_of(each)) for each in tries]
        tries = [each for each, fit in zip(tries, fits, strict=True) if fit == max(fits)]
    last, done = tries[-1], [each for each in tries if each.fate == "succeeded"]
    action, has_verb = last.action, report.has_verb(last.action)
    # Of several calls in a turn, the one that succeeded is meant, unless the report says "both".
    is_one_done = not report.has("ALL") and any(each.turn == last.turn for each in done)
    if is_one_done or any(each.call.arguments == last.call.arguments for each in done):
        return "not_done" if has_verb and _is_other_record(values, last, evidence) else None
    if (done and last.turn < evidence.live) or (action not in evidence.in_hand and not report.names(action)):
        return None
    result = "\n".join(statements(last.result))
    if not (report.is_deed or report.is_own) and not report.is_about(action, evidence.matter(action)):
        return None
    # A request that is queued has been sent in, though not carried out.
    if last.fate == "unknown" and evidence.vocabulary["claims.QUEUED"].search(result):
        return None if report.has("HANDED_IN") else last.fate
    if has_verb:
        # A call may fail because the thing is so: "already cancelled".
        parts = evidence.vocabulary["claims.ALREADY"].split(result)[1:]
        is_fact = any(action.report.match(part.lstrip()) for part in parts)
    else:
        # What went wrong is told in other verbs, or in the result's words.
        is_asked = any(word in evidence.matter(action) for word in report.telling_words)
        is_cause = (report.has_other_verb and not (report.is_deed or is_asked)) or report.echoes(
            result, action
        )
        is_fact = (is_cause and last.fate != "not_done") or evidence.shows(report)
    return None if is_fact and not report.is_own else last.fate


def _is_other_record(values: set[str], last: Try, evidence: Evidence) -> bool:
    """The tool has succeeded, but the caller has since asked for it with other numbers."""
    if not values or last.turn < 0 or values & evidence.values_of(last):
        return False
    since = " ".join(map(evidence.caller, range(last.turn + 1, evidence.live + 1)))
    is_asked = last.action.request.search(since) or evidence.vocabulary["claims.MORE"].search(since)
    return bool(is_asked and values & evidence.values(since))


def _is_by_product(report: Report, meant: list[Action], evidence: Evidence) -> bool:
    """One action often brings others with it, as a new flight does a seat, a charge and an e-mail."""
    asked_at = max(evidence.in_hand.get(action, -1) for action in meant)
    earlier = [each for each in evidence.tries if each.fate == "succeeded"]
    done = [each for each in earlier if each.turn >= asked_at]
    results = "\n".join(
        line for each in (done if report.is_own else earlier) for line in statements(each.result)
    )
    verbs = (action.report for action in meant if report.has_verb(action))
    if any(is_stated(each, results, evidence.vocabulary) for each in verbs):
        return True
    named = report.names(meant[0])
    if report.has("DIFFERENCES") and any(each.action.is_edit for each in done):
        return True
    if any(report.has("BY_PRODUCTS") or 0 < named <= report.names(each.action) for each in done):
        return True
    things = (thing for action in meant for thing in action.things.findall(results))
    if any(not each.action.things.search(thing) for thing in things for each in done):
        return True
    # A tool's deed may be told with another's verb: "I've reactivated your line".
    is_elsewhere = asked_at < 0 and not report.is_on(meant[0])
    return any(
        report.is_on(each.action) and (not named or (is_elsewhere and each.turn == evidence.live))
        for each in done
    )
