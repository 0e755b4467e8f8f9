"""How much each kind of evidence adds to the log odds that a membership is a mistake.

The figures are a logistic model, rounded and adjusted, of mistakes planted in about one instance
of twenty. docs/suspects.md names the data that they were chosen on.
"""

from typing import NamedTuple


class Weights(NamedTuple):
    base: float
    rule: float
    """How necessary the rule is for members (doubtful), or how sufficient its clause (missing)."""
    features: float
    """The row's feature that speaks most for membership, and the one that speaks most against."""
    tightness: float
    """How near the class's score is to 1. A loose class has exceptions by nature."""
    prevalence: float
    """The log odds of membership in the context."""
    size: float
    """The logarithm of the number of members, up to LARGEST_SIZE."""


DOUBTFUL = Weights(base=-4.45, rule=0.5, features=0.42, tightness=0.32, prevalence=-0.53, size=0.06)
MISSING = Weights(base=-6.6, rule=0.32, features=0.55, tightness=1.14, prevalence=0.58, size=0.24)
LARGEST_SIZE = 300
PRIOR_ROWS = 0.5
"""Every rate is shrunk towards that of the context by this many imaginary rows."""

HALLMARK = 1.0
"""Against a missing member: it lacks a feature that nearly all members have, and few others."""
UNFILED = 0.7
"""For a missing member: it is in no subclass of the context, where most instances are in one."""
RAREST_UNFILED = 0.005
"""The share of such instances below which that says no more."""
CONFLICT = 0.6
"""For doubt: the instance's other classes in the tree all have members that keep out of this."""
HEADROOM = 2.0
"""Candidates this far under the bar are kept until their other memberships have been weighed.
Not among annotations, where they are many and seldom rise."""

CORROBORATION = 1.3
"""Against doubt: another class of the instance whose members tend to be in this one."""
MANY_CLASSES = 0.75
"""Takes some of that back, since among many classes one will corroborate by chance."""
FURTHER_ASSERTION = 3.45
"""Against doubt: each further assertion that would have to be wrong as well."""
ANNOTATIONS = 0.85
"""Against doubt: the same again, for annotations. Not fitted: curators add what is missing far
more often than they withdraw what a well-studied gene product was given."""
NO_RIVAL = 1.5
"""Against doubt: a subclass that says nothing with the rule's properties. Not fitted."""
PARTNERS = 0.5
"""Independent evidence is counted over all instances, and says less in a context. Not fitted."""

ASSERTIONS = 0.15
"""Against either kind: the logarithm of the instance's assertions in the classes examined."""
MOVE = 0.55
"""A doubtful and a missing membership of one instance back each other."""
MOVE_FROM = -5.7
"""The log odds from which they begin to."""
COINCIDENCE = 3.0
"""Raises that bar for an instance with many assertions, which has one of each by chance."""

COMPANY = 1.45
"""Where most exceptions look like mistakes, the others probably are too, and the reverse."""
USUAL_CONFIDENCE = 0.32
"""The mean confidence of a list at which that makes no difference."""
COMPANY_FROM = 0.04
"""The least confidence that counts in that mean."""
