import pytest

from ontoloki.base.errors import SettingsError
from ontoloki.base.settings import Settings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minmembers": 3}, "no setting named 'minmembers'; did you mean 'min_members'?"),
        ({"folds": 1}, "folds is 1, but must be a whole number >= 2"),
        ({"folds": "5"}, "folds is '5', but must be a whole number"),
        ({"root": 7}, "root is 7, but must be text"),
        ({"negatives": "near"}, "negatives cannot be 'near'"),
    ],
)
def test_a_bad_setting_is_told_in_plain_words(options, message):
    with pytest.raises(SettingsError) as raised:
        Settings.from_options(**options)

    assert str(raised.value) == message
