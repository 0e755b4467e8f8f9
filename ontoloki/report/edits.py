"""The edit that each suspect or proposal comes to, so that the page can offer those accepted."""

from typing import NamedTuple

from msgspec.structs import replace

from ontoloki.exports.kgcl import commands_for
from ontoloki.report.wording import Claim
from ontoloki.results.document import Results
from ontoloki.results.records import Proposal

EDIT_FORMATS = (
    {
        "file": "edits.kgcl",
        "what": "a list of KGCL commands",
        "command": "runoak -i ONTOLOGY apply --changes-input edits.kgcl -o EDITED",
        "head": "",
        "joint": "",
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

    def of(self, claim: Claim) -> Edit | str:
        """The edit, or why there is none."""
        if isinstance(claim, Proposal):
            return "copy the axiom."
        text, moved = (
            "".join(f"{line}\n" for line in commands_for([suspect], self._results))
            for suspect in (replace(claim, better_class=None), claim)
        )
        return Edit(0, text, claim.better_class and moved)
