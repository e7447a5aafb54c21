"""Other tools' formats, for `overhand import` and `overhand export`."""
