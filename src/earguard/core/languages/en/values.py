"""How English callers say numbers, days and times, and how earguard says them back.

A list of phrases is one string, separated by commas.
"""

CONTRACTIONS = {"n't": "not", "'ll": "will", "'d": "would", "'re": "are", "'m": "am", "'ve": "have", "'s": ""}

# Each spelling on the right is read as the words on the left.
SPELLINGS = {
    "that is": "that's, thats",
    "it is": "it's, its",
    "what is": "what's, whats",
    "where is": "where's, wheres",
    "who is": "who's, whos",
    "how is": "how's",
    "when is": "when's",
    "there is": "there's",
    "everything is": "everything's",
    "let us": "let's, lets",
    "can not": "can't, cant, cannot",
    "will not": "won't, wont",
    "do not": "dont",
    "did not": "didnt",
    "is not": "isnt",
    "i am": "im",
    "you are": "youre, you'r",
    "that will": "thatll",
    "that would": "thatd",
    "yes": "yesm, yes'm, yse, yees, yesss, yeas",
    "yeah": "yeha, yaeh, yeahhh",
    "that": "taht, tht",
    "the": "teh",
    "what": "wat, waht, wht",
    "good": "gud, goood",
    "want to": "wanna",
    "going to": "gonna",
    "okay": "ok, o k, okey, kay",
    "alright": "all right, alrighty, allright",
    "am": "a m",
    "pm": "p m",
    "oclock": "o'clock, o clock",
    "wifi": "wi fi",
    "th": "nd, rd",
}

ORDINALS = """first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh,
    twelfth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth"""
OTHER_ORDINALS = {"thirtieth": 30}
# Scales after which a lone digit means the next scale down.
SHORTENED_SCALES = ""
NOT_NUMBERS = "the one, that one, this one, which one, no one, right one, same one, one moment, one second"

# How a number is put together from its parts, `a` and `b`.
COMPOUNDS = {
    "half past a": "{a}:30",
    "quarter past a": "{a}:15",
    "quarter after a": "{a}:15",
    "quarter to a": "{before_a}:45",
    "b minutes past a": "{a}:{b:0>2}",
    "b past a": "{a}:{b:0>2}",
    "a oclock": "{a}:00",
    "noon": "12:00",
    "midday": "12:00",
    "a dollars and b cents": "{a}.{b:0>2}",
    "a dollars b cents": "{a}.{b:0>2}",
    "a point b": "{a}.{b}",
}

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January, Jan", "February, Feb", "March", "April", "May", "June", "July", "August, Aug"),
    *("September, Sept", "October, Oct", "November, Nov", "December, Dec"),
)
DAYS_AHEAD = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today, tonight, this morning, this afternoon, this evening": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
    "in a week, a week from today, a week from now": 7,
}
SPANS_IN_DAYS = {"day, days": 1, "week, weeks": 7}
# A number before one of UNITS, or after one of BEFORE_MEASURES, is no id.
UNITS = """people, person, persons, guests, adults, children, kids, of us, dollars, dollar, bucks, euros,
    pounds, cents, percent, %, am, pm, th, minutes, minute, hours, hour, days, day, weeks, week, months,
    years, year, nights, night, times, miles, tickets, seats, bookings, appointments, reservations,
    orders"""
BEFORE_MEASURES = "at, by, until, around, age, aged"
DAY_MARKS = "th"
DATE_LINKS = "th, of, the, at, on, in"
MORNING = "am, morning"
AFTERNOON = "pm, afternoon, evening, night, tonight"

DATE = "{weekday}, {month_name} {day}{ordinal}"
DATE_WITH_YEAR = "{month_name} {day}{ordinal}, {year}"
ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
TIME = "{hour}:{minute:02} {period}"
WHOLE_HOUR = "{hour} {period}"
# By the hour at which each begins.
PERIODS = {0: "AM", 12: "PM"}
DATE_AND_TIME = "{date} at {time}"
ZONE = "{time} UTC{offset}"
SIGNS = {"+": " plus ", "-": " minus "}
CONSTANTS = {True: "yes", False: "no", None: "none"}
FIELD = "{name} {value}"
COMMA = ", "
AND = " and "
CURRENCIES = {"USD": "US dollars", "EUR": "euros", "GBP": "pounds", "CNY": "yuan", "JPY": "yen"}
