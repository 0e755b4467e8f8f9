"""Small pieces of English that messages share."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def counted(count: int, noun: str) -> str:
    """``1 class``, ``8,700 classes``, ``2 properties``."""
    if count != 1:
        consonant_y = noun.endswith("y") and noun[-2:-1] not in "aeiou"
        noun = noun[:-1] + "ies" if consonant_y else noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun}"


def printable(text: str) -> str:
    """The text with a stand-in for each character that would steer a terminal."""
    return _CONTROL.sub("\ufffd", text)
