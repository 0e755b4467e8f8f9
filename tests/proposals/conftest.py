import pytest

import ontoloki
from ontoloki.expressions.manchester import manchester

ORGANS = [
    *("liver", "kidney", "spleen", "trachea", "retina", "stomach"),
    *("thymus", "bladder", "ovary", "tongue", "cornea", "bronchus"),
]
CELLS = ["fibroblast", "macrophage", "neuron"]


class Ontology:
    """A small OBO file in the making, in which a term goes by its label."""

    organs, cells = ORGANS, CELLS

    def __init__(self, folder):
        self.path, self.stanzas, self.ids = folder / "toy.obo", {}, {}
        for root, kinds in (("organ", ORGANS), ("cell", CELLS)):
            self.term(root)
            for kind in kinds:
                self.term(kind, is_a=root)

    def id(self, label):
        return self.ids.setdefault(label, f"TOY:{len(self.ids):07}")

    def term(self, label, *lines, is_a=None, has=(), defined=()):
        """`has` lists properties with fillers, and `defined` is a genus and then the same."""
        said = [f"id: {self.id(label)}", f"name: {label}", *lines]
        said += [f"is_a: {self.id(is_a)}"] if is_a else []
        said += [f"relationship: {property} {self.id(filler)}" for property, filler in has]
        said += [f"intersection_of: {self.id(genus)}" for genus in defined[:1]]
        said += [f"intersection_of: {p} {self.id(filler)}" for p, filler in defined[1:]]
        self.stanzas[label] = "\n".join(["[Term]", *said])

    def located(self, organs=ORGANS[:8], cells=CELLS):
        """Define "fibroblast of liver" and its like."""
        for organ in organs:
            for cell in cells:
                self.term(f"{cell} of {organ}", defined=(cell, ("part_of", organ)))
        return self

    def evaluate(self, order=list, **options):
        relations = [f"[Typedef]\nid: {name}\nname: {name}" for name in ("part_of", "feeds")]
        stanzas = ["ontology: toy", *order(self.stanzas.values()), *relations]
        self.path.write_text("\n\n".join(stanzas) + "\n", encoding="utf-8")
        return ontoloki.evaluate(self.path, jobs=1, **options)

    def proposed(self, kind="definition", **options):
        results = self.evaluate(**options)
        return {
            results.names.label(p.class_): manchester(p.tree, results.names)
            for p in results.proposals
            if p.kind == kind
        }

    def disagreements(self):
        return {
            result.label: caveat.message
            for result in self.evaluate().classes
            for caveat in result.caveats
            if caveat.kind == "name_disagrees"
        }


@pytest.fixture
def toy(tmp_path):
    return Ontology(tmp_path)


@pytest.fixture(scope="session")
def new_toy(tmp_path_factory):
    return lambda: Ontology(tmp_path_factory.mktemp("toy"))
