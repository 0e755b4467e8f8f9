"""The tables of reports/medical-similarity.md and reports/scaling.md, as Markdown.

python -m benchmarks.similarity_studies
"""

import tempfile
from itertools import groupby
from pathlib import Path

import ontoloki
from benchmarks.common import data_folder
from ontoloki.semantic.options import UNTRAINED
from ontoloki.text.descriptions import DEFINITIONS, names_of, texts_of

SLIMS = ("goslim_plant", "goslim_yeast", "goslim_candida")
ACROSS = (
    ("Meningitis, Pneumococcal", "G00.1"),
    ("Meningitis, Pneumococcal", "G00.3"),
    ("Myocardial Infarction", "I21"),
    ("Myocardial Infarction", "I20.0"),
    ("Asthma", "J45"),
    ("Asthma", "J43"),
    ("Asthma", "K35"),
    ("Syringes", "J45"),
)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else c for c in row), "|")
    print()


def write_definitions(source, corpus):
    kb = ontoloki.load(source, instances="individuals")
    names, texts = names_of(kb, kb.taxonomy.iris), texts_of(kb, kb.taxonomy.iris, DEFINITIONS)
    lines = (" ".join(f"{names[n]} {texts[n][0]}".split()) + "\n" for n in texts)
    corpus.write_text("".join(lines), encoding="utf-8")
    print(f"The corpus has {len(texts):,} definitions.")


def ratings(medicine, corpus):
    mesh, rows = ontoloki.load(medicine / "mesh.tsv.gz", instances="individuals"), []
    choices = {name: {"measure": name} for name in UNTRAINED if name != "al-mubaid-bridges"}
    choices["context-vectors, with a corpus"] = {"measure": "context-vectors", "corpus": corpus}
    for measure, options in choices.items():
        scored = ontoloki.similarity(mesh, pairs=medicine / "pedersen-pairs.tsv", **options)
        fits = scored.correlations["physicians"], scored.correlations["coders"]
        rows.append([measure, *(fit.pearson for fit in fits), *(fit.spearman for fit in fits)])
    header = ["Measure", "Physicians, r", "Coders, r", "Physicians, rho", "Coders, rho"]
    print_table(header, rows)


def across_ontologies(medicine):
    kb = ontoloki.load(
        medicine / "mesh.tsv.gz", medicine / "icd10cm.tsv.gz", instances="individuals"
    )
    measures = ("al-mubaid-bridges", "rodriguez-egenhofer")
    comparers = [ontoloki.similarity(kb, measure=measure) for measure in measures]
    names = comparers[0].names
    mesh = {names.label(c): names.iri(c) for c in range(len(kb.taxonomy)) if "MESH" in names.iri(c)}
    rows = [
        [
            label,
            f"{names.label(names.number(f'ICD10CM:{code}'))} ({code})",
            *(comparer.pair(mesh[label], f"ICD10CM:{code}") for comparer in comparers),
        ]
        for label, code in ACROSS
    ]
    print(*comparers[0].notices, sep="\n")
    print_table(["MeSH", "ICD-10-CM", *measures], rows)


def scaling(go):
    found = ontoloki.scale(go / "go.obo.gz", go / "goa_human.gaf.gz", slims=SLIMS)
    levels = [f"Level {level}" for level in range(4)]
    print_table(
        ["Slim", *levels],
        [
            [name, *(f"{r.classes} ({r.class_share:.0%}), {r.edges}" for r in [*rows][:4])]
            for name, rows in groupby(found.levels, lambda row: row.ontology)
        ],
    )

    def series(row):
        return row.combiner, row.measure, f"{row.first}, {row.second}".replace("goslim_", "")

    def cell(row):
        return f"{row.similarity:.3f}" + (f" ({row.fluctuation:+.0%})" if row.level else "")

    ordered = sorted((row for row in found.similarities if row.level < 4), key=series)
    print_table(
        ["Combiner", "Measure", "Slims", *levels],
        [[*key, *map(cell, rows)] for key, rows in groupby(ordered, series)],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        diseases = max((data_folder() / "obo" / "doid").glob("*2019*"))
        write_definitions(diseases, Path(scratch, "corpus.txt"))
        ratings(data_folder() / "medicine", Path(scratch, "corpus.txt"))
    across_ontologies(data_folder() / "medicine")
    scaling(data_folder() / "go-human")
