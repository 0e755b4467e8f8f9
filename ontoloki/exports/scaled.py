"""A scaled ontology as Turtle, and its lifted memberships as a table."""

from collections.abc import Iterator

from ontoloki.base.files import tsv_text
from ontoloki.base.vocabulary import PART_OF
from ontoloki.exports.terms import Terms, quoted, statement
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of


def ontology_turtle(kb: KnowledgeBase) -> str:
    """The classes with their labels and links, and the individuals that are instances of them.

    Annotations are left to the table: a protein is not an instance of "nucleus".
    """
    terms = Terms(kb.names)
    body = list(_statements(kb, terms))
    return "\n\n".join(["\n".join(terms.declarations("owl", "rdfs")), *body]) + "\n"


def memberships_tsv(kb: KnowledgeBase) -> str:
    instances = [kb.names.curie(iri) for iri in kb.nodes[: kb.instance_count]]
    classes = [kb.names.curie(iri) for iri in kb.taxonomy.iris]
    rows = zip(*(side.tolist() for side in pairs_of(kb.asserted)), strict=True)
    return tsv_text(("instance", "class"), ((instances[i], classes[c]) for i, c in rows))


def _statements(kb: KnowledgeBase, terms: Terms) -> Iterator[str]:
    taxonomy = kb.taxonomy
    classes = list(map(terms, taxonomy.iris))

    def labelled(iri: str, lines: list[str]) -> str:
        if iri in kb.names.labels:
            lines = [*lines, f"rdfs:label {quoted(kb.names.labels[iri])}"]
        return statement(iri if iri.startswith("_:") else terms(iri), lines)

    yield "[] a owl:Ontology ."
    if taxonomy.part_of.nnz:
        yield labelled(PART_OF, ["a owl:ObjectProperty, owl:TransitiveProperty"])
    part_of = f"a owl:Restriction ; owl:onProperty {terms(PART_OF)} ; owl:someValuesFrom"
    for number, iri in enumerate(taxonomy.iris):
        above = [classes[parent] for parent in row_of(taxonomy.is_a, number)]
        above += [f"[ {part_of} {classes[whole]} ]" for whole in row_of(taxonomy.part_of, number)]
        yield labelled(iri, ["a owl:Class", *(f"rdfs:subClassOf {each}" for each in above)])
    for iri, number in sorted(taxonomy.numbers.items()):
        if iri != taxonomy.iris[number]:
            yield labelled(iri, ["a owl:Class", f"owl:equivalentClass {classes[number]}"])
    if kb.mode == "individuals":
        for instance, iri in enumerate(kb.nodes[: kb.instance_count]):
            stated = row_of(kb.asserted, instance).tolist()
            if types := [classes[number] for number in stated if number not in kb.relations]:
                yield labelled(iri, [f"a {', '.join(types)}"])
