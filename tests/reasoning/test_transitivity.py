"""A transitive property that no chain goes through is followed in a way of its own."""

import pytest

import ontoloki
from benchmarks.random_el import STEM, random_ontology
from benchmarks.shapes import PREFIXES
from ontoloki.base.errors import InputError
from ontoloki.kb.relations import pairs_of

TRANSITIVE = "TransitiveObjectProperty(:r0) TransitiveObjectProperty(:r1)"
IDLE_CHAINS = " ".join(
    f"SubObjectPropertyOf(ObjectPropertyChain(:r{n} :unused) :unheard)" for n in range(6)
)


def conclusions(kb):
    restrictions = kb.restrictions
    held = zip(*(side.tolist() for side in pairs_of(restrictions.closure.held)), strict=True)
    return (
        kb.taxonomy.iris,
        kb.unsatisfiable,
        [side.tolist() for side in pairs_of(kb.taxonomy.is_a)],
        {(owner, restrictions.expression(column)) for owner, column in held},
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_same_follows_as_when_its_links_are_joined(tmp_path, seed):
    lines = random_ontology(seed).splitlines()[:-1]
    # Some ontologies keep their chains, which may end in a transitive property.
    lines = [line for line in lines if seed % 2 or "Chain(:r0" not in line]
    lines = [line for line in lines if seed % 3 == 0 or "Chain" not in line]
    kbs = []
    for extra in ("", IDLE_CHAINS):
        (tmp_path / "kb.ofn").write_text("\n".join([*lines, TRANSITIVE, extra, ")"]))
        kbs.append(ontoloki.load(tmp_path / "kb.ofn", instances="subclasses"))

    assert kbs[0].reasoner.roles.unjoined or seed % 3 == 0
    assert not kbs[1].reasoner.roles.unjoined
    assert conclusions(kbs[0]) == conclusions(kbs[1])


def ladder(path, size, *, is_deep=True):
    """Each class is part of the one before, and below it too or else below the first."""
    whole = "[ a owl:Restriction ; owl:onProperty :in ; owl:someValuesFrom :C{} ]"
    lines = (f":C{n + 1} rdfs:subClassOf :C{n * is_deep}, {whole.format(n)} ." for n in range(size))
    path.write_text(PREFIXES + ":in a owl:TransitiveProperty .\n" + "\n".join(lines))
    return ontoloki.load(path)


def test_the_reasoner_works_no_harder_than_the_hierarchy_grows(tmp_path):
    small, large = (ladder(tmp_path / "kb.ttl", size) for size in (30, 150))

    assert large.restrictions.closure.held.nnz == 150 * 151 // 2 + 150
    growth = large.taxonomy.ancestors.nnz / small.taxonomy.ancestors.nnz
    assert large.reasoner.steps <= growth * small.reasoner.steps


def test_parts_that_imply_too_much_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoloki.kb.restrictions.MAX_HELD", 5000)
    ontoloki.evaluate(ladder(tmp_path / "kb.ttl", 40, is_deep=False), jobs=1)

    with pytest.raises(InputError, match="over 5,000 restrictions"):
        ontoloki.evaluate(ladder(tmp_path / "kb.ttl", 200, is_deep=False), jobs=1)


def test_a_class_copies_what_its_parent_was_found_to_be(tmp_path):
    def steps_a_fact(size):
        axioms = ["TransitiveObjectProperty(:in)"]
        for n in range(size):
            whole = f"ObjectSomeValuesFrom(:in :C{n})"
            axioms.append(f"SubClassOf(:C{n + 1} ObjectIntersectionOf(:C{n} {whole}))")
            axioms.append(f"SubClassOf({whole} :D{n})")
        (tmp_path / "kb.ofn").write_text(f"Prefix(:=<{STEM}>) Ontology({' '.join(axioms)})")
        reasoner = ontoloki.load(tmp_path / "kb.ofn").reasoner
        return reasoner.steps / reasoner.mark()[0]

    assert steps_a_fact(60) < 1.2 * steps_a_fact(15)
