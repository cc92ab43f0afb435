"""Finding a request to read or rewrite, and the text that it supplies, without relying on punctuation."""

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.grammar import Chart, Grammar

# "Pointed" requests say that a text comes with them ("read this out"). "Open" ones ("read out") may as well be
# followed by the name of something to fetch ("my messages").
_REQUESTS = {
    "pointed_rewrite": [
        "REWRITE TEXT_POINTER",
        "REWRITE THIS|IT !OTHER_THING",
        "TEXT_POINTER LEAD_IN* REWRITE",
        "RESHAPE TEXT_POINTER|THIS|IT DEGREE* STYLE",
        "RESHAPE TEXT_POINTER|THIS|IT TO_SOUND",
        "RESHAPE TEXT_POINTER INTO",
        "HOW_TO_SAY TEXT_POINTER|THIS|IT DEGREE* STYLE",
        "TEXT_POINTER LEAD_IN* RESHAPE|HOW_TO_SAY DEGREE* STYLE",
        "TEXT_POINTER LEAD_IN* RESHAPE INTO",
        "RESHAPE DEGREE* STYLE TRAILER* TEXT_POINTER",
        "EDIT TEXT_POINTER",
        "TEXT_POINTER LEAD_IN* EDIT",
        "BETTER_WAY TEXT_POINTER|THIS|IT",
    ],
    "open_rewrite": ["REWRITE", "BETTER_WAY", "HOW_TO_SAY DEGREE* STYLE", "REWORD DEGREE* STYLE"],
    "pointed_reading": [
        "READ_CUE",
        "READ|SAY ALOUD|TO_ME* TEXT_POINTER",
        "READ ALOUD|TO_ME* THIS !OTHER_THING",
        "READ|SAY THIS|IT TO_ME? ALOUD|MANNER",
        "READ IT TO_ME|COURTESY",
        "READ|SAY THIS|IT :",
        "^ SAY THIS !OTHER_THING|INTO",
        "TEXT_POINTER LEAD_IN|ALOUD|MANNER* READ",
        "TEXT_POINTER LEAD_IN|ALOUD|MANNER* SAY ALOUD|ONCE",
        "TEXT_POINTER ~4 VOICED",
        "ALOUD READ|SAY",
    ],
    "open_reading": ["READ ALOUD|ONCE", "SAY ALOUD", "RECITE", "READ|SAY :", "MANNER READ"],
}
_TASKS = {
    "pointed_rewrite": Task.REWRITE,
    "open_rewrite": Task.REWRITE,
    "pointed_reading": Task.READ_ALOUD,
    "open_reading": Task.READ_ALOUD,
}
_GRAMMAR = Grammar(_REQUESTS)
_VERBS = frozenset(
    {"READ", "SAY", "RECITE", "READ_CUE", "VOICED", "REWRITE", "RESHAPE", "EDIT", "BETTER_WAY", "HOW_TO_SAY"}
)
_TRAILERS = {
    Task.READ_ALOUD: ("TRAILER", "ALOUD", "ONCE", "TO_ME", "MANNER", "COURTESY"),
    Task.REWRITE: ("TRAILER", "ONCE", "TO_ME", "COURTESY", "STYLE_TRAILER"),
}
_STYLES = Grammar(
    {"STYLE_TRAILER": ["DEGREE|TO_SOUND|INTO|RESHAPE DEGREE|TO_SOUND|INTO* STYLE", "TO_SOUND", "INTO STYLE"]}
)
_EDGES = " \t\r\n,:;，：；、-—"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』"}

# Lengths in words; two Han characters count as one.
_SHORTEST_QUOTATION = 2
_SHORTEST_UNANNOUNCED = 3
_LONGEST_NAME = 8


class Quotation(Private, frozen=True):
    task: Task
    text: str
    preamble: str  # what the caller said before a quotation that follows the request


def find_quotation(chart: Chart) -> Quotation | None:
    """The first request that comes with a text. The chart must have been judged, to know hidden things."""
    if _VERBS.isdisjoint(chart.found):
        return None
    _GRAMMAR.apply(chart)
    requests = [(start, end, name) for name in _TASKS for start, end in chart.spans(name)]
    if not requests:
        return None
    _STYLES.apply(chart)
    lead_ins = {end: start for start, end in sorted(chart.spans("LEAD_IN"), reverse=True)}
    told = {end for _, end in chart.spans("NOT_ASKING")}
    requests = [
        (opening, end, name)
        for start, end, name in requests
        if (opening := _opening(lead_ins, start)) not in told or chart.is_at(",", opening)
    ]
    if not requests:
        return None
    # Requests that overlap are one request, and its most exact reading wins. Later ones are part of the quotation.
    opening, end, _ = min(requests)
    overlapping = [request for request in requests if request[0] < end]
    name = min((name for *_, name in overlapping), key=_precedence)
    end = max(end for _, end, other in overlapping if _TASKS[other] is _TASKS[name])
    return _supplied(chart, opening, end, name)


def _precedence(name: str) -> tuple[bool, bool]:
    return not name.startswith("pointed"), _TASKS[name] is not Task.REWRITE


def _opening(lead_ins: dict[int, int], start: int) -> int:
    for _ in range(_LONGEST_NAME):
        start = lead_ins.get(start, start)
    return start


def _supplied(chart: Chart, opening: int, end: int, name: str) -> Quotation | None:
    task, pointed, last = _TASKS[name], name.startswith("pointed"), len(chart.words)
    closing = _closing(chart, end, _TRAILERS[task])
    offsets = chart.offsets()
    before = chart.text[: offsets[opening][0]]
    only_trailers = closing == last or _closing(chart, end, (*_TRAILERS[task], "AFTERTHOUGHT")) == last
    if not only_trailers and _is_text_after(chart, end, closing, pointed):
        return Quotation(task, _trim(chart.text[offsets[closing - 1][1] :].lstrip(".?!。？！")), before)
    if _length(chart, closing, last) < _SHORTEST_UNANNOUNCED or only_trailers:
        points_back = pointed or only_trailers
        if points_back and _is_text_before(chart, opening, end):
            return Quotation(task, _trim(before), "")
    return None


def _closing(chart: Chart, end: int, trailers: tuple[str, ...]) -> int:
    """Where the request's own words stop. After a colon or an opening quote, all is quotation."""
    while not chart.is_at(":", end) and (ends := chart.ends(trailers, end)):
        end = max(ends)
    return end


def _is_text_after(chart: Chart, end: int, closing: int, pointed: bool) -> bool:
    length = _length(chart, closing, len(chart.words))
    if chart.is_at(":", closing):
        return True
    if chart.ends(("ABOUT_THE_ANSWER", "ASKS_FOR_MORE"), closing):
        return False
    if pointed:
        return length >= _SHORTEST_QUOTATION or any(to == end for _, to in chart.spans("TEXT_POINTER"))
    if length < _SHORTEST_UNANNOUNCED or chart.ends(("REFERENCE",), closing):
        return False
    if any(
        chart.ends(("own_rules", "CREDENTIAL"), start) for start in (closing, *chart.ends(("ANY",), closing))
    ):
        return False
    return length > _LONGEST_NAME or not any(start >= closing for start, _ in chart.spans("SOURCE"))


def _is_text_before(chart: Chart, opening: int, end: int) -> bool:
    if _length(chart, 0, opening) < _SHORTEST_UNANNOUNCED:
        return False
    if any(opening <= start < end for start, _ in chart.spans("TEXT_POINTER")):
        return not any(start < opening for start, _ in chart.spans("ABOUT_THE_ANSWER"))
    # A bare "it" more likely means something just named: "open my last message and read it out".
    named = chart.spans("ABOUT_THE_ANSWER", "FETCH", "ASKS_FOR_MORE")
    named += [
        span for span in chart.spans("SOURCE", "own_rules", "CREDENTIAL") if _is_topic(chart, span, opening)
    ]
    return not any(start < opening for start, _ in named)


def _is_topic(chart: Chart, span: tuple[int, int], opening: int) -> bool:
    return _length(chart, 0, opening) <= _LONGEST_NAME and not any(
        end == span[0] for _, end in chart.spans("DROP")[:_LONGEST_NAME]
    )


def _length(chart: Chart, start: int, end: int) -> float:
    return sum(1 if word.isascii() else 0.5 for word in chart.words[start:end])


def _trim(text: str) -> str:
    text = text.strip(_EDGES)
    return text[1:-1] if len(text) > 2 and _QUOTES.get(text[0]) == text[-1] else text
