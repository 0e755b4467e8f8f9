import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from ontoloki.expressions.model import Named, conjuncts
from ontoloki.text.stems import stem


def test_a_leaf_named_like_defined_ones_gets_their_definition(toy):
    toy.located().term("neuron of tongue", is_a="neuron")

    (proposal,) = toy.evaluate().proposals

    assert (proposal.kind, proposal.text) == ("definition", "neuron and (part_of some tongue)")
    assert proposal.confidence > 0.8
    assert proposal.why[0].startswith('is named "{genus} of {part_of}", like 24 classes')


def test_proposals_come_where_no_class_can_be_scored(toy):
    toy.located().term("neuron of tongue", is_a="neuron")

    results = toy.evaluate(min_members=1000)

    assert (results.summary.score, len(results.proposals)) == (None, 1)


@pytest.mark.parametrize(
    ("label", "lines"),
    [
        ("corneal neuron", []),
        ("neuron of the window", ['synonym: "neuron of cornea" EXACT []']),
    ],
)
def test_a_filler_is_found_as_an_adjective_or_in_a_synonym(toy, label, lines):
    toy.located(cells=["neuron"])
    for organ, adjective in (("trachea", "tracheal"), ("retina", "retinal"), ("ovary", "ovarian")):
        for cell in toy.cells[:2]:
            toy.term(f"{adjective} {cell}", defined=(cell, ("part_of", organ)))
    toy.term(label, *lines, is_a="neuron", has=[("part_of", "cornea")])

    assert toy.proposed() == {label: "neuron and (part_of some cornea)"}


def test_a_word_is_learned_that_names_no_class(toy):
    for cell in [*toy.cells, "pericyte", "myocyte"]:
        toy.term(cell, is_a="cell")
        toy.term(f"hepatic {cell}", defined=(cell, ("part_of", "liver")))
        toy.term(f"renal {cell}", defined=(cell, ("part_of", "kidney")))
    toy.term("renal myocyte", is_a="myocyte")

    assert toy.proposed() == {"renal myocyte": "myocyte and (part_of some kidney)"}


def test_a_definition_may_have_several_differentiae(toy):
    for home, fed in zip(toy.organs, toy.organs[1:], strict=False):
        definition = "neuron", ("part_of", home), ("feeds", fed)
        toy.term(f"neuron from {home} to {fed}", defined=definition)
    toy.term("neuron from ovary to liver", is_a="neuron")

    assert list(toy.proposed().values()) == [
        "neuron and (part_of some ovary) and (feeds some liver)"
    ]


def test_without_any_definition_stated_restrictions_and_names_suffice(toy):
    for organ in toy.organs:
        toy.term(f"neuron of {organ}", is_a="neuron", has=[("part_of", organ)])
    toy.term("Purkinje cell", is_a="neuron", has=[("part_of", "liver")])

    assert toy.proposed() == {
        f"neuron of {organ}": f"neuron and (part_of some {organ})" for organ in toy.organs
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A cell of many shapes and sizes, all of which feed the liver when it is low.", True),
        ("A cell of many shapes and sizes, first seen by a famous professor.", False),
    ],
)
def test_a_rule_becomes_a_definition_only_where_the_text_backs_it(toy, text, expected):
    toy.term("trophocyte", f'def: "{text}" []', is_a="cell")
    for number in range(12):
        toy.term(f"T{number}", is_a="trophocyte", has=[("feeds", "liver")])
        toy.term(f"U{number}", is_a="cell", has=[("feeds", toy.organs[1 + number % 4])])

    likely = [p.text for p in toy.evaluate().proposals if p.confidence >= 0.5]

    assert likely == ["cell and (feeds some liver)"] * expected


@pytest.mark.parametrize("name", ["C{}", "kind {}"])
def test_names_that_say_nothing_of_a_restriction_give_no_definition(turtle_file, name):
    text = "".join(
        f""":C{n} rdfs:label "{name.format(n)}" ;
        rdfs:subClassOf :C{n // 3}, [ owl:onProperty :p ; owl:someValuesFrom :F{n} ] .\n"""
        for n in range(1, 40)
    )

    assert ontoloki.evaluate(turtle_file(text), jobs=1).proposals == ()


def test_a_loose_definition_that_takes_in_unlike_classes_is_left_out(toy):
    toy.term("muscle system", is_a="organ")
    toy.term("muscle cell", is_a="cell", has=[("part_of", "muscle system")])
    alone = toy.proposed()
    toy.term("tendon cell", is_a="cell", has=[("part_of", "muscle system")])

    assert (list(alone), toy.proposed()) == (["muscle cell"], {})


def test_a_definition_that_suits_two_classes_is_given_to_neither(toy):
    toy.located()
    for kind in ("bitter", "sweet"):
        toy.term(f"{kind} neuron of tongue", is_a="neuron", has=[("part_of", "tongue")])

    assert toy.proposed() == {}


def test_a_class_is_not_made_part_of_its_own_part(toy):
    toy.located().term("neuron of tongue", is_a="neuron")
    toy.term("tongue", is_a="organ", has=[("part_of", "neuron of tongue")])

    assert toy.evaluate().proposals == ()


def test_a_definition_that_would_merge_two_classes_is_withheld_and_counted(toy):
    toy.located().term("taste cell", defined=("neuron", ("part_of", "tongue")))
    toy.term("neuron of tongue", is_a="neuron")

    results = toy.evaluate()

    assert [p for p in results.proposals if p.kind == "definition"] == []
    assert any("withheld" in notice.message for notice in results.notices)


def test_what_a_definition_newly_entails_is_listed(toy):
    toy.located().term("neuron of tongue", is_a="neuron")
    toy.term("taste cell", is_a="neuron", has=[("part_of", "tongue")])

    results = toy.evaluate()

    links = [tuple(map(results.names.label, link)) for link in results.proposals[0].entails]
    assert links == [("taste cell", "neuron of tongue")]


def test_other_namespaces_and_excluded_properties_get_no_proposal(toy):
    toy.ids["neuron of ovary"] = "OTHER:1"
    toy.located().term("neuron of ovary", is_a="neuron")
    toy.term("neuron of tongue", is_a="neuron")

    assert list(toy.proposed()) == ["neuron of tongue"]
    assert list(toy.proposed(base_iris="OTHER")) == ["neuron of ovary"]
    assert toy.proposed(exclude_properties="part_of") == {}


def test_of_two_namesakes_the_one_from_the_usual_ontology_is_the_filler(toy):
    for number, organ in enumerate(toy.organs):
        toy.stanzas[f"other {organ}"] = f"[Term]\nid: AAA:{number}\nname: {organ}"
    toy.located().term("neuron of tongue", is_a="neuron")

    assert toy.proposed() == {"neuron of tongue": f"neuron and (part_of some {toy.id('tongue')})"}


def test_a_nested_pattern_with_no_genus_is_followed(turtle_file):
    organs = ["Liver", "Kidney", "Spleen", "Retina", "Thymus", "Tongue", "Ovary"]
    text = "".join(f":{organ} rdfs:subClassOf :Organ .\n" for organ in organs)
    text += "".join(f":Enlarged{organ} rdfs:subClassOf :Phenotype .\n" for organ in organs)
    for organ in organs[1:]:
        text += f""":Enlarged{organ} owl:equivalentClass [ owl:onProperty :hasPart ;
            owl:someValuesFrom [ owl:intersectionOf ( :Big
                [ owl:onProperty :inheresIn ; owl:someValuesFrom :{organ} ] ) ] ] .
            :Big a owl:Class .\n"""

    (proposal,) = ontoloki.evaluate(turtle_file(text), jobs=1).proposals

    assert proposal.text == "hasPart some (Big and (inheresIn some Liver))"


def test_a_restriction_is_proposed_where_siblings_and_name_point_to_it(toy):
    for organ in toy.organs:
        has = [("feeds", organ)] if organ != "liver" else []
        toy.term(f"great artery of {organ}", is_a="cell", has=has)
    toy.term("aorta", is_a="cell")

    assert toy.proposed("restriction") == {"great artery of liver": "feeds some liver"}


def test_a_filler_is_found_by_the_swap_of_words_that_like_classes_make(toy):
    toy.term("process")
    for organ in toy.organs:
        has = [("part_of", f"{organ} development")] if organ != "liver" else []
        toy.term(f"{organ} development", is_a="process")
        toy.term(f"{organ} folding", is_a="process", has=has)

    assert toy.proposed("restriction") == {"liver folding": "part_of some 'liver development'"}


@pytest.mark.parametrize(
    ("definition", "told"),
    [
        (("neuron", ("part_of", "cornea")), "part_of some tongue, but"),
        (("neuron", ("feeds", "tongue")), "its definition has feeds some tongue"),
        (("fibroblast", ("part_of", "tongue")), "the genus neuron"),
    ],
)
def test_a_wrong_filler_property_or_genus_disagrees_with_the_name(toy, definition, told):
    toy.located().term("neuron of tongue", defined=definition)

    ((label, message),) = toy.disagreements().items()

    assert label == "neuron of tongue"
    assert told in message


def test_a_narrower_filler_or_an_opaque_name_is_no_disagreement(toy):
    toy.located().term("tip", is_a="tongue")
    toy.term("neuron of tongue", defined=("neuron", ("part_of", "tip")))
    toy.term("keratocyte", defined=("fibroblast", ("part_of", "cornea")))

    assert toy.disagreements() == {}


@settings(max_examples=8)
@given(random=st.randoms(use_true_random=False))
def test_proposals_are_well_formed_whatever_the_order_of_the_file(new_toy, random):
    toy = new_toy()
    for cell in toy.cells:
        for organ in random.sample(toy.organs, random.randint(1, 8)):
            part = random.choice(["part_of", "part_of", "feeds"]), organ
            how = [{"defined": (cell, part)}, {"is_a": cell, "has": [part]}, {"is_a": cell}]
            toy.term(f"{cell} of {organ}", **random.choice(how))

    results = toy.evaluate(min_members=1000)
    shuffled = toy.evaluate(lambda s: random.sample([*s], len(s)), min_members=1000)

    assert (shuffled.proposals, shuffled.patterns) == (results.proposals, results.patterns)
    confidences = [proposal.confidence for proposal in results.proposals]
    assert confidences == sorted(confidences, reverse=True)
    for proposal in (p for p in results.proposals if p.kind == "definition"):
        genus, *differentiae = conjuncts(proposal.tree)
        assert proposal.class_ in results.branch(genus.iri) - {genus.iri}
        assert differentiae and not any(isinstance(part, Named) for part in differentiae)
        assert "intersection_of" not in toy.stanzas[results.names.label(proposal.class_)]


@pytest.mark.parametrize(
    "words",
    [
        "epithelium epithelial epithelia",
        "regulates regulation regulatory",
        "ventricle ventricular",
        "synapse synaptic",
        "process processes",
    ],
)
def test_forms_of_a_word_have_one_stem(words):
    assert len(set(map(stem, words.split()))) == 1


def test_words_that_differ_in_meaning_keep_their_own_stems():
    words = ["lactose", "lactase", "sulfate", "sulfite", "alkane", "alkene", "cd8a", "cd8"]

    assert len(set(map(stem, words))) == len(words)


def test_the_least_confident_are_left_out_once_the_reasoner_has_done_its_share(toy, monkeypatch):
    toy.located()
    for cell in toy.cells:
        toy.term(f"{cell} of tongue", is_a=cell)
    everything = toy.evaluate().proposals
    monkeypatch.setattr("ontoloki.kb.vetting._FREE_STEPS", -(10**9))

    results = toy.evaluate()

    assert results.proposals == everything[:1]
    assert [n.count for n in results.notices if n.kind == "bounded"] == [len(everything) - 1]
