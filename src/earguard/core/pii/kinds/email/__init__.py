"""E-mail addresses: written, spoken, spelled, or as a recogniser garbles them."""

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.email.around_at import find_around_at_signs
from earguard.core.pii.kinds.email.garbled import find_garbled, with_stray_words
from earguard.core.pii.kinds.record import Found, KindRecord, figures_alone


def _find(context: Context) -> list[Found]:
    found = find_around_at_signs(context.folded, context.raw, context.question, context.vocabulary)
    return with_stray_words(found or find_garbled(context), context)


EMAIL = KindRecord(
    name="EMAIL",
    find=_find,
    rank=1,
    digits_of=lambda address: figures_alone(address.partition("@")[0]),
    spoken_part=lambda address: address.rpartition("@")[2] if "@" in address else "",
    spoken_form="email",
    # A whole one is found by its shape, and the first piece of a dictated one may be any name.
    is_sought_again=False,
    may_be_public=True,
    may_be_read_back=True,
)
