"""Dictionaries that fill themselves. They are faster than `functools.cache`, and can be pickled."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """Works out the value of a key when it is first looked up."""

    def __init__(self, work_out: Callable[[_Key], _Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._work_out(key)
        return value


class Positions(dict[_Key, int]):
    """Numbers its keys in the order in which they are first asked for."""

    @classmethod
    def of(cls, keys: Iterable[_Key]) -> "Positions[_Key]":
        """Starting with these, which must be distinct."""
        return cls((key, position) for position, key in enumerate(keys))

    def __missing__(self, key: _Key) -> int:
        self[key] = position = len(self)
        return position
