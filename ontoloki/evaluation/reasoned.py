"""Add to results what the reasoner has to say."""

from msgspec.structs import replace

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import distinct, pairs_of
from ontoloki.kb.taxonomy import Taxonomy, row_of
from ontoloki.results.document import Results


def with_reasoning(results: Results, kb: KnowledgeBase) -> Results:
    return replace(results, stated=_stated_otherwise(kb.taxonomy))


def _stated_otherwise(taxonomy: Taxonomy) -> dict[str, tuple[str, ...]]:
    iris, differing = taxonomy.iris, distinct(pairs_of(taxonomy.stated != taxonomy.parents)[0])
    return {
        iris[child]: tuple(iris[parent] for parent in row_of(taxonomy.stated, child).tolist())
        for child in differing.tolist()
    }
