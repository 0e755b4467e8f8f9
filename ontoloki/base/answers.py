"""The words for yes and no, the same in every kind of table."""

WORDS = {"true": True, "yes": True, "false": False, "no": False}
_BRIEF = {"y": True, "t": True, "1": True, "1.0": True, "n": False, "f": False, "0": False}
_ANSWERS = WORDS | _BRIEF | {"0.0": False}


def answer_of(cell: str) -> bool | None:
    """What a cell says in a column that is known to hold yes or no, where Y or 1 will do."""
    return _ANSWERS.get(cell.casefold())
