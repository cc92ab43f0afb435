"""Numbers of accounts and licences. Only a cue tells one from an order's number or a shop's account."""

from stdnum.us import rtn

from earguard.core.pii.kinds.record import KindRecord

BANK_ACCOUNT = KindRecord(name="BANK_ACCOUNT", lengths=range(6, 24), shortest_alone=8)
ROUTING_NUMBER = KindRecord(
    name="ROUTING_NUMBER",
    lengths=range(8, 11),
    shortest_alone=9,
    shape="[0-9]{9}",
    checksum=rtn.is_valid,
    full_length=lambda _: 9,
)
LICENSE = KindRecord(name="LICENSE", lengths=range(6, 20), shortest_alone=7)
MEDICARE = KindRecord(name="MEDICARE", lengths=range(8, 20), shortest_alone=9)
MESSAGING_ID = KindRecord(name="MESSAGING_ID", lengths=range(5, 13), shortest_alone=7)
