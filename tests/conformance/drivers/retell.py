"""Retell: every request has the transcript of what was played, and nothing reports a reply's end."""

from conformance.phone import Phone

from support.phone import Retell


class OverRetell(Phone):
    platform = Retell


DRIVER = OverRetell
