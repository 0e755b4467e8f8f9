"""Decide which rows of GAF and GPAD files are memberships, and account for the others."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.settings import LoadSettings
from ontoloki.kb.graph import Flags, Graph
from ontoloki.kb.hierarchy import Hierarchy
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import Numbers, distinct
from ontoloki.read.statements import Annotations

_EVIDENCE_GROUPS = {
    "EXPERIMENTAL": ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP"),
    "HIGH-THROUGHPUT": ("HTP", "HDA", "HMP", "HGI", "HEP"),
    "PHYLOGENETIC": ("IBA", "IBD", "IKR", "IRD"),
    "COMPUTATIONAL": ("ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    "AUTHOR": ("TAS", "NAS"),
    "CURATOR": ("IC", "ND"),
    "AUTOMATIC": ("IEA",),
}
_ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
_ASPECT_NAMES = {
    **{namespace.upper(): (aspect,) for namespace, aspect in _ASPECTS.items()},
    **{"BP": ("P",), "MF": ("F",), "CC": ("C",)},
}


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Kept:
    """For each annotation: its class, and whether it states or denies a membership."""

    classes: Numbers
    states: Flags
    denies: Flags
    is_set_aside: Flags
    """Whether it would state one, but for its evidence code."""


def filter_annotations(
    graph: Graph,
    rows: Annotations,
    hierarchy: Hierarchy,
    settings: LoadSettings,
    notices: Notices,
) -> Kept:
    classes, retired = hierarchy.class_of[rows.term], hierarchy.retired[rows.term]
    unknown = (classes < 0) & ~retired
    if len(classes) and unknown.all():
        example = notices.names.curie(min(graph.texts(distinct(rows.term))))
        raise InputError(
            f"no annotated term, such as {example}, is a class in the other files; "
            "give the ontology that the annotations refer to as well"
        )
    kept = np.ones(len(classes), dtype=bool)

    def terms_of(chosen: Flags) -> list[str]:
        return graph.texts(distinct(rows.term[chosen]))

    def skip(unwanted: Flags, message: str, *, with_examples: bool = False) -> None:
        lost = kept & unwanted
        examples = terms_of(lost) if with_examples else ()
        notices.count("skipped", np.count_nonzero(lost), message, examples)
        kept[lost] = False

    def is_one_of(column: Numbers, texts: Collection[str]) -> Flags:
        found = graph.flags(column).nonzero()[0]
        return graph.flags(found[np.isin(graph.texts(found), list(texts))])[column]

    codes = {code for group in _EVIDENCE_GROUPS.values() for code in group}
    codes.update(graph.texts(distinct(rows.evidence)))
    wanted = _chosen(settings.evidence_codes, codes, _EVIDENCE_GROUPS, "evidence code")
    barred = _chosen(settings.exclude_evidence_codes, codes, _EVIDENCE_GROUPS, "evidence code")
    aspects = _chosen(settings.aspects, set(_ASPECTS.values()), _ASPECT_NAMES, "aspect")
    if (wanted or barred or aspects) and not len(classes):
        notices.say("No annotation file was given, so evidence codes and aspects filter nothing.")

    skip(is_one_of(rows.evidence, ["ND"]), "annotations with the evidence code ND (no data)")
    is_filtered = np.zeros(len(classes), dtype=bool)
    if wanted or barred:
        is_filtered = kept & ~is_one_of(rows.evidence, (wanted or codes) - barred)
        skip(is_filtered, "annotations left out by their evidence code")
    skip(unknown, "annotations to terms that the ontology does not have", with_examples=True)
    skip(classes < 0, "annotations to obsolete terms with no one replacement", with_examples=True)
    if aspects and len(classes):
        # GPAD has no column for the aspect, so there the namespace of the term decides.
        by_class = np.array(
            [_ASPECTS.get(tag) in aspects for tag in hierarchy.namespaces] + [False]
        )
        unstated = is_one_of(rows.aspect, [""])
        fits = np.where(unstated, by_class[classes], is_one_of(rows.aspect, aspects))
        skip(~fits, "annotations left out by their aspect")

    moved = kept & retired
    message = "annotations moved from an alternative or obsolete identifier to its replacement"
    notices.count("remapped", np.count_nonzero(moved), message, terms_of(moved))
    denies = (kept | is_filtered) & rows.negated
    skip(denies, "NOT annotations, which deny a membership")
    if len(classes) and not kept.any():
        reasons = (n.text for n in notices.found if "annotations" in n.message)
        raise InputError(f"no annotation is left to use: {'; '.join(reasons)}")
    return Kept(classes=classes, states=kept, denies=denies, is_set_aside=is_filtered & ~denies)


def usual_relations(
    graph: Graph, hierarchy: Hierarchy, classes: Numbers, relations: Numbers
) -> dict[int, str]:
    """For each class of an annotated tree, the commonest relation of that tree's annotations."""
    keys = hierarchy.trees[classes].astype(np.int64) * len(graph) + relations
    found, counts = np.unique(keys, return_counts=True)
    trees, iris = (found // len(graph)).tolist(), graph.texts(found % len(graph))
    usual = {tree: iri for _, iri, tree in sorted(zip(counts.tolist(), iris, trees, strict=True))}
    return {i: usual[tree] for i, tree in enumerate(hierarchy.trees.tolist()) if tree in usual}


def _chosen(
    given: Collection[str], known: set[str], groups: Mapping[str, tuple[str, ...]], kind: str
) -> set[str]:
    chosen: set[str] = set()
    for word in (word.strip() for words in given for word in words.split(",")):
        name = word.upper().replace(" ", "_")
        if name not in known and name not in groups:
            choices = ", ".join([*sorted(known - {""}), *map(str.lower, groups)])
            raise SettingsError(f"no {kind} named {word!r}; choose from {choices}")
        chosen.update(groups.get(name, (name,)))
    return chosen
