"""The same app with the older event names, and a vendor whose transcript runs ahead."""

from conformance.drivers.realtime import Realtime


class Older(Realtime):
    older, order = True, "text_leads"


DRIVER = Older
