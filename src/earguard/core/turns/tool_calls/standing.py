"""Whether a call that was authorised earlier still stands, since a policy can be reloaded while it waits."""

from msgspec import json
from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.core.text.digest import digest
from earguard.core.tools.arguments import parse_arguments
from earguard.core.tools.denial import Objection
from earguard.core.tools.permission.limits import check_allowed
from earguard.core.turns.session.state import Proposal


def with_terms(policy: Policy, proposals: tuple[Proposal, ...]) -> tuple[Proposal, ...]:
    return tuple(replace(each, terms=each.terms or _terms(policy, each.call.name)) for each in proposals)


def still_stands(policy: Policy, proposal: Proposal) -> bool:
    call = proposal.call
    if call.name not in policy.tools or proposal.terms not in ("", _terms(policy, call.name)):
        return False
    if proposal.read_back and policy.tools[call.name].confirm_by == "guard":
        return False
    try:
        check_allowed(parse_arguments(call.arguments), policy.tools[call.name])
    except Objection:
        return False
    return True


def _terms(policy: Policy, tool: str) -> str:
    """The rules that can't be checked again without the conversation. Any change to them stops the call."""
    if (rule := policy.tools.get(tool)) is None:
        return ""
    trusted = sorted(name for name, other in policy.tools.items() if other.trusted)
    provenance = rule.asked_by, rule.from_caller, rule.requires, trusted, policy.untrusted_origins
    arguments = rule.reveal, rule.unspoken, rule.spoken, rule.parameters
    return digest(json.encode((rule.effect, rule.is_own, provenance, arguments), order="sorted").decode())
