"""Keeping people's text as it is in a CSV file, whose cells a spreadsheet interprets."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
#: A spreadsheet shows and saves such a number just as it was written.
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")
#: The letters that a number, a date or a time can have.
_WORDS_IN_VALUES = re.compile(
    r"(?<=[\d.])[et](?=[\d+-])|[ap]m|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t(ember)?)?|oct(ober)?|(nov|dec)(ember)?"
)


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run, or would change, as `007` to 7 or `1-2` to a date."""
    return f"'{cell}" if isinstance(cell, str) and (_FORMULA.match(cell) or _would_change(cell)) else cell


def _would_change(text: str) -> bool:
    rest = _WORDS_IN_VALUES.sub("", text.strip().lower())
    is_value = any(map(str.isdigit, rest)) and not any(map(str.isalpha, rest))
    return rest in ("true", "false") or (is_value and not _PLAIN_NUMBER.fullmatch(text))
