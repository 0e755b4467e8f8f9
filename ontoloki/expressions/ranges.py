"""What the datatype of a `Range` stands for, which the table and every export must agree on."""

from ontoloki.base.vocabulary import RDFS

ANY_LITERAL = RDFS + "Literal"
"""With no bounds: the property has some value, of any type."""
