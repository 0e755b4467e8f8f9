"""How often `check` names one misplaced term or instance, and how often it fails a sound one.

python -m benchmarks.review terms [ONTOLOGY...]    as named in benchmarks.links
python -m benchmarks.review families [ONTOLOGY...] two to five siblings moved together
python -m benchmarks.review instances
python -m benchmarks.review edits FOLDER           the 60 real edits of CL; keeps results there

Each run of `evaluate` holds many trials, on at most 1% of the terms, and each is judged alone.
"""

import random
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import ontoloki
from benchmarks.common import data_folder
from benchmarks.links import read
from ontoloki.api.load import read_statements
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import LABEL, OWL, SUBCLASS_OF, TYPE
from ontoloki.evaluation.run import evaluate_kb
from ontoloki.gate.check_formats import check_markdown
from ontoloki.gate.families import Families
from ontoloki.gate.plausibility import Claim, Ranking, fits_of
from ontoloki.kb.build import build_knowledge_base
from ontoloki.read.statements import Statements
from ontoloki.releases.turnover import Ancestry, stated_classes
from ontoloki.results.document import Results
from ontoloki.results.terms import iris_in

SHARE = 0.01
TRIALS = 300
WAYS = ("moved", "new, with its texts", "new, with only a label")
# Scores play no part in the review of a link.
UNSCORED = Settings(instances="subclasses", min_members=10**9)


def evaluated(statements: Statements, settings: Settings) -> Results:
    return evaluate_kb(build_knowledge_base(statements, settings), settings)


def named(results: Results, trials: Mapping[str, Sequence[Claim]]) -> set[str]:
    """The terms for which a change of that term alone would fail."""
    ranking = Ranking(results, [claim for claims in trials.values() for claim in claims])
    return {term for term, claims in trials.items() if ranking.implausible(claims)}


def sound_share(results: Results, claims: Mapping[str, Sequence[Claim]]) -> str:
    terms, step = sorted(claims), max(1, int(SHARE * len(results.instances)))
    terms = random.Random(0).sample(terms, min(len(terms), 3000))
    batches = (terms[start : start + step] for start in range(0, len(terms), step))
    failed = sum(len(named(results, {term: claims[term] for term in one})) for one in batches)
    return f"{failed} of {len(terms):,} = {failed / len(terms):.1%}"


def placed(
    statements: Statements, link: str, places: Mapping[str, str], dropped: Iterable[np.ndarray] = ()
) -> Statements:
    """With each of these terms linked to that class alone."""
    numbers, objects = statements.numbers, statements.objects.copy()
    predicates, rows = statements.predicates.copy(), statements.predicates == numbers[link]
    targets = {numbers[term]: numbers[place] for term, place in places.items()}
    for row in np.flatnonzero(rows & np.isin(statements.subjects, list(targets))).tolist():
        if not statements.terms[objects[row]].startswith(("_:", OWL)):
            objects[row] = targets[statements.subjects[row]]
    # Rows cannot be deleted, as slices refer to them, so these repeat the link.
    for some in dropped:
        predicates[some] = numbers[link]
        objects[some] = [targets[subject] for subject in statements.subjects[some].tolist()]
    return replace(statements, predicates=predicates, objects=objects)


def beyond(statements: Statements, term: str, way: str) -> np.ndarray:
    """The rows about a term that it would not have if it were new in this way."""
    rows, numbers = (
        np.flatnonzero(statements.subjects == statements.numbers[term]),
        statements.numbers,
    )
    logical = [numbers.get(name, -1) for name in (SUBCLASS_OF, OWL + "equivalentClass")]
    if way == WAYS[2]:
        return rows[~np.isin(statements.predicates[rows], [numbers[LABEL], numbers[TYPE]])]
    return rows[np.isin(statements.predicates[rows], logical)] if way == WAYS[1] else rows[:0]


def terms(name: str) -> None:
    statements = read(name)
    base = evaluated(statements, UNSCORED)
    assert base.terms
    own = sorted(set(base.instances).difference(base.terms.borrowed))
    above, leaves = Ancestry(base.parents), [iri for iri in own if iri not in base.children]

    def written(iri: str) -> list[Claim]:
        mentioned = {one for axiom in base.terms.axioms.get(iri, ()) for one in iris_in(axiom)}
        mentioned.update(base.stated_parents(iri))
        return [(iri, parent) for parent in base.parents.get(iri, ()) if parent in mentioned]

    print(f"{name}: a real leaf fails {sound_share(base, {iri: written(iri) for iri in leaves})}")
    rng, tried, caught = random.Random(1), Counter(), Counter()
    while tried.total() < TRIALS:
        ways, places = {}, {}
        for number in range(int(SHARE * len(base.instances))):
            way = WAYS[number % len(WAYS)]
            term, place = rng.choice(own if way == WAYS[0] else leaves), rng.choice(own)
            is_apart = place not in above[term] and term not in above[place]
            if is_apart and base.stated_parents(term) and places.keys().isdisjoint(above[place]):
                ways[term], places[term] = way, place
        dropped = [beyond(statements, term, way) for term, way in ways.items()]
        results = evaluated(placed(statements, SUBCLASS_OF, places, dropped), UNSCORED)
        failed = named(results, {term: [(term, place)] for term, place in places.items()})
        failed |= {one.class_ for one in results.unsatisfiable if not one.through}
        tried.update(ways.values())
        caught.update(ways[term] for term in failed & ways.keys())
    for way in WAYS:
        print(f"  {way}: {caught[way]} of {tried[way]} named = {caught[way] / tried[way]:.0%}")


def families(name: str) -> None:
    statements, rng = read(name), random.Random(2)
    base = evaluated(statements, UNSCORED)
    assert base.terms
    own, above = set(base.instances).difference(base.terms.borrowed), Ancestry(base.parents)
    groups = {}
    for parent in sorted(own & base.children.keys()):
        stated = [c for c in base.children[parent] if c in own and parent in base.stated_parents(c)]
        if len(stated) > 1:
            groups[parent] = rng.sample(stated, min(len(stated), rng.choice((2, 3, 5))))

    def are_strangers(results: Results, judge: Families, group: list[str], parent: str) -> bool:
        fits = {c: fit for (c, _), fit in fits_of(results, [(c, parent) for c in group]).items()}
        return len(fits) > 1 and bool(judge.strangers(fits, parent))

    judge = Families(base)
    sound = sum(are_strangers(base, judge, group, parent) for parent, group in groups.items())
    places, moves = {}, []
    for parent in rng.sample(sorted(groups), 60):
        place, group = rng.choice(sorted(groups)), groups[parent]
        is_apart = all(place not in above[c] and c not in above[place] for c in group)
        if is_apart and places.keys().isdisjoint({*above[place], *group}):
            places |= dict.fromkeys(group, place)
            moves.append((group, place))
    results = evaluated(placed(statements, SUBCLASS_OF, places), UNSCORED)
    ranking, judge = Ranking(results, list(places.items())), Families(results)
    alone = [bool(ranking.implausible([(c, place) for c in group])) for group, place in moves]
    both = sum(a or are_strangers(results, judge, *m) for a, m in zip(alone, moves, strict=True))
    print(f"{name}: {both} of {len(moves)} moved families fail ({sum(alone)} by rank alone);")
    print(f"  {sound} of {len(groups):,} real ones are taken for strangers")


def instances() -> None:
    folder, settings = data_folder() / "graphs/dbpedia50", Settings()
    files = [folder / "instances.nt.gz", folder / "hierarchy.nt.gz"]
    statements = read_statements(files, settings, None)
    base = evaluated(statements, settings)
    classes, above = stated_classes(set(base.instances), base), Ancestry(base.parents)
    real = {one: [(one, iri) for iri in stated] for one, stated in classes.items()}
    print(f"DBpedia50: a real instance fails {sound_share(base, real)}")
    rng, pool = random.Random(1), [one.iri for one in base.classes if one.members >= 5]
    places = {
        one: rng.choice([iri for iri in pool if iri not in above.of_all(classes[one])])
        for one in rng.sample(sorted(classes), int(SHARE * len(classes)))
    }
    results = evaluated(placed(statements, TYPE, places), settings)
    failed = named(results, {one: [(one, iri)] for one, iri in places.items()})
    print(f"  in a random class: {len(failed)} of {len(places)} = {len(failed) / len(places):.0%}")


def edited_terms(patch: Path) -> set[str]:
    """The CL terms with an axiom that the patch adds or removes, and does not only reorder."""
    sides = defaultdict(set)
    for line in patch.read_text("utf-8").splitlines():
        axiom = re.sub(r'Annotation\(\S+ ("(\\.|[^"\\])*"[^)]*|[^)]*)\) ', "", line)
        if found := re.match(r"([+-])(?!Declaration)\w+\((?:\S+ )??obo:CL_(\d+) ", axiom):
            words = re.findall(r"[^\s()]+", axiom[1:])
            sides[found[1]].add((f"CL:{found[2]}", *sorted(words)))
    return {term for term, *_ in sides["+"] ^ sides["-"]}


def edits(folder: Path) -> None:
    source, copy = data_folder() / "obo/cl-2026", folder / "cl"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy, copy_function=shutil.copyfile)
    for below in (copy, *filter(Path.is_dir, copy.rglob("*"))):
        below.chmod(0o755)
    patches, failed, unnamed = sorted((source / "edits").glob("*.patch")), 0, 0
    for state in range(len(patches), -1, -1):
        if not (path := folder / f"{state}.json").exists():
            path.write_bytes(ontoloki.evaluate(copy / "ontology/cl-edit.owl", jobs=1).to_json())
        if state:
            subprocess.run(["patch", "-sRp1", "-i", patches[state - 1]], cwd=copy, check=True)
    for state, patch in enumerate(patches, start=1):
        outcome = ontoloki.check(folder / f"{state}.json", baseline=folder / f"{state - 1}.json")
        (folder / f"{state}.md").write_text(comment := check_markdown(outcome), encoding="utf-8")
        missing = sorted(term for term in edited_terms(patch) if term not in comment)
        failed, unnamed = failed + (not outcome.passed), unnamed + len(missing)
        for line in (*(f"{f.rule} {f.subject}: {f.value}" for f in outcome.failures), *missing):
            print(f"  edit {state}: {line}")
    print(f"{failed} of {len(patches)} edits fail; {unnamed} edited terms are not named")


def main(job: str, *names: str) -> None:
    if job in ("terms", "families"):
        for name in names or ("cl-2026", "doid-2019", "go-2019"):
            (terms if job == "terms" else families)(name)
    elif job == "instances":
        instances()
    else:
        edits(Path(*names))


if __name__ == "__main__":
    main(*sys.argv[1:])
