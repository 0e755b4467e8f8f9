"""The words for yes and no, the same in every kind of table."""

WORDS = {"true": True, "yes": True, "false": False, "no": False}
_ANSWERS = WORDS | {"y": True, "t": True, "n": False, "f": False}
_NUMBERS = {1.0: True, 0.0: False, -1.0: False}


def answer_of(cell: str) -> bool | None:
    """What a cell says in a column that is known to hold yes or no, where Y or 1.0 will do."""
    try:
        return _NUMBERS.get(float(cell.replace(",", ".")))
    except ValueError:
        return _ANSWERS.get(cell.casefold())
