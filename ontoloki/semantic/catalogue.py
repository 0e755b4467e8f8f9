"""The measures that are formulas, by name."""

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic import clusters, information, traits
from ontoloki.semantic.content import Contents
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.measure import Items, Measure
from ontoloki.semantic.options import CONTENT_MEASURES, FORMULAS, PATH_MEASURES, MeasureSettings
from ontoloki.semantic.overlap import Formula
from ontoloki.semantic.paths import Paths
from ontoloki.semantic.sets import ItemMeasure


def formula_measure(
    kb: KnowledgeBase, settings: MeasureSettings, bridges: Items | None = None
) -> tuple[Measure, tuple[Notice, ...]]:
    """A measure of classes and instances, and what the user should know about it."""
    classes, notices = class_measure(kb, settings, bridges)
    return ItemMeasure(classes, kb.asserted, settings.combine), notices


def class_measure(
    kb: KnowledgeBase, settings: MeasureSettings, bridges: Items | None = None
) -> tuple[Measure, tuple[Notice, ...]]:
    """A measure of classes alone. `bridges` has a pair of equivalent classes in each row."""
    if not len(kb.taxonomy):
        raise OntolokiError("the input has no classes to compare")
    links = links_of(kb.taxonomy, settings.part_of)
    hierarchy = RootedHierarchy(links)
    method = settings.measure.replace("-", "_")
    match settings.measure:
        case name if name in CONTENT_MEASURES:
            known = information.information_of(kb, hierarchy, settings.information)
            formula = getattr(Contents(hierarchy, known), method)
            # Resnik stays a bare meet, for which sets have a faster way.
            return formula if method == "resnik" else Formula(formula), known.notices
        case name if name in PATH_MEASURES:
            return Formula(getattr(Paths(hierarchy), method)), ()
        case "al-mubaid-clusters":
            return clusters.across_clusters(hierarchy), ()
        case "al-mubaid-bridges":
            bridged = clusters.Bridged(kb, links, bridges)
            return Formula(bridged), bridged.notices
        case "tversky":
            return traits.tversky(hierarchy, settings.alpha, settings.beta), ()
        case "wang":
            return traits.wang(hierarchy, kb.taxonomy), ()
        case "rodriguez-egenhofer":
            return traits.rodriguez_egenhofer(hierarchy, kb), ()
    raise SettingsError(f"no measure named {settings.measure!r}; choose from {', '.join(FORMULAS)}")
