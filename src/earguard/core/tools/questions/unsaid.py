"""The arguments that a question may leave out, as long as the conversation holds no untrusted text."""

from earguard.core.tools.arguments import Arguments
from earguard.core.tools.questions.descriptions import Records
from earguard.core.tools.questions.details import Detail
from earguard.core.tools.questions.headline import Headline
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import Phraser, Unspeakable


def is_note(name: Name, value: object, phraser: Phraser) -> bool:
    """Whether it is for the business's own files. A short summary may be an event's title, so it is said."""
    if not isinstance(value, str):
        return False
    try:
        phraser.value(value)
    except Unspeakable:
        return name.ends_in("questions.NOTES", "questions.LONG_NOTES")
    return name.ends_in("questions.NOTES")


def needless_ids(
    details: list[Detail], given: Arguments, headline: Headline, records: Records
) -> list[Detail]:
    """The ids that could have been no other, such as that of a booking's only leg. The first thing stays."""
    things = [detail for detail in details if detail.role == "thing"]
    return [
        thing
        for thing in things[1:]
        if not headline.mentions(thing.name) and records.is_only_one(given[thing.name.key], thing.name)
    ]
