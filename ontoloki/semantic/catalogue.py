"""The measures that need no training, by name."""

from collections.abc import Callable

from scipy.sparse import csr_array

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic import clusters, information, traits
from ontoloki.semantic.content import Contents
from ontoloki.semantic.contexts import ContextVectors
from ontoloki.semantic.gic import SimGic
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.measure import Items, Measure, QueryMeasure
from ontoloki.semantic.ontologies import Apart, ontologies_of
from ontoloki.semantic.options import CONTENT_MEASURES, FORMULAS, PATH_MEASURES, MeasureSettings
from ontoloki.semantic.overlap import Formula
from ontoloki.semantic.paths import Paths
from ontoloki.semantic.sets import ItemMeasure


def formula_measure(
    kb: KnowledgeBase,
    settings: MeasureSettings,
    bridges: Items | None = None,
    corpus: StrPath | None = None,
) -> tuple[QueryMeasure, tuple[Notice, ...]]:
    """A measure of classes and instances, and what the user should know about it."""
    if settings.measure == "simgic":
        hierarchy = RootedHierarchy(_links(kb, settings))
        known = information.information_of(kb, hierarchy, settings.information)
        return SimGic(hierarchy, known.content, kb.asserted), known.notices
    classes, notices = class_measure(kb, settings, bridges, corpus)
    return ItemMeasure(classes, kb.asserted, settings.combine), notices


def class_measure(
    kb: KnowledgeBase,
    settings: MeasureSettings,
    bridges: Items | None = None,
    corpus: StrPath | None = None,
) -> tuple[Measure, tuple[Notice, ...]]:
    """A measure of classes alone. `bridges` has a pair of equivalent classes in each row."""
    links = _links(kb, settings)
    hierarchy = RootedHierarchy(links)
    method = settings.measure.replace("-", "_")

    def apart(joint: Measure, alone: Callable[[Items], Measure]) -> Measure:
        ontology, names = ontologies_of(kb, links)
        return joint if len(names) == 1 else Apart(ontology, joint, alone)

    def by_shape(build: Callable[[RootedHierarchy], Measure]) -> Measure:
        return apart(build(hierarchy), lambda own: build(RootedHierarchy(links[own][:, own])))

    def by_paths(shape: RootedHierarchy) -> Measure:
        return Formula(getattr(Paths(shape, *settings.weights(1.0)), method), takes_numbers=True)

    match settings.measure:
        case name if name in (*CONTENT_MEASURES, "phenodigm"):
            known = information.information_of(kb, hierarchy, settings.information)
            formula = getattr(Contents(hierarchy, known), method)
            # Resnik stays a bare meet, for which sets have a faster way.
            measure = formula if method == "resnik" else Formula(formula, takes_numbers=True)
            return measure, known.notices
        case name if name in PATH_MEASURES:
            return by_shape(by_paths), ()
        case "al-mubaid-clusters":
            return by_shape(clusters.across_clusters), ()
        case "al-mubaid-bridges":
            bridged = clusters.Bridged(kb, links, bridges)
            return Formula(bridged), bridged.notices
        case "tversky":
            return traits.tversky(hierarchy, *settings.weights(0.5)), ()
        case "wang":
            return traits.wang(hierarchy, kb.taxonomy), ()
        case "rodriguez-egenhofer":
            return traits.rodriguez_egenhofer(hierarchy, kb), ()
        case "context-vectors":
            contexts = ContextVectors(kb, links, corpus)
            return apart(contexts.of_all(), contexts.of), tuple(contexts.notices.found)
    raise SettingsError(f"no measure named {settings.measure!r}; choose from {', '.join(FORMULAS)}")


def _links(kb: KnowledgeBase, settings: MeasureSettings) -> csr_array:
    if not len(kb.taxonomy):
        raise OntolokiError("the input has no classes to compare")
    return links_of(kb.taxonomy, settings.part_of)
