"""Did curators later do what the suspects of untouched human GO propose?

The suspects of 2019 are looked up in the annotations of 2022. Those whose protein or term is not
there are left out. The baseline gives each protein the annotation that it lacks and that the
greatest share of the holders of one of its domains have, and ranks by that share.

python -m benchmarks.suspects_later
"""

from statistics import fmean

import numpy as np

import ontoloki
from benchmarks.planting import HUMAN, loaded
from ontoloki.kb.extension import node_number
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import LIKELY

LATER = "go-human-2022/go-basic.obo.gz", "go-human-2022/human.gaf.gz"


def held_later(pairs: list[tuple[str, str]]) -> list[bool]:
    """For each instance and class that the later release has, whether it is a membership there."""
    later = loaded(LATER)
    numbers = [(later.taxonomy.numbers.get(c), node_number(later, i)) for i, c in pairs]
    known = [(c, i) for c, i in numbers if None not in (c, i) and i < later.instance_count]
    return later.members[tuple(map(list, zip(*known, strict=True)))].tolist()


def followed(suspects: tuple, kind: str) -> list[bool]:
    held = held_later([(each.instance, each.class_) for each in suspects if each.kind == kind])
    return [is_held == (kind == "missing") for is_held in held]


def by_domain(kb: KnowledgeBase) -> list[tuple[str, str]]:
    (domains,) = (links[: kb.instance_count].astype(np.float32) for links in kb.links.values())
    counts = (domains.T @ kb.asserted).tocoo()
    shares = counts.data / (domains.sum(axis=0)[counts.row] + 1)
    holders, members, best = domains.T.tocsr(), kb.members, {}
    for cell in np.argsort(-shares, kind="stable")[:20_000]:
        target = counts.col[cell]
        for protein in np.setdiff1d(row_of(holders, counts.row[cell]), row_of(members, target)):
            best.setdefault(kb.nodes[protein], kb.taxonomy.iris[target])
    return list(best.items())


def main() -> None:
    kb = loaded(HUMAN)
    suspects = ontoloki.evaluate(kb).suspects
    for kind in ("missing", "doubtful"):
        done = followed(suspects, kind)
        likely = sum(each.kind == kind and each.confidence >= LIKELY for each in suspects)
        shares = ", ".join(f"{fmean(done[:n]):.0%} of the first {n}" for n in (20, 100, 500))
        print(f"{kind}: {likely} likely; changed by 2022 for {shares}")
    added = held_later(by_domain(kb))
    print(
        "baseline:", ", ".join(f"{fmean(added[:n]):.0%} of the first {n}" for n in (20, 100, 500))
    )
    stated = zip(*pairs_of(kb.asserted), strict=True)
    held = held_later([(kb.nodes[i], kb.taxonomy.iris[c]) for i, c in stated])
    print(f"of all annotations, {1 - fmean(held):.0%} were withdrawn")


if __name__ == "__main__":
    main()
