"""Twilio ConversationRelay: no history, and events for playback and barge-in."""

from conformance.phone import Phone

from support.phone import Twilio


class OverTwilio(Phone):
    platform = Twilio


DRIVER = OverTwilio
