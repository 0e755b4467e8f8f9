"""Gather what is known about each instance and class, for the report and for `explain`.

A very large input has more than a page can carry. Terms are therefore taken in order of interest,
those of suspects first, until the room is used up.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo, Positions
from ontoloki.base.outline import shortened
from ontoloki.base.vocabulary import Literal
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import Named, Some
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, pairs_of, relation, spans
from ontoloki.report.words import verb_of
from ontoloki.results.details import DETAILS_VERSION, Details, Rows, run_of, short_name
from ontoloki.results.document import Results
from ontoloki.text.descriptions import COMMENTS, DEFINITIONS, EXACT_SYNONYMS, LOOSE_SYNONYMS

MOST_TERMS = 150_000
MOST_BYTES = 20_000_000
"""Before compression, which leaves about a third."""
MOST_VALUES = 30
"""Of one property of one term."""
NEIGHBOURS = 5
_TEXT_LENGTH = 1500
_TERM_BYTES, _ENTRY_BYTES = 80, 10
_TEXT_KINDS = {
    **dict.fromkeys(DEFINITIONS, "definition"),
    **dict.fromkeys(EXACT_SYNONYMS, "synonym"),
    **dict.fromkeys(LOOSE_SYNONYMS, "related synonym"),
    **dict.fromkeys(COMMENTS, "comment"),
}
_AXIOM_KINDS = {
    "EquivalentTo": "is defined as",
    "SubClassOf": "is a kind of",
    "DisjointWith": "is disjoint with",
}

_Texts = dict[str, list[tuple[str, str]]]
_Columns = tuple[ArrayLike, ...]
"""The described term that each entry belongs to, and then the entries."""


def gather_details(
    kb: KnowledgeBase, results: Results, neighbours: csr_array | None = None
) -> Details:
    """`neighbours` is instances by instances, with their similarity from 0 to 1."""
    wanted = dict.fromkeys(islice(_by_interest(kb, results), MOST_TERMS))
    texts = _texts(kb, wanted)
    sizes = np.full(len(wanted), _TERM_BYTES)
    places = _places(kb.nodes, Positions.of(wanted))
    for matrix in (kb.asserted, *kb.links.values(), *(a.holders for a in kb.attributes.values())):
        rows = np.flatnonzero(places[: matrix.shape[0]] >= 0)
        counts = matrix.indptr[rows + 1] - matrix.indptr[rows]
        most = matrix.shape[1] if matrix is kb.asserted else MOST_VALUES
        sizes[places[rows]] += _ENTRY_BYTES * np.minimum(counts, most)
    sizes += np.array([sum(len(t) for _, t in texts.get(iri, ())) for iri in wanted], dtype=int)
    room = int(np.searchsorted(sizes.cumsum(), MOST_BYTES, "right"))
    return _Gatherer(kb, results, list(wanted)[:room]).details(texts, neighbours)


def _classes_to_describe(kb: KnowledgeBase) -> list[str]:
    """Most of GO has no member in any one species."""
    if kb.mode == "subclasses":
        return list(kb.taxonomy.iris)
    return [kb.taxonomy.iris[number] for number in np.diff(kb.members.indptr).nonzero()[0].data]


def _by_interest(kb: KnowledgeBase, results: Results) -> Iterator[str]:
    suspects = (iri for suspect in results.suspects for iri in (suspect.instance, suspect.class_))
    proposals = (proposal.class_ for proposal in results.proposals)
    scored = (result.iri for result in results.scored)
    seen: set[str] = set()
    for iri in chain(suspects, proposals, scored, _classes_to_describe(kb), kb.nodes):
        if iri not in seen:
            seen.add(iri)
            yield iri


def _texts(kb: KnowledgeBase, wanted: dict[str, None]) -> _Texts:
    """Where there are instances to judge, a class's definition is enough."""
    classes = kb.taxonomy.numbers if kb.mode == "individuals" else {}
    found: _Texts = {}
    for property, (iris, texts) in kb.texts.items():
        kind = _TEXT_KINDS.get(property) or kb.names.label(property)
        for iri, text in zip(iris, texts, strict=True):
            if iri in wanted and (kind == "definition" or iri not in classes):
                found.setdefault(iri, []).append((kind, shortened(text, _TEXT_LENGTH)))
    return found


def _places(iris: Sequence[str], positions: dict[str, int]) -> Numbers:
    return np.fromiter((positions.get(iri, -1) for iri in iris), np.int32, len(iris))


def _numbered(cells: NDArray[np.integer], number_of: Callable[[int], int]) -> Numbers:
    distinct, inverse = np.unique(cells, return_inverse=True)
    return np.fromiter(map(number_of, distinct.tolist()), np.int32, len(distinct))[inverse]


class _Gatherer:
    def __init__(self, kb: KnowledgeBase, results: Results, described: list[str]) -> None:
        self._kb, self._results, self._described = kb, results, described
        self._terms = Positions.of(described)
        self._strings: Positions[str] = Positions()
        self._node_places = _places(kb.nodes, self._terms)
        self._class_places = _places(kb.taxonomy.iris, self._terms)

    def details(self, texts: _Texts, neighbours: csr_array | None) -> Details:
        kb, terms = self._kb, self._terms
        left_out = np.count_nonzero(self._node_places[: kb.instance_count] < 0)
        if kb.mode == "individuals":
            left_out += sum(iri not in terms for iri in _classes_to_describe(kb))
        owners, cells = self._cells(kb.taxonomy.parents, self._class_places)
        rows = {
            "memberships": self._rows([self._memberships()], 3),
            "parents": self._rows([(owners, self._classes(kb.taxonomy.parents.indices[cells]))], 1),
            "facts": self._rows([*self._facts(), self._axioms()], 2),
            "texts": self._rows([self._text_columns(texts)], 2),
            "neighbours": self._rows([] if neighbours is None else [self._nearest(neighbours)], 2),
        }
        return Details(
            format_version=DETAILS_VERSION,
            run=run_of(self._results),
            curies=[short_name(iri, kb.names) for iri in terms],
            labels=list(map(kb.names.label, terms)),
            strings=list(self._strings),
            left_out=int(left_out),
            **rows,
        )

    def _rows(self, parts: Iterable[_Columns], width: int) -> Rows:
        blocks = [np.array(part, dtype=np.int32).reshape(width + 1, -1) for part in parts]
        table = np.hstack([np.empty((width + 1, 0), np.int32), *blocks])
        counts = np.bincount(table[0], minlength=len(self._described))
        return Rows(counts.tolist(), table[1:, np.argsort(table[0], kind="stable")].tolist())

    def _cells(
        self, matrix: csr_array, places: Numbers, most: int | None = None
    ) -> tuple[Numbers, NDArray[np.int64]]:
        """The cells of the described rows: whose each is, and where it lies in the matrix."""
        rows = np.flatnonzero(places[: matrix.shape[0]] >= 0)
        counts = (matrix.indptr[rows + 1] - matrix.indptr[rows]).clip(0, most)
        return np.repeat(places[rows], counts), spans(matrix.indptr[rows], counts)

    def _classes(self, numbers: Numbers) -> Numbers:
        return _numbered(numbers, lambda number: self._terms[self._kb.taxonomy.iris[number]])

    def _nodes(self, numbers: Numbers) -> Numbers:
        return _numbered(numbers, lambda number: self._terms[self._kb.nodes[number]])

    def _memberships(self) -> _Columns:
        asserted = self._kb.asserted
        owners, cells = self._cells(asserted, self._node_places)
        instances, classes = pairs_of(asserted)[0][cells], asserted.indices[cells]
        fits = np.full(asserted.nnz, -1)
        if self._results.fit:
            by_class = np.argsort(asserted.indices, kind="stable")
            fits[by_class] = np.fromiter(chain(*self._results.fit.values()), int, asserted.nnz)
        return owners, self._classes(classes), self._remarks(instances, classes), fits[cells] // 10

    def _remarks(self, instances: Numbers, classes: Numbers) -> Numbers:
        """A membership's evidence codes, or that a link is not stated."""
        kb, strings = self._kb, self._strings
        remarks = np.full(len(classes), strings[""], np.int32)
        if kb.mode == "subclasses":
            stated, iris = self._results.stated_parents, kb.taxonomy.iris
            pairs = zip(instances.tolist(), classes.tolist(), strict=True)
            remarks[[iris[c] not in stated(kb.nodes[i]) for i, c in pairs]] = strings["inferred"]
        elif (made := kb.provenance) and len(classes):
            for number, code in enumerate(made.codes):
                rows = made.evidence == number
                cited = relation(made.instances[rows], made.classes[rows], kb.asserted.shape)
                held = np.flatnonzero(cited[instances, classes])
                remarks[held] = self._with_code(remarks[held], code)
        return remarks

    def _with_code(self, remarks: Numbers, code: str) -> Numbers:
        earlier = list(self._strings)
        return _numbered(remarks, lambda at: self._strings[f"{earlier[at]}, {code}".strip(", ")])

    def _facts(self) -> Iterator[_Columns]:
        kb = self._kb
        for property, links in kb.links.items():
            yield from self._values(property, links, self._nodes)
        for property, attribute in kb.attributes.items():
            texts = partial(self._lexical, attribute.literals)
            yield from self._values(property, attribute.holders, texts)

    def _lexical(self, literals: Sequence[Literal], cells: Numbers) -> Numbers:
        strings = self._strings
        return ~_numbered(cells, lambda at: strings[shortened(literals[at].lexical, _TEXT_LENGTH)])

    def _values(
        self, property: str, matrix: csr_array, numbered: Callable[[Numbers], Numbers]
    ) -> Iterator[_Columns]:
        places, verb = self._node_places, self._strings[verb_of(property, self._kb.names)]
        owners, cells = self._cells(matrix, places, MOST_VALUES)
        yield owners, np.full(len(owners), verb), numbered(matrix.indices[cells])
        beyond = np.diff(matrix.indptr) - MOST_VALUES
        rows = np.flatnonzero((beyond > 0) & (places >= 0))
        more = _numbered(beyond[rows], lambda count: self._strings[f"and {count:,} more"])
        yield places[rows], np.full(len(rows), verb), ~more

    def _axioms(self) -> _Columns:
        """A restriction to a named class leads to it. Any other axiom is Manchester syntax."""
        names, terms, strings = self._kb.names, self._terms, self._strings
        writer = ManchesterWriter(names)
        verbs: Memo[str, str] = Memo(lambda iri: f"{verb_of(iri, names)} some")
        entries = set()
        for iri, keyword, expression in self._kb.axioms:
            if (owner := terms.get(iri, len(terms))) < len(self._described):
                match keyword, expression:
                    case "SubClassOf", Some(property, Named(filler), False, 1):
                        entries.add((owner, verbs[property], filler, ""))
                    case _:
                        entries.add((owner, _AXIOM_KINDS[keyword], "", writer.text(expression)))
        rows = [
            (owner, strings[verb], terms[filler] if filler else ~strings[text])
            for owner, verb, filler, text in sorted(entries)
        ]
        return tuple(zip(*rows, strict=True))

    def _text_columns(self, texts: _Texts) -> _Columns:
        strings, order = self._strings, Positions.of(dict.fromkeys(_TEXT_KINDS.values()))
        rows = [
            (owner, strings[kind], strings[text])
            for owner, iri in enumerate(self._described)
            for kind, text in sorted(set(texts.get(iri, ())), key=lambda t: (order.get(t[0], 0), t))
        ]
        return tuple(zip(*rows, strict=True))

    def _nearest(self, neighbours: csr_array) -> _Columns:
        owners, cells = self._cells(neighbours, self._node_places)
        order = np.lexsort((neighbours.indices[cells], -neighbours.data[cells], owners))
        owners, cells = owners[order], cells[order]
        best = np.arange(len(owners)) - np.searchsorted(owners, owners) < NEIGHBOURS
        similarity = np.rint(100 * neighbours.data[cells[best]])
        return owners[best], self._nodes(neighbours.indices[cells[best]]), similarity
