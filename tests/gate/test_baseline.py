"""The baseline file."""

import difflib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoloki
from ontoloki.gate.baseline_lines import BASELINE_VERSION
from ontoloki.gate.baseline_reading import load_baseline
from ontoloki.gate.check_formats import check_markdown, check_tsv
from ontoloki.results.terms import in_full, short

STORED = sorted(Path(__file__).parents[2].glob("fixtures/baseline-format-*.jsonl"))
OBO = "http://purl.obolibrary.org/obo/"


def test_it_gives_the_same_review_as_the_results_do(clean, spoilt, first, edition, term):
    grown = edition(add=term(900, "hilar sensory neuron", "alveolar macrophage", "part_of: organ"))

    for old, new in ((clean, spoilt), (spoilt, clean), (first, grown), (grown, first)):
        Path("b.jsonl").unlink(missing_ok=True)
        kept, whole = (
            ontoloki.check(new, baseline=one)
            for one in (ontoloki.baseline(old, out="b.jsonl"), old)
        )
        assert check_markdown(kept) == check_markdown(whole)
        assert check_tsv(kept) == check_tsv(whole)


def test_a_small_edit_makes_a_small_diff(run, first, edition, term):
    def renewed(results):
        assert run("baseline", results).exit_code == 0
        return Path("ontoloki-baseline.jsonl").read_text("utf-8").splitlines()

    before, after = renewed(first), renewed(edition(add=term(900, "hilar neuron", "neuron")))

    added = [line for line in difflib.ndiff(before, after) if line.startswith("+ ")]
    (new_term,) = (json.loads(line[2:]) for line in added if '"is":"class"' in line)
    assert new_term == {
        "is": "class",
        "id": "EX:900",
        "label": "hilar neuron",
        "parents": ["EX:10"],
    }
    assert len(added) < 10 < len(before) / 10


def test_the_config_says_where_it_goes(run, clean, spoilt):
    Path("ontoloki.toml").write_text('[check]\nbaseline = "kept.json"\n')

    assert run("baseline", clean).exit_code == 0
    assert [run("check", one).exit_code for one in (clean, spoilt)] == [0, 1]


def test_line_ends_and_a_byte_order_mark_do_not_matter(clean, spoilt):
    path = ontoloki.baseline(clean)
    expected = check_tsv(ontoloki.check(spoilt, baseline=path))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")

    assert check_tsv(ontoloki.check(spoilt, baseline=path)) == expected


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: text.rindex("\n", 0, -1)], "is cut short"),
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), "line 2: is damaged"),
        (lambda text: text.replace('baseline":1', 'baseline":99'), "upgrade ontoloki"),
        (lambda text: text.replace('"interval"', '"other"'), "lacks its figures"),
    ],
    ids=["truncated", "conflict", "newer", "incomplete"],
)
def test_a_damaged_one_is_refused_and_can_be_made_again(run, clean, damage, cause):
    path = ontoloki.baseline(clean)
    whole = path.read_text("utf-8")
    path.write_text(damage(whole), encoding="utf-8")

    refused = run("check", clean, "--baseline", path)

    assert refused.exit_code == 2
    assert cause in refused.output
    assert ontoloki.baseline(clean).read_text("utf-8") == whole


def test_results_whose_parts_disagree_are_refused(run, clean):
    results = json.loads(clean.read_bytes())
    Path("old.json").write_text(json.dumps(results | {"instances": results["instances"][:9]}))

    refused = run("check", clean, "--baseline", "old.json")

    assert refused.exit_code == 2
    assert "old.json: is damaged" in refused.output


def test_it_replaces_neither_the_results_nor_their_input(run, clean):
    for path in (clean, clean.parent.parent / "kb.ttl"):
        before = path.read_bytes()
        assert run("baseline", clean.parent, "--out", path).exit_code == 2
        assert path.read_bytes() == before


def test_every_format_version_has_a_stored_file_that_opens():
    headers = [json.loads(path.read_bytes().splitlines()[0]) for path in STORED]
    assert [one["ontoloki_baseline"] for one in headers] == [*range(1, BASELINE_VERSION + 1)]

    links, members = (
        load_baseline(STORED[0]),
        load_baseline(STORED[0].with_name("baseline-of-instances-1.jsonl")),
    )

    terms = links.results.terms
    assert links.results.parents[OBO + "EX_900"] == (OBO + "EX_10", OBO + "EX_3")
    assert links.results.stated_parents(OBO + "EX_900") == (OBO + "EX_10",)
    assert links.results.obsolete == {OBO + "EX_902": OBO + "EX_900"}
    assert terms.axioms[OBO + "EX_900"][0].endswith("some EX:2")
    assert list(terms.annotations[OBO + "EX_900"]) == ["exact synonym"]
    assert ("unsatisfiable_class", OBO + "EX_901", "") in links.known
    assert len(members.results.members_of("http://example.org/Bat")) == 6
    assert members.results["bat"].held_out.members == 6


@given(st.one_of(st.text("<>:_aB1/"), st.text("_:aB1").map(OBO.__add__)))
def test_any_identifier_survives(iri):
    assert in_full(short(iri)) == iri
