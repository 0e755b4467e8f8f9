from msgspec.structs import replace

import ontoloki
from ontoloki.expressions.model import Named
from ontoloki.gate.findings import findings_of, findings_tsv
from ontoloki.results.records import Caveat, Proposal, Suspect, Verdict


def levels(results):
    return [(found.level, found.rule) for found in findings_of(results)]


def with_bat(results, **fields):
    classes = [replace(r, **fields) if r.label == "bat" else r for r in results.classes]
    return replace(results, classes=tuple(classes))


def test_a_clean_ontology_has_no_findings(clean):
    header = "Level\tRule Name\tSubject\tProperty\tValue\n"

    assert findings_tsv(findings_of(ontoloki.load_results(clean))) == header


def test_a_suspect_is_a_row_about_the_instance(slipped):
    row = slipped.with_name("findings.tsv").read_text("utf-8").splitlines()[1].split("\t")

    assert row[:4] == ["WARN", "doubtful_member", "bat0 (http://example.org/bat0)", "rdf:type"]
    assert row[4].startswith("may not belong in owl (http://example.org/Owl)")


def test_unlikely_suspects_are_info_and_the_long_tail_is_counted(clean):
    results = ontoloki.load_results(clean)
    suspect = Suspect(instance="i", class_=results["bat"].iri, kind="missing", confidence=0.2)

    *listed, rest = findings_of(replace(results, suspects=(suspect,) * 1200))

    assert [found.level for found in listed] == ["INFO"] * 1000
    assert (rest.rule, rest.value.split()[0]) == ("suspects_unlisted", "200")


def test_no_pattern_warns_only_where_the_siblings_have_one(clean):
    results = with_bat(ontoloki.load_results(clean), verdict=Verdict.NO_PATTERN, score=0.0)
    among_subclasses = replace(results, summary=replace(results.summary, mode="subclasses"))

    assert levels(results) == [("WARN", "odd_class_out")]
    assert levels(among_subclasses) == [("INFO", "no_pattern")]


def test_likely_proposals_and_a_name_that_disagrees_are_findings(clean):
    caveat = Caveat(kind="name_disagrees", message="Its name suggests otherwise.")
    results = with_bat(ontoloki.load_results(clean), caveats=(caveat,))
    bat = results["bat"].iri
    proposals = tuple(
        Proposal(class_=bat, kind=kind, tree=Named(bat), confidence=confidence)
        for kind, confidence in (("definition", 0.9), ("restriction", 0.6), ("restriction", 0.4))
    )

    assert levels(replace(results, proposals=proposals)) == [
        ("WARN", "name_disagrees"),
        ("INFO", "proposed_definition"),
        ("INFO", "proposed_restriction"),
    ]


def test_only_a_strong_rule_is_held_against_a_definition(clean):
    caveat = Caveat(kind="definition_differs", message="They differ.")
    strong = with_bat(ontoloki.load_results(clean), caveats=(caveat,))
    weak = with_bat(strong, verdict=Verdict.PARTLY_CONSISTENT)

    assert levels(strong) == [("WARN", "definition_differs")]
    assert levels(weak) == [("INFO", "definition_differs")]
