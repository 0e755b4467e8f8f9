from ontoloki.base.notices import Notice


def test_a_count_of_one_never_stands_before_a_plural():
    one, two = (
        Notice(kind="skipped", message="unknown terms", count=count, examples=("X:1",))
        for count in (1, 2)
    )
    assert str(one) == "Skipped: unknown terms: 1 (X:1)"
    assert str(two) == "Skipped: 2 unknown terms (such as X:1)"
