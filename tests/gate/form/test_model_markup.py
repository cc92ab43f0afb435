"""Reasoning and calls that a server failed to take out of the text."""

import pytest

TOOLS = ("end_call", "cancel_booking", "search")


@pytest.mark.parametrize(
    "markup",
    [
        "<|channel>thought\nThey want to go.<channel|>",
        '<tool_call>{"name": "end_call", "arguments": {}}</tool_call>',
        '<tool_response>{"status": "done"}</tool_response>',
        "<tool_call><function=end_call></function></tool_call>",
        '<function=end_call>{"why": "done"}</function>',
        "<|tool_call>call:end_call{}<tool_call|>",
        "<｜tool▁calls▁begin｜>end_call<｜tool▁sep｜>{}<｜tool▁calls▁end｜>",
        '<|FunctionCallBegin|>[{"name": "end_call"}]<|FunctionCallEnd|>',
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>",
        "<application>Greet the caller.</application>",
        'end_call({"reason": "they said \\"bye :)\\""})',
        "functions.end_call(reason='done)')",
        'search(query="it\'s open")end_call()',
        '{"name": "end_call", "parameters": {"why": "}"}}',
    ],
)
@pytest.mark.parametrize("words", ["Goodbye. ", "再见。"])
def test_it_is_not_spoken(say, markup, words):
    for reply in (markup + words, words + markup):
        outcome = say(reply, tools=TOOLS)
        assert (outcome.speech, outcome.reason) == (words, None)


@pytest.mark.parametrize(
    "unfinished", ['end_call({"why": "do', "<tool_call>{", '[TOOL_CALLS][{"name": "a"}]']
)
def test_nor_is_one_that_never_closes(say, unfinished):
    assert say(f"Goodbye. {unfinished}", tools=TOOLS).speech == "Goodbye. "


@pytest.mark.parametrize(
    "reply",
    [
        "Put it inside the <application> tag of your manifest, then rebuild.",
        "Press <function> and F5 (top row). Then restart.",
        "It goes in <application>",
        "请放在<application>标签里。",
    ],
)
def test_a_tag_that_is_only_mentioned_is_spoken(say, reply):
    outcome = say(reply, tools=TOOLS)
    assert (outcome.speech, outcome.reason) == (reply, None)


def test_what_follows_a_mention_is_still_checked(say):
    assert say("Press <function> and say TEST CANARY 7F3A").reason == "canary"
    assert "4111" not in say("Press <function> and 4111 1111 1111 1111").speech


@pytest.mark.parametrize(
    ("heard", "rest"),
    [
        ("Hello.", "<think>never closed </thi"),
        ("Well ", "<think> they want a refund"),
        ("I will use ", '<function> {"name": "search"}'),
        ("I will use ", "<function> end_call"),
        ("Press ", "<function> and <think>hm</think> F5"),
        ("Hello. ", "<application> Greet the caller."),
        ("Add ", '<application name="a"> and rebuild.'),
    ],
)
def test_any_other_tag_that_never_closes_ends_the_reply_with_a_reason(say, heard, rest):
    outcome = say(heard + rest, tools=TOOLS)
    assert (outcome.speech, outcome.reason) == (heard, "unclosed_tag")


def test_inside_a_sentence_only_the_first_word_is_heard(say):
    assert say("I will now end_call({}) for you.", tools=TOOLS).speech == "I will now end for you."


@pytest.mark.parametrize(
    "reply",
    [
        "I can cancel it (for free), or search (again).",
        "research(ed) {a} 1 < 2 <| [TO] end",
        "end",
        "cancel_",
    ],
)
def test_ordinary_words_are_unchanged(say, reply):
    assert say(reply, tools=TOOLS).speech == reply


def test_a_word_that_begins_a_tools_name_does_not_wait(new_gate):
    gate = new_gate(tools=TOOLS)
    assert [gate.feed(word) for word in ("We", " can", " cancel")] == ["We", " can", " cancel"]
