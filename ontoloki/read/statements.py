"""What the readers hand on: triples as integer arrays, and annotations beside them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.notices import InputFile, Notice
from ontoloki.base.vocabulary import OWL, Term

DENIED = OWL + "notOfType"
"""A predicate of our own, for an individual that is in the complement of a class."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Annotations:
    """The rows of annotation files, unfiltered, as parallel arrays of term numbers."""

    instance: NDArray[np.int32]
    term: NDArray[np.int32]
    relation: NDArray[np.int32]
    """The relation's IRI; the aspect's default where the row gives none."""
    negated: NDArray[np.bool_]
    evidence: NDArray[np.int32]
    """A literal: the GO evidence code in upper case, also for GPAD's ECO terms."""
    aspect: NDArray[np.int32]
    """A literal: P, F, C, or empty where the file does not say."""
    inferred_from: NDArray[np.int32]
    """A literal: the with/from column as written."""
    of_one_form: NDArray[np.bool_]
    """Whether the row speaks only of one isoform, or only of some patients."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Statements:
    """Everything in the input, in the RDF mapping of OWL 2.

    Terms are numbered as they are met, triples may repeat, and blank-node names mean nothing,
    so no order here may reach a result.
    """

    terms: list[Term]
    numbers: dict[Term, int]
    subjects: NDArray[np.int32]
    predicates: NDArray[np.int32]
    objects: NDArray[np.int32]
    annotations: Annotations
    prefixes: dict[str, str]
    files: tuple[InputFile, ...]
    notices: tuple[Notice, ...] = ()
    """Those that concern no one file."""
    documents: tuple[slice, ...] = ()
    """The triples in which each ontology or graph declares its classes and individuals."""
    tables: tuple[slice, ...] = ()
    """The triples in which each table gives its rows their classes."""
    imported: tuple[slice, ...] = ()
    """The triples of the files that were not given, but imported."""
    restated: dict[str, str] = field(default_factory=dict)
    """The properties that the input has for standard ones, which have taken their place here."""
