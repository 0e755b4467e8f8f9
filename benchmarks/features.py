"""Whether every kind of feature is learned, and none leaks; and what the table and exports cost.

python -m benchmarks.features [planted] [kinship] [shuffled] [speed] [scale]
"""

import gzip
import sys
import tracemalloc
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyoxigraph

import ontoloki
from benchmarks.common import data_folder, print_ratio, timed
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import SUBCLASS_OF, TYPE
from ontoloki.expressions.model import count_conditions, is_closed_world
from ontoloki.features.table import flatten
from ontoloki.synthetic.recipe import RULE_KINDS
from ontoloki.synthetic.scramble import shuffle

FAMILY = "http://www.benchmark.org/family#"
KINSHIP = {
    "Aunt": ("Female", "?x f:married?/f:hasSibling/f:hasChild ?y"),
    "Uncle": ("Male", "?x f:married?/f:hasSibling/f:hasChild ?y"),
    "Cousin": ("Person", "?x f:hasParent/f:hasSibling/f:hasChild ?y"),
    "GreatGrandparent": ("Person", "?x f:hasChild/f:hasChild/f:hasChild ?y"),
    "MotherInLaw": ("Female", "?x f:hasChild/f:married ?y"),
}


def planted(folder, kinds, seed=0, **recipe):
    """Evaluate a control, then classify fresh instances that have no class and no ontology.

    Returns the planted rules that were found in their short form, all the planted rules, and F1.
    A rule that says the same without a negation may have one condition more.
    """
    control = ontoloki.synth(rules=kinds, seed=seed, **recipe)
    results = ontoloki.evaluate(control.knowledge_base(), jobs=1)
    found = [
        rule
        for rule in control.rules
        if (result := results.by_iri[rule.iri]).score >= 0.9
        and result.fitted.members_missed == result.fitted.others_matched == 0
        and result.conditions
        <= count_conditions(rule.tree) + (is_closed_world(rule.tree) > is_closed_world(result.tree))
    ]
    fresh = ontoloki.synth(out=folder, rules=kinds, seed=seed, draw=1, **recipe).knowledge_base()
    facts = [
        quad.triple
        for quad in pyoxigraph.parse(path=folder / "kb.ttl")
        if quad.predicate.value != SUBCLASS_OF
        and not (quad.predicate.value == TYPE and quad.object.value in control.classes)
        and not quad.object.value.startswith("http://www.w3.org/")
    ]
    pyoxigraph.serialize(facts, folder / "facts.nt")
    predictions = ontoloki.classify(results, folder / "facts.nt").predictions
    predicted = {(each.instance, each.class_) for each in predictions}
    truth = {
        (fresh.nodes[member], rule.iri)
        for rule in control.rules
        for member in fresh.members[[fresh.taxonomy.numbers[rule.iri]]].indices
    }
    predicted = {pair for pair in predicted if pair[1] in control.classes[1:]}
    return found, control.rules, 2 * len(truth & predicted) / (len(truth) + len(predicted))


def kinship(data, folder, **options):
    """Evaluate the family data with further classes, whose members a SPARQL engine picks."""
    family = data / "concept-learning" / "family" / "kb.owl.gz"
    store = pyoxigraph.Store()
    store.load(gzip.decompress(family.read_bytes()), pyoxigraph.RdfFormat.RDF_XML)
    lines = []
    for name, (parent, pattern) in KINSHIP.items():
        query = f"SELECT DISTINCT ?x {{ ?x a/<{SUBCLASS_OF}>* f:{parent} . {pattern} }}"
        lines.append(f"<{FAMILY}{name}> <{SUBCLASS_OF}> <{FAMILY}{parent}> .")
        for row in store.query(query, prefixes={"f": FAMILY}):
            lines.append(f"{row['x']} <{TYPE}> <{FAMILY}{name}> .")
    (folder / "kinship.nt").write_text("\n".join(lines))
    return ontoloki.evaluate(family, folder / "kinship.nt", jobs=1, **options)


def social_network(people=300):
    """Turtle with symmetric, inverse, reflexive, transitive and cyclic links, and numbers."""
    lines = [
        "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .",
        ":married a owl:SymmetricProperty . :teaches owl:inverseOf :taughtBy .",
        ":sameTeam a owl:SymmetricProperty, owl:TransitiveProperty .",
        *(f":C{n} <{SUBCLASS_OF}> :{'Person' if n < 3 else f'C{n % 3}'} ." for n in range(9)),
    ]
    for n in range(people):
        lines.append(
            f":p{n} a :C{n % 9} ; :married :p{n ^ 1} ; :knows :p{n}, :p{n * 7 % people} ;"
            f" :teaches :p{n * n % people} ; :sameTeam :p{n - n % 4} ; :age {n * 37 % 80} ;"
            f" :next :p{n - n % 3 + (n + 1) % 3} ; :colour 'c{n * 11 % 5}' ."
        )
    return "\n".join(lines)


def shuffled(kb, seeds, **options):
    """The mean score over shuffles, and the share of classes that were significant."""
    runs = [ontoloki.evaluate(shuffle(kb, seed), jobs=1, **options) for seed in seeds]
    classes = [result for results in runs for result in results.scored]
    return fmean(each.score for each in classes), fmean(each.significant for each in classes)


def report_planted(folder):
    for kinds in (*((kind,) for kind in RULE_KINDS), RULE_KINDS):
        runs = [planted(folder, kinds, seed) for seed in range(3)]
        found, rules = (sum(len(run[side]) for run in runs) for side in (0, 1))
        name = kinds[0] if len(kinds) == 1 else "all kinds"
        print(f"{name}: {found} of {rules} rules, lowest classify F1 {min(r[2] for r in runs):.3f}")


def report_kinship(folder):
    for depth in (2, 3):
        for result in kinship(data_folder(), folder, depth=depth).scored:
            print(f"depth {depth}, {result.label}: {result.score:.2f}  {result.rule}")


def report_shuffled(folder):
    (folder / "social.ttl").write_text(social_network())
    family = data_folder() / "concept-learning" / "family" / "kb.owl.gz"
    for name, kb in {
        "every planted kind": ontoloki.synth(rules=RULE_KINDS).knowledge_base(),
        "social network": ontoloki.load(folder / "social.ttl"),
        "family": ontoloki.load(family),
    }.items():
        for depth in (2, 3):
            score, significant = shuffled(kb, range(10), depth=depth)
            print(f"{name}, depth {depth}: mean {score:+.3f}, {significant:.1%} significant")


def report_speed(folder):
    import rdflib
    from sklearn.feature_extraction import DictVectorizer

    control = ontoloki.synth(out=folder, rules=RULE_KINDS, instances=20_000)
    kb = control.knowledge_base()
    store = pyoxigraph.Store()
    store.load(path=folder / "kb.ttl")
    facts = {}
    for subject, property, value, _ in store:
        facts.setdefault(subject.value, {})[f"{property.value} {value.value}"] = 1
    records = list(facts.values())
    _, ours = timed(lambda: flatten(kb, Settings(features=("value",))))
    print_ratio(
        "table of values",
        ours,
        "DictVectorizer",
        timed(lambda: DictVectorizer().fit_transform(records))[1],
    )
    print(f"table of every kind: {timed(lambda: flatten(kb, Settings()))[1]:.3g} CPU s")

    results = ontoloki.evaluate(ontoloki.synth(rules=RULE_KINDS).knowledge_base(), jobs=1)
    query = ontoloki.export(results, "sparql").text

    def by_sparql():
        store = pyoxigraph.Store()
        store.load(path=folder / "kb.ttl")
        return list(store.query(query))

    _, ours = timed(lambda: ontoloki.classify(results, folder / "kb.ttl", out=folder / "out.tsv"))
    print_ratio("classify", ours, "Oxigraph on the exported query", timed(by_sparql)[1])
    text, ours = timed(lambda: ontoloki.export(results, "owl").text)
    graph = rdflib.Graph().parse(data=text)
    print_ratio("OWL export", ours, "rdflib writing the same graph", timed(graph.serialize)[1])


def report_scale(_):
    control = ontoloki.synth(
        instances=10_000_000, classes=1000, branching=10, rules=("value",), noise_features=2
    )
    kb = control.knowledge_base()
    tracemalloc.start()
    table, seconds = timed(lambda: flatten(kb, Settings()))
    kept, peak = (size / 2**30 for size in tracemalloc.get_traced_memory())
    facts, entries = sum(links.nnz for links in kb.links.values()), table.flags.matrix.nnz
    print(f"{facts:,} facts, {entries:,} entries: {seconds:.1f} CPU s, {kept:.1f} GB")
    print(f"peak while flattening: {peak:.1f} GB")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or ("planted", "kinship", "shuffled", "speed"):
            globals()[f"report_{part}"](Path(scratch))
