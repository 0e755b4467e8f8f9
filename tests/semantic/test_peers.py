import numpy as np
import pytest

import ontoloki
from ontoloki.kb.relations import pairs_of


def test_intrinsic_measures_match_nxontology(phosphatases):
    nxontology = pytest.importorskip("nxontology")
    kb = ontoloki.load(phosphatases)
    iris, peer = kb.taxonomy.iris, nxontology.NXOntology()
    links = zip(*pairs_of(kb.taxonomy.is_a), strict=True)
    peer.graph.add_edges_from((iris[parent], iris[child]) for child, parent in links)
    peer.freeze()
    first, second = np.random.default_rng(0).choice(iris, (2, 3000)).tolist()
    theirs = [peer.similarity(*pair, "intrinsic_ic") for pair in zip(first, second, strict=True)]

    for measure, name in {"resnik": "resnik_scaled", "lin": "lin", "tversky": "batet"}.items():
        weights = {"alpha": 1, "beta": 1} if measure == "tversky" else {}
        options = {"information": "structure", "part_of": False, **weights}
        ours = ontoloki.similarity(kb, measure=measure, **options).pairs(first, second)
        assert ours == pytest.approx([getattr(pair, name) for pair in theirs], abs=1e-6)


def test_resnik_tells_interacting_proteins_from_others(data):
    folder = data / "go-human"
    files = folder / "go.obo.gz", folder / "goa_human.gaf.gz"
    scored = ontoloki.similarity(*files, pairs=folder / "interactions.tsv.gz")
    assert scored.curves["interacts"].auc == pytest.approx(0.791, abs=0.002)
