"""Small pieces of English that messages share."""


def counted(count: int, noun: str) -> str:
    """``1 class``, ``8,700 classes``, ``2 properties``."""
    if count != 1:
        consonant_y = noun.endswith("y") and noun[-2:-1] not in "aeiou"
        noun = noun[:-1] + "ies" if consonant_y else noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun}"
