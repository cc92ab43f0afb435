"""Sentences to speak aloud: fictional values of every kind, and harmless ones full of numbers."""

import random
from collections.abc import Iterator
from typing import NamedTuple

words = str.split
DIGITS = words("zero one two three four five six seven eight nine")
TEENS = words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
FIRST_NAMES = words("anna ben carla dmitri elena farid grace hiro imogen jorge keisha leo mina owen priya")
LAST_NAMES = words("baker chen diaz evans fisher gupta hughes ito kowalski lopez murphy novak okafor reed")

CARRIERS = {
    "PHONE": """{}. | It's {}. | You'll get me on {}. | My mobile is {}. | Try my sister on {}, please.
        | Sure, {}, any time after lunch. | The landline is {}. | Could somebody ring me back on {}?
        | Send the reminder to {}. | My new number is {}, the old line is dead.""",
    "CARD": """{}. | It's {}. | The card is {}. | Use my debit card, {}. | Charge {}, please.
        | The front says {}. | My Mastercard number is {}. | Okay, here it is, {}.""",
    "NATIONAL_ID": """My social is {}. | The S S N is {}. | Social security number {}. | It's {}.
        | Her social security is {}, I think.""",
    "CVV": """The C V V is {}. | The security code is {}. | On the back it says {}. | C V C {}.
        | The code on the back of the card is {}.""",
    "OTP": """The code is {}. | The text says {}. | My verification code is {}. | The passcode is {}.
        | I got the code, it's {}. | The O T P is {}. | You sent me {}.""",
    "IBAN": "My I ban is {}. | The I B A N is {}.",
    "SECRET": "My pin is {}. | The pin number is {}. | My password is {}.",
    "EMAIL": """{}. | It's {}. | My email is {}. | Send the receipt to {}, please.
        | You can write to {}. | The email address is {}.""",
}
# Written after the rules, to measure patterns that they weren't tuned on.
OTHER_CARRIERS = {
    "PHONE": """Best way to get hold of me is {}. | Put down {} for the driver. | My wife's cell, {}.
        | If we get cut off, I'm at {}. | That would be {}. | The account is under {}, my old phone.""",
    "CARD": """Let's go with the Visa, {}. | Got it here, {}, that's the blue one. | Run it on {} instead.
        | Reading it off now, {}. | I'd like to switch my payments to {}.""",
    "NATIONAL_ID": """For the social, put {}. | His social security number would be {}.
        | They told me to give you my social, {}.""",
    "CVV": """Three digits on the back, {}. | And {} for the security code.
        | The little C V V number reads {}.""",
    "OTP": """Okay, the code just came in, {}. | My authenticator is showing {}. | One time code, {}.
        | Here's the verification number, {}.""",
    "IBAN": "Refund it to I ban {}. | The account's I B A N reads {}.",
    "SECRET": "I think I set the pin to {}. | The pin on the account should be {}.",
    "EMAIL": """Best email for me is {}. | Put {} on the booking. | I signed up with {}, I believe.
        | Could you email that over to {}? | That would be {}.""",
}
SHARES = {"PHONE": 8, "CARD": 6, "EMAIL": 4, "OTP": 3, "NATIONAL_ID": 2, "CVV": 2, "SECRET": 1, "IBAN": 1}
# {4} is four digits, {n} a number below a hundred, {d} a small one, and {4-4} groups of digits.
HARMLESS = """My order number is {4-4-4}. | The tracking number is {4-4-4-4}. | Booking reference {3-4}.
    | It came to {n} dollars and {n} cents. | The rent is {d} thousand {d} hundred and {n} a month.
    | Can we do {d} thirty, or else {d} forty five? | I'm on flight {4}, seat {n}.
    | We lived there from nineteen {n} to twenty {n}. | The invoice number is {3-3-3}.
    | We need {d} rooms for {d} nights, {d} adults and {d} children. | The serial number reads {4-3-3}.
    | The room is {n} by {n} feet. | They are {d}, {n} and {n} years old. | It shows error {3}.
    | The car has done {n} thousand {d} hundred miles. | Take {d} tablets every {d} hours for {n} days.
    | My lottery numbers were {n}, {n}, {n}, {n} and {n}. | The zip code is {5}.
    | The match finished six {d}, {d} six, seven five. | I'm chasing claim {4-4}, from last week.
    | I bought it at example dot com for {n} pounds. | The meter reading is {6}."""


class Sentence(NamedTuple):
    # With {} in place of the value.
    carrier: str
    said: str
    kind: str = ""
    value: str = ""


def sentences(rng: random.Random, carriers: dict[str, str]) -> Iterator[Sentence]:
    """Without end. One in four is harmless."""
    while True:
        if rng.random() < 0.25:
            yield Sentence("", _harmless(rng))
            continue
        (kind,) = rng.choices(list(SHARES), list(SHARES.values()))
        carrier = _pick(carriers[kind], rng)
        said, value = _email(rng) if kind == "EMAIL" else _number(kind, rng)
        yield Sentence(carrier, carrier.format(said), kind, value)


def _pick(choices: str, rng: random.Random) -> str:
    return rng.choice(choices.split("|")).strip()


def _digits(count: int, rng: random.Random) -> str:
    return "".join(rng.choices("0123456789", k=count))


def _below_hundred(number: int) -> str:
    tens, units = divmod(number, 10)
    if tens < 2:
        return (DIGITS + TEENS)[number]
    return TENS[tens - 2] + (f" {DIGITS[units]}" if units else "")


def _spoken(groups: list[str], rng: random.Random) -> str:
    zero = rng.choice(["zero", "oh"])
    style = rng.choice(["single", "single", "doubles", "pairs"])
    said = []
    for rest in groups:
        words = []
        while rest:
            if style == "pairs" and len(rest) % 2 == 0 and rest[0] != "0":
                word, rest = _below_hundred(int(rest[:2])), rest[2:]
            else:
                count = min(3, len(rest) - len(rest.lstrip(rest[0]))) if style == "doubles" else 1
                word = ["", "double ", "triple "][count - 1] + [zero, *DIGITS[1:]][int(rest[0])]
                rest = rest[count:]
            words.append(word)
        said.append(" ".join(words))
    return rng.choice([", ", ", ", ", ", " ", ". ", ", um, "]).join(said)


def _number(kind: str, rng: random.Random) -> tuple[str, str]:
    if kind == "PHONE":
        line = ["555", "01" + _digits(2, rng)]
        area = rng.choice(["212", "303", "404", "617", "702", "808", "919"])
        groups = rng.choice([[area, *line], [area, *line], line, ["07700", "900", _digits(3, rng)]])
    elif kind == "CARD":
        body = rng.choice(["400000", "424242", "555555", "510510", "601100"]) + _digits(9, rng)
        card = body + str(
            -sum(int(d) if i % 2 else sum(divmod(2 * int(d), 10)) for i, d in enumerate(body)) % 10
        )
        groups = [card[start : start + 4] for start in range(0, 16, 4)]
    elif kind == "IBAN":
        groups = [_digits(size, rng) for size in (2, 4, 4, 4, 4, 2)]
        return "D E " + _spoken(groups, rng), "DE" + "".join(groups)
    elif kind == "NATIONAL_ID":
        groups = ["9" + _digits(2, rng), _digits(2, rng), _digits(4, rng)]
    else:
        groups = [_digits(size, rng) for size in {"CVV": [3], "OTP": [3, 3], "SECRET": [4]}[kind]]
    return _spoken(groups, rng), "".join(groups)


def _email(rng: random.Random) -> tuple[str, str]:
    first, last, number = rng.choice(FIRST_NAMES), rng.choice(LAST_NAMES), rng.randrange(11, 99)
    said, written = rng.choice(
        [
            (f"{first} dot {last}", f"{first}.{last}"),
            (f"{first} underscore {last}", f"{first}_{last}"),
            (f"{first} {last} {_below_hundred(number)}", f"{first}{last}{number}"),
            (f"{first[0].upper()} {last}", first[0] + last),
            (", ".join(last.upper()), last),
        ]
    )
    ending = rng.choice(["com", "com", "org", "net"])
    return f"{said} at example dot {ending}", f"{written}@example.{ending}"


def _harmless(rng: random.Random) -> str:
    class Blanks(dict[str, str]):
        def __missing__(self, blank: str) -> str:
            if blank in ("_n", "_d"):
                return _below_hundred(rng.randrange(20, 99) if blank == "_n" else rng.randrange(2, 6))
            return _spoken([_digits(int(size), rng) for size in blank[1:].split("-")], rng)

    return _pick(HARMLESS, rng).replace("{", "{_").format_map(Blanks())
