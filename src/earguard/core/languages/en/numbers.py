"""How numbers are said in English."""

from earguard.core.text.word_list import phrases

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **dict.fromkeys(["nought", "naught", "zro", "cero", "zera", "ziro"], 0),
    "niner": 9,
    "fourty": 40,
}
# Zero, but only beside other digits.
ZEROS = ["oh", "o"]
# What a recogniser writes for a digit, believed only between digits. Typos of NUMBERS are added to these.
SOUNDALIKES = {
    0: ["owe", "ow", "ou", "nil", "not", "nort", "note", "knot", "siro", "siroh", "sero", "zeroh", "hero"],
    1: ["won", "on", "wan", "wun", "oe"],
    2: ["to", "too", "tu", "tue"],
    3: ["tree", "free", "thrue", "through", "thre"],
    4: ["for", "fore", "far", "foe"],
    5: ["fife", "fie", "fight", "fi"],
    6: ["sicks", "sex", "sick", "sics"],
    8: ["ate", "ait", "eiht", "eht", "aht", "hate"],
    9: ["nein", "nin"],
}
# Everyday words that are one letter from a digit.
NOT_TYPOS = phrases("""
    your, hour, tour, give, live, even, right, night, might, weight, line, nice
""")
# The number of zeros that each adds.
SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9}
# "Two hundred and five".
SCALE_JOINERS = ["and"]
# Before a digit: "double five".
REPEATS = {"double": 2, "triple": 3, "treble": 3, "trible": 3, "tripple": 3, "quadruple": 4}
REPEATS |= {"duble": 2, "dubble": 2, "doble": 2, "dubl": 2, "doubl": 2, "tripl": 3, "tripel": 3, "ouble": 2}
# Between a count and a digit.
COUNTERS: list[str] = []
# After a count: "four zeros".
PLURALS = {
    **{word + "s": value for word, value in NUMBERS.items() if value < 10},
    "zeroes": 0,
    "ohs": 0,
    "sixes": 6,
}
FILLERS = phrases("""
    let me think, let me check, one sec, one second, one moment, and the last four are, the last four are,
    and the rest is, and it ends, um, umm, uhm, uh, uhh, er, erm, err, ah, ar, arm, ahm, eh, hm, hmm, mm,
    like, okay, ok, yeah, so, then, and then, followed by, you know, hang on, hold on, let me see,
    let's see, dash, hyphen, space, comma, it's, that's
""")
CORRECTIONS = phrases("""
    sorry, sorey, no, wait, oops, i mean, i meant, actually, rather, correction, make that, scratch that,
    my mistake, my bad, excuse me, start again, start over, oh no, oh sorry, oh wait
""")
# Other forms of a character, as pairs of (variants, what each is read as).
VARIANTS = [("’‘‐‑‒–—−", "''------")]
