"""The edit that each suspect or proposal comes to, so that the page can offer those accepted.

The exports write each edit by itself, and the page only joins them.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from ontoloki.exports.changes import Changes
from ontoloki.exports.kgcl import kgcl_refusal, kgcl_text
from ontoloki.exports.robot import Template
from ontoloki.exports.selection import Selection
from ontoloki.exports.sparql_update import update_operations, update_refusal
from ontoloki.report.wording import Claim
from ontoloki.results.document import Results
from ontoloki.results.records import Proposal, Suspect

_KGCL, _UPDATE, _TEMPLATE = range(3)


class Edit(NamedTuple):
    format: int
    text: str
    moved: str | None = None
    """The same, if a doubtful member also moves to the class that it fits better."""


class Edits:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._writers = {
            _KGCL: (Changes(results, kgcl_refusal), kgcl_text),
            _UPDATE: (Changes(results, update_refusal), update_operations),
        }
        self._proposed = Selection(results, min_confidence=0)

    def formats(self) -> list[dict[str, str]]:
        """Each file is its `head`, and then the edits with a `joint` between them."""
        return [
            {
                "name": "KGCL",
                "file": "edits.kgcl",
                "what": "For an OBO file",
                "command": "runoak -i ONTOLOGY apply --changes-input edits.kgcl -o EDITED",
            },
            {
                "name": "SPARQL",
                "file": "edits.ru",
                "what": "For a triple store, or any RDF or OWL file; not for a GAF or a table",
                "command": "robot query --input ONTOLOGY --update edits.ru --output EDITED",
                "joint": " ;\n",
            },
            {
                "name": "a ROBOT template",
                "file": "axioms.tsv",
                "what": "Adds the accepted axioms",
                "command": "robot template --input ONTOLOGY --template axioms.tsv --merge-before"
                " --output EDITED",
                "head": self._template.text() if self._results.proposals else "",
            },
        ]

    def of(self, claim: Claim) -> tuple[list[Edit], str | None]:
        """The edit in each format that can hold it; and if none can, of what kind it is."""
        left_out: Counter[str] = Counter()
        if isinstance(claim, Proposal):
            self._template.left_out = left_out
            edits = list(self._axioms(claim))
        else:
            self._writers[_UPDATE][0].left_out = left_out
            edits = list(self._changes(claim))
        return edits, None if edits else next(iter(left_out), "such an axiom")

    @cached_property
    def _template(self) -> Template:
        return Template(self._results, (), equivalences=True)

    def _axioms(self, proposal: Proposal) -> Iterator[Edit]:
        result = self._results.by_iri.get(proposal.class_)
        for axiom in self._proposed.about(result) if result else ():
            if axiom.right == proposal.tree and (rows := list(self._template.rows_of(axiom))):
                yield Edit(_TEMPLATE, self._template.lines(rows))
                return

    def _changes(self, suspect: Suspect) -> Iterator[Edit]:
        for format in self._writers:
            if text := self._text(replace(suspect, better_class=None), format):
                moved = suspect.better_class and self._text(suspect, format)
                yield Edit(format, text, moved if moved != text else None)

    def _text(self, suspect: Suspect, format: int) -> str | None:
        changes, write = self._writers[format]
        change = changes.of(suspect)
        return change and write([change._replace(comments=[])], self._results)
