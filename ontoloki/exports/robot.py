"""Rules as a ROBOT template, limited to OWL 2 EL so that ELK can use every row.

A row is about a named class, so a template can say what is necessary for it, or equivalent to it,
but not what merely suffices.
"""

from collections.abc import Iterable

from ontoloki.base.files import tsv_text
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import OBO, STRING, XSD, Literal
from ontoloki.exports.axioms import Axiom
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import And, Expression, Named, Some, Value, all_of, conjuncts, walk

_EL_DATATYPES = {STRING, XSD + "integer", XSD + "decimal", XSD + "dateTime"}


def in_el(expression: Expression) -> bool:
    return all(map(_is_el_construct, walk(expression)))


def template_rows(
    axioms: Iterable[Axiom], names: Names, *, equivalences: bool
) -> list[tuple[str, ...]]:
    """One row for each axiom that says something in EL beyond the hierarchy."""
    # ROBOT's parser fails on a label with an apostrophe, and takes the identifier in its place.
    plain = {iri: names.curie(iri) if "'" in text else text for iri, text in names.labels.items()}
    names = Names(plain, names.prefixes)
    rows: list[tuple[str, ...]] = []
    for axiom in axioms:
        if axiom.direction == "sufficient" or not isinstance(axiom.left, Named):
            continue
        iri = axiom.left.iri
        identifier = names.curie(iri) if iri.startswith(OBO) else iri
        kept = tuple(filter(in_el, conjuncts(axiom.right)))
        is_whole = kept == conjuncts(axiom.right)
        if not is_whole and kept in ((), conjuncts(axiom.right)[:1]) and _are_named(kept):
            continue
        # Without the parentheses ROBOT would take the whole cell for one label.
        cell = f"({manchester(all_of(kept), names)})"
        if equivalences and is_whole and axiom.direction == "equivalent":
            rows.append((identifier, "", "", cell, axiom.comment))
        else:
            part = f"Learned by ontoloki: the EL part of a rule with recall {axiom.recall:g}"
            comment = axiom.comment if is_whole else part
            rows.append((identifier, cell, comment, *[""] * 2 * equivalences))
    return rows


def template_text(rows: Iterable[tuple[str, ...]], *, equivalences: bool) -> str:
    header, strings = ["ID", "Superclass", "Superclass evidence"], ["ID", "SC %", ">A rdfs:comment"]
    if equivalences:
        header += ["Definition", "Definition evidence"]
        strings += ["EC %", ">A rdfs:comment"]
    return tsv_text(header, [strings, *rows])


def _are_named(expressions: Iterable[Expression]) -> bool:
    return all(isinstance(each, Named) for each in expressions)


def _is_el_construct(part: Expression) -> bool:
    match part:
        case Value(_, Literal() as literal):
            return literal.datatype in _EL_DATATYPES
        case Value(_, _, False) | Some(_, _, False, 1) | Named() | And():
            return True
    return False
