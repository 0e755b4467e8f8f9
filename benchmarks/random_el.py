"""Random ontologies in OWL 2 EL, small enough to read and dense enough that much follows."""

import random

STEM = "http://example.org/"


def random_ontology(seed: int) -> str:
    """In functional syntax, with one axiom a line."""
    chance = random.Random(seed)
    classes = [f":C{number:02}" for number in range(chance.choice([12, 25, 60]))]
    roles = [f":r{number}" for number in range(chance.choice([2, 4, 6]))]

    def name() -> str:
        return chance.choice(classes)

    def role() -> str:
        return chance.choice(roles)

    def some(depth: int = 0) -> str:
        if chance.random() < 0.05:
            return f"ObjectHasValue({role()} :i{chance.randrange(2)})"
        draw = chance.random()
        filler = name() if draw < 0.75 or depth > 1 else chance.choice([both, some])(depth + 1)
        return f"ObjectSomeValuesFrom({role()} {'owl:Thing' if draw < 0.05 else filler})"

    def both(depth: int = 0) -> str:
        further = (some(depth) for _ in range(chance.choice([1, 1, 1, 2])))
        return f"ObjectIntersectionOf({name()} {' '.join(further)})"

    def link() -> str:
        upper, lower = sorted(chance.sample(classes, 2))
        return f"SubClassOf({lower} {upper})"

    def chain() -> str:
        steps = " ".join(role() for _ in range(chance.choice([2, 2, 2, 3, 4])))
        return f"SubObjectPropertyOf(ObjectPropertyChain({steps}) {role()})"

    size = len(classes)
    kinds = [
        (size * 0.9, link),
        (size * 0.8, lambda: f"SubClassOf({name()} {some()})"),
        (size * 0.25, lambda: f"EquivalentClasses({name()} {both()})"),
        (size * 0.1, lambda: f"SubClassOf({chance.choice([both, some])()} {name()})"),
        (size * 0.05, lambda: f"SubClassOf({both()} {some()})"),
        (0.5, lambda: f"EquivalentClasses({some()} {some()})"),
        (0.4, lambda: f"DisjointClasses({' '.join(chance.sample(classes, chance.randint(2, 3)))})"),
        (0.2, lambda: f"DisjointClasses({name()} {some()})"),
        (0.2, lambda: f"SubClassOf({name()} ObjectComplementOf({some()}))"),
        (0.3, lambda: f"SubClassOf(ObjectUnionOf({name()} {some()}) {name()})"),
        (0.5, lambda: f"ObjectPropertyDomain({role()} {name()})"),
        (len(roles) * 0.3, lambda: f"SubObjectPropertyOf({role()} {role()})"),
        (len(roles) * 0.4, chain),
        (len(roles) * 0.2, lambda: f"TransitiveObjectProperty({role()})"),
        (0.15, lambda: f"ReflexiveObjectProperty({role()})"),
    ]
    lines = [f"Declaration(Class({each}))" for each in classes]
    lines += [f"Declaration(ObjectProperty({each}))" for each in roles]
    lines += [make() for mean, make in kinds for _ in range(int(mean + chance.random()))]
    prefixes = f"Prefix(:=<{STEM}>)\nPrefix(owl:=<http://www.w3.org/2002/07/owl#>)"
    return "\n".join([prefixes, "Ontology(", *lines, ")", ""])
