"""Names for an axiom that is to be pasted into Protege, or parsed by the OWL API."""

import re
from collections import Counter

from ontoloki.base.names import Names
from ontoloki.results.document import Results

_FRAGMENT = re.compile(r"(?<=[/#])[A-Za-z_][\w-]*$")


class PastedNames(Names):
    """Those tools know a thing by its label or else by the end of its IRI, and not by a CURIE."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.labels, results.prefixes)
        self._uses = Counter(results.labels.values())

    def distinct_label(self, iri: str) -> str:
        if iri in self.labels:
            return self.labels[iri] if self._uses[self.labels[iri]] == 1 else iri
        fragment = _FRAGMENT.search(iri)
        return fragment[0] if fragment and not self._uses[fragment[0]] else iri
