"""Amounts of money, in whole units and with their currency where the call shows one."""

import re
from decimal import Decimal
from typing import NamedTuple

from earguard.core.text.terms import terms_of
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import Phraser

_FIGURE = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_UNGROUPED = 4
_UNITS = ("questions.CENTS", "questions.CURRENCY_NAMES")


class Amount(NamedTuple):
    figure: str
    currency: str
    is_from_cents: bool

    def said(self, phraser: Phraser) -> str:
        if not self.currency:
            return self.figure
        whole, point, cents = self.figure.partition(".")
        figure = (
            f"{int(whole):,}{point}{cents}" if whole.isdigit() and len(whole) > _UNGROUPED else self.figure
        )
        if whole.isdigit() and (form := phraser.pack["questions.AMOUNTS"].get(self.currency)):
            return str(form.format(figure=figure))
        return f"{figure} {phraser.value(self.currency)}"


def amount_of(
    name: Name, value: object, phraser: Phraser, about: str = "", currency: str = ""
) -> Amount | None:
    """`about` is the argument's description in the tool's schema, which may give the unit."""
    if isinstance(value, bool | list | dict) or not _FIGURE.fullmatch(str(value)):
        return None
    if not name.ends_in("tools.MONEY_NAMES", "questions.SUMS", *_UNITS):
        return None
    if phraser.vocabulary.words("readback.UNITS").intersection(name.words):
        return None
    described = terms_of(about, phraser.vocabulary)
    is_cents = name.ends_in("questions.CENTS") or described.has("questions.IN_CENTS")
    named = terms_of(" ".join(name.words), phraser.vocabulary).rows("questions.CURRENCIES")
    codes = {code for *_, code in named or ([] if currency else described.rows("questions.CURRENCIES"))}
    currency = codes.pop() if len(codes) == 1 else currency
    number = Decimal(f"{value}e-2" if is_cents else str(value))
    figure = phraser.number(number, is_money=True)
    return Amount(figure, currency or (phraser.pack["questions.OF_CENTS"] if is_cents else ""), is_cents)


def purpose(name: Name) -> tuple[str, ...]:
    """What the amount is for: "monthly fee" in monthly_fee_cents."""
    return name.without(*_UNITS, "questions.JUST_AMOUNTS")
