"""The edit that each suspect or proposal comes to, so that the page can offer those accepted."""

from typing import NamedTuple

from msgspec.structs import replace

from ontoloki.exports.changes import Changes
from ontoloki.exports.kgcl import kgcl_refusal, kgcl_text
from ontoloki.exports.sparql_update import update_refusal, update_text
from ontoloki.report.wording import Claim
from ontoloki.results.document import Results
from ontoloki.results.records import Proposal, Suspect

EDIT_FORMATS = (
    {
        "file": "edits.kgcl",
        "what": "a list of KGCL commands",
        "command": "runoak -i ONTOLOGY apply --changes-input edits.kgcl -o EDITED",
        "head": "",
        "joint": "",
    },
    {
        "file": "edits.ru",
        "what": "a SPARQL update",
        "command": "robot query --input ONTOLOGY --update edits.ru --output EDITED",
        "head": "",
        "joint": ";\n",
    },
)


class Edit(NamedTuple):
    format: int
    text: str
    moved: str | None = None
    """The same, if a doubtful member also moves to the class that it fits better."""


class Edits:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._formats = (
            (Changes(results, kgcl_refusal), kgcl_text),
            (Changes(results, update_refusal), update_text),
        )

    def of(self, claim: Claim) -> Edit | str:
        """The edit, or why there is none."""
        if isinstance(claim, Proposal):
            return "copy the axiom."
        for format in range(len(self._formats)):
            if text := self._text(replace(claim, better_class=None), format):
                moved = claim.better_class and self._text(claim, format)
                return Edit(format, text, moved if moved != text else None)
        return "no edit would be both safe and possible to write."

    def _text(self, suspect: Suspect, format: int) -> str | None:
        changes, write = self._formats[format]
        change = changes.of(suspect)
        return change and write([change._replace(comments=[])], self._results)
