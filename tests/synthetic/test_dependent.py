import pytest

import ontoloki

KINDS = ["replicates", "batches", "cliques", "inheritance"]
SMALL = {"instances": 120, "classes": 5}


@pytest.mark.parametrize("kind", KINDS)
def test_the_file_holds_the_same_control(tmp_path, kind):
    control = ontoloki.synth(out=tmp_path, dependence=kind, scrambled=0.2, **SMALL)
    written, made = ontoloki.load(tmp_path / "kb.ttl"), control.knowledge_base()

    assert written.mode == made.mode == ("subclasses" if kind == "inheritance" else "individuals")
    assert written.nodes == made.nodes
    assert (written.asserted != made.asserted).nnz == 0
    assert {move.instance for move in control.moves()} < set(made.nodes)


@pytest.mark.parametrize("kind", KINDS)
def test_planted_rules_score_and_scrambled_ones_do_not(kind):
    vary = SMALL | {"dependence": kind, "scrambled": [0, 1]}
    planted, noise = ontoloki.study(vary=vary, repeats=3).means

    assert planted["score"] > 0.95
    assert planted["recovered"] == 1
    assert abs(noise["score"]) < 0.08
    assert noise["consistent"] == 0


def test_an_ontology_cannot_have_every_kind_of_rule():
    with pytest.raises(ontoloki.OntolokiError, match="inheritance"):
        ontoloki.synth(dependence="inheritance", rules="count")
