"""Doubtful and missing is_a links, on small ontologies whose mistakes are known."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from ontoloki.base.settings import Settings
from ontoloki.results.records import LIKELY
from ontoloki.suspects.links import audit_links
from ontoloki.suspects.links.mistakes import estimate_mistakes

SUGARS = [f"{a}{b}ose" for a in ("gal", "man", "rib", "xyl", "fuc", "tal") for b in "aeiouyn"]
ORGANS = ["liver", "kidney", "lung", "heart", "spleen", "skin", "bone", "brain", "colon", "gland"]
KINDS = {"carcinoma": "tumour", "infection": "microbe", "injury": "blow", "cyst": "fluid"}
GRADES = ["acute", "chronic", "juvenile", "familial", "recurrent", "bilateral"]


def metabolism():
    """For each term, by name: its parents. Each process is under its sugar's metabolism."""
    parents = {"process": [], "metabolism": ["process"], "transport": ["process"]}
    parents |= {"breakdown": ["metabolism"], "synthesis": ["metabolism"]}
    for sugar in SUGARS:
        parents[f"{sugar} metabolism"] = ["metabolism"]
        parents[f"{sugar} transport"] = ["transport"]
        for way in ("breakdown", "synthesis"):
            parents[f"{sugar} {way}"] = [way, f"{sugar} metabolism"]
    return parents


def diseases():
    parents = {"disease": []}
    for kind in KINDS:
        parents[kind] = ["disease"]
        for organ in ORGANS:
            parents[f"{organ} {kind}"] = [kind]
            parents |= {f"{grade} {organ} {kind}": [f"{organ} {kind}"] for grade in GRADES}
    return parents


def obo(parents, extra=None, header=""):
    """`extra` has further lines for some terms, in which {name} stands for an identifier."""
    ids = {name: f"X:{n:04}" for n, name in enumerate(sorted(parents))}
    stanzas = [
        f"[Term]\nid: {ids[name]}\nname: {name}\n"
        + "".join(f"is_a: {ids[parent]}\n" for parent in above)
        + (extra or {}).get(name, "").format_map(ids)
        for name, above in parents.items()
    ]
    return header + "\n" + "\n\n".join(stanzas) + "\n"


@pytest.fixture(scope="module")
def obo_file(tmp_path_factory):
    def write(*arguments):
        (path := tmp_path_factory.mktemp("obo") / "x.obo").write_text(obo(*arguments), "utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def suspects(obo_file):
    """By the names of their two terms."""

    def find(*arguments, kind=None, least=0.0, **options):
        kb = ontoloki.load(obo_file(*arguments))
        return {
            (kb.names.label(one.instance), kb.names.label(one.class_)): one
            for one in audit_links(kb, Settings(**options)).suspects
            if kind in (None, one.kind) and one.confidence >= least
        }

    return find


def name_of(parents, iri):
    return sorted(parents)[int(iri[-4:])]


@pytest.mark.parametrize("parents", [metabolism(), diseases()])
def test_a_regular_hierarchy_has_no_likely_suspect(suspects, parents):
    assert not suspects(parents, least=LIKELY)


def test_the_one_pair_that_breaks_an_analogy_is_a_missing_link(suspects):
    found = suspects(metabolism() | {"ribaose breakdown": ["breakdown"]}, least=LIKELY)

    assert list(found) == [("ribaose breakdown", "ribaose metabolism")]
    (suspect,) = found.values()
    assert (suspect.kind, suspect.instead_of) == ("missing", None)
    assert suspect.why[0].startswith(
        "has “breakdown” where “ribaose metabolism” has “metabolism”; "
        "all 42 other pairs with this difference are linked: for example, "
    )


def test_a_term_that_stands_too_high_could_be_more_specific(suspects):
    parents = diseases() | {"acute liver cyst": ["cyst"]}

    found = suspects(parents, least=LIKELY)

    assert list(found) == [("acute liver cyst", "liver cyst")]
    assert name_of(parents, found["acute liver cyst", "liver cyst"].instead_of) == "cyst"


def test_the_opening_of_a_definition_names_a_parent(suspects):
    parents = diseases() | {"Brandt disease": ["cyst"], "Okafor disease": ["disease"]}
    extra = {
        name: f'def: "A {above[0]} that is seldom seen." []'
        for name, above in diseases().items()
        if above
    }
    extra["Brandt disease"] = 'def: "A kidney cyst that is inherited." []'
    extra["Okafor disease"] = 'def: "A disease caused by lung infection." []'

    found = suspects(parents, extra, kind="missing")

    assert list(found) == [("Brandt disease", "kidney cyst")]
    assert found["Brandt disease", "kidney cyst"].why[0].startswith("is defined as “A kidney cyst")


@pytest.mark.parametrize(
    "name",
    ["non-liver cyst", "pseudo liver cyst", "fear of liver cyst", "liver cyst society"],
)
def test_a_name_that_only_contains_another_is_not_under_it(suspects, name):
    assert (name, "liver cyst") not in suspects(diseases() | {name: ["disease"]})


def test_a_sign_tells_two_names_apart(suspects):
    parents = metabolism()
    for sign in ("(+)-", "(-)-"):
        parents[f"{sign}pinene metabolism"] = ["metabolism"]
        parents[f"{sign}pinene breakdown"] = ["breakdown", f"{sign}pinene metabolism"]

    assert not suspects(parents, kind="missing")


def test_a_mistake_that_descendants_share_stands_once(suspects):
    parents = diseases() | {"liver cyst": ["disease"], "acute cyst": ["cyst"]}

    found = suspects(parents, kind="missing")

    assert ("liver cyst", "cyst") in found
    assert not [child for child, parent in found if parent == "cyst" and child != "liver cyst"]


@pytest.mark.parametrize(
    "axioms",
    [
        {"acute liver cyst": "disjoint_from: {liver cyst}"},
        {"acute liver cyst": "relationship: part_of {liver cyst}"},
        {
            "acute liver cyst": "relationship: part_of {liver injury}",
            "liver cyst": "intersection_of: {cyst}\nintersection_of: part_of {liver injury}",
        },
    ],
    ids=["disjoint", "a part", "entailed"],
)
def test_a_link_that_the_axioms_settle_is_not_proposed(suspects, axioms):
    found = suspects(diseases() | {"acute liver cyst": ["cyst"]}, axioms)

    assert ("acute liver cyst", "liver cyst") not in found


def test_a_term_under_a_wrong_parent_is_doubted_first_and_given_the_right_one(suspects):
    parents = diseases() | {"acute liver cyst": ["lung infection"]}

    (link, suspect), *_ = suspects(parents, kind="doubtful").items()

    assert link == ("acute liver cyst", "lung infection")
    assert name_of(parents, suspect.better_class) == "liver cyst"
    assert "“cyst”" in suspect.why[0]
    assert "unlike “lung infection” and the 6 other terms under it" in suspect.why[0]


def test_a_new_term_with_only_a_label_is_judged_by_that(suspects):
    defined = {
        name: f'def: "A {above[0]} that comes of {KINDS[name.split()[-1]]}." []'
        for name, above in diseases().items()
        if above
    }
    new = {"mild liver cyst": ["lung infection"], "mild lung injury": ["lung injury"]}

    found = suspects(diseases() | new, defined, kind="doubtful")

    assert list(found) == [("mild liver cyst", "lung infection")]


def test_a_term_with_a_fitting_parent_is_given_no_other(suspects):
    parents = diseases() | {"acute liver cyst": ["liver cyst", "lung infection"]}

    assert suspects(parents)["acute liver cyst", "lung infection"].better_class is None


@pytest.mark.parametrize(
    "support",
    [
        'def: "A lung infection that is mistaken for something else." []',
        'synonym: "cystic lung infection" EXACT []',
        "intersection_of: {lung infection}\nintersection_of: part_of {liver injury}",
    ],
    ids=["text definition", "synonym", "logical definition"],
)
def test_a_link_that_something_supports_is_never_doubted(suspects, support):
    parents = diseases() | {"acute liver cyst": ["lung infection"]}

    assert not suspects(parents, {"acute liver cyst": support}, kind="doubtful")


def test_the_link_that_makes_a_term_unsatisfiable_is_a_likely_error(suspects):
    parents = diseases() | {"liver cyst": ["cyst", "lung infection"]}

    found = suspects(parents, {"cyst": "disjoint_from: {infection}"}, least=LIKELY)

    assert list(found) == [("liver cyst", "lung infection")]
    assert "unsatisfiable" in found["liver cyst", "lung infection"].why[0]


def test_only_terms_in_scope_get_advice(suspects):
    parents = diseases() | {"acute liver cyst": ["cyst"], "acute lung injury": ["injury"]}

    assert list(suspects(parents, least=LIKELY, root="injury")) == [
        ("acute lung injury", "lung injury")
    ]


def test_a_part_of_what_muscle_cells_are_part_of_is_no_muscle_cell(suspects):
    parents = {"cell": [], "muscle cell": ["cell"], "tendon cell": ["cell"], "muscle system": []}
    parents |= {f"muscle {n}": ["muscle cell"] for n in range(30)}
    parents |= {f"other {n}": ["cell"] for n in range(30)}
    extra = {
        name: "relationship: part_of {muscle system}" for name in parents if name[-1].isdigit()
    }
    extra = {name: line for name, line in extra.items() if name.startswith("muscle")}
    extra["tendon cell"] = (
        'relationship: part_of {muscle system}\ndef: "A cell to which a muscle attaches." []'
    )

    assert not suspects(parents, extra, least=LIKELY)


@pytest.mark.parametrize("seed", range(3))
def test_a_hierarchy_without_meaning_has_no_likely_suspect(suspects, seed):
    parents = diseases()
    names = random.Random(seed).sample(list(parents), len(parents))
    renamed = dict(zip(parents, names, strict=True))

    shuffled = {renamed[name]: [renamed[one] for one in above] for name, above in parents.items()}

    assert not suspects(shuffled, least=LIKELY)


def test_an_ontology_with_only_links_and_text_exits_0_with_suspects_and_fits(run, obo_file):
    parents = diseases() | {"acute liver cyst": ["lung infection"]}
    path = obo_file(parents)

    assert run("evaluate", path, "--out", path.parent / "out").exit_code == 0

    results = ontoloki.load_results(path.parent / "out")
    assert results.summary.score is None
    assert name_of(parents, results.suspects[0].instance) == "acute liver cyst"
    fits = {
        (name_of(parents, results.instances[child]), name_of(parents, parent)): fit
        for parent, children in results.asserted.items()
        for child, fit in zip(children, results.fit[parent], strict=True)
    }
    assert min(fits, key=fits.get) == ("acute liver cyst", "lung infection")


@settings(max_examples=8)
@given(st.randoms(use_true_random=False))
def test_suspects_are_possible_edits_whatever_the_order_of_the_file(suspects, chance):
    parents = metabolism()
    names = list(parents)
    for _ in range(12):
        place = chance.randrange(5, len(names))
        parents[names[place]] = [names[chance.randrange(place)]]

    found = suspects(parents)

    assert found == suspects(dict(reversed(parents.items())))
    for (child, parent), suspect in found.items():
        assert suspect.why
        if suspect.kind == "doubtful":
            assert parent in parents[child]
        else:
            assert parent not in ancestors(parents, child)
            assert child not in ancestors(parents, parent)


def ancestors(parents, name):
    return {name}.union(*(ancestors(parents, parent) for parent in parents[name]))


@pytest.mark.parametrize("share", [0, 0.01, 0.05, 0.2])
def test_the_share_of_mistakes_is_estimated_from_the_fits(share):
    """Normal distributions with means of ±8 and a variance of 16 make each fit its own log odds."""
    draw = np.random.default_rng(0).normal
    wrong = round(share * 20_000)
    links = np.append(draw(-8, 4, wrong), draw(8, 4, 20_000 - wrong))

    mistakes = estimate_mistakes(links, draw(-8, 4, 20_000))

    assert mistakes.share == pytest.approx(share, rel=0.3, abs=0.0005)
