"""`ontoloki.explain`: one instance or class, with all that was found about it."""

from ontoloki.base.files import StrPath
from ontoloki.base.garbage import seldom_collecting
from ontoloki.report.explanation import Explanation, explanation_of
from ontoloki.results.details import details_of
from ontoloki.results.document import Results, load_results


@seldom_collecting()
def explain(results: Results | StrPath, name: str) -> Explanation:
    """The classes, facts, texts, suspects, proposals and neighbours of one instance or class.

    Args:
        results: What `evaluate` returned, its results.json, or the folder with that. Facts, texts,
            evidence codes and neighbours are only there if it was given `out`.
        name: An IRI, a CURIE, a label, a synonym or a local name.

    Raises:
        OntolokiError: If nothing has this name, or several things do.

    Example:
        >>> _ = ontoloki.evaluate("fixtures/phosphatases.ttl", out="out")
        >>> ontoloki.explain("out", "ALPL").facts[0]
        ('has domain', 'Alkaline phosphatase (pfam:PF00245)')
    """
    loaded = load_results(results)
    return explanation_of(name, loaded, details_of(loaded))
