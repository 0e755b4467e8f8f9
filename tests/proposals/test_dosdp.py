import csv
import re

import pytest
import yaml

import ontoloki


@pytest.fixture(scope="module")
def results(new_toy):
    toy = new_toy().located()
    toy.term("neuron of tongue", is_a="neuron")
    toy.term('Ranvier\'s 5% {odd}: "cell"', is_a="cell")
    for organ in toy.organs[:3]:
        definition = 'Ranvier\'s 5% {odd}: "cell"', ("feeds", organ)
        toy.term(f"100% {{0}} {organ} feeder", defined=definition)
    return toy.evaluate()


def expanded(folder):
    """By class: its name and definition, made from the files in the way that dosdp-tools does."""
    made = {}
    for path in folder.glob("*.yaml"):
        pattern = yaml.safe_load(path.read_text(encoding="utf-8"))
        ids = pattern["classes"] | pattern["relations"]
        text = re.sub("'(.+?)'", lambda m, ids=ids: ids[m[1]], pattern["equivalentTo"]["text"])
        with path.with_suffix(".tsv").open(encoding="utf-8", newline="") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                labels = tuple(row[f"{var}_label"] for var in pattern["name"]["vars"])
                values = tuple(row[var] for var in pattern["equivalentTo"]["vars"])
                made[pattern["name"]["text"] % labels] = text % values, row["status"]
    return made


def test_the_files_give_back_each_name_and_definition(results, tmp_path):
    def curie(label):
        return results.names.curie(results[label].iri)

    ontoloki.export(results, "dosdp", out=tmp_path)

    made, odd = expanded(tmp_path), curie('Ranvier\'s 5% {odd}: "cell"')
    obo = "http://purl.obolibrary.org/obo/toy#"
    assert len(made) == 28
    assert made["neuron of tongue"] == (
        f"{curie('neuron')} and (BFO:0000050 some {curie('tongue')})",
        "proposed",
    )
    assert made["100% {0} liver feeder"] == (
        f"{odd} and ({obo}feeds some {curie('liver')})",
        "existing",
    )


def test_the_patterns_pass_the_validator_of_dosdp(results, tmp_path):
    validator = pytest.importorskip("dosdp.validator")
    ontoloki.export(results, "dosdp", out=tmp_path)
    good = sorted(tmp_path.glob("*.yaml"))
    bad = tmp_path / "bad.yaml"
    bad.write_text(good[0].read_text(encoding="utf-8") + "unknown_key: 1\n", encoding="utf-8")

    assert [validator.validate(str(path)) for path in good] == [True, True]
    with pytest.warns(UserWarning, match="unknown_key"):
        assert not validator.validate(str(bad))


def test_an_unlikely_proposal_stays_out_and_is_counted(results, tmp_path):
    exported = ontoloki.export(results, "dosdp", out=tmp_path, min_confidence=1)

    assert "neuron of tongue" not in expanded(tmp_path)
    assert [notice.count for notice in exported.notices] == [1]
