"""The model as a file beside `results.json`. It holds the reference instances' traits."""

import zlib
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.errors import InputError
from ontoloki.base.guard import will_read
from ontoloki.expressions.model import EVERYTHING, Expression, Range, Some, Value
from ontoloki.kb.relations import Numbers, pairs_of, relation
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.prediction.blend import Blend
from ontoloki.prediction.boosting import DEPTH, Trees
from ontoloki.prediction.model import Model
from ontoloki.prediction.reference import Reference
from ontoloki.prediction.traits import Recipe, Trait
from ontoloki.results.details import run_of
from ontoloki.results.document import MODEL_NAME, Results

FORMAT_VERSION = 1


class _Header(Struct):
    format_version: int
    run: str
    """The `run_of` the results that it belongs to."""


class StoredModel(_Header, kw_only=True):
    """Arrays are little-endian, of 32-bit integers or floats; the trees' cuts are bytes."""

    recipe: Recipe
    traits: list[Trait]
    instances: bytes
    """Positions in the results' `instances`."""
    trait_starts: bytes
    trait_cells: bytes
    classes: list[str]
    members: bytes
    """Two rows: reference instances, and beside each a position in `classes` that it is given."""
    coefficients: bytes
    tree_columns: bytes
    tree_cuts: bytes
    tree_leaves: bytes

    def facts(self) -> list[Expression]:
        """The properties and the shared values, which names in a new table should join."""
        holders = np.bincount(_integers(self.trait_cells), minlength=len(self.traits)).tolist()
        shared = (trait for trait, count in zip(self.traits, holders, strict=True) if count > 1)
        return [*self.roles(), *(t for t in shared if isinstance(t, Value)), *self.recipe.tests]

    def roles(self) -> list[Expression]:
        """Each property that the reference instances have, in each direction."""
        return [
            trait
            for trait in self.traits
            if isinstance(trait, Range) or (isinstance(trait, Some) and trait.filler == EVERYTHING)
        ]

    def model(self, taxonomy: Taxonomy) -> Model:
        """Over the classes of another knowledge base. Those that it lacks have no members."""
        rows, cells = _integers(self.instances), _integers(self.trait_cells)
        entries = np.ones(len(cells), dtype=bool), cells, _integers(self.trait_starts)
        numbers = np.array([taxonomy.numbers.get(iri, -1) for iri in self.classes])
        members, classes = _integers(self.members).reshape(2, -1)
        reference = Reference(
            rows=rows,
            traits=self.traits,
            matrix=csr_array(entries, shape=(len(rows), len(self.traits))),
            asserted=relation(members, numbers[classes], (len(rows), len(taxonomy))),
            ancestors=taxonomy.ancestors,
        )
        trees = Trees(
            _integers(self.tree_columns).reshape(-1, DEPTH),
            np.frombuffer(self.tree_cuts, np.uint8).reshape(-1, DEPTH).copy(),
            _floats(self.tree_leaves).reshape(-1, 2**DEPTH),
        )
        blend = Blend(_floats(self.coefficients), trees)
        return Model(recipe=self.recipe, reference=reference, blend=blend)


def packed_model(model: Model, taxonomy: Taxonomy, results: Results) -> bytes:
    reference, (coefficients, trees) = model.reference, model.blend
    members, classes = pairs_of(reference.asserted)
    used, places = np.unique(classes, return_inverse=True)
    stored = StoredModel(
        FORMAT_VERSION,
        run_of(results),
        recipe=model.recipe,
        traits=list(reference.traits),
        instances=_bytes(reference.rows),
        trait_starts=_bytes(reference.matrix.indptr),
        trait_cells=_bytes(reference.matrix.indices),
        classes=[taxonomy.iris[number] for number in used.tolist()],
        members=_bytes(np.array([members, places])),
        coefficients=_bytes(coefficients),
        tree_columns=_bytes(trees.columns),
        tree_cuts=trees.cuts.tobytes(),
        tree_leaves=_bytes(trees.leaves),
    )
    return zlib.compress(msgspec.msgpack.encode(stored), 1, wbits=16 + zlib.MAX_WBITS)


def model_of(results: Results) -> StoredModel | None:
    """None if the results have none, or if another run left it."""
    if (packed := results.companions.get(MODEL_NAME)) is None:
        return None
    path = packed if isinstance(packed, Path) else MODEL_NAME
    if isinstance(packed, Path):
        will_read(packed)
    try:
        packed = packed.read_bytes() if isinstance(packed, Path) else packed
        data = zlib.decompress(packed, wbits=16 + zlib.MAX_WBITS)
        header = msgspec.msgpack.decode(data, type=_Header)
        if header.format_version > FORMAT_VERSION:
            raise InputError("is of a later format; upgrade ontoloki to read it", path)
        is_current = header.run == run_of(results)
        return msgspec.msgpack.decode(data, type=StoredModel) if is_current else None
    except (OSError, zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"is damaged ({error}); delete it or evaluate again", path) from None


def _bytes(array: NDArray) -> bytes:
    return array.astype("<f4" if array.dtype.kind == "f" else "<i4").tobytes()


def _integers(data: bytes) -> Numbers:
    return np.frombuffer(data, "<i4").astype(np.int32)


def _floats(data: bytes) -> NDArray[np.float32]:
    return np.frombuffer(data, "<f4").astype(np.float32)
