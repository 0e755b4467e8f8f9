import csv
import random
from statistics import fmean

import pytest
from scipy.stats import binomtest

import ontoloki
from ontoloki.base.errors import InputError
from ontoloki.suspects.evidence import read_evidence
from tests.snippets import EX

HERDS = ":A rdfs:subClassOf :T . :B rdfs:subClassOf :T ." + "".join(
    f":a{n} a :A ; :eats :moth . :b{n} a :B ; :eats :seed ." for n in range(30)
)
TRIANGLE = "a0\ta1\na0\ta2\na1\ta2\na0\tb0\nb0\tb1\n"


@pytest.fixture(scope="module")
def kb(kb_from_turtle):
    return kb_from_turtle(HERDS)


@pytest.fixture
def pairs_file(tmp_path):
    def write(text):
        path = tmp_path / "pairs.txt"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_support_in_a_worked_example(kb, pairs_file):
    evidence = read_evidence(pairs_file(TRIANGLE), kb)

    header, rows = evidence.assignment_table()
    a0 = dict(zip(header, rows[0], strict=True))
    of_class = evidence.class_support(kb.taxonomy.numbers[EX + "A"])

    # Of the 7 ends that are not a0's own, 4 belong to other members of A.
    assert (len(rows), a0["instance_label"], a0["partners"], a0["in_class"]) == (5, "a0", 3, 2)
    assert a0["expected"] == pytest.approx(3 * 4 / 7, abs=1e-3)
    assert a0["p_value"] == pytest.approx(binomtest(2, 3, 4 / 7, "greater").pvalue, abs=1e-3)
    assert (of_class.partners, of_class.in_class) == (7, 6)


@pytest.mark.parametrize(
    "text",
    [
        "first\tsecond\n" + TRIANGLE,
        "\ufeffGene A;Gene B\r\n\r\n" + TRIANGLE.replace("\t", ";").replace("\n", "\r\n"),
        "Screen of 2020\n\nfirst,second\n" + TRIANGLE.replace("\t", ",").upper(),
        "related\tx\ty\n" + "".join(f"1E+00\t{pair}" for pair in TRIANGLE.splitlines(True)),
        TRIANGLE + "a1\ta0\na3\ta3\n",
        "x\ty\tinteracts\n" + TRIANGLE.replace("\n", "\t1\n") + "a5\tb5\t0\n",
        "x\ty\tscore\tbinds\n" + TRIANGLE.replace("\n", "\t0.7\tTRUE\n") + "a5\tb5\t0.1\tFalse\n",
        TRIANGLE.replace("\n", "\tyes\n") + "a5\tb5\tno\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_pairs(kb, pairs_file, text):
    clean = read_evidence(pairs_file(TRIANGLE), kb).partners

    assert (read_evidence(pairs_file(text), kb).partners != clean).nnz == 0


def test_unknown_names_are_counted(kb, pairs_file):
    (notice,) = read_evidence(pairs_file(TRIANGLE + "a0\tyeti\nyeti\ta1\n"), kb).file.notices

    assert (notice.kind, notice.count, notice.examples) == ("skipped", 2, ("yeti",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0\na1\n", "two columns"),
        ("x\ty\nyeti\ttroll\n", "'troll' is not the name"),
        ("x\ty\tinteracts\na0\ta1\t1\na0\ta2\tmaybe\n", "line 3: column 3 has 'maybe'"),
        ("x\ty\tbinds\na0\ta1\t1\na0\ta2\t0\na1\ta2\tNA\n", "line 4: column 3 has 'NA'"),
        ("x\ty\tp\tq\na0\ta1\t1\t0\na0\ta2\t0\t1\n", "several yes-or-no columns"),
    ],
)
def test_an_unusable_file_is_refused(kb, pairs_file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_evidence(pairs_file(text), kb)


def test_well_studied_members_are_not_support(kb, pairs_file):
    rng, p_values = random.Random(0), []
    names = [f"{kind}{n}" for kind in "aaaab" for n in range(30)]
    for _ in range(100):
        text = "".join("\t".join(rng.sample(names, 2)) + "\n" for _ in range(80))
        evidence = read_evidence(pairs_file(text), kb)
        p_values.append(evidence.class_support(kb.taxonomy.numbers[EX + "A"]).p_value)

    assert fmean(p < 0.05 for p in p_values) <= 0.05


def test_partners_decide_between_equal_suspects(run, turtle_file, pairs_file, tmp_path):
    path = turtle_file(HERDS + ":backed a :A ; :eats :seed . :stray a :A ; :eats :seed .")
    pairs = [f"{kind}{n}\t{kind}{n + 1}\n" for kind in "ab" for n in range(29)]
    pairs += [f"backed\ta{n}\nstray\tb{n}\n" for n in range(3)]

    outcome = run("evaluate", path, "--evidence", pairs_file("".join(pairs)), "--out", tmp_path)

    assert outcome.exit_code == 0
    plain, informed = ontoloki.evaluate(path).suspects, ontoloki.load_results(tmp_path).suspects
    assert plain[0].confidence == plain[1].confidence
    assert informed[0].instance == EX + "stray"
    assert informed[0].confidence > informed[1].confidence
    assert (informed[0].support.partners, informed[0].support.in_class) == (3, 0)
    assert len(list(csv.DictReader((tmp_path / "evidence.tsv").open(), delimiter="\t"))) == 62
