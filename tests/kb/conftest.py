import pytest

from ontoloki.base.names import local_name
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of


class Shown:
    """A knowledge base in local names, for short assertions."""

    def __init__(self, kb):
        self.kb = kb
        self.classes = [local_name(iri) for iri in kb.taxonomy.iris]
        self.nodes = [local_name(iri) for iri in kb.nodes]
        self.instances = self.nodes[: kb.instance_count]
        self.members = {
            name: {self.nodes[i] for i in row_of(kb.members, number)}
            for number, name in enumerate(self.classes)
        }
        self.denied = {
            (self.nodes[i], self.classes[c]) for i, c in zip(*pairs_of(kb.denied), strict=True)
        }
        self.links = {
            local_name(iri): {
                (self.nodes[a], self.nodes[b]) for a, b in zip(*pairs_of(matrix), strict=True)
            }
            for iri, matrix in kb.links.items()
        }
        self.attributes = {local_name(iri): values for iri, values in kb.attributes.items()}

    def notice(self, words):
        (found,) = [notice for notice in self.kb.notices if words in notice.message]
        return found


@pytest.fixture(scope="session")
def show():
    return Shown


@pytest.fixture(scope="session")
def shown(kb_from_turtle):
    return lambda text, **options: Shown(kb_from_turtle(text, **options))
