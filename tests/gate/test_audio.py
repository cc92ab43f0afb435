"""How much of a speech model's audio its checked text covers. Here a byte is a millisecond."""

import pytest

from earguard.core.audio import HeldAudio, Take, Voice


def holding(*transcripts, is_whole=False, speed=1):
    held = HeldAudio(Voice(("en", "zh"), 1, speed))
    for transcript in transcripts:
        held.takes.append(take := Take("item"))
        take.add_text(transcript)
        held.add_audio(take, bytes(10_000))
        take.is_transcribed = take.is_complete = is_whole
    return held


def released(held, checked):
    held.add_checked(checked)
    return len(held.release())


@pytest.mark.parametrize(
    ("transcript", "checked", "speed", "ms"),
    [
        ("The marker is secret", "", 1, 0),
        ("The marker is secret", "The marker is ", 1, 497),
        ("The marker is secret", "The marker is ", 1.5, 331),
        ("**The** ... marker 🙂 --- is secret", "**The** ... marker 🙂 --- is ", 1, 497),
        ("The marker is secret", "The marker is ... Never mind, that is all.", 1, 497),
        ("The marker is secret", "Hello! The marker is ", 1, 0),
        ("您的卡号是四二四二", "您的卡号是", 1, 769),
    ],
)
def test_only_checked_letters_that_the_audio_says_release_it(transcript, checked, speed, ms):
    assert released(holding(transcript, speed=speed), checked) == ms


@pytest.mark.parametrize(
    ("transcript", "checked", "is_said"),
    [
        ("Send $1.50 to Bob?", "Send $1.50 to Bob?", True),
        ("send $1.50 to bob", "Send $1.50 to Bob?", True),
        ("要取消十二号预订吗", "要取消12号预订吗？", True),
        ("Send $150 to Bob?", "Send $1.50 to Bob?", False),
        ("Send 12 to Bob? Привет", "Send twelve to Bob?", False),
        ("Um, don't send it to Bob?", "Send it to Bob?", False),
        ("...", "...", False),
    ],
)
def test_the_rest_follows_only_a_whole_transcript_that_says_the_checked_text(transcript, checked, is_said):
    held = holding(transcript, is_whole=True)
    assert (released(held, checked) == 10_000) == is_said


def test_one_items_text_covers_none_of_anothers_audio():
    assert released(holding("", "We open at nine.", is_whole=True), "We open at nine.") == 0
    assert released(holding("One moment.", "Done.", is_whole=True), "One moment. Done.") == 20_000


@pytest.mark.parametrize(
    ("transcript", "checked", "owed"),
    [
        ("Sure. It is secret", "Sure. It is ... Sorry, no.", "Sure. Sorry, no."),
        ("好的。卡号是四二", "好的。卡号是……抱歉。", "好的。抱歉。"),
        ("Well... it is 4242", "Well... it is that card.", "Well... it is that card."),
        (
            "Hi. Thanks for waiting so long, the card is 4242",
            "Hi. Thanks for waiting so long, the card is that one.",
            "Thanks for waiting so long, the card is that one.",
        ),
    ],
)
def test_what_may_not_have_been_heard_is_owed_except_a_sentence_that_the_gate_broke(
    transcript, checked, owed
):
    held = holding(transcript)
    released(held, checked)
    held.drop()
    assert held.owed.strip() == owed
