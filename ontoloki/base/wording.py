"""Small pieces of English that messages share."""

import difflib
import math
import re
from collections.abc import Collection

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def counted(count: int, noun: str) -> str:
    """``1 class``, ``8,700 classes``, ``2 properties``."""
    if count != 1:
        consonant_y = noun.endswith("y") and noun[-2:-1] not in "aeiou"
        noun = noun[:-1] + "ies" if consonant_y else noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun}"


def percent(confidence: float) -> int:
    """Never certain, and never rounded up to likely."""
    return min(99, math.floor(100 * confidence + 1e-9))


def confidence_text(confidence: float) -> str:
    return f"confidence 0.{percent(confidence):02}"


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of a message about a word that is not among those known."""
    closest = difflib.get_close_matches(word.lower(), known, n=1)
    return f"; did you mean {closest[0]!r}?" if closest else f"; choose from {', '.join(known)}"


def printable(text: str) -> str:
    """The text with a stand-in for each character that would steer a terminal."""
    return _CONTROL.sub("\ufffd", text)
