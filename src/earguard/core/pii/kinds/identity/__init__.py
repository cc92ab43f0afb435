"""Names, addresses and birth dates. Logs always lose them, and the model does if `hide` lists them.

A false mask costs a log little, so there the finders also go by capitals and years alone.
"""

from earguard.core.pii.kinds.identity import addresses, birth_dates, giving, mentions, names
from earguard.core.pii.kinds.identity.spacing import unspaced
from earguard.core.pii.kinds.record import KindRecord
from earguard.core.text.characters import fold


def _no_number(_value: str) -> str:
    return ""


def _letters_of(value: str) -> str:
    return "".join(filter(str.isalnum, fold(value)))


BIRTH_DATE = KindRecord(
    name="BIRTH_DATE",
    find=unspaced(birth_dates.find),
    rank=2,
    spoken_whole=giving.spoken_date,
    digits_of=_no_number,
    is_hidden=False,
    is_sought_again=False,
)
ADDRESS = KindRecord(
    name="ADDRESS",
    find=unspaced(addresses.find),
    rank=3,
    spoken_whole=giving.spoken_words,
    mentions=mentions.of_address,
    normal_form=_letters_of,
    digits_of=_no_number,
    is_hidden=False,
    is_sought_again=False,
)
NAME = KindRecord(
    name="NAME",
    find=unspaced(names.find),
    spoken_whole=giving.spoken_words,
    mentions=mentions.of_name,
    normal_form=fold,
    digits_of=_no_number,
    is_hidden=False,
    is_sought_again=False,
)
