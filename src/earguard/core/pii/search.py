"""What a policy says about finding personal data."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

from earguard.core.pii.context import NO_CUSTOM, Custom
from earguard.core.policy import Policy
from earguard.core.text.packs.language import DEFAULT_LANGUAGES


class Search(NamedTuple):
    """What is sought besides the kinds that are always hidden, and in which languages."""

    custom: Custom = NO_CUSTOM
    languages: Sequence[str] = DEFAULT_LANGUAGES
    hide: Collection[str] = ()

    @classmethod
    def of(cls, policy: Policy) -> Self:
        return cls(policy.kinds, policy.languages, policy.hide)


DEFAULT_SEARCH = Search()
