"""The notation of a `confirm` template: {argument}, [an optional part] and “{a quoted text}”."""

import re
from collections.abc import Collection, Mapping, Sequence

from earguard.core.text.spoken_language import language_of

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_QUOTATION = re.compile(r"“[^“”]*”")
_QUOTED_PLACEHOLDER = re.compile(r'"(\{[^{}]+\})"')
_NEW_SENTENCE = re.compile(r"[.。]\s*¿?[^\W\d]")


def template_for(confirm: str | Mapping[str, str], code: str, languages: Sequence[str]) -> tuple[str, str]:
    """The template for a caller in the language `code`, and the language in which to say its values."""
    if not isinstance(confirm, str) and (code in confirm or not confirm):
        return confirm.get(code, ""), code
    template = confirm if isinstance(confirm, str) else next(iter(confirm.values()))
    return template, language_of(PLACEHOLDER.sub("", template), code, languages)


def for_arguments(template: str, given: Collection[str]) -> str:
    """The template without the optional parts whose arguments aren't given."""

    def part(optional: re.Match[str]) -> str:
        names = PLACEHOLDER.findall(optional[1])
        if not names:
            return optional[0]
        return optional[1] if all(name in given for name in names) else ""

    return _QUOTED_PLACEHOLDER.sub(r"“\1”", _OPTIONAL.sub(part, template))


def is_quotation(before: str, after: str) -> bool:
    """Whether a placeholder is quoted, and the template has a sentence of its own still to come."""
    return before.endswith("“") and after.startswith("”") and bool(_NEW_SENTENCE.search(after))


def own_question(question: str) -> str:
    """What is asked once the quoted texts have been read. A caller restates this, never a quotation."""
    ends = [quote.end() for quote in _QUOTATION.finditer(question)]
    sentence = _NEW_SENTENCE.search(question, ends[-1]) if ends else None
    return question[sentence.end() - 1 :] if sentence else question
