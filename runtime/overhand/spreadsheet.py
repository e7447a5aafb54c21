"""Keeping people's text as it is in a CSV file, whose cells a spreadsheet interprets."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
#: A spreadsheet shows and saves such a number just as it was written.
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")

# Which mark is the decimal one, and a date's order, depend on the reader's country.
_DIGITS = r"(\d+([,.\xa0 ]\d{3})*([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?"
_AMOUNT = rf"([$€£¥] ?-?)?{_DIGITS}( ?[%$€£¥])?"
_NUMBER = rf"{_AMOUNT}-?|\({_AMOUNT}\)|\d+ \d+/\d+"
_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|oct(ober)?|(nov|dec)(ember)?)"
)
_PART, _GAP = r"\d{1,4}", r"[-/., ]{0,2}"
_DATE = (
    rf"{_PART}( ?[-/] ?{_PART}){{1,2}}|{_PART}\.\d\d?\.({_PART})?"
    rf"|{_MONTH}{_GAP}{_PART}({_GAP}{_PART})?|{_PART}{_GAP}{_MONTH}({_GAP}{_PART})?"
)
_TIME = r"\d+:(\d\d?(:\d\d?)?([.,]\d+)?)?( ?[ap]m)?|\d\d?( ?[ap]m| [ap])"
_VALUE = re.compile(rf"true|false|{_NUMBER}|{_TIME}|({_DATE})([ t]({_TIME}))?", re.IGNORECASE)


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run, or would change, as `007` to 7 or `1-2` to a date."""
    return f"'{cell}" if isinstance(cell, str) and (_FORMULA.match(cell) or _would_change(cell)) else cell


def _would_change(text: str) -> bool:
    return bool(_VALUE.fullmatch(text.strip())) and not _PLAIN_NUMBER.fullmatch(text)
