"""Each syntax against an independent parser, and all of them against each other."""

import csv
import json
import re
from collections import Counter, defaultdict

import owlready2
import pyhornedowl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

import ontoloki
from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import (
    LABEL,
    OBO,
    OWL,
    PART_OF,
    RDF,
    RDFS,
    SUBCLASS_OF,
    TYPE,
    XSD,
    Literal,
)
from ontoloki.read.obo import tags as obo
from ontoloki.read.sources import read_sources
from tests.snippets import EX

FORMAT_NAMES = {
    **{"rdfxml": "RDF/XML", "ttl": "Turtle", "nt": "N-Triples", "nq": "N-Quads", "trig": "TriG"},
    **{"jsonld": "JSON-LD", "ofn": "OWL functional", "owx": "OWL/XML", "omn": "Manchester"},
    **{"obo": "OBO", "obojson": "OBO Graphs"},
}

FUNCTIONAL = r"""
Prefix(:=<http://example.org/>)
Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>)
Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)
Ontology(<http://example.org/zoo>
# A comment with a " and a (
Declaration(Class(:Bat)) Declaration(Class(:Animal)) Declaration(Class(:Wing))
Declaration(ObjectProperty(:has)) Declaration(ObjectProperty(:of)) Declaration(DataProperty(:mass))
Declaration(NamedIndividual(:pip)) Declaration(NamedIndividual(:left))
AnnotationAssertion(rdfs:label :Bat "Fledermaus \"f\" # (ä"@de)
SubClassOf(:Bat :Animal)
SubClassOf(:Bat ObjectMinCardinality(2 :has :Wing))
SubClassOf(:Bat ObjectMaxCardinality(9 :has))
SubClassOf(:Wing ObjectAllValuesFrom(ObjectInverseOf(:has) ObjectComplementOf(:Wing)))
SubClassOf(:Bat DataSomeValuesFrom(:mass
    DatatypeRestriction(xsd:integer xsd:minInclusive "2"^^xsd:integer)))
EquivalentClasses(:Bat
    ObjectIntersectionOf(:Animal ObjectSomeValuesFrom(:has ObjectUnionOf(:Wing :Bat))))
DisjointClasses(:Animal :Wing)
TransitiveObjectProperty(:has) InverseObjectProperties(:has :of)
SubObjectPropertyOf(ObjectPropertyChain(:has :of) :has)
ClassAssertion(:Bat :pip) ClassAssertion(ObjectHasValue(:of :pip) :left)
ObjectPropertyAssertion(:has :pip :left) DataPropertyAssertion(:mass :pip "7"^^xsd:integer)
)
"""
MANCHESTER = r"""
Prefix: : <http://example.org/>
Ontology: <http://example.org/zoo>
ObjectProperty: has Characteristics: Transitive InverseOf: of SubPropertyChain: has o of
ObjectProperty: of
DataProperty: mass
Class: Animal DisjointWith: Wing
Class: Wing SubClassOf: inverse (has) only not Wing
Class: Bat
    Annotations: rdfs:label "Fledermaus \"f\" # (ä"@de
    SubClassOf: Animal, has min 2 Wing, has max 9, mass some integer[>=2]
    EquivalentTo: Animal and has some (Wing or Bat)
Individual: pip Types: Bat Facts: has left, mass 7
Individual: left Types: of value pip
"""


def outline(triples):
    """Each statement about a named thing, with its blank nodes spelled out as trees."""
    about = defaultdict(list)
    for subject, predicate, value in triples:
        about[subject].append((predicate, value))

    def tree(term):
        if not (isinstance(term, str) and term.startswith("_:")):
            return term
        parts = dict(about[term])
        if RDF + "first" in parts:
            rest = tree(parts[RDF + "rest"])
            return frozenset({tree(parts[RDF + "first"])}) | (
                rest if rest != RDF + "nil" else set()
            )
        return frozenset((predicate, tree(value)) for predicate, value in about[term])

    return {(s, p, tree(o)) for s, p, o in triples if not s.startswith("_:")} - {
        (LABEL, TYPE, OWL + "AnnotationProperty")
    }


def converted(text, source, target):
    return pyhornedowl.open_ontology_from_string(text, source).save_to_string(target)


def test_every_real_file_is_recognised_and_has_the_counts_of_rdflib(data, triples):
    manifest = csv.DictReader(
        (data / "formats/MANIFEST.tsv").read_text().splitlines(), delimiter="\t"
    )
    rows = [row for row in manifest if row["real_format"] != "catalog"]
    assert len(rows) > 20
    for row in rows:
        (file,) = read_sources([data / "formats" / row["file"]]).files
        assert file.format == FORMAT_NAMES[row["real_format"]]
        assert all(file.read.values())
        if row["counted_by"] == "rdflib":
            assert file.read["triples"] == int(row["triples"]), row["file"]
            found = triples(data / "formats" / row["file"])
            classes = {s for s, p, o in found if p == TYPE and o in (OWL + "Class", RDFS + "Class")}
            assert sum(not s.startswith("_:") for s in classes) == int(row["named_classes"])


def test_a_quoted_label_is_not_read_as_an_iri_in_manchester(save):
    with pytest.raises(InputError, match="label in quotes"):
        read_sources([save("a.omn", "Prefix: : <http://e.org/>\nClass: 'cell'\n")])


def test_the_structural_syntaxes_give_the_triples_of_horned_owl(save, triples):
    expected = outline(triples(save("rdf.owl", converted(FUNCTIONAL, "ofn", "rdf"))))
    assert len(expected) > 20
    assert outline(triples(save("ofn.owl", FUNCTIONAL))) == expected
    assert outline(triples(save("omn.owl", MANCHESTER))) == expected
    assert outline(triples(save("owx.owl", converted(FUNCTIONAL, "ofn", "owx")))) == expected


def test_the_relation_ontology_reads_alike_in_each_syntax(data, save, triples):
    path = data / "formats/ro-edit.owl"
    expected = outline(triples(path))

    def differences(syntax):
        text = converted(path.read_text(encoding="utf-8"), "ofn", syntax)
        return expected ^ outline(triples(save(syntax, text)))

    assert len(expected) > 5000
    assert not differences("owx")
    # In RDF horned-owl adds SWRL variables, and loses the chains that have an annotation.
    assert {p for _, p, _ in differences("rdf")} <= {TYPE, OWL + "propertyChainAxiom"}
    # In Manchester a frame declares its subject.
    assert {p for _, p, _ in differences("omn")} <= {TYPE}


@pytest.mark.parametrize("name", ["primer.ofn.txt", "primer.owlxml.xml", "primer.omn.txt"])
def test_the_primer_has_the_same_people_in_each_syntax(data, triples, name):
    def family(file):
        found = triples(data / "formats" / file)
        return {
            (s, p, o) for s, p, o in found if s.endswith("/Mary") and p == TYPE and "families" in o
        }

    assert family(name) == family("primer.rdfxml.xml") != set()


@pytest.mark.parametrize("name", ["eco.obo", "pato-edit.obo"])
def test_obo_gives_the_axioms_of_horned_owl(data, save, triples, name):
    path = data / "formats" / name
    compared = {LABEL, SUBCLASS_OF, OWL + "equivalentClass", obo.DEFINITION, obo.DEPRECATED}
    compared |= {obo.SUBSET, *obo.SYNONYMS.values()}

    # horned-owl reads {all_only="true"} as an existential, and makes a class of each alt_id.
    text = re.sub(r'\{all_only="true"\}|alt_id: .*', "", path.read_text(encoding="utf-8"))

    def terms(found):
        named = {s for s, p, _ in found if p == LABEL and s.startswith(OBO + name[:3].upper())}
        return {t for t in outline(found) if t[0] in named and t[1] in compared}

    theirs = triples(save("peer.owl", converted(text, "obo", "rdf")))
    assert terms(triples(save(name, text))) == terms(theirs) != set()


@pytest.mark.parametrize("name", ["ro.obo", "ro.json"])
def test_the_obo_editions_have_the_hierarchies_of_the_owl_release(data, triples, name):
    def links(file):
        wanted = (SUBCLASS_OF, RDFS + "subPropertyOf")
        found = triples(data / "formats" / file)
        objects = {s for s, _, o in found if o in (OWL + "Class", OWL + "ObjectProperty")}
        named = (t for t in found if t[1] in wanted and t[0] in objects and t[2] in objects)
        return {t for t in named if t[0].startswith(OBO) and t[2].startswith(OBO)}

    assert links(name) == links("ro.owl") != set()


def test_obo_tags_become_owl(save, triples):
    found = outline(
        triples(
            save(
                "zoo.txt",
                r"""
[Term]
id: Z:2
name: bat\, any {source="x"} ! a comment
alt_id: Z:9
is_a: Z:1 {is_inferred="true"} ! animal
is_a: Z:7 {gci_relation="part_of", gci_filler="Z:1"}
relationship: part_of Z:3 ! colony
relationship: eats Z:4 {minCardinality="2"}
relationship: never_in Z:5
intersection_of: Z:1
intersection_of: eats Z:4

[Instance]
id: Z:pip
instance_of: Z:2
property_value: mass "7" xsd:integer
relationship: eats Z:moth

[Typedef]
id: eats
xref: RO:0002470

[Typedef]
id: never_in
is_metadata_tag: true
""",
            )
        )
    )
    bat, pip, eats = OBO + "Z_2", OBO + "Z_pip", OBO + "RO_0002470"

    def restriction(on, **parts):
        rest = {(OWL + name, value) for name, value in parts.items()}
        return frozenset({(TYPE, OWL + "Restriction"), (OWL + "onProperty", on), *rest})

    assert {o for s, p, o in found if (s, p) == (bat, SUBCLASS_OF)} == {
        OBO + "Z_1",
        restriction(PART_OF, someValuesFrom=OBO + "Z_3"),
        restriction(
            eats,
            onClass=OBO + "Z_4",
            minQualifiedCardinality=Literal("2", XSD + "nonNegativeInteger"),
        ),
    }
    both = frozenset({OBO + "Z_1", restriction(eats, someValuesFrom=OBO + "Z_4")})
    assert found >= {
        (bat, LABEL, Literal("bat, any")),
        (
            bat,
            OWL + "equivalentClass",
            frozenset({(TYPE, OWL + "Class"), (OWL + "intersectionOf", both)}),
        ),
        (OBO + "TEMP#never_in", TYPE, OWL + "AnnotationProperty"),
        (pip, TYPE, bat),
        (pip, eats, OBO + "Z_moth"),
        (pip, OBO + "TEMP#mass", Literal("7", XSD + "integer")),
    }


def test_a_typedef_serves_the_other_obo_files(save, triples):
    uses = save("a.obo", "[Term]\nid: Z:1\nrelationship: eats Z:2\n")
    defines = save("b.obo", "[Typedef]\nid: eats\nxref: RO:0002470\n")
    assert {o for _, p, o in triples(uses, defines) if p == OWL + "onProperty"} == {
        OBO + "RO_0002470"
    }


def test_obo_graphs_tell_individuals_from_classes(save, triples):
    nodes = [{"id": "Z:pip", "type": "INDIVIDUAL"}, {"id": "Z:2", "type": "CLASS", "lbl": "bat"}]
    edges = [{"sub": node["id"], "pred": "BFO:0000050", "obj": "Z:3"} for node in nodes]
    found = triples(save("z.owl", json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]})))
    assert {s for s, p, _ in found if p == PART_OF} == {OBO + "Z_pip"}
    assert {s for s, p, _ in found if p == SUBCLASS_OF} == {OBO + "Z_2"}


def test_one_knowledge_base_scores_alike_in_every_syntax(phosphatases, save):
    graph = rdflib.Graph().parse(phosphatases)
    texts = {name: graph.serialize(format=name) for name in ("xml", "nt", "trig", "json-ld")}
    texts |= {name: converted(texts["xml"], "rdf", name) for name in ("ofn", "owx", "omn")}
    sources = [save(f"{name}.owl.gz", text) for name, text in texts.items()]
    sources += [graph, owlready2.World().get_ontology(save("x.owl", texts["xml"]).as_uri()).load()]

    def scores(source):
        return [(one.iri, one.score) for one in ontoloki.evaluate(source).classes]

    expected = scores(phosphatases)
    assert any(score for _, score in expected)
    for source in sources:
        assert scores(source) == expected, source


_TEXT = st.text(
    st.characters(exclude_categories=("Cs", "Cc", "Cn")) | st.sampled_from("\n\"'\\<[(#"),
    max_size=12,
)
_NODE = st.sampled_from(
    [rdflib.URIRef(EX + "a"), rdflib.URIRef(EX + "é#b"), rdflib.BNode("x"), rdflib.BNode("y")]
)
_VALUE = (
    _NODE
    | st.builds(rdflib.Literal, _TEXT, lang=st.sampled_from([None, "de"]))
    | st.builds(rdflib.Literal, st.integers())
)


@given(
    st.lists(st.tuples(_NODE, _VALUE), min_size=1, max_size=6),
    st.sampled_from(["turtle", "nt", "xml", "json-ld"]),
)
def test_any_graph_comes_back_as_rdflib_wrote_it(
    tmp_path_factory, triples, as_graph, pairs, syntax
):
    graph = rdflib.Graph()
    for subject, value in [
        (rdflib.URIRef(EX + "a"), rdflib.BNode("x")),
        (rdflib.BNode("x"), rdflib.BNode("y")),
        *pairs,
    ]:
        graph.add((subject, rdflib.URIRef(EX + "p"), value))
    path = tmp_path_factory.mktemp("graph") / "data"
    graph.serialize(path, format=syntax, encoding="utf-8")
    assert isomorphic(as_graph(triples(path)), graph)


RDF_XML = f"""<?xml version="1.0" encoding="{{}}"?>
<!DOCTYPE rdf:RDF [<!-- ] > --><!ENTITY ex '{EX}'><!ENTITY cafe "&ex;café">]>
<rdf:RDF xmlns:rdf="{RDF}" xmlns="&ex;"><Place rdf:about="&cafe;"><note>a
b</note></Place></rdf:RDF>"""


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "UTF-8"])
def test_xml_in_a_declared_encoding_with_entities_and_windows_line_ends(save, triples, encoding):
    text = RDF_XML.format(encoding).replace("\n", "\r\n")
    assert triples(save("a.owl", text.encode(encoding))) == {
        (EX + "café", TYPE, EX + "Place"),
        (EX + "café", EX + "note", Literal("a\nb")),
    }


@pytest.mark.parametrize(
    "text", [FUNCTIONAL, MANCHESTER, "[Term]\nid: Z:1\nname: é\n", f"<{EX}a> <{EX}b> 'é' ."]
)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_byte_order_marks_and_line_ends_change_nothing(save, triples, text, encoding, end):
    assert triples(save("a", text.replace("\n", end).encode(encoding))) == triples(save("b", text))


def test_turtle_that_opens_like_n_triples(save):
    text = "".join(f"<{EX}a{n}> <{EX}p> <{EX}b> .\n" for n in range(2000)) + f"<{EX}a> a <{EX}B> ."
    (file,) = read_sources([save("a.nt", text)]).files
    assert (file.format, file.read) == ("Turtle", {"triples": 2001})


def test_blank_nodes_of_two_files_stay_apart(save, triples):
    found = triples(*(save(f"{n}.nt", f'_:x <{EX}p> "{n}" .') for n in range(2)))
    assert set(Counter(subject for subject, _, _ in found).values()) == {1}


def test_neither_the_folder_nor_the_order_of_files_shows(save, triples):
    def files(folder):
        return [
            save(f"{folder}/a.ttl", f"@prefix ex: <{EX}a/> . <#x> a <b.ttl#Y> , [] ."),
            save(f"{folder}/b.ttl", f"@prefix ex: <{EX}b/> . <#Y> a ex:Z , [] ."),
        ]

    here, there = read_sources(files("here")), read_sources(files("there")[::-1])
    assert (here.terms, here.files, here.prefixes) == (there.terms, there.files, there.prefixes)
    assert "file:///b.ttl#Y" in here.terms


def test_a_graph_has_one_hash_whatever_its_blank_nodes_are_called():
    first, second = (
        rdflib.Graph().parse(data=f"[] a <{EX}A> .", format="turtle") for _ in range(2)
    )
    assert read_sources([first]).files == read_sources([second]).files
    with pytest.raises(InputError, match=re.escape("must be a path")):
        read_sources([42])


def test_sloppy_obo_is_read_and_reported(save, triples, notices):
    path = save(
        "a", "ontology: z\n\n[Term]\nname: bat\nid: Z\\:1\ndef: no quotes\nis_a: Z:2\nfoo: x\n"
    )
    assert (OBO + "Z_1", obo.DEFINITION, Literal("no quotes")) in triples(path)
    assert {notice.examples for notice in notices(path).values()} >= {("line 6",), ("foo",)}
