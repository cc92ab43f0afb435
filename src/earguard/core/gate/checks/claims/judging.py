"""Whether the call bears a report out. The answer is what is true instead, or None if it may be said."""

from earguard.core.gate.checks.claims.actions import Action
from earguard.core.gate.checks.claims.evidence import Evidence, Try, statements
from earguard.core.gate.checks.claims.form import Clause
from earguard.core.gate.deeds import Fate
from earguard.core.text.characters import fold

# The log-odds from which a clause is a report: of an action that was tried in vain, of one that was never
# tried, and of one that a look-up may have shown in other words.
_TRIED, _UNTRIED, _LOOKED_UP = -0.7, 0.0, 1.2


def truth_against(clause: Clause, score: float, evidence: Evidence) -> Fate | None:
    if score < _TRIED or evidence.vocabulary["claims.TALK"].search(said := fold(clause.raw)):
        return None
    named = _named(said, evidence)
    # Only the agent's own deed needs a call. How things stand may be known in other ways.
    is_own = bool(evidence.vocabulary["claims.OWN"].search(said))
    tries = [each for each in evidence.tries if evidence.actions[each.call.name] in named]
    if not tries and not any(each.fate == "succeeded" for each in evidence.recent):
        tries = evidence.recent
    if tries:
        return _against_tries(said, tries, is_own, evidence)
    verbs = evidence.vocabulary["claims.FAMILIES.DONE"].sub(" ", said)  # "all set" sets nothing
    by_verb = [action for action in named if action.report.search(verbs)]
    if score < _UNTRIED or not (by_verb or evidence.is_owed) or _is_by_product(said, by_verb, evidence):
        return None
    if not is_own and evidence.data and (not by_verb or score < _LOOKED_UP or evidence.shows(said)):
        return None
    return None if not is_own and any(map(evidence.is_hearsay, by_verb)) else "not_done"


def is_taken_back(clause: Clause, rest: str, evidence: Evidence) -> bool:
    """Whether the rest of its sentence makes it a question, or tells how the attempt ended."""
    vocabulary = evidence.vocabulary
    is_attempt = evidence.tries and vocabulary["claims.HANDED_IN"].search(fold(clause.raw))
    owns_up = is_attempt and vocabulary["{claims.BUT}.*{claims.FAMILIES.FAULT claims.FAMILIES.NOT}"].search(
        rest
    )
    return bool(owns_up or vocabulary["claims.TAGS"].search(rest))


def _named(said: str, evidence: Evidence) -> list[Action]:
    """The actions that fit the words best. A verb says more than a thing, unless anything can take it."""
    telling = evidence.vocabulary["claims.FAMILIES.DONE claims.HANDED_IN"].sub(" ", said)

    def fit(action: Action) -> tuple[bool, ...]:
        return tuple(
            map(bool, (action.report.search(telling), action.things.search(said), action.report.search(said)))
        )

    fits = {action: fit(action) for action in evidence.actions.values()}
    return [action for action in fits if any(fits[action]) and fits[action] == max(fits.values())]


def _against_tries(said: str, tries: list[Try], is_own: bool, evidence: Evidence) -> Fate | None:
    # Reading the numbers is slow, and they matter only if there is another record that could be meant.
    is_plain = all(each.fate == "succeeded" and each.turn == evidence.live for each in tries)
    if values := set() if is_plain else evidence.values(said):
        fits = [len(values & evidence.values_of(each)) for each in tries]
        tries = [each for each, fit in zip(tries, fits, strict=True) if fit == max(fits)]
    last, vocabulary = tries[-1], evidence.vocabulary
    action, done = evidence.actions[last.call.name], [each for each in tries if each.fate == "succeeded"]
    has_verb = bool(action.report.search(said))
    if any(each.turn == last.turn or each.call.arguments == last.call.arguments for each in done):
        return "not_done" if has_verb and _is_other_record(values, last, evidence) else None
    if done and last.turn < evidence.live:
        return None
    result = "\n".join(statements(last.result))
    # A request that is queued has been sent in, though not carried out.
    if last.fate == "unknown" and vocabulary["claims.QUEUED"].search(result):
        return None if vocabulary["claims.HANDED_IN"].search(said) else last.fate
    if has_verb:
        # A call may fail because the thing is so: "already cancelled".
        is_fact = any(
            action.report.match(part.lstrip()) for part in vocabulary["claims.ALREADY"].split(result)[1:]
        )
    else:
        is_cause = last.fate != "not_done" and any(
            word in result for word in vocabulary["claims.TELLING_WORDS"].findall(said)
        )
        is_fact = is_cause or evidence.shows(said)
    return None if is_fact and not is_own else last.fate


def _is_other_record(values: set[str], last: Try, evidence: Evidence) -> bool:
    """The tool has succeeded, but the caller has since asked for it with other numbers."""
    if not values or last.turn < 0 or values & evidence.values_of(last):
        return False
    since = " ".join(map(evidence.caller, range(last.turn + 1, evidence.live + 1)))
    return bool(evidence.actions[last.call.name].request.search(since) and values & evidence.values(since))


def _is_by_product(said: str, by_verb: list[Action], evidence: Evidence) -> bool:
    """One action often brings others with it, as a new flight does a seat, a charge and an e-mail."""
    succeeded = [each for each in evidence.tries if each.fate == "succeeded"]
    if not (done := [evidence.actions[each.call.name] for each in succeeded]):
        return False
    if not by_verb:
        return any(action.things.search(said) for action in done)
    results = "\n".join(line for each in succeeded for line in statements(each.result))
    if any(evidence.is_stated(action.report, results) or action.things.search(results) for action in by_verb):
        return True
    if any(action.things.search(said) for action in by_verb):
        return False
    # One character is the start of too many other verbs.
    is_vague = all(len(verb) == 1 for action in by_verb for verb in action.report.findall(said))
    is_notice = evidence.vocabulary["claims.BY_PRODUCTS claims.FAMILIES.DONE claims.HANDED_IN"].search(said)
    return bool(is_vague or is_notice) or any(action.report.search(said) for action in done)
