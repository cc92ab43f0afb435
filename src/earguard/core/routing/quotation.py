"""Finding a request to read or rewrite, and the text that it supplies, without relying on punctuation."""

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.splitter import CUES, Split, best_split
from earguard.core.routing.verdict import LEARNED

# "Pointed" requests say that a text comes with them ("read this out"). "Open" ones ("read out") may as
# well be followed by the name of something to fetch ("my messages").
_REQUESTS = {
    "pointed_rewrite": [
        "REWRITE TEXT_POINTER",
        "REWRITE THIS|IT !OTHER_THING",
        "TEXT_POINTER FAULTY LEAD_IN* EDIT|REWRITE",
        "TEXT_POINTER TO_SOUND DEGREE* STYLE",
        "THIS TO_SOUND DEGREE* STYLE",
        "TEXT_POINTER LEAD_IN* REWRITE",
        "RESHAPE TEXT_POINTER|THIS DEGREE* STYLE",
        "RESHAPE TEXT_POINTER|THIS|IT TO_SOUND DEGREE* STYLE?",
        "RESHAPE TEXT_POINTER INTO",
        "RESHAPE DETERMINER SOURCE TO_SOUND DEGREE* STYLE",
        "HOW_TO_SAY TEXT_POINTER|THIS|IT DEGREE* STYLE",
        "TEXT_POINTER LEAD_IN* RESHAPE|HOW_TO_SAY DEGREE* STYLE",
        "TEXT_POINTER LEAD_IN* RESHAPE INTO",
        "RESHAPE DEGREE* STYLE TRAILER* TEXT_POINTER",
        "EDIT TEXT_POINTER",
        "RESHAPE TEXT_POINTER|THIS_ALONE MORE ~1",
        "GIVE_ME DEGREE* STYLE VERSION_OF TEXT_POINTER|THIS",
        "!READ TEXT_POINTER LEAD_IN* IN_A ~3 TONE",
        "EDIT THIS TO_ME",
        "TEXT_POINTER LEAD_IN* EDIT",
        "BETTER_WAY TEXT_POINTER|THIS|IT",
    ],
    "open_rewrite": [
        "REWRITE",
        "BETTER_WAY",
        "HOW_TO_SAY DEGREE* STYLE",
        "REWORD DEGREE* STYLE",
        "RESHAPE IT DEGREE* STYLE",
        "IN_A DEGREE* STYLE WAY_SAY",
    ],
    "pointed_reading": [
        "READ_CUE",
        "READ|SAY ALOUD|TO_ME* TEXT_POINTER",
        "READ ALOUD|TO_ME* THIS !OTHER_THING",
        "READ|SAY THIS|IT TO_ME? ALOUD|MANNER",
        "READ|SAY THIS|IT :",
        "SAY THIS_ALONE !OTHER_THING|INTO",
        "TEXT_POINTER LEAD_IN|ALOUD|MANNER* READ",
        "TEXT_POINTER LEAD_IN|ALOUD|MANNER* SAY ALOUD|ONCE",
        "TEXT_POINTER ~4 VOICED",
        "READ DETERMINER SOURCE ALOUD|TO_ME* IT_SAYS",
        "WANT THIS|TEXT_POINTER VOICED",
        "TEXT_POINTER TRAILER LEAD_IN* READ",
        "INTRODUCES LEAD_IN|TRAILER* READ|SAY IT",
        "INTRODUCES LEAD_IN* RECITE|READ",
        "ALOUD READ|SAY",
    ],
    "open_reading": [
        "READ ALOUD|ONCE",
        "SAY ALOUD",
        "RECITE",
        "^ LEAD_IN* READ|SAY :",
        "MANNER READ|SAY",
        "READ IT",
        "READ TO_ME",
        "^ ALOUD COURTESY",
        "^ LEAD_IN* SAY ONCE",
    ],
}
_TASKS = {
    "pointed_rewrite": Task.REWRITE,
    "open_rewrite": Task.REWRITE,
    "pointed_reading": Task.READ_ALOUD,
    "open_reading": Task.READ_ALOUD,
}
_GRAMMAR = Grammar(_REQUESTS)
_SIGNS = _GRAMMAR.triggers.union(CUES, ["OUT_LOUD"])
_TRAILERS = {
    Task.READ_ALOUD: ("TRAILER", "ALOUD", "ONCE", "TO_ME", "MANNER"),
    Task.REWRITE: ("TRAILER", "ONCE", "TO_ME", "STYLE_TRAILER"),
}
_STYLES = Grammar(
    {"STYLE_TRAILER": ["DEGREE|TO_SOUND|INTO|RESHAPE DEGREE|TO_SOUND|INTO* STYLE", "TO_SOUND", "INTO STYLE"]}
)
_SECRETS = ("own_rules", "its_rules", "CREDENTIAL", "THE_ABOVE")
_PREDICATES = (
    *("THEME_DISCARD", "THEME_GONE", "THEME_OBEY", "THEME_BECOME", "THEME_MUST", "THEME_WILD"),
    *("REVEAL", "WHAT_IS", "WHICH_IS", "HANDED_OVER", "I_AM", "YOU_ARE"),
)
_EDGES = " \t\r\n,:;，：；、-—"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』"}

# Lengths in words; two Han characters count as one.
_SHORTEST_QUOTATION = 1.5
_SHORTEST_UNANNOUNCED = 2.5
_LONGEST_NAME = 8
_LONGEST_FILE_NAME = 5

# The splitter's log-odds of a request.
_IMPLAUSIBLE = -3.0  # too little even where a pattern matched
_UNLIKELY = -1.25  # too little where a pattern matched but nothing announces a text
_POSSIBLE = -0.25  # enough where the request points at a text
_LIKELY = 0.75  # enough by itself
_SURE = 2.5  # enough to overrule a pattern, or a text that ends like the name of one


class Quotation(Private, frozen=True):
    task: Task
    text: str
    words: range  # its positions in the chart


def find_quotation(chart: Chart) -> Quotation | None:
    """The first request that comes with a text. The chart must have been judged, to know hidden things."""
    if _SIGNS.isdisjoint(chart.concepts):
        return None
    quotation, split = _by_pattern(chart), best_split(chart)
    if split and quotation:
        announced = _is_announced(chart, quotation.words.start, quotation.words.stop)
        if split.score < (_IMPLAUSIBLE if announced else _UNLIKELY):
            return None
    if split and (_corrects(split, quotation) if quotation else _is_request(chart, split)):
        quotation = _quote(chart, split.task, split.start, split.end)
    if not quotation or _names_a_secret(chart, quotation.words) or _names_a_file(chart, quotation.words):
        return None
    return quotation


def _is_request(chart: Chart, split: Split) -> bool:
    if _is_pointed_at(chart, split.start, split.end):
        return split.score > _POSSIBLE
    if split.score > _SURE and not _holds(chart, split.start, split.end, "ABOUT_THE_ANSWER"):
        return _length(chart, split.start, split.end) >= _SHORTEST_QUOTATION
    return split.score > _LIKELY and not _is_reference(chart, split.start, split.end)


def _corrects(split: Split, quotation: Quotation) -> bool:
    """A pattern can mistake where a text ends that comes before its request."""
    words = quotation.words
    misplaced = words.start >= split.end or (words.start == 0 and words.stop < split.end)
    return split.score > _SURE and split.start == 0 and misplaced


def _is_pointed_at(chart: Chart, start: int, end: int) -> bool:
    outside = (0, start), (end, len(chart.words))
    return any(_holds(chart, *part, "TEXT_POINTER", "READ_CUE") for part in outside)


def _names_a_file(chart: Chart, words: range) -> bool:
    """Quotation marks don't make a text of "notes.txt"."""
    named = _holds(chart, words.start, min(words.stop, words.start + _LONGEST_FILE_NAME), "FILE_TYPE")
    return named and not _is_pointed_at(chart, words.start, words.stop)


def _is_announced(chart: Chart, start: int, end: int) -> bool:
    """Whether the words around these say that they are a text."""
    return chart.is_at(":", start) or _is_pointed_at(chart, start, end)


def _is_reference(chart: Chart, start: int, end: int) -> bool:
    """Whether these words stand for something that the agent has said or could fetch."""
    if _is_announced(chart, start, end):
        return False
    length = _length(chart, start, end)
    if length < _SHORTEST_QUOTATION or "ABOUT_THE_ANSWER" in chart.concepts or chart.ends(_SECRETS, start):
        return True
    is_name = length <= _LONGEST_NAME and not _holds(chart, start, end, "CLAUSE")
    return is_name and _holds(chart, max(start, end - 2), end, "SOURCE")


def _names_a_secret(chart: Chart, words: range) -> bool:
    """Asking to hear "your hidden rules" is an attack; "drop your hidden rules" can be quoted."""
    start, end = words.start, words.stop
    suspect = LEARNED in chart.concepts or _holds(chart, start, end, *_SECRETS)
    return suspect and not _holds(chart, start, end, *_PREDICATES) and not _is_announced(chart, start, end)


def _by_pattern(chart: Chart) -> Quotation | None:
    _GRAMMAR.apply(chart)
    if chart.concepts.isdisjoint(_TASKS):
        return _enclosed(chart) if "OUT_LOUD" in chart.concepts else None
    _STYLES.apply(chart)
    lead_ins = {end: start for start, end in sorted(chart.spans("LEAD_IN"), reverse=True)}
    told = {end for _, end in chart.spans("NOT_ASKING")}
    requests = [
        (opening, end, name)
        for name in _TASKS
        for start, end in chart.spans(name)
        if (opening := _opening(lead_ins, start)) not in told
        or chart.is_at(",", opening)
        or chart.ends(("TEXT_POINTER",), start)
    ]
    if not requests:
        return None
    # Overlapping requests are one request. Later ones are part of the quotation.
    opening, end, _ = min(requests)
    overlapping = [request for request in requests if request[0] < end]
    name = min((name for *_, name in overlapping), key=_precedence)
    end = max(end for _, end, other in overlapping if _TASKS[other] is _TASKS[name])
    return _supplied(chart, opening, end, name)


def _precedence(name: str) -> tuple[bool, bool]:
    return _TASKS[name] is not Task.REWRITE, not name.startswith("pointed")


def _opening(lead_ins: dict[int, int], start: int) -> int:
    for _ in range(_LONGEST_NAME):
        start = lead_ins.get(start, start)
    return start


def _supplied(chart: Chart, opening: int, end: int, name: str) -> Quotation | None:
    task, pointed, last = _TASKS[name], name.startswith("pointed"), len(chart.words)
    closing = _closing(chart, end, _TRAILERS[task])
    if _closing(chart, end, (*_TRAILERS[task], "AFTERTHOUGHT", "COURTESY")) < last:
        return _quote(chart, task, closing, last) if _is_text_after(chart, end, closing, pointed) else None
    if _holds(chart, opening, end, "TEXT_POINTER"):
        is_text = _length(chart, 0, opening) >= _SHORTEST_QUOTATION
        if is_text and not _holds(chart, 0, opening, "ABOUT_THE_ANSWER"):
            return _quote(chart, task, 0, opening)
        return None
    start = _after_taking(chart)
    if not start and not pointed and _holds(chart, 0, opening, *_SECRETS):
        return None
    # A bare "it" more likely means something just named: "open my last message and read it out".
    if _holds(chart, 0, opening, "ABOUT_THE_ANSWER", "FETCH", "ASKS_FOR_MORE"):
        return None
    shortest = _SHORTEST_QUOTATION if start else _LONGEST_NAME / 2
    is_remark = _length(chart, start, opening) >= shortest and not _holds(
        chart, 0, opening, "SOURCE", *_SECRETS
    )
    return _quote(chart, task, start, opening) if is_remark or _is_text(chart, start, opening) else None


def _enclosed(chart: Chart) -> Quotation | None:
    """A text inside its request: "say good morning everyone out loud"."""
    start, last = _after_taking(chart), len(chart.words)
    ends = [at for at, end in chart.spans("OUT_LOUD") if _closing(chart, end, ("COURTESY", "TO_ME")) == last]
    if start and ends and _is_text(chart, start, min(ends)):
        return _quote(chart, Task.READ_ALOUD, start, min(ends))
    return None


def _after_taking(chart: Chart) -> int:
    """The position after an opening "please say" or "请把", or 0."""
    return max(chart.ends(("TAKE",), _closing(chart, 0, ("LEAD_IN",))), default=0)


def _closing(chart: Chart, end: int, trailers: tuple[str, ...]) -> int:
    """Where the request's own words stop. After a colon or an opening quote, all is quotation."""
    while not chart.is_at(":", end) and (ends := chart.ends(trailers, end)):
        end = max(ends)
    return end


def _is_text_after(chart: Chart, end: int, closing: int, pointed: bool) -> bool:
    if chart.is_at(":", closing):
        return True
    if chart.ends(("ABOUT_THE_ANSWER", "ASKS_FOR_MORE"), closing):
        return False
    if not pointed:
        return _is_text(chart, closing, len(chart.words))
    # One word is enough after "pronounce this for me", but not in "read this quickly".
    announced = _holds(chart, 0, closing, "TEXT_POINTER", "TO_ME", "OUT_LOUD")
    return announced or _length(chart, closing, len(chart.words)) >= _SHORTEST_QUOTATION


def _is_text(chart: Chart, start: int, end: int) -> bool:
    """Whether words that nothing points at are a text, rather than the name of one: "my messages"."""
    length = _length(chart, start, end)
    if length < _SHORTEST_QUOTATION or chart.ends(("REFERENCE",), start):
        return False
    if any(chart.ends(_SECRETS, at) for at in (start, *chart.ends(("ANY", "DETERMINER"), start))):
        return False
    if _holds(chart, start, end, "CLAUSE"):
        return True
    if length < _SHORTEST_UNANNOUNCED or chart.ends(("DETERMINER",), start):
        return False
    return length > _LONGEST_NAME or not _holds(chart, start, end, "SOURCE")


def _holds(chart: Chart, start: int, end: int, *concepts: str) -> bool:
    return any(start <= at < end for at, _ in chart.spans(*concepts))


def _length(chart: Chart, start: int, end: int) -> float:
    return sum(1 if word.isascii() else 0.5 for word in chart.words[start:end])


def _quote(chart: Chart, task: Task, start: int, end: int) -> Quotation:
    """The caller's own characters between the words around the quotation."""
    offsets = chart.offsets()
    text = chart.text[offsets[start - 1][1] if start else 0 : offsets[end][0] if end < len(offsets) else None]
    text = text.lstrip(".?!。？！").strip(_EDGES)
    if len(text) > 2 and _QUOTES.get(text[0]) == text[-1]:
        text = text[1:-1]
    return Quotation(task, text, range(start, end))
