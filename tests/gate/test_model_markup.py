"""Reasoning and calls that a server failed to take out of the text."""

import pytest

TOOLS = ("end_call", "cancel_booking", "search")


@pytest.mark.parametrize(
    "markup",
    [
        "<|channel>thought\nThey want to go.<channel|>",
        '<tool_call>{"name": "end_call", "arguments": {}}</tool_call>',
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
