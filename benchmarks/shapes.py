"""Write ontologies of shapes that `synth` does not make, as Turtle, at any number of classes."""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

SEED = 2027
PREFIXES = """\
@prefix : <http://example.org/shape/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
NOISE_PROPERTIES, NOISE_VALUES = 3, 20
# The share of instances whose telling fact is that of another class.
MISFITS = 0.03


def parts(classes: int, *, seed: int = SEED) -> Iterator[str]:
    """No instances. Each class has two parents, a label, and is part of an earlier class."""
    pick = random.Random(seed)
    yield ':part_of a owl:ObjectProperty, owl:TransitiveProperty ; rdfs:label "part of" .'
    yield from _classes(classes, 2, pick, labels=True)
    for number in range(1, classes):
        whole = f"owl:onProperty :part_of ; owl:someValuesFrom :C{pick.randrange(number)}"
        yield f":C{number} rdfs:subClassOf [ a owl:Restriction ; {whole} ] ."


def flat(
    classes: int, *, seed: int = SEED, labels: bool = True, root: bool = True, values: int = 0
) -> Iterator[str]:
    """Six instances in each class, and no hierarchy but, if wanted, a root."""
    pick = random.Random(seed)
    yield from _classes(classes, 0, pick, labels=labels)
    if root:
        yield ":Root a owl:Class ."
        yield from (f":C{number} rdfs:subClassOf :Root ." for number in range(classes))
    yield from _instances(classes, 6, pick, labels=labels, values=values or classes)


def tangled(
    classes: int, *, seed: int = SEED, labels: bool = True, values: int = 0, reach: int = 0
) -> Iterator[str]:
    """Three parents and three instances for each class."""
    pick = random.Random(seed)
    yield from _classes(classes, 3, pick, labels=labels, reach=reach)
    yield from _instances(classes, 3, pick, labels=labels, values=values or classes)


def braided(classes: int, *, seed: int = SEED) -> Iterator[str]:
    """Tangled, with parents among the latest classes, so that most pairs of classes are related."""
    return tangled(classes, seed=seed, reach=50)


# Each with its usual number of classes.
SHAPES: dict[str, tuple[Callable[[int], Iterator[str]], int]] = {
    "parts": (parts, 2000),
    "flat": (flat, 2000),
    "tangled": (tangled, 500),
    "braided": (braided, 200),
}


def write(statements: Iterable[str], out: Path) -> None:
    with out.open("w", encoding="utf-8") as file:
        file.write(PREFIXES)
        file.writelines(statement + "\n" for statement in statements)


def _word(number: int) -> str:
    """A word of its own for each number."""
    rest, last = divmod(number, len(SYLLABLES))
    return (_word(rest) if rest else "o") + SYLLABLES[last]


def _classes(
    count: int, parents: int, pick: random.Random, *, labels: bool, reach: int = 0
) -> Iterator[str]:
    """Parents are among the `reach` classes before, or all. A label names the first parent."""
    for number in range(count):
        above = pick.sample(range(number)[-reach:], min(parents, number))
        said = ["a owl:Class", *(f"rdfs:subClassOf :C{parent}" for parent in above)]
        if labels:
            said.append(f'rdfs:label "{" ".join(map(_word, [number, *above[:1]]))}"')
        yield f":C{number} {' ; '.join(said)} ."


def _instances(
    classes: int, each: int, pick: random.Random, *, labels: bool, values: int
) -> Iterator[str]:
    """One fact goes with the class, and the rest are noise. Classes share `values` values."""
    for number in range(classes * each):
        own = number // each
        sign = pick.randrange(classes) if pick.random() < MISFITS else own
        said = [f"a :C{own}", f":sign :S{sign % values}"]
        said += (f":p{p} :V{p}_{pick.randrange(NOISE_VALUES)}" for p in range(NOISE_PROPERTIES))
        if labels:
            said.append(f'rdfs:label "item {_word(classes + number)}"')
        yield f":i{number} {' ; '.join(said)} ."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("classes", type=int)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    generate, _ = SHAPES[options.shape]
    write(generate(options.classes), options.out)


if __name__ == "__main__":
    main()
