import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from ontoloki.text.vectors import bags, unit_rows
from ontoloki.text.words import spoken


@given(st.lists(st.lists(st.sampled_from("abcdef")), min_size=1).filter(any))
def test_tf_idf_agrees_with_scikit_learn(documents):
    peer = TfidfVectorizer(analyzer=list, binary=True)
    expected = peer.fit_transform(documents).toarray()

    matrix, tokens = bags(documents)

    assert tokens == list(peer.get_feature_names_out())
    assert np.allclose(unit_rows(matrix).toarray(), expected)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("SoccerPlayer", "Soccer Player"),
        ("Beno%C3%AEt_D", "Benoît D"),
        ("Q42", ""),
        ("row_7", "row"),
    ],
)
def test_a_local_name_is_spoken_without_its_serial_number(name, words):
    assert spoken("http://example.org/" + name) == words
