"""The reasoner beside a plain one and beside ELK, on random ontologies and on real ones."""

import os
import pickle
import random
from collections import Counter

import pytest

import ontoloki
from benchmarks.elk import as_we_have_it, elk, ours
from benchmarks.random_el import random_ontology
from benchmarks.reasoning import ONTOLOGIES
from ontoloki.expressions.model import NO_INSTANCE, Named
from ontoloki.kb.inference import redundant_links
from ontoloki.kb.relations import pairs_of
from ontoloki.reasoning import facts
from ontoloki.reasoning.axioms import Axiom, RoleAxiom
from ontoloki.reasoning.reasoner import Reasoner
from tests.reasoning.plain import classified

needs_elk = pytest.mark.skipif(not os.environ.get("ONTOLOKI_ELK"), reason="ONTOLOKI_ELK is not set")


@pytest.fixture(scope="module")
def ontologies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    for seed in range(40):
        (folder / f"{seed:02}.ofn").write_text(random_ontology(seed))
    return {path: ontoloki.load(path, instances="subclasses") for path in sorted(folder.iterdir())}


@pytest.fixture(scope="module")
def small(ontologies):
    return [kb for kb in ontologies.values() if len(kb.reasoner.classes) < 30]


def all_axioms(reasoner):
    named = [Named(iri) for iri in reasoner.classes]
    links = zip(*reasoner.links, strict=True)
    return [*(Axiom(named[lower], named[upper]) for lower, upper in links), *reasoner.axioms]


def answers(reasoner):
    return {
        iri: reasoner.above(Named(iri)) if reasoner.is_satisfiable(Named(iri)) else None
        for iri in reasoner.classes
    }


@pytest.mark.parametrize("is_compiled", [False, True])
def test_it_agrees_with_the_least_model(small, monkeypatch, is_compiled):
    monkeypatch.setattr(facts, "_FEW_STEPS", -1 if is_compiled else 10**9)
    if not is_compiled:
        for name in ("saturate", "forget", "look_up"):
            monkeypatch.setattr(getattr(facts.rules, name), "overloads", {}, raising=False)
    for kb in small[is_compiled::2]:
        reasoner = pickle.loads(pickle.dumps(kb.reasoner))
        expected = classified(reasoner.classes, all_axioms(reasoner), reasoner.role_axioms)
        assert answers(reasoner) == expected


@needs_elk
def test_it_agrees_with_elk_on_random_ontologies(ontologies, tmp_path):
    theirs = elk([[path] for path in ontologies], tmp_path)

    for kb, wanted in zip(ontologies.values(), theirs, strict=True):
        assert ours(kb) == as_we_have_it(wanted, kb)
    assert all(any(each[field] for each in theirs) for field in range(3))


def test_the_cell_ontology_has_elks_count_of_eukaryotic_cells(data):
    kb = ontoloki.load(data / ONTOLOGIES["CL-2026"])

    number = kb.taxonomy.numbers["http://purl.obolibrary.org/obo/CL_0000255"]

    assert (kb.members[[number]].nnz, kb.taxonomy.is_a.nnz, kb.unsatisfiable) == (3020, 8433, ())


def test_axioms_that_come_late_give_the_same_and_can_be_taken_back(ontologies):
    for seed, kb in enumerate(ontologies.values()):
        whole, axioms = kb.reasoner, all_axioms(kb.reasoner)
        random.Random(seed).shuffle(axioms)
        early = Reasoner(whole.classes, axioms=axioms[::2], role_axioms=whole.role_axioms)
        before = answers(early)
        for _ in range(2):
            with early.supposing():
                for axiom in axioms[1::2]:
                    early.assume([axiom])
                assert answers(early) == answers(whole)
            assert answers(early) == before


def test_a_justification_suffices_and_has_nothing_to_spare(small):
    def follows(lower, upper, stated):
        roles = [axiom for axiom in stated if isinstance(axiom, RoleAxiom)]
        axioms = [axiom for axiom in stated if isinstance(axiom, Axiom)]
        above = classified([lower, upper], axioms, roles)[lower]
        return above is None or upper in above

    lengths = []
    for kb in small:
        iris, inferred = kb.taxonomy.iris, kb.taxonomy.is_a > kb.taxonomy.stated
        questions = [(iris[a], iris[b]) for a, b in zip(*pairs_of(inferred), strict=True)][:3]
        for lower, upper in questions + [(iris[n], NO_INSTANCE.iri) for n in kb.unsatisfiable[:1]]:
            why = kb.reasoner.why(Named(lower), Named(upper))
            assert follows(lower, upper, why)
            assert not any(follows(lower, upper, set(why) - {spared}) for spared in why)
            lengths.append(len(why))
    assert max(lengths) > 5


def test_a_link_that_the_other_axioms_entail_is_known_as_such(ontologies):
    """One is also taken for entailed if the only other way to its parent uses it further on."""
    outcomes = Counter()
    for kb in (kb for kb in ontologies.values() if not (kb.equivalent or kb.unsatisfiable)):
        axioms, iris, whole = all_axioms(kb.reasoner), kb.taxonomy.iris, kb.reasoner
        entailed = redundant_links(kb.taxonomy, whole, kb.taxonomy.stated)
        for child, parent in zip(*pairs_of(kb.taxonomy.stated), strict=True):
            link, others = Axiom(Named(iris[child]), Named(iris[parent])), list(axioms)
            others.remove(link)
            without = Reasoner(whole.classes, axioms=others, role_axioms=whole.role_axioms)
            outcomes[without.entails(link.left, link.right), entailed[child, parent]] += 1
    assert outcomes[True, False] == 0
    assert 20 * outcomes[False, True] < outcomes[False, False]
    assert outcomes[True, True] > 5
