"""Tell the numbers that only count the rows from those that measure something.

Data is often sorted by class, or entered a class at a time. A range of row numbers or identifiers
then selects a class perfectly, and says nothing about it.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.vocabulary import XSD
from ontoloki.features.flags import MAX_CODES
from ontoloki.features.measures import Scale
from ontoloki.kb.model import KnowledgeBase
from ontoloki.text.words import words_of

MOST_GAPS = 0.2
"""The share of a run of row numbers that may be missing."""

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_IDENTIFIERS = frozenset(words_of("id identifier rowid rownum serial accession barcode uid pk"))
_POSITIONS = frozenset(
    words_of("""row line record entry index idx no nr num number seq sequence order position key
    unnamed sample case subject patient item obs observation""")
)
_QUANTITIES = frozenset(
    words_of("""age amount area atomic capacity cost count day depth diameter distance dose duration
    floor height income length level mass month percent population price rank rating salary score
    size speed temperature time value volume week weight width year""")
)


def without_serials(
    scales: Sequence[Scale], kb: KnowledgeBase, kept_names: Collection[str]
) -> tuple[list[Scale], tuple[Notice, ...]]:
    """The scales that measure something, or that the user vouches for."""
    resolver = Resolver(kb.names, {*kb.links, *kb.attributes}, "property")
    vouched = set(map(resolver.resolve, kept_names))
    serials = [
        scale.property
        for scale in scales
        if scale.property not in vouched and _is_serial(scale, kb.names.label(scale.property))
    ]
    notices = tuple(
        Notice(
            kind="info",
            message=f"{kb.names.describe(property)} looks like a row number or an identifier, so no"
            " rule sets a range on it. If it measures something, name it in --keep-property.",
        )
        for property in serials
    )
    return [scale for scale in scales if scale.property not in serials], notices


def _is_serial(scale: Scale, label: str) -> bool:
    """An identifier by its name; or no two alike, and named as a position or counting from 1."""
    values = scale.magnitudes[~np.isnan(scale.magnitudes)]
    if scale.datatype != XSD + "integer" or len(values) <= MAX_CODES:
        return False
    words = [word for word in words_of(_HUMP.sub(" ", label)) if word.isalpha() and word != "has"]
    if words and words[-1] in _IDENTIFIERS:
        return True
    if _QUANTITIES.intersection(words) or scale.holders.nnz > len(scale.magnitudes):
        return False
    # A spreadsheet's first row of data is its second.
    is_run = 0 <= values.min() <= 2 and len(values) >= (1 - MOST_GAPS) * values.max()
    return bool(is_run or _POSITIONS.issuperset(words))
