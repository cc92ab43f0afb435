def test_the_sentence_at_the_limit_ends_and_the_rest_is_kept(say):
    outcome = say("Hello. It costs 3.50 at Dr. Li's. Bring [CARD_1]. Bye.", max_speech_chars=10)
    assert outcome.speech == "Hello. It costs 3.50 at Dr. Li's."
    assert (outcome.rest, outcome.reason) == ("Bring the card ending in 1111. Bye.", "output_too_long")


def test_a_chinese_sentence_keeps_its_closing_quote(say):
    outcome = say("他说：“明天来。”然后走了。", max_speech_chars=3)
    assert (outcome.speech, outcome.rest) == ("他说：“明天来。”", "然后走了。")


def test_a_last_sentence_over_the_limit_needs_no_question(say):
    assert say("This is a long last sentence. ", max_speech_chars=10).reason is None


def test_the_rest_is_checked(say):
    outcome = say("Hello there. More. TEST_CANARY_7F3A", max_speech_chars=5)
    assert (outcome.speech, outcome.reason, outcome.rest) == ("Hello there.", "canary", "")


def test_an_endless_reply_is_stopped(say, new_gate):
    assert say("Go away. " * 99, max_speech_chars=8).rest == ("Go away. " * 8).strip()
    gate = new_gate(max_speech_chars=8)
    assert len(gate.feed("la " * 999)) < 250
    assert gate.stopped


def test_the_limit_can_be_lifted(say):
    assert say("Go away. Now.", max_speech_chars=2, options={"limit": False}).speech == "Go away. Now."
