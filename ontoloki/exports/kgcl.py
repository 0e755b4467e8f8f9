"""Suspects as KGCL commands, which a curator can review and a tool can apply."""

from collections.abc import Iterable

from ontoloki.base.vocabulary import OBO
from ontoloki.exports.terms import bracketed
from ontoloki.results.document import Results
from ontoloki.results.records import Suspect


def commands_for(suspects: Iterable[Suspect], results: Results) -> list[str]:
    """Create a missing membership. Delete a doubtful one, or move it to a better class."""
    default = "rdfs:subClassOf" if results.summary.mode == "subclasses" else "rdf:type"

    def term(iri: str) -> str:
        # Only OBO prefixes are known to KGCL tools without being declared.
        curie = results.names.curie(iri)
        is_obo = iri == OBO + curie.replace(":", "_", 1)
        return curie if is_obo else bracketed(iri)

    def edge(instance: str, iri: str) -> str:
        relation = results.by_iri[iri].relation if iri in results.by_iri else None
        return f"edge {term(instance)} {term(relation) if relation else default} {term(iri)}"

    commands = []
    for suspect in suspects:
        if suspect.kind == "missing":
            commands.append(f"create {edge(suspect.instance, suspect.class_)}")
        else:
            commands.append(f"delete {edge(suspect.instance, suspect.class_)}")
            if suspect.better_class:
                commands.append(f"create {edge(suspect.instance, suspect.better_class)}")
    return list(dict.fromkeys(commands))
