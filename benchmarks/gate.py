"""How often `check` fails a harmless change, and how often it catches a scrambled class.

A harmless change adds 5 to 10% more instances of the same kind and reorders the file. A scramble
gives 30% of one class of 25 or more the classes of random non-members, who take theirs in a swap.
It is caught if the check fails and names that class.

Usage: python -m benchmarks.gate [TRIALS [GO_TRIALS]]
"""

import gzip
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import pyoxigraph

import ontoloki
from benchmarks.common import data_folder
from ontoloki.base.vocabulary import TYPE
from ontoloki.results.document import Results

Triple = tuple[str, str, str]

PHOSPHATASES = Path(__file__).parent.parent / "fixtures" / "phosphatases.ttl"
SCRAMBLED_SHARE = 0.3
LEAST_MEMBERS = 25
_IS_A = f"<{TYPE}>"


class Release:
    """A knowledge base as triples that a trial can edit, with its results."""

    def __init__(self, triples: Sequence[Triple], folder: Path) -> None:
        self.triples, self.folder = triples, folder
        path = folder / "edited.nt"
        path.write_text("".join(f"{s} {p} {o} .\n" for s, p, o in triples), encoding="utf-8")
        self.results: Results = ontoloki.evaluate(path, jobs=1)

    @classmethod
    def of(cls, path: Path, folder: Path) -> "Release":
        quads = pyoxigraph.parse(path=path)
        return cls([(str(q.subject), str(q.predicate), str(q.object)) for q in quads], folder)

    @classmethod
    def control(cls, folder: Path, seed: int, **recipe: object) -> "Release":
        ontoloki.synth(out=folder, seed=seed, **recipe)
        return cls.of(folder / "kb.ttl", folder)

    def earlier(self, rng: random.Random) -> "Release":
        """A release to which this one adds 5 to 10% more instances, in another order."""
        instances = self.results.instances
        growth = rng.uniform(0.05, 0.1)
        added = rng.sample(instances, round(len(instances) * growth / (1 + growth)))
        absent = {f"<{iri}>" for iri in added}
        kept = [triple for triple in self.triples if triple[0] not in absent]
        return Release(rng.sample(kept, len(kept)), self.folder)

    def scrambled(self, iri: str, rng: random.Random, swap: bool) -> "Release":
        """Give some members the classes of random non-members, who take theirs in a swap."""
        members = sorted(self.results.members_of(iri))
        others = sorted(set(self.results.instances).difference(members))
        moved = rng.sample(members, min(len(others), round(SCRAMBLED_SHARE * len(members))))
        pairs = list(zip(moved, rng.sample(others, len(moved)), strict=True))
        pairs += [(other, member) for member, other in pairs if swap]
        taker = {f"<{giver}>": f"<{taker}>" for taker, giver in pairs}
        retyped = set(taker.values())
        kept = [(s, p, o) for s, p, o in self.triples if p != _IS_A or s not in retyped]
        given = [(taker[s], p, o) for s, p, o in self.triples if p == _IS_A and s in taker]
        return Release(kept + given, self.folder)


def false_alarm(release: Release, rng: random.Random) -> bool:
    return not ontoloki.check(release.results, baseline=release.earlier(rng).results).passed


def caught(release: Release, rng: random.Random, swap: bool) -> tuple[str, bool]:
    """The verdict that a class had, and whether the check named it once it was scrambled."""
    target = rng.choice([r for r in release.results.scored if r.members >= LEAST_MEMBERS])
    edited = release.scrambled(target.iri, rng, swap)
    failures = ontoloki.check(edited.results, baseline=release.results).failures
    return target.verdict, any(found.class_ == target.iri for found in failures)


def report(name: str, release_for: Callable[[int], Release], trials: int) -> None:
    alarms, tried, hits = 0, Counter(), Counter()
    for seed in range(trials):
        release, rng = release_for(seed), random.Random(seed)
        alarms += false_alarm(release, rng)
        for how in ("moved", "swapped"):
            verdict, named = caught(release, rng, swap=how == "swapped")
            tried[how, verdict] += 1
            hits[how, verdict] += named
    print(f"{name}: {alarms} of {trials} harmless changes failed")
    for (how, verdict), count in sorted(tried.items()):
        print(f"  members {how}, class was {verdict}: {hits[how, verdict]} of {count} caught")


def report_go(folder: Path, trials: int) -> None:
    """Growth of all human GO: by whole proteins in even trials, by single annotations in odd."""
    source = data_folder() / "go-human"
    with gzip.open(source / "goa_human.gaf.gz", "rt", encoding="utf-8") as file:
        rows = [line.split("\t") for line in file]

    def evaluated(kept: Sequence[list[str]]) -> Results:
        (folder / "human.gaf").write_text("".join(map("\t".join, kept)), encoding="utf-8")
        files = source / "go.obo.gz", folder / "human.gaf", source / "domains.tsv.gz"
        return ontoloki.evaluate(*files, min_members=10, jobs=1)

    whole, alarms = evaluated(rows), 0
    for seed in range(trials):
        rng, columns = random.Random(seed), slice(1, 5 if seed % 2 else 2, 3)
        units = sorted({tuple(row[columns]) for row in rows} - {()})
        added = set(rng.sample(units, round(len(units) * rng.uniform(0.05, 0.09))))
        earlier = evaluated([row for row in rows if tuple(row[columns]) not in added])
        alarms += not ontoloki.check(whole, baseline=earlier).passed
    print(f"human GO: {alarms} of {trials} harmless changes failed")


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report("clean control", lambda seed: Release.control(folder, seed, instances=625), trials)
        noisy = {"instances": 625, "scrambled": 0.05, "missing": 0.05}
        report("noisy control", lambda seed: Release.control(folder, seed, **noisy), trials)
        phosphatases = Release.of(PHOSPHATASES, folder)
        report("phosphatases", lambda _: phosphatases, trials)
        if len(sys.argv) > 2:
            report_go(folder, int(sys.argv[2]))


if __name__ == "__main__":
    main()
