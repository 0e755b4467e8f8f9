"""Classify the ontology and its individuals with HermiT, the copy that comes with owlready2.

HermiT gets a file of our own writing, with numbers for names and with no imports. Loading the
input into owlready2 instead could fetch imports, and run Python modules that an ontology names.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ontoloki.base.errors import InputError, OntolokiError
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import NOTHING, OWL, RDF, RDFS, SUBCLASS_OF, TYPE, XSD, Literal
from ontoloki.kb.builtins import is_built_in
from ontoloki.kb.graph import BLANK, LITERAL, Graph, Triple
from ontoloki.kb.literals import meaning_of
from ontoloki.kb.properties import Properties
from ontoloki.kb.relations import Flags, distinct
from ontoloki.reasoning.justification import needed

MAX_TRIPLES = 5_000_000
_MAX_BLAMED = 3

_STEM = "urn:term:"
_TERM = re.compile(_STEM + r"(\d+)")
_AXIOM = re.compile(r"^\s*(SubClassOf|EquivalentClasses|Type)\((.*)\)\s*$", re.MULTILINE)
_LOGICAL = (RDF, OWL, XSD, RDFS + "sub", "http://www.w3.org/2003/11/swrl")
_TYPING = (RDFS + "domain", RDFS + "range")
_CONNECTIVES = [OWL + name for name in ("intersectionOf", "unionOf", "complementOf", "oneOf")]
_IDLE = (OWL + "imports", OWL + "version", OWL + "annotated", OWL + "deprecated", OWL + "prior")


class _InconsistentError(Exception):
    pass


def infer(graph: Graph, properties: Properties, names: Names) -> list[Triple]:
    """The subclass links and types that HermiT finds, other than from domains and ranges.

    Property values are not asked for: one that follows from a class would give that class away.
    """
    logical = [
        name
        for name in graph.predicates
        if properties.is_feature(name) or (name.startswith(_LOGICAL) and not name.startswith(_IDLE))
    ]
    if sum(len(graph.pairs(name)[0]) for name in logical) > MAX_TRIPLES:
        raise InputError(f"too large to reason over: more than {MAX_TRIPLES:,} logical triples")
    try:
        return _inferred(graph, properties, logical)
    except _InconsistentError:
        blamed = _blamed(graph, properties, [*logical, *_TYPING])
    cause = "the axioms about its classes"
    if individuals := " and ".join(
        "a blank node" if b[:2] == "_:" else names.describe(b) for b in blamed
    ):
        cause = f"what it says about {individuals}"
    raise InputError(
        f"the ontology is inconsistent, so HermiT can infer nothing from it: look at {cause}; "
        "it can be scored without --reason"
    )


def _inferred(graph: Graph, properties: Properties, logical: list[str]) -> list[Triple]:
    # A type that follows from a domain or range would only lead a rule back to that property,
    # but those axioms do count towards consistency. Hence two runs.
    unsatisfiable: set[str] = set()
    if len(graph.pairs(*_TYPING)[0]):
        unsatisfiable.update(_iris(graph, _hermit(graph, properties, [*logical, *_TYPING], "-U")))
    triples: list[Triple] = []
    for kind, arguments in _AXIOM.findall(_hermit(graph, properties, logical, "-c", "-I")):
        iris = _iris(graph, arguments)
        if kind == "EquivalentClasses" and NOTHING in arguments:
            unsatisfiable.update(iris)
        elif kind == "EquivalentClasses":
            triples += [(iris[0], OWL + "equivalentClass", iri) for iri in iris[1:]]
        elif len(iris) == 2:
            triples.append((iris[0], TYPE if kind == "Type" else SUBCLASS_OF, iris[1]))
    empty: list[Triple] = [(iri, SUBCLASS_OF, NOTHING) for iri in sorted(unsatisfiable)]
    return [triple for triple in triples if unsatisfiable.isdisjoint(triple)] + empty


def _blamed(graph: Graph, properties: Properties, predicates: list[str]) -> list[str]:
    """Individuals whose assertions clash, found by running HermiT on ever fewer of them."""
    is_individual = _individuals(graph, properties, predicates)[0]

    def clash(speaking: list[int]) -> bool:
        silent = is_individual & ~graph.flags(np.array(speaking, dtype=np.int32))
        try:
            _hermit(graph, properties, predicates, "-U", silent=silent)
        except _InconsistentError:
            return True
        return False

    individuals = graph.in_order(is_individual & (graph.kinds != LITERAL)).tolist()
    return list(map(graph.text, islice(needed(individuals, clash), _MAX_BLAMED)))


def _iris(graph: Graph, output: str) -> list[str]:
    return [graph.text(int(number)) for number in _TERM.findall(output)]


def _individuals(
    graph: Graph, properties: Properties, predicates: list[str]
) -> tuple[Flags, Flags]:
    """By term: whether it is an individual, and whether it is the type of one."""
    facts = [name for name in predicates if properties.is_feature(name)]
    members, types = graph.pairs(TYPE)
    used = distinct(types)
    is_class = graph.flags(used[[not is_built_in(name) for name in graph.texts(used)]])
    is_individual = graph.flags(members[is_class[types]], *graph.pairs(*facts))
    is_individual[graph.typed(OWL + "Axiom", OWL + "Ontology", OWL + "Restriction")] = False
    return is_individual, is_class


def _document(
    graph: Graph, properties: Properties, predicates: list[str], silent: Flags | None
) -> Iterator[str]:
    """N-Triples, with the declarations that OWL requires and that plain RDF leaves out.

    Nothing is asserted of the `silent` individuals.
    """
    facts = [name for name in predicates if properties.is_feature(name)]
    # HermiT gives no types for blank nodes, so those that are individuals get names.
    is_individual, is_class = _individuals(graph, properties, predicates)
    is_datatype = graph.flags(graph.typed(RDFS + "Datatype", OWL + "DataRange"))

    def show(number: int) -> str:
        term = graph.terms[number]
        if isinstance(term, Literal):
            suffix = f"@{term.language}" if term.language else f"^^<{term.datatype}>"
            return json.dumps(term.lexical) + suffix
        if graph.kinds[number] == BLANK and not is_individual[number]:
            return f"_:n{number}"
        return f"<{term}>" if is_built_in(term) else f"<{_STEM}{number}>"

    yield f"<urn:ontology> <{TYPE}> <{OWL}Ontology> .\n"
    for number in np.flatnonzero(is_class & (graph.kinds != BLANK)).tolist():
        yield f"{show(number)} <{TYPE}> <{OWL}Class> .\n"
    for number in distinct(graph.pairs(*_CONNECTIVES)[0]).tolist():
        if not is_datatype[number]:
            yield f"{show(number)} <{TYPE}> <{OWL}Class> .\n"
    for number in distinct(graph.pairs(OWL + "onProperty")[0]).tolist():
        yield f"{show(number)} <{TYPE}> <{OWL}Restriction> .\n"
    for name in predicates:
        subjects, objects = graph.pairs(name)
        predicate, kept = f"<{name}>", np.ones(len(subjects), dtype=bool)
        if name in facts:
            # No property may be of both kinds, so one with any link keeps only its links.
            is_link = graph.kinds[objects] != LITERAL
            predicate, kind = show(graph.numbers[name]), "Object" if is_link.any() else "Datatype"
            kept = is_individual[subjects] & (is_link == is_link.any())
            yield f"{predicate} <{TYPE}> <{OWL}{kind}Property> .\n"
        elif name == TYPE:
            kept = ~graph.flags(graph.find([OWL + "Axiom", OWL + "Ontology"]))[objects]
        if silent is not None:
            kept &= ~silent[subjects]
        for subject, object_ in zip(subjects[kept].tolist(), objects[kept].tolist(), strict=True):
            term = graph.terms[object_]
            if not (isinstance(term, Literal) and meaning_of(term).ill_typed):
                yield f"{show(subject)} {predicate} {show(object_)} .\n"


def _hermit(
    graph: Graph,
    properties: Properties,
    predicates: list[str],
    *tasks: str,
    silent: Flags | None = None,
) -> str:
    import owlready2

    java = shutil.which(owlready2.JAVA_EXE)
    if java is None:
        raise OntolokiError("--reason needs Java to run HermiT, and there is no `java` on the PATH")
    home = Path(owlready2.__file__).parent / "hermit"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ontology.nt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(_document(graph, properties, predicates, silent))
        command = [java, f"-Xmx{owlready2.reasoning.JAVA_MEMORY}M", "-cp"]
        command += [f"{home}{os.pathsep}{home / 'HermiT.jar'}"]
        command += ["org.semanticweb.HermiT.cli.CommandLine", "--ignoreUnsupportedDatatypes"]
        run = subprocess.run(
            [*command, *tasks, path.as_uri()], capture_output=True, text=True, errors="replace"
        )
    if "Inconsistent ontology" in run.stderr:
        raise _InconsistentError
    if run.returncode or "It all went pear-shaped" in run.stderr:
        reason = next(iter(run.stderr.strip().splitlines()), f"exit status {run.returncode}")
        reason = re.sub(r'^Exception in thread "main" ', "", reason)
        reason = _TERM.sub(lambda number: graph.text(int(number[1])), reason)
        raise OntolokiError(f"HermiT could not reason over the ontology: {reason}")
    return run.stdout
