"""Noise whose rows depend on each other earns nothing, and patterns in such data still do."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import ontoloki
from ontoloki import OntolokiError, Verdict
from ontoloki.features.dependence import dependence_of
from ontoloki.numeric.matrix import matrix_of
from ontoloki.numeric.problem import Problem
from ontoloki.scoring.folds import split_of
from ontoloki.scoring.observations import observations_of
from tests.snippets import some

TWO_CLASSES = ":A rdfs:subClassOf :P . :B rdfs:subClassOf :P .\n"


def assert_is_noise(results, within=0.05):
    assert abs(results.summary.score) <= within
    assert not [result.label for result in results.scored if result.verdict.has_pattern]


def notices(results):
    return " ".join(map(str, results.notices))


def tree(size, branching, stated):
    """Classes C0, C1... each below an earlier one, and below whatever `stated` gives for it."""
    above = {n: ", ".join([f":C{(n - 1) // branching}", *stated(n)]) for n in range(1, size)}
    return "\n".join(f":C{n} a owl:Class ; rdfs:subClassOf {above[n]} ." for n in above)


@pytest.mark.parametrize(
    ("branching", "fillers", "second_parents"),
    [(3, 1000, 0), (2, 1000, 0), (5, 12, 0), (4, 99, 0.6)],
)
def test_inherited_random_restrictions_earn_nothing(
    turtle_file, branching, fillers, second_parents
):
    draw = random.Random(0)

    def stated(n):
        parents = (
            [f":C{draw.randrange(n // 2)}"] if n > 20 and draw.random() < second_parents else []
        )
        return [some("p", f"F{draw.randrange(fillers)}"), *parents]

    results = ontoloki.evaluate(turtle_file(tree(400, branching, stated)))

    assert results.summary.classes_scored > 30
    assert abs(results.summary.score) <= 0.05
    assert not [each for each in results.scored if each.verdict is Verdict.CONSISTENT]


def test_a_differentia_that_five_branches_state_is_found(turtle_file):
    draw = random.Random(0)

    def stated(n):
        planted = [some("q", f"G{(n - 1) // 5}")] if 6 <= n <= 30 else []
        return [some("p", f"F{draw.randrange(500)}"), *planted]

    result = ontoloki.evaluate(turtle_file(tree(156, 5, stated)))["C2"]

    assert (result.rule, result.score) == ("C0 and (q some G2)", 1)
    assert result.verdict is Verdict.CONSISTENT
    assert (result.members, result.observations.members) == (30, 5)
    assert result.interval[0] < 0.8


def test_the_heirs_of_one_class_are_one_observation(turtle_file):
    text = tree(40, 3, lambda n: [some("p", f"F{n}")]) + ":C1 rdfs:subClassOf :Only ."
    result = ontoloki.evaluate(turtle_file(text))["Only"]

    assert (result.members, result.verdict) == (13, Verdict.TOO_FEW_MEMBERS)
    assert "only 1 independent observation" in result.caveats[0].message


def table(tmp_path, rows):
    header = ["id", "class", *(f"m{n}" for n in range(len(rows[0]) - 1))]
    lines = [header, *([f"s{n}", *row] for n, row in enumerate(rows))]
    (tmp_path / "rows.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    return tmp_path / "rows.csv"


DESCRIPTIONS = {
    "numbers": lambda draw: [round(draw.random(), 4) for _ in range(6)],
    "categories": lambda draw: [f"v{draw.randrange(5)}" for _ in range(6)],
    "rare values": lambda draw: [f"v{draw.randrange(100)}" for _ in range(6)],
}
VARIATIONS = {
    "exact": lambda row, number, draw: row,
    "numbered": lambda row, number, draw: [*row, number],
    "measured again": lambda row, _, draw: [round(x + draw.gauss(0, 0.001), 4) for x in row],
    "with gaps": lambda row, _, draw: [x if draw.random() > 0.05 else "" for x in row],
}


@pytest.mark.parametrize(
    ("description", "variation"),
    [
        *(("numbers", name) for name in VARIATIONS),
        ("categories", "numbered"),
        ("rare values", "exact"),
    ],
)
def test_replicates_of_random_rows_earn_nothing(tmp_path, description, variation):
    draw = random.Random(0)
    originals = [(draw.choice("ABCD"), DESCRIPTIONS[description](draw)) for _ in range(200)]
    rows = [[c, *VARIATIONS[variation](row, n, draw)] for c, row in originals for n in range(5)]
    results = ontoloki.evaluate(table(tmp_path, rows))

    assert_is_noise(results, within=0.07)
    assert "copies" in notices(results)
    assert ontoloki.evaluate(tmp_path / "rows.csv", count_copies=True).summary.score > 0.3


def test_replicates_do_not_narrow_the_interval(tmp_path):
    draw = random.Random(0)
    originals = [DESCRIPTIONS["numbers"](draw) for _ in range(80)]
    rows = [["AB"[(row[0] > 0.5) != (draw.random() < 0.1)], *row] for row in originals]
    once, five_times = (ontoloki.evaluate(table(tmp_path, rows * n))["A"] for n in (1, 5))

    assert five_times.members == 5 * five_times.observations.members == 5 * once.members
    assert five_times.score == pytest.approx(once.score, abs=0.1)
    assert np.ptp(five_times.interval) == pytest.approx(np.ptp(once.interval), rel=0.2)


@pytest.mark.parametrize(
    "row",
    [
        lambda n: ["AB"[n % 2], "red" if n % 2 else "blue"],
        lambda n: [f"C{n % 6}", *(f"{trait}{n % 6}" for trait in "abcdef"), 1.5 + n % 6],
        lambda n: ["ABCD"[n % 4], f"PF{n % 40}", f"PS{n % 40}", f"SM{n % 40}"],
        lambda n: ["AB"[n % 3 == 0 and n % 4 < 2], f"a{n % 3}", f"b{n % 4}", f"c{n % 5}"],
    ],
    ids=["one colour", "uniform classes", "protein families", "every combination"],
)
def test_instances_that_share_a_pattern_are_evidence(tmp_path, row):
    results = ontoloki.evaluate(table(tmp_path, [row(n) for n in range(240)]))

    assert results.summary.score > 0.95
    assert "copies" not in notices(results)


def test_rows_that_coincide_by_chance_are_no_copies(tmp_path):
    draw = random.Random(0)
    rows = [[draw.choice("AB"), *DESCRIPTIONS["categories"](draw)] for _ in range(800)]

    assert len({tuple(row[1:]) for row in rows}) < 790
    assert "copies" not in notices(ontoloki.evaluate(table(tmp_path, rows)))


@pytest.mark.parametrize(
    ("link", "size"),
    [
        (":i{0} :knows :i{1} .", 40),
        (":i{0} :knows :i{1} .", 20),
        (":i{0} :rates [ :of :i{1} ] .", 40),
    ],
)
def test_the_classes_of_its_peers_do_not_betray_an_instance(turtle_file, link, size):
    draw = random.Random(0)
    lines = [f":i{n} a :{draw.choice('AB')} ." for n in range(40)]
    pairs = [(a, b) for a in range(40) for b in range(40) if a != b and a // size == b // size]
    text = TWO_CLASSES + "\n".join([*lines, *(link.format(*pair) for pair in pairs)])

    assert_is_noise(ontoloki.evaluate(turtle_file(text)), within=0.15)


def test_the_class_of_a_partner_is_still_evidence(turtle_file):
    couples = [f":a{n} a :A ; :married :b{n} . :b{n} a :B ; :married :a{n} ." for n in range(20)]

    assert ontoloki.evaluate(turtle_file(TWO_CLASSES + "\n".join(couples)))["A"].score == 1


@pytest.mark.parametrize(
    ("column", "first", "step", "is_serial"),
    [
        ("row", 1, 1, True),
        ("Zeile", 2, 1, True),
        ("sampleID", 5001, 7, True),
        ("record_no", 100, 3, True),
        ("age", 1, 1, False),
        ("turbidity", 40, 3, False),
    ],
)
def test_a_row_number_does_not_betray_the_class(turtle_file, column, first, step, is_serial):
    rows = [
        f":i{n} a :{'AB'[n // 30]} ; :{column} {first + n * step} ; :c :c{n % 3} ."
        for n in range(60)
    ]
    path = turtle_file("\n".join(rows))
    results = ontoloki.evaluate(path)

    assert (results.summary.score < 0.05) == ("row number" in notices(results)) == is_serial
    assert ontoloki.evaluate(path, keep_properties=column).summary.score > 0.9


@pytest.mark.parametrize("link", [":batch :b{}", ':batch "b{}"', "dct:source :b{}"])
def test_a_batch_stays_in_one_fold(turtle_file, run, link):
    draw, lines = random.Random(0), ["@prefix dct: <http://purl.org/dc/terms/> ."]
    for batch in range(60):
        shared = f"a :{draw.choice('AB')} ; {link.format(batch)} ; :lot :lot{batch}"
        lines += [f":s{batch}_{n} {shared} ; :colour :c{draw.randrange(9)} ." for n in range(6)]
    path, name = turtle_file("\n".join(lines)), link.split()[0].partition(":")[2]

    assert ontoloki.evaluate(path).summary.score > 0.9
    assert run("evaluate", path, "--group-by", name, "--out", path.parent / "out").exit_code == 0
    assert_is_noise(ontoloki.load_results(path.parent / "out"), within=0.15)


def rooms(year):
    return "\n".join(
        f":r{year}_{n} a :Room ; :partOf :event{year} ; :year {year} ; :has :seats ."
        f" :t{year}_{n} a :Talk ; :partOf :session{year}_{n} ; :year {year} ; :has :slides ."
        for n in range(10)
    )


def test_with_batches_to_compare_a_rule_must_hold_across_them(turtle_file):
    assert (
        "event2010"
        in ontoloki.evaluate(turtle_file(rooms(2010).replace(":has", ":partOf")))["Room"].rule
    )

    by_file = ontoloki.evaluate(
        turtle_file(rooms(2010)), turtle_file(rooms(2011)), exclude_properties="has"
    )
    by_year = ontoloki.evaluate(turtle_file(rooms(2010) + rooms(2011)), group_by="year")

    assert not by_file["Room"].verdict.has_pattern
    assert "in one file and in no other" in notices(by_file)
    assert (by_year["Room"].rule, by_year["Room"].verdict) == ("has value seats", "consistent")


def test_group_by_needs_a_property_of_individuals(turtle_file):
    with pytest.raises(OntolokiError, match="did you mean 'year'"):
        ontoloki.evaluate(turtle_file(rooms(2010)), group_by="yeer")
    with pytest.raises(OntolokiError, match="subclasses"):
        ontoloki.evaluate(turtle_file(tree(20, 3, lambda n: [some("p", "F")])), group_by="p")


@given(st.integers(0, 1000), st.integers(2, 10))
def test_no_group_is_split_and_every_fold_leaves_both_kinds_to_train_on(seed, most_folds):
    draw = np.random.default_rng(seed)
    groups = np.append(np.arange(6), draw.integers(6, size=30)).astype(np.int32)
    is_member = np.append([True, True, False, False], draw.random(32) < 0.3)
    is_exemplar = (np.arange(36) < 6) | (draw.random(36) < 0.5)
    flags = draw.random((36, 8)) < 0.4
    matrix = matrix_of(csr_array(flags), draw.random((2, 36)))
    dependence = dependence_of(matrix, groups, is_exemplar)

    split = split_of(Problem(matrix, np.ones(10, np.uint8), is_member, 2), dependence, most_folds)

    assert np.array_equal(split.folds, split.folds[groups])
    assert all(len(set(is_member[split.folds != fold])) == 2 for fold in set(split.folds))
    expected = matrix_of(csr_array(flags[is_exemplar]), matrix.measures[:, is_exemplar])
    assert all(map(np.array_equal, split.training.matrix, expected))


def test_a_group_counts_once_only_as_far_as_it_is_of_one_class():
    groups = np.arange(200, dtype=np.int32) // 10 * 10
    matrix = matrix_of(csr_array((200, 0), dtype=bool), np.empty((0, 200)))
    dependence = dependence_of(matrix, groups, np.ones(200, dtype=bool))
    by_group, mixed = groups < 50, np.arange(200) % 5 == 0

    assert observations_of(by_group, by_group, dependence).members_matched == 5
    assert observations_of(mixed, mixed, dependence).members_matched == 40


def test_tables_are_batches_too_but_not_if_each_holds_one_class(tmp_path):
    def sheet(name, *kinds):
        rows = [
            f"{name}{kind}{n},{kind},{name}{kind},c{n % 2}" for kind in kinds for n in range(10)
        ]
        (tmp_path / f"{name}.csv").write_text("\n".join(["id,class,place,colour", *rows]))
        return tmp_path / f"{name}.csv"

    assert ontoloki.evaluate(sheet("a", "Room"), sheet("b", "Talk")).summary.score == 1
    batches = sheet("a", "Room", "Talk"), sheet("b", "Room", "Talk")
    assert_is_noise(ontoloki.evaluate(*batches))
    assert not [name for name in ontoloki.feature_table(*batches) if "place value" in name]
