from functools import cache

import pytest

import ontoloki

FAMILIES = ("Bat", "Owl", "Eel", "Ant")


def zoo_turtle(size=30, moved=(), dropped=(), extra=""):
    """Four kinds of animal, each told by what it eats. `moved` maps instances to other classes."""
    lines = [
        f':{name} rdfs:subClassOf :Animal ; rdfs:label "{name.lower()}" .' for name in FAMILIES
    ]
    lines.append(extra)
    for family in FAMILIES:
        for number in range(size):
            name = f"{family.lower()}{number}"
            if name not in dropped:
                lines.append(f":{name} a :{dict(moved).get(name, family)} ; :eats :food{family} .")
    return "\n".join(lines)


@pytest.fixture(scope="session")
def release(turtle_file):
    """Evaluate an edition of the zoo, and return the path of its results."""

    def evaluate(edit=lambda text: text, settings=None, **edits):
        path = turtle_file(edit(zoo_turtle(**edits)))
        ontoloki.evaluate(path, out=path.parent / "out", **(settings or {}))
        return path.parent / "out" / "results.json"

    return evaluate


@pytest.fixture(scope="session")
def clean(release):
    return release()


@pytest.fixture(scope="session")
def spoilt(release):
    """Ten bats are now called owls, eels or ants."""
    return release(moved={f"bat{number}": FAMILIES[1 + number % 3] for number in range(10)})


@pytest.fixture(scope="session")
def slipped(release):
    """Two bats are now called an owl and an eel."""
    return release(moved={"bat0": "Owl", "bat1": "Eel"})


@pytest.fixture(autouse=True)
def outside_any_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


KINDS = {
    "neuron": ("sensory", "motor", "pyramidal"),
    "macrophage": ("alveolar", "splenic", "foamy"),
    "fibroblast": ("dermal", "cardiac", "synovial"),
    "keratinocyte": ("spinous", "granular", "cornified"),
}
PLACES = (
    *("apical", "basal", "dorsal", "medial", "lateral", "rostral"),
    *("caudal", "ventral", "inner", "outer", "upper", "lower"),
)


def cells():
    """Each term's name and its parent's, by its number."""
    terms = {1: ("cell", None), 2: ("organ", None)}
    for tens, (kind, sorts) in enumerate(KINDS.items(), start=1):
        terms[10 * tens] = kind, "cell"
        for units, sort in enumerate(sorts, start=1):
            terms[10 * tens + units] = f"{sort} {kind}", kind
            for place in PLACES:
                terms[100 + len(terms)] = f"{place} {sort} {kind}", f"{sort} {kind}"
    return terms


@pytest.fixture(scope="session")
def term():
    """An OBO stanza. Its parent, and the values of its further tags, go by name."""
    ids = {name: f"EX:{number}" for number, (name, _) in cells().items()}

    def line(text):
        tag, _, value = text.partition(": ")
        if value == "organ":
            return f"{'relationship' if tag == 'part_of' else tag}: part_of EX:2"
        return f"{tag}: {ids.get(value, value)}"

    def stanza(number, name, parent, *tags):
        tags = [f"is_a: {parent}"] * bool(parent) + list(tags)
        return "\n".join(["[Term]", f"id: EX:{number}", f"name: {name}", *map(line, tags), "\n"])

    return stanza


@pytest.fixture(scope="session")
def edition(term, tmp_path_factory):
    """Evaluate an edition of a small cell ontology, and return the path of its results."""

    @cache
    def evaluate(text):
        folder = tmp_path_factory.mktemp("cells")
        (folder / "cells.obo").write_text(text, encoding="utf-8")
        results = ontoloki.evaluate(folder / "cells.obo", jobs=1)
        (folder / "results.json").write_bytes(results.to_json())
        return folder / "results.json"

    def edit(add="", moves=()):
        stanzas = [
            term(n, name, dict(moves).get(name, parent), *["disjoint_from: macrophage"] * (n == 10))
            for n, (name, parent) in cells().items()
        ]
        defined = term(3, "organ cell", None, "intersection_of: cell", "intersection_of: organ")
        relation = "[Typedef]\nid: part_of\nname: part of\n"
        return evaluate("".join(["format-version: 1.2\n\n", *stanzas, defined, add, relation]))

    return edit


@pytest.fixture(scope="session")
def first(edition):
    return edition()
