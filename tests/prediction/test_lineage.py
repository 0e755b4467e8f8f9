import numpy as np
import pytest

import ontoloki
from benchmarks import shapes
from ontoloki.prediction.lineage import Lineage


@pytest.fixture(scope="module")
def tangled(tmp_path_factory):
    path = tmp_path_factory.mktemp("shapes") / "tangled.ttl"
    shapes.write(shapes.tangled(60), path)
    return path


def test_values_reach_all_ancestors_and_all_descendants(tangled):
    taxonomy, random = ontoloki.load(tangled).taxonomy, np.random.default_rng(0)
    above = taxonomy.ancestors.toarray()
    given = random.random((9, 60)) * (random.random((9, 60)) < 0.1)
    nodes, classes = (each.astype(np.int32) for each in given.nonzero())
    is_implied = (given > 0) @ above

    lineage = Lineage(taxonomy, nodes, classes)
    pairs = lineage.nodes, lineage.classes
    greatest, least = given[pairs], 1 - given[pairs]
    lineage.pass_up(greatest)
    lineage.pass_down(least)

    assert sorted(zip(*pairs, strict=True)) == list(zip(*is_implied.nonzero(), strict=True))
    assert (greatest == (given[:, :, None] * above).max(axis=1)[pairs]).all()
    assert (least == 1 - (given[:, :, None] * above.T).max(axis=1)[pairs]).all()


@pytest.mark.parametrize(("least", "top"), [(0.5, None), (0.9, None), (0, 1), (0.2, 4)])
def test_a_cut_keeps_what_the_whole_list_has(tangled, least, top):
    results = ontoloki.evaluate(tangled)
    whole = ontoloki.classify(results, tangled, min_confidence=0).frame()
    expected = whole[whole.confidence >= least].groupby("instance").head(top or len(whole))

    found = ontoloki.classify(results, tangled, min_confidence=least, top=top).frame()

    assert 0 < len(found) < len(whole)
    assert found.values.tolist() == expected.values.tolist()
