"""OWL 2 EL the slow and obvious way: grow the least model, then see what is true in it."""

from ontoloki.expressions.model import EVERYTHING, NO_INSTANCE, And, Named, Not, Or, Some, Value


def classified(classes, axioms, role_axioms):
    """For each class, all that it is below; None if it is unsatisfiable."""
    given = {Named(iri): {Named(iri), EVERYTHING} for iri in classes}
    links = set()

    def holds(node, expression):
        match expression:
            case And(operands) | Or(operands):
                join = all if isinstance(expression, And) else any
                return join(holds(node, operand) for operand in operands)
            case Some(role, filler):
                return any(holds(end, filler) for end in onward.get((node, role), ()))
            case Value(role, value):
                return value in onward.get((node, role), ())
        return expression in given[node]

    def demand(node, expression):
        match expression:
            case And(operands):
                for operand in operands:
                    demand(node, operand)
            case Some(role, end) | Value(role, end):
                links.add((node, role, end))
                if end not in given:
                    given[end] = {EVERYTHING}
                    demand(end, end)
            case _:
                given[node].add(expression)

    size = None
    while size != (size := len(links) + sum(map(len, given.values()))):
        onward = {}
        for node, role, end in links:
            onward.setdefault((node, role), set()).add(end)
        for node in list(given):
            for left, right, _ in (half for axiom in axioms for half in axiom.inclusions()):
                if holds(node, left):
                    demand(node, right)
            for path, implied in role_axioms:
                ends = {node}
                for role in path:
                    ends = {end for start in ends for end in onward.get((start, role), ())}
                links.update((node, implied, end) for end in ends)
            if any(isinstance(each, Not) and holds(node, each.operand) for each in given[node]):
                given[node].add(NO_INSTANCE)
        for node, _, end in links:
            given[node] |= given[end] & {NO_INSTANCE}
    found = {iri: given[Named(iri)] for iri in classes}
    return {
        iri: None if NO_INSTANCE in own else {each for each in classes if Named(each) in own}
        for iri, own in found.items()
    }
