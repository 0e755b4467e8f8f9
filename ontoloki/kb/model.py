"""The knowledge base: a taxonomy, its instances and what is known about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal as OneOf

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.errors import InputError
from ontoloki.base.names import Names
from ontoloki.base.notices import InputFile, Notice
from ontoloki.base.settings import LoadSettings
from ontoloki.base.vocabulary import Literal
from ontoloki.base.wording import counted
from ontoloki.expressions.model import Expression
from ontoloki.kb.axioms import Axiom
from ontoloki.kb.properties import Properties
from ontoloki.kb.provenance import Provenance
from ontoloki.kb.relations import TooLargeError, product
from ontoloki.kb.restrictions import Restrictions
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.reasoning.reasoner import Reasoner

MAX_MEMBERSHIPS = 250_000_000


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Attribute:
    """The literal values of one property."""

    literals: Sequence[Literal]
    """Distinct, in sorted order."""
    holders: csr_array
    """Nodes by literals."""
    magnitudes: NDArray[np.float64]
    """For each literal its number, or its seconds since 1970 in UTC; NaN if it has neither."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class KnowledgeBase:
    """Matrices are boolean, with sorted int32 indices. No numbering depends on input order."""

    names: Names
    taxonomy: Taxonomy
    mode: OneOf["individuals", "subclasses"]
    nodes: Sequence[str]
    """The instances in IRI order, then whatever else the facts mention."""
    instance_count: int
    asserted: csr_array
    """Instances by classes: memberships as stated, before they pass up the hierarchy."""
    denied: csr_array
    """Instances by classes: stated not to be a member, of that class and so of any below it."""
    set_aside: csr_array
    """Instances by classes: annotated, but with an evidence code that was left out."""
    types: csr_array
    """Nodes by classes: the stated types that a rule may read."""
    links: Mapping[str, csr_array]
    """For each property, nodes by nodes, with all that the property axioms entail."""
    attributes: Mapping[str, Attribute]
    relations: Mapping[int, str]
    """For each class whose members are annotated to it, not instances of it: the relation."""
    definitions: Mapping[int, Expression]
    """The logical definitions that the ontology gives already."""
    obsolete: Mapping[str, str | None]
    """Obsolete classes and alternative identifiers, each with its replacement."""
    subsets: Mapping[str, NDArray[np.int32]]
    """The classes tagged with each subset name, such as goslim_plant."""
    properties: Properties
    axioms: Sequence[Axiom]
    """What is said of each class, other than its named parents, in no order."""
    texts: Mapping[str, tuple[Sequence[str], Sequence[str]]]
    """For each kind of synonym, definition or comment: IRIs and their texts, in no order."""
    settings: LoadSettings = field(default_factory=LoadSettings)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For each individual that `owl:sameAs` merged into another, that other."""
    origins: NDArray[np.int32] | None = None
    """If instances come from several files: for each a number for its file, or -1."""
    remarks: Mapping[str, csr_array] = field(default_factory=dict)
    """Annotations of instances, which no rule reads but which can group them: nodes by values."""
    restrictions: Restrictions | None = None
    """The facts, if the instances are subclasses; there are then no links or attributes."""
    provenance: Provenance | None = None
    """How the annotations were made, if there are any."""
    inferred: Mapping[int, int] = field(default_factory=dict)
    """For each defined class, how many of its members the reasoner added."""
    reasoner: Reasoner = field(default_factory=Reasoner)
    """Knows the whole ontology, even once the taxonomy is cut to a slim."""
    equivalent: Mapping[tuple[str, ...], bool] = field(default_factory=dict)
    """Each group of names for one class, and whether they are stated to be equivalent."""
    restated: Mapping[str, str] = field(default_factory=dict)
    """The properties that the input has for standard ones, such as rdf:type."""
    by_restriction: tuple[str, ...] = ()
    """The properties of which an individual has a value by being typed with a restriction."""
    unsatisfiable: tuple[int, ...] = ()
    """The classes that can have no instance. They keep their stated place."""
    borrowed: frozenset[str] = frozenset()
    """If the instances are subclasses: the classes that belong to other ontologies."""
    digests: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """If the instances are subclasses: by property and class, a digest of its annotations."""
    files: tuple[InputFile, ...]
    notices: tuple[Notice, ...]

    @cached_property
    def members(self) -> csr_array:
        """Classes by instances: a row lists the instances of a class and of all below it."""
        try:
            return product(self.asserted, self.taxonomy.ancestors, MAX_MEMBERSHIPS).T.tocsr()
        except TooLargeError:
            raise InputError(
                f"the hierarchy is too deep for so many instances: over {MAX_MEMBERSHIPS:,} "
                "memberships follow"
            ) from None

    def __repr__(self) -> str:
        classes = counted(len(self.taxonomy), "class")
        if self.mode == "subclasses":
            return f"<KnowledgeBase: {classes}>"
        return f"<KnowledgeBase: {classes}, {counted(self.instance_count, 'instance')}>"
