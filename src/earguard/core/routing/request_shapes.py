"""The usual shapes of requests to read or rewrite. The notation is that of `grammar`.

A shape decides nothing by itself: the splitter weighs it, and is believed a little sooner where there is one.
"""

# "Pointed" requests say that a text comes with them ("read this out"). "Open" ones ("read out") may as
# well be followed by the name of something to fetch ("my messages").
REQUESTS = {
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
