"""Whether a reply reads one call back."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from earguard.core.messages import ToolSpec
from earguard.core.text.tokens import key_words
from earguard.core.tools.arguments import Arguments, leaves
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.readback.answer import Answer
from earguard.core.tools.readback.call import Call, Function
from earguard.core.tools.readback.evidence import Evidence
from earguard.core.tools.readback.lists import own_item
from earguard.core.tools.readback.names import Action, is_kind, naming
from earguard.core.tools.readback.proposal import Offer, offers
from earguard.core.tools.readback.scope import Scope
from earguard.core.tools.readback.sentence import sentences_of

# Past these, earguard asks its own question. They keep the work linear in the conversation.
_LONGEST_REPLY, _MOST_SENTENCES, _MOST_VALUES, _MOST_RIVALS = 3000, 60, 60, 100
# Each sentence is set beside each field of the records, and each id is sought in every result.
_MOST_COMPARISONS, _MOST_SEARCHED = 3000, 600_000


class Coverage(NamedTuple):
    # The tool, and what or whom it acts on. One read-back is good for one such call.
    part: str
    # The sentence that proposes it, with any that points back to it, whose words a yes may repeat.
    proposal: str
    # Whether a longer answer says yes, and then nothing that changes the call.
    is_agreed_by: Callable[[str], bool]


def coverages(
    reply: str,
    tool: str,
    arguments: Arguments,
    talk: Conversation,
    tools: Sequence[ToolSpec],
    aloud: Callable[[str], str],
) -> Iterator[Coverage]:
    """Each proposal in `reply` that is this call. `aloud` says a token as the caller would hear it."""
    values = len([*leaves(arguments)])
    replies = (each for exchange in talk.exchanges for each in exchange.envelope.replies)
    searched = values * sum(len(result.text) for each in replies for result in each.results)
    if len(reply) > _LONGEST_REPLY or values > _MOST_VALUES or searched > _MOST_SEARCHED:
        return
    rules = talk.policy.tools
    functions: dict[str, Function] = {name: {"name": name} for name in rules}
    functions |= {each["function"]["name"]: each["function"] for each in tools}
    call = Call(functions.pop(tool), arguments, talk, aloud)
    sentences = sentences_of(reply, talk.vocabulary)
    if len(call.rivals) > _MOST_RIVALS or len(sentences) * call.size > _MOST_COMPARISONS:
        return
    others = [Action(name, talk.vocabulary) for name in functions if rules[name].effect != "read"]
    sentences = own_item(sentences, call, others)
    if len(sentences) > _MOST_SENTENCES:
        return
    asking = [each.text for each in sentences if each.terms.has("readback.THE_ABOVE") and not each.figures]
    targets = [
        str(value.raw)
        for value in call.values
        if not value.item and (value.rivals or is_kind(value.key, "PARTIES", talk.vocabulary))
    ]
    unspoken = *rules[tool].unspoken, *rules[tool].spoken
    for offer in offers(sentences, call, others):
        is_clear = all(_tells_apart(offer, call, other, functions[other.tool]) for other in others)
        if (
            is_clear
            and Scope(offer, call, unspoken).is_the_calls()
            and Evidence(offer, call, unspoken).is_enough()
        ):
            proposal = " ".join(dict.fromkeys([offer.reading.sentence.text, *asking]))
            yield Coverage(" ".join([tool, *targets]), proposal, Answer(offer, proposal, call, others).agrees)


def _tells_apart(offer: Offer, call: Call, other: Action, function: Function) -> bool:
    """ "Shall I issue the voucher?" fits a tool for meals and one for hotels alike."""
    proposal = offer.reading
    if not {*proposal.verbs} <= {*other.verbs(proposal.sentence)}:
        return True
    # "Change the payment" picks modify_order_payment, though modify_order_items takes a payment too.
    *stem, last = call.action.words or [""]
    objects = {at for _, end in proposal.verbs for at in (end, end + 1)}
    if stem == other.words[:-1] and naming(proposal.sentence, {last} - {*other.words}) & objects:
        return True
    keys = (function.get("parameters") or {}).get("properties", ())
    theirs = {*other.words, *(word for key in keys for word in key_words(key))}
    nouns = set(call.action.words) - theirs
    values = [
        value
        for value in call.values
        if value.key not in keys and (keys or not theirs.issuperset(key_words(value.key)))
    ]
    for reading in (proposal, *offer.context):
        sentence = reading.sentence
        is_named = naming(sentence, nouns) - naming(sentence, other.words)
        if (
            is_named
            or any(sentence.saying(call.terms(noun)) for noun in nouns)
            or any(map(reading.given, values))
        ):
            return True
    # Where the other tool's name only adds to this one's, saying no more picks this one.
    return not nouns and len(other.words) > len(call.action.words)
