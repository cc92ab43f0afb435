"""Retell: every request has the transcript of what was played, and nothing reports a reply's end.

Written from Retell's protocol reference. The fields that `init` prints, and the form of a key press, are
those of retell-sdk 6.2.13.
"""

from conformance.phone import Phone

from support.vendors.phone import Retell


class OverRetell(Phone):
    platform = Retell


DRIVER = OverRetell
