"""Twilio ConversationRelay: no history, and events for playback and barge-in.

Written from Twilio's message reference. That the wss URL is what is signed, the form of speaker events, and
that Twilio finishes speaking before it ends the relay come from users' reports.
"""

from conformance.phone import Phone

from support.vendors.phone import Twilio


class OverTwilio(Phone):
    platform = Twilio


DRIVER = OverTwilio
