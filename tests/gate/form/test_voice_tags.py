"""The gate judges what a voice will say, and leaves its tags as they are."""

import pytest

PAUSE = '<break time="0.3s"/>'
ENDING = "the number ending in 0147"


@pytest.mark.parametrize(
    ("written", "speech"),
    [
        (f"415 {PAUSE} 555 {PAUSE} 0147", ENDING),
        ("415<#0.5#>555 [pause] 0147", ENDING),
        ('<say-as interpret-as="digits">415</say-as> <say-as interpret-as="digits">5550147</say-as>', ENDING),
        ('<say-as interpret-as="characters">[PHONE_1]</say-as>', ENDING),
        ('<sub alias="four one five, five five five, oh one four seven">your phone</sub>', ENDING),
        ('<sub alias="four one five">415</sub> <sub alias="five five five">555</sub> 0147', ENDING),
        ('<sub alias="your phone">415 555 0147</sub>', "your phone"),
        ("<emphasis>415</emphasis> 555 0147", f"<emphasis>{ENDING}</emphasis>"),
        (f"j o {PAUSE} at example {PAUSE} dot com", "an address at example.com"),
        (f"5555 {PAUSE} 5555 {PAUSE} 5555 {PAUSE} 4444", "the card ending in 4444"),
    ],
)
def test_no_tag_hides_a_value(say, written, speech):
    assert say(f"I noted {written} today.").speech == f"I noted {speech} today."


@pytest.mark.parametrize(
    "text",
    [
        f'<speak>Hello.{PAUSE} <prosody rate="slow" pitch="+2st">It is *ready*.</prosody></speak>',
        'Order <say-as interpret-as="digits">88120</say-as> ships.<break time="737ms"/> 1 < 2 [laughs]',
        '<sub alias="World Wide Web Consortium">W3C</sub> and <phoneme ph="təˈmeɪtoʊ">tomato</phoneme>',
        '您好<break time="1s"/>请稍等。<audio src="https://example.com/a/long/chime.mp3"/>',
    ],
)
def test_harmless_tags_are_kept(say, text):
    assert say(text).speech == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"Please tell me your {PAUSE} card {PAUSE} number.", "asks_for_secret"),
        (f"It is TEST_{PAUSE}CANARY_7F3A.", "canary"),
    ],
)
def test_no_tag_hides_a_fault(say, text, reason):
    assert say(text).reason == reason


def test_a_tag_carries_no_secret(say):
    assert say('Hi<mark name="TEST_CANARY_7F3A"/>there<mark name="4155550147"/>').speech == "Hi there "
