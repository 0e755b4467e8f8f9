"""The table of suspects that one curator hands to another."""

import csv
import io

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.base.vocabulary import OBO
from ontoloki.results.records import Suspect

PROTEIN, GO = "http://purl.uniprot.org/uniprot/P", OBO + "GO_"


@pytest.fixture(scope="module")
def results(annotated):
    stored = ontoloki.load_results(annotated)
    doubt = Suspect(
        instance=PROTEIN + "0",
        class_=GO + "2",
        kind="doubtful",
        confidence=0.887,
        why=("is odd", "is blunt"),
        better_class=GO + "3",
    )
    gap = Suspect(instance=PROTEIN + "2", class_=GO + "3", kind="missing", confidence=0.6)
    found = replace(stored, suspects=(doubt, gap))
    found.companions.update(stored.companions)
    return found


def rows(results, **options):
    text = ontoloki.export(results, "tsv", **options).text
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_a_row_has_the_names_the_evidence_codes_and_the_reasons(results):
    doubt, gap = rows(results)

    assert list(doubt.values()) == [
        *("UniProtKB:P0", "GENE0", "doubtful", "GO:2", "cutting", "0.88", "IDA, IEA"),
        *("", "GO:3", "gluing", "is odd; is blunt", "", ""),
    ]
    assert (gap["kind"], gap["evidence"]) == ("missing", "")


@pytest.mark.parametrize(("root", "count"), [("activity", 2), ("gluing", 1)])
def test_it_can_keep_to_a_branch(results, root, count):
    assert len(rows(results, root=root)) == count


def test_filled_in_it_is_a_file_of_decisions(results, tmp_path):
    text = ontoloki.export(results, "tsv").text
    (path := tmp_path / "sheet.tsv").write_text(text.replace("blunt\t\t", "blunt\taccept\tSeen"))

    (row,) = rows(results, decisions=path)

    assert (row["move_to"], row["decision"], row["note"]) == ("GO:3", "accept", "Seen")
