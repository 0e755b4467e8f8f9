"""Suspects as a table to hand on. Filled in, it serves as a file of decisions."""

from collections.abc import Iterator, Sequence

from ontoloki.base.files import tsv_text
from ontoloki.base.wording import percent
from ontoloki.results.decisions import Review
from ontoloki.results.details import details_of, short_name
from ontoloki.results.document import Results
from ontoloki.results.records import Suspect

_HEADER = (
    *("instance", "instance_label", "kind", "class", "class_label", "confidence", "evidence"),
    *("instead_of", "move_to", "move_to_label", "why", "decision", "note"),
)


def worksheet_text(suspects: Sequence[Suspect], results: Results, review: Review | None) -> str:
    names, evidence = results.names, dict(_remarks(results))

    def named(iri: str | None) -> tuple[str, str]:
        return (short_name(iri, names), names.label(iri)) if iri else ("", "")

    def row(suspect: Suspect) -> tuple[object, ...]:
        instance, decided = named(suspect.instance), review and review.on(suspect)
        stated = named(suspect.class_ if suspect.kind == "doubtful" else suspect.instead_of)
        return (
            *(*instance, suspect.kind, *named(suspect.class_)),
            *(percent(suspect.confidence) / 100, evidence.get((instance[0], stated[0]))),
            *(named(suspect.instead_of)[0], *named(suspect.better_class)),
            "; ".join(suspect.why or suspect.reasons),
            *((decided.decision, decided.note) if decided else ("", "")),
        )

    return tsv_text(_HEADER, map(row, suspects))


def _remarks(results: Results) -> Iterator[tuple[tuple[str, str], str]]:
    """For an instance and a class of its own: the evidence codes, or "inferred"."""
    if details := details_of(results):
        for instance, stated, remark, _ in details.memberships:
            yield (details.curies[instance], details.curies[stated]), details.strings[remark]
