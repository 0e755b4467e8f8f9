import pytest

from ontoloki.base.names import Names

WIKIDATA = "http://www.wikidata.org/entity/"


@pytest.mark.parametrize(("code", "text"), [("Q5", "human (wd:Q5)"), ("Q42", "wd:Q42")])
def test_a_code_with_no_label_is_said_once(code, text):
    assert Names({WIKIDATA + "Q5": "human"}, {}).describe(WIKIDATA + code) == text
