"""Small random knowledge bases with every kind of fact, and random rules over their tables."""

import random

import numpy as np

from ontoloki.numeric.matrix import Condition

SCHEMA = """
:Target rdfs:subClassOf :Root . :Other rdfs:subClassOf :Root . :Leaf rdfs:subClassOf :Other .
:Organ rdfs:subClassOf :Part . :Heart rdfs:subClassOf :Organ . :Bone rdfs:subClassOf :Part .
:Marked a owl:Class .
:hasLeft rdfs:subPropertyOf :has . :owns owl:inverseOf :ownedBy .
:near a owl:SymmetricProperty . :in a owl:TransitiveProperty .
"""

_LITERALS = {
    "colour": ['"red"', '"red"^^xsd:string', '"blue"', '"rot"@de', r'"a \"b\" \\u0022 }"'],
    "tame": ["true", "false", '"1"^^xsd:boolean'],
    "legs": ["2", "4", '"04"^^xsd:int', "-3", "6"],
    "price": ["1.5", "2", "-0.25", "10.125"],
    "mass": ["1e-3", "2.5e0", "4e1", "-7e0"],
    "size": ["3", "2.5e0", "7.25", "9e0"],
    "born": [
        f'"{day}"^^xsd:date' for day in ("1969-12-31", "2019-12-31", "2020-01-01", "2020-03-17")
    ],
    "built": [f'"{year}"^^xsd:gYear' for year in (1887, 1999, 2000, 2024)],
    "seen": [
        f'"{instant}"^^xsd:dateTime'
        for instant in (
            "2020-01-01T00:00:00Z",
            "2020-01-01T00:30:00+01:00",
            "2021-06-01T12:00:00.5Z",
        )
    ],
}


def world(seed, without=()):
    """The facts, in Turtle: 14 instances of Root, and 8 parts of which some have no class."""
    chance = random.Random(seed)
    instances, parts = [f":i{n}" for n in range(14)], [f":p{n}" for n in range(8)]
    lines = [f"{each} a :{chance.choice(['Target', 'Other', 'Leaf'])} ." for each in instances]
    lines += [f"{each} a :Marked ." for each in instances if chance.random() < 0.5]
    lines += [f"{each} a :{chance.choice(['Organ', 'Heart', 'Bone'])} ." for each in parts[:6]]
    links = {
        "has": (instances, parts, 18),
        "hasLeft": (instances, parts, 8),
        "owns": (instances, instances, 6),
        "ownedBy": (instances, instances, 4),
        "near": (instances, instances, 6),
        "in": (instances + parts, parts, 10),
        "made": (parts, instances, 12),
    }
    for property, (subjects, objects, count) in links.items():
        for _ in range(count):
            lines.append(f"{chance.choice(subjects)} :{property} {chance.choice(objects)} .")
    for property, values in _LITERALS.items():
        most = 0 if property in without else chance.choice([1, 2])
        for node in instances + parts:
            for value in chance.sample(values, chance.randint(0, most)):
                lines.append(f"{node} :{property} {value} .")
    return "\n".join(lines)


def random_condition(view, chance, *, negation=True):
    matrix = view.matrix
    negated = negation and chance.random() < 0.3
    if chance.random() < 0.6:
        # Squared, so that the few simple columns are drawn as often as the many nested ones.
        return Condition(int(chance.random() ** 2 * matrix.flag_count), negated)
    measure = chance.randrange(len(matrix.measures))
    values = matrix.measures[measure]
    cut = chance.choice(values[~np.isnan(values)].tolist()) - chance.choice([0, 0, 0.5, 1e5])
    return Condition(matrix.flag_count + measure, negated, cut)


def random_clauses(view, chance, *, negation=True):
    return tuple(
        tuple(
            random_condition(view, chance, negation=negation) for _ in range(chance.randint(1, 2))
        )
        for _ in range(chance.randint(1, 3))
    )


def selected(matrix, clauses):
    """The rows that a rule selects, read from the matrix as a learner would."""

    def holds(column, negated, cut):
        if column >= matrix.flag_count:
            return (matrix.measures[column - matrix.flag_count] >= cut) != negated
        rows = matrix.column_rows[matrix.column_starts[column] : matrix.column_starts[column + 1]]
        return np.isin(np.arange(matrix.row_count), rows) != negated

    matches = np.zeros(matrix.row_count, dtype=bool)
    for clause in clauses:
        matches |= np.all([holds(*condition) for condition in clause], axis=0)
    return matches
