"""The marks of markdown, and emoji. Each pattern is bounded, so that a reply is never held for long."""

import re

from earguard.core.gate.context import END
from earguard.core.text.matching.matcher import Matcher

# Ranges for a character class, the last for the arms of ╮(╯▽╰)╭.
# Circled numbers and the signs of music are said, and so aren't here.
EMOJI = (
    "\u231a\u231b\u23e9-\u23fa\u25aa-\u25fe\u2600-\u266c\u2670-\u2775\u2794-\u27bf\u2b05-\u2b07\u2b1b\u2b1c"
    "\u2b50\u2b55\U0001f000-\U0001faff\u256d-\u2570"
)
# What joins emoji, or makes one of a digit.
UNSEEN = "\u200d\u20e3\ufe0e\ufe0f\U000e0020-\U000e007f"
_LINE_END = f"(?=[\n{END}])"

PICTURE = Matcher(f"[{EMOJI}]")
SMILEY = Matcher(rf"[:;]-?[)(DP]{{1,3}}(?=[\s.,!?{END}])")
SILENT = Matcher(
    rf"[`{UNSEEN}]|~~|(?i:</?(?:b|i|u|em|strong|code|del|sup)>|(?P<break><br ?/?>|</?(?:li|ul|ol)>))"
)
ESCAPE = Matcher(r"\\[*_#`~|()\[\].!$+>-]")
# What may open a line: blanks, a heading, a quotation, a bullet, a rule, a table's rule or a code fence.
LAYOUT = Matcher(
    r"\s|#{1,6} |>(?! ?[0-9$])|•"
    rf"|[-*_=|:][-*_=|: ]{{2,200}}{_LINE_END}|[-*+] (?:\[[ xX]\] )?|(?:```|~~~)[a-z]{{0,12}}{_LINE_END}"
)
BETWEEN_CELLS = Matcher(rf"\| {{0,40}}(?=[^\s{END}])")
LINK = Matcher(
    rf"\[\^\w{{1,8}}\]|!?\[(?P<words>[^\[\]\n{END}]{{0,200}})\]"
    rf"\((?=[^\s)]{{0,40}}[./:#])(?:[^\s(){END}]|\([^\s(){END}]{{0,40}}\)){{1,300}}"
    rf'(?: "[^"\n{END}]{{0,80}}")?\)'
)
RUN = Matcher(r"(?:\*{1,40}+|_{1,40}+)(?=(?s:.))")
# A reply may end inside a stage direction.
EMPHASIS = Matcher(
    rf"(?P<opener>\*{{1,3}}|_{{1,3}})(?P<words>[^\s*_{END}](?>[^\n{END}]{{0,300}}?"
    rf"(?:(?<![\s*])(?=(?P=opener)(?:(?<=\*)(?!\*)|(?![A-Za-z0-9_])))|(?={END}))))"
    rf"(?P<closer>(?P=opener))?(?(closer)|(?<=[^\W\d]))"
)
BRACKETS = Matcher(
    rf"(?P<opener>[\[(（【])(?P<words>[^\[\]()（）【】\n{END}]{{1,300}}+)(?:[\])）】]|(?={END}))"
)
NOISE = Matcher("(?P<opener><)(?P<words>[a-z ]{3,30})>")
NEXT_WORD = Matcher(r" {0,3}+(?:[A-Za-zÀ-ÿ']{1,12}+|(?s:.))")

_OPERAND = re.compile(r"(?:[0-9)]|(?<![A-Za-z*'])[A-Za-z])\Z")


def is_literal(before: str, signs: str, after: str) -> bool:
    """Whether stars or underscores are part of the text, whatever follows: "2 * 3", "2*3", "first_name"."""
    if signs[0] == "_":
        return before[-1:].isascii() and before[-1:].isalnum()
    if before[-1:].isspace() and after.isspace():
        return True
    is_product = _OPERAND.search(before) and after.isascii() and (after.isalnum() or after == "(")
    return bool(is_product) and (after.isdigit() or (signs == "*" and not before[-1].isdigit()))


def is_literal_alone(before: str, signs: str, after: str) -> bool:
    """Whether they are, given that nothing closes them: "press *", "*67", "an A*", "****1234"."""
    if signs[0] == "_" or len(signs) > 3:
        return True
    return signs == "*" and (after.isdigit() or not after.isalpha() or before.endswith(("按", "拨")))
