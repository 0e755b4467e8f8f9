"""The words of a text, and of an identifier that has to stand in for one."""

import re
from urllib.parse import unquote

from ontoloki.base.names import local_name

_WORD = re.compile(r"[^\W_]+")
_SIGNED_WORD = re.compile(r"[^\W_]+|\(\+\)|\(-\)|\+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_SERIAL = re.compile(r"\w*\d\w*")


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and in order."""
    return _WORD.findall(text.casefold())


def unhumped(name: str) -> str:
    """With a space between the words of `SoccerPlayer`, and none in `mRNA`."""
    return _HUMP.sub(" ", name)


def signed_words(text: str) -> list[str]:
    """The words, and the signs that alone tell some names apart, as in NAD+ and (-)-menthol."""
    return _SIGNED_WORD.findall(text.casefold())


def word_places(text: str) -> list[tuple[int, int]]:
    """Where each of the signed words starts and ends."""
    return [word.span() for word in _SIGNED_WORD.finditer(text)]


def spoken(iri: str) -> str:
    """The local name as words: `SoccerPlayer` and `soccer_player` are both two.

    A word with a digit is left out, since a serial number tells only when a thing was entered.
    """
    words = unhumped(unquote(local_name(iri))).replace("_", " ")
    return " ".join(_SERIAL.sub("", words).split())
