"""Doubtful and missing is_a links, against later releases and against planted mistakes.

python -m benchmarks.links [history|planted|untouched|arrivals|list] [ONTOLOGY...]

An ontology is one of the names below, or the path of a file. For `history` it may be two paths,
as OLD,NEW. Its baseline for missing links puts a term under another whose label ends its own, the
longest such labels first.

`planted` changes N links, 2% of those that the other axioms do not entail, and counts them among
the first N suspects. The regressions are fitted to each input. Their form and the fixed weights
were chosen on GO, CL and DOID, later releases included. The other ontologies were used to find
faults of wording, and to test the estimate of how many links are mistakes.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import data_folder, timed
from ontoloki.api.load import read_statements
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import LABEL, SUBCLASS_OF, TYPE
from ontoloki.gate.plausibility import FALSE_ALARMS
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.inference import redundant_links
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.scope import own_classes
from ontoloki.kb.taxonomy import row_of
from ontoloki.read.statements import Statements
from ontoloki.results.records import LIKELY, Suspect
from ontoloki.suspects.links import audit_links

FILES = {
    "go-2019": "go-human/go.obo.gz",
    "go-2022": "go-human-2022/go-basic.obo.gz",
    "cl-2015": "obo/cl-2015/cl-edit.owl",
    "cl-2026": "obo/cl-2026/ontology/cl-edit.owl",
    "doid-2014": "obo/doid/doid-2014.obo.gz",
    "doid-2019": "obo/doid/doid-2019.obo.gz",
    "pato": "formats/pato-edit.obo",
    "eco": "formats/eco.obo",
    "psi-ms": "formats/psi-ms.obo",
    "sio": "formats/sio.owl",
    "schema.org": "formats/schemaorg.ttl",
    "mesh": "medicine/mesh.tsv.gz",
}
LATER = {"go-2019": "go-2022", "cl-2015": "cl-2026", "doid-2014": "doid-2019"}
SETTINGS = Settings(instances="subclasses")
PLANTED = 0.02
Link = tuple[str, str]


def read(name: str) -> Statements:
    return read_statements(
        [data_folder() / FILES[name] if name in FILES else Path(name)], SETTINGS, None
    )


def built(statements: Statements) -> KnowledgeBase:
    return build_knowledge_base(statements, SETTINGS)


def links_of(suspects: tuple[Suspect, ...], kind: str) -> list[Link]:
    return [(one.instance, one.class_) for one in suspects if one.kind == kind]


def own_links(kb: KnowledgeBase) -> list[Link]:
    """The stated links of the ontology's own terms, other than those that are entailed anyway."""
    iris, is_own = kb.taxonomy.iris, own_classes(kb, SETTINGS)
    entailed = redundant_links(kb.taxonomy, kb.reasoner, kb.taxonomy.stated)
    links = zip(*pairs_of(kb.taxonomy.stated > entailed), strict=True)
    return [(iris[child], iris[parent]) for child, parent in links if is_own[child]]


def links_by_label(kb: KnowledgeBase) -> list[Link]:
    taxonomy, found = kb.taxonomy, []
    own = np.flatnonzero(own_classes(kb, SETTINGS)).tolist()
    named = {tuple(kb.names.label(taxonomy.iris[term]).lower().split()): term for term in own}
    for words, child in named.items():
        ends = [words[start:] for start in range(1, len(words)) if words[start:] in named]
        if ends and named[ends[0]] not in row_of(taxonomy.ancestors, child):
            found.append((-len(ends[0]), taxonomy.iris[child], taxonomy.iris[named[ends[0]]]))
    order = np.random.default_rng(0).permutation(len(found))
    return [link[1:] for link in sorted(map(found.__getitem__, order), key=lambda link: link[0])]


def history(name: str) -> None:
    """A link counts if both its terms are still live, and holds if stated or inferred."""
    old, new = (name, LATER[name]) if name in LATER else name.split(",")
    kb, later = built(read(old)), built(read(new)).taxonomy
    suspects = audit_links(kb, SETTINGS).suspects

    def share(links: list[Link], *, holding: bool) -> str:
        live = [
            [later.numbers[iri] for iri in link]
            for link in links
            if later.numbers.keys() >= set(link)
        ]
        hits = sum((p in row_of(later.ancestors, c)) == holding for c, p in live)
        return f"{hits}/{len(live)} = {hits / max(1, len(live)):.1%}"

    print(f"{name}: of all stated links, withdrawn {share(own_links(kb), holding=False)}")
    for kind, links, holding in (
        ("doubtful", links_of(suspects, "doubtful"), False),
        ("missing", links_of(suspects, "missing"), True),
        ("by label alone", links_by_label(kb), True),
    ):
        shares = (f"first {n}: {share(links[:n], holding=holding)}" for n in (20, 100, 500))
        print(f"  {kind}, {'added' if holding else 'withdrawn'}:", "; ".join(shares))


def moved(
    statements: Statements,
    kb: KnowledgeBase,
    links: list[Link],
    count: int,
    *,
    upwards: bool,
    seed: int = 1,
) -> tuple[Statements, dict[Link, str]]:
    """So many of these links given a random parent, or their grandparent; and the new parents."""
    random, taxonomy = np.random.default_rng(seed), kb.taxonomy
    iris, numbers = taxonomy.iris, taxonomy.numbers
    parents = {n: set(row_of(taxonomy.is_a, n).tolist()) for n in range(len(iris))}
    own = np.flatnonzero(own_classes(kb, SETTINGS))

    def above(term: int) -> set[int]:
        found, waiting = {term}, [term]
        while waiting:
            waiting += (fresh := parents[waiting.pop()] - found)
            found |= fresh
        return found

    objects, moves = statements.objects.copy(), {}
    rows = np.flatnonzero(statements.predicates == statements.numbers[SUBCLASS_OF])
    for link in map(links.__getitem__, random.permutation(len(links))):
        child, parent = (numbers[iri] for iri in link)
        choices = sorted(parents[parent]) if upwards else own
        if len(moves) == count or not len(choices):
            continue
        new = int(random.choice(choices))
        if child in above(new) or (not upwards and new in above(child)):
            continue
        parents[child].add(new)
        subject, old = (statements.numbers[iri] for iri in link)
        is_it = (statements.subjects[rows] == subject) & (objects[rows] == old)
        objects[rows[is_it]], moves[link] = statements.numbers[iris[new]], iris[new]
    return replace(statements, objects=objects), moves


def planted(name: str) -> None:
    """A small ontology is tried several times over, as 2% of its links are few."""
    statements = read(name)
    links = own_links(kb := built(statements))
    count = round(PLANTED * len(links))
    seeds = range(1, 6 if count < 100 else 2)
    runs = [_random_parents(statements, kb, links, count, seed) for seed in seeds]
    found, fixes, mended = np.sum([counts for counts, _ in runs], axis=0)
    stated, is_planted = np.concatenate([doubts for _, doubts in runs]).T
    raised = 0
    for seed in seeds:
        changed, moves = moved(statements, kb, links, count, upwards=True, seed=seed)
        missing = links_of(audit_links(built(changed), SETTINGS).suspects, "missing")
        raised += len(moves.keys() & missing[:count])
    total = count * len(seeds)
    print(
        f"{name}, {len(seeds)} x {count} links: among the first N, {found / total:.0%} of random"
        f" parents and {raised / total:.0%} of moves up; {mended} of {fixes} better parents true"
    )
    for low, high in ((0.5, 0.7), (0.7, 0.85), (0.85, 1)):
        if (within := (low <= stated) & (stated < high)).any():
            shares = f"stated {stated[within].mean():.0%}, planted {is_planted[within].mean():.0%}"
            print(f"  {within.sum()} doubts: {shares}")


def _random_parents(
    statements: Statements, kb: KnowledgeBase, links: list[Link], count: int, seed: int
) -> tuple[list[int], np.ndarray]:
    changed, moves = moved(statements, kb, links, count, upwards=False, seed=seed)
    wrong = {(child, new) for (child, _), new in moves.items()}
    suspects = audit_links(built(changed), SETTINGS).suspects
    found = len(wrong.intersection(links_of(suspects, "doubtful")[:count]))
    likely = [s for s in suspects if s.kind == "doubtful" and s.confidence >= LIKELY]
    right = [s for s in likely if (s.instance, s.class_) in wrong]
    fixes = [(s.instance, s.better_class) for s in right if s.better_class]
    numbers, ancestors = kb.taxonomy.numbers, kb.taxonomy.ancestors
    mended = sum(numbers[better] in row_of(ancestors, numbers[child]) for child, better in fixes)
    doubts = [(s.confidence, (s.instance, s.class_) in wrong) for s in likely]
    return [found, len(fixes), mended], np.reshape(doubts, (-1, 2))


def stripped(statements: Statements, terms: list[str], classes: tuple[str, ...]) -> Statements:
    """With nothing said of these terms but their labels and their named parents."""
    numbers, predicates = statements.numbers, statements.predicates
    is_named = np.isin(statements.objects, [numbers[iri] for iri in classes])
    kept = ~np.isin(statements.subjects, [numbers[iri] for iri in terms])
    kept |= np.isin(predicates, [numbers[LABEL], numbers[TYPE]])
    kept |= is_named & (predicates == numbers[SUBCLASS_OF])
    # Rows keep their places, which say what was imported; the others now describe rdfs:label.
    subjects = np.where(kept, statements.subjects, numbers[LABEL])
    return replace(
        statements, subjects=subjects, predicates=np.where(kept, predicates, numbers[LABEL])
    )


def arrivals(name: str) -> None:
    """How many leaves, under a random parent or their own, are as doubted as `check` fails."""
    statements = read(name)
    taxonomy = (kb := built(statements)).taxonomy
    is_leaf = np.diff(taxonomy.descendants.indptr) == 1
    links = [link for link in own_links(kb) if is_leaf[taxonomy.numbers[link[0]]]]
    links = [links[n] for n in np.random.default_rng(2).permutation(len(links))]
    links = list(dict(links).items())[:600]
    changed, moves = moved(statements, kb, links, 100, upwards=False)
    bare = stripped(changed, [child for child, _ in links], taxonomy.iris)
    for title, version in (("as they are", changed), ("label only", bare)):
        audit = audit_links(built(version), SETTINGS)
        wrong = {(child, parent) for (child, _), parent in moves.items()}
        room, caught, flagged = (
            int(FALSE_ALARMS["subclasses"] * np.count_nonzero(audit.fit >= 0)),
            0,
            set(),
        )
        for link in links_of(audit.suspects, "doubtful"):
            if len(flagged) < room and link in wrong:
                caught += 1
            elif len(flagged) < room:
                flagged.add(link)
        real = [link in flagged for link in links if link not in moves]
        print(
            f"{name}, {title}: {caught / len(wrong):.0%} of {len(wrong)} wrong links,"
            f" {np.mean(real):.1%} of {len(real)} real ones"
        )


@seldom_collecting()
def untouched(name: str) -> None:
    kb = built(read(name))
    audit, seconds = timed(lambda: audit_links(kb, SETTINGS))
    counts = (
        f"{sum(s.confidence >= LIKELY for s in audit.suspects if s.kind == kind)} likely {kind}"
        f" of {len(links_of(audit.suspects, kind))}"
        for kind in ("doubtful", "missing")
    )
    print(f"{name}: {audit.instances_examined} terms, {', '.join(counts)}; {seconds:.1f} CPU s")


def described(kb: KnowledgeBase, suspect: Suspect) -> Iterator[str]:
    label = kb.names.label
    verb = "may not belong under" if suspect.kind == "doubtful" else "may belong under"
    yield f"{suspect.confidence:.0%} {label(suspect.instance)} {verb} {label(suspect.class_)}"
    if suspect.instead_of:
        yield f"      more specific than its present parent, {label(suspect.instead_of)}"
    if suspect.better_class:
        yield f"      fits better under {label(suspect.better_class)}"
    yield from (f"    - {reason}" for reason in suspect.why)


def listing(name: str) -> None:
    kb = built(read(name))
    for suspect in audit_links(kb, SETTINGS).suspects[:20]:
        print(*described(kb, suspect), sep="\n")


STUDIES: dict[str, Callable[[str], None]] = {
    "history": history,
    "planted": planted,
    "untouched": untouched,
    "arrivals": arrivals,
    "list": listing,
}

if __name__ == "__main__":
    for study in sys.argv[1:2] or list(STUDIES)[:-1]:
        for ontology in sys.argv[2:] or (LATER if study == "history" else FILES):
            STUDIES[study](ontology)
