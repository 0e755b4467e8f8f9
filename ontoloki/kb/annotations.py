"""Decide which annotations are memberships, and account for the others."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.settings import LoadSettings
from ontoloki.base.vocabulary import OBO, PART_OF
from ontoloki.kb.graph import Graph
from ontoloki.kb.hierarchy import Hierarchy
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import Flags, Numbers, distinct, relation
from ontoloki.kb.taxonomy import row_of
from ontoloki.read.annotations.relations import NAMESPACES, RELATIONS
from ontoloki.read.statements import Annotations

EVIDENCE_GROUPS = {
    "EXPERIMENTAL": ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP"),
    "HIGH-THROUGHPUT": ("HTP", "HDA", "HMP", "HGI", "HEP"),
    "PHYLOGENETIC": ("IBA", "IBD", "IKR", "IRD"),
    "COMPUTATIONAL": ("ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    "AUTHOR": ("TAS", "NAS"),
    "CURATOR": ("IC", "ND"),
    "AUTOMATIC": ("IEA",),
}
_INDIRECT = (
    *("contributes_to", "colocalizes_with", "acts_upstream_of"),
    *("acts_upstream_of_positive_effect", "acts_upstream_of_negative_effect"),
)
"""Relations by which a gene product neither does a thing, nor takes part in it, nor lies there."""
_NARROW = (
    "is_active_in",
    *("acts_upstream_of_or_within_positive_effect", "acts_upstream_of_or_within_negative_effect"),
)
"""To deny one of these leaves the membership open."""
_COMPLEX = OBO + "GO_0032991"
_ASPECT_NAMES = {
    **{namespace.upper(): (aspect,) for namespace, aspect in NAMESPACES.items()},
    **{"BP": ("P",), "MF": ("F",), "CC": ("C",)},
}


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Kept:
    """For each annotation: its class, and whether it states or denies a membership."""

    classes: Numbers
    states: Flags
    denies: Flags
    is_set_aside: Flags
    """Whether it does neither, for its evidence code, its relation or being about one form."""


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

    def skip(unwanted: Flags, message: str, rule: str = "") -> None:
        lost = kept & unwanted
        if rule:
            notices.uses("skipped", rule, message, graph.texts(rows.term[lost]))
        else:
            notices.count("skipped", np.count_nonzero(lost), message)
        kept[lost] = False

    def is_one_of(column: Numbers, texts: Collection[str]) -> Flags:
        found = graph.flags(column).nonzero()[0]
        return graph.flags(found[np.isin(graph.texts(found), list(texts))])[column]

    codes = {code for group in EVIDENCE_GROUPS.values() for code in group}
    codes.update(graph.texts(distinct(rows.evidence)))
    wanted = _chosen(settings.evidence_codes, codes, EVIDENCE_GROUPS, "evidence code")
    barred = _chosen(settings.exclude_evidence_codes, codes, EVIDENCE_GROUPS, "evidence code")
    aspects = _chosen(settings.aspects, set(NAMESPACES.values()), _ASPECT_NAMES, "aspect")
    relations = {name.upper() for name in RELATIONS}
    asked = _chosen(settings.qualifiers, relations, {"ALL": tuple(relations)}, "qualifier")
    if (wanted or barred or aspects or asked) and not len(classes):
        notices.say("No annotation file was given, so the options for annotations do nothing.")

    if "ND" not in _words(settings.evidence_codes):
        skip(is_one_of(rows.evidence, ["ND"]), "annotations with the evidence code ND (no data)")
    is_filtered = np.zeros(len(classes), dtype=bool)
    if wanted or barred:
        is_filtered = kept & ~is_one_of(rows.evidence, (wanted or codes) - barred)
        skip(is_filtered, "annotations left out by their evidence code")
    skip(unknown, "annotations to terms that the ontology does not have", "undefined_class_used")
    skip(
        classes < 0, "annotations to obsolete terms with no one replacement", "obsolete_class_used"
    )
    if aspects and len(classes):
        by_class = [NAMESPACES.get(tag, "") for tag in hierarchy.namespaces]
        known = np.array([*by_class, ""])[classes]
        fits = np.where(known == "", is_one_of(rows.aspect, aspects), np.isin(known, [*aspects]))
        skip(~fits, "annotations left out by their aspect")

    moved = kept & retired
    message = "annotations moved from an alternative or obsolete identifier to its replacement"
    notices.uses("remapped", "obsolete_class_used", message, graph.texts(rows.term[moved]))
    parts = hierarchy.circular_parts
    parts = parts[np.isin(hierarchy.trees[parts], hierarchy.trees[classes[kept]])]
    message = "part_of links that close a cycle, which memberships do not pass along"
    notices.count("warning", len(parts), message, (hierarchy.taxonomy.iris[n] for n in parts))

    def related_by(*names: str) -> Flags:
        return graph.flags(graph.find(RELATIONS[name] for name in names))[rows.relation]

    is_in_play = (kept | is_filtered) & (classes >= 0)
    # A sign that one study did not see is absent, unless another saw it.
    unobserved = rows.of_one_form & related_by("has_phenotype")
    leaves_open = (rows.of_one_form & ~unobserved) | related_by(*_INDIRECT, *_NARROW)
    leaves_open |= _beside(unobserved, kept & ~rows.negated, rows, hierarchy)
    upstream = kept & ~rows.negated & related_by("acts_upstream_of_or_within")
    leaves_open |= _beside(rows.negated & related_by("involved_in"), upstream, rows, hierarchy)
    denies = is_in_play & rows.negated & ~leaves_open
    skip(denies, "NOT annotations, which deny a membership")
    skip(
        rows.negated, "negations of one relation, isoform or study, which leave the membership open"
    )
    for name in _INDIRECT:
        if name.upper() not in asked:
            skip(related_by(name), f"{name} annotations, which are not members (see --qualifier)")
    if len(classes) and not kept.any():
        reasons = (n.text for n in notices.found if "annotations" in n.message)
        raise InputError(f"no annotation is left to use: {'; '.join(reasons)}")
    return Kept(
        classes=classes, states=kept, denies=denies, is_set_aside=is_in_play & ~kept & ~denies
    )


def _beside(chosen: Flags, others: Flags, rows: Annotations, hierarchy: Hierarchy) -> Flags:
    """Those chosen rows whose instance one of the others puts in the same class."""
    classes = hierarchy.class_of[rows.term]
    found = np.zeros(len(classes), dtype=bool)
    chosen = chosen & (classes >= 0)
    if chosen.any() and (others := others & np.isin(rows.instance, rows.instance[chosen])).any():
        taxonomy = hierarchy.passing_up_part_of(classes[others])
        shape = len(hierarchy.class_of), len(taxonomy)
        members = relation(rows.instance[others], classes[others], shape) @ taxonomy.ancestors
        found[chosen] = members[rows.instance[chosen], classes[chosen]]
    return found


def usual_relations(
    graph: Graph, hierarchy: Hierarchy, classes: Numbers, relations: Numbers
) -> dict[int, str]:
    """For each class of an annotated tree, the commonest relation of that tree's annotations."""
    keys = hierarchy.trees[classes].astype(np.int64) * len(graph) + relations
    found, counts = np.unique(keys, return_counts=True)
    trees, iris = (found // len(graph)).tolist(), graph.texts(found % len(graph))
    usual = {tree: iri for _, iri, tree in sorted(zip(counts.tolist(), iris, trees, strict=True))}
    by_class = {i: usual[tree] for i, tree in enumerate(hierarchy.trees.tolist()) if tree in usual}
    if (top := hierarchy.taxonomy.numbers.get(_COMPLEX, -1)) in by_class:
        by_class |= dict.fromkeys(row_of(hierarchy.taxonomy.descendants, top).tolist(), PART_OF)
    return by_class


def _chosen(
    given: Collection[str], known: set[str], groups: Mapping[str, tuple[str, ...]], kind: str
) -> set[str]:
    chosen: set[str] = set()
    for name, word in _words(given).items():
        if name not in known and name not in groups:
            choices = ", ".join([*sorted(known - {""}), *map(str.lower, groups)])
            raise SettingsError(f"no {kind} named {word!r}; choose from {choices}")
        chosen.update(groups.get(name, (name,)))
    return chosen


def _words(given: Collection[str]) -> dict[str, str]:
    words = (word.strip() for words in given for word in words.split(","))
    return {word.upper().replace(" ", "_"): word for word in words}
