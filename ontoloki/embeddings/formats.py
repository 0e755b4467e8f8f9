"""Vectors in word2vec's formats, and as a table."""

import zlib
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.files import tsv_text
from ontoloki.base.notices import Notice
from ontoloki.embeddings.corpus import token_of
from ontoloki.embeddings.training import gensim_models
from ontoloki.embeddings.vectors import DECIMALS, Rows, Vectors
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.streams import lines
from ontoloki.semantic.items import ItemNames

_ROWS_AT_ONCE = 10_000


def word2vec_lines(vectors: Vectors) -> Iterator[str]:
    """The text format, keyed by IRI."""
    yield f"{len(vectors.present)} {vectors.values.shape[1]}\n"
    for items, numbers in _printed(vectors, " "):
        keys = (token_of(vectors.names.iri(item)) for item in items)
        yield from map("{} {}\n".format, keys, numbers)


def table_lines(vectors: Vectors) -> Iterator[str]:
    names = vectors.names
    columns = [f"d{number + 1}" for number in range(vectors.values.shape[1])]
    yield tsv_text(("id", "label", "kind", *(["score"] if vectors.is_score else columns)), ())
    for items, numbers in _printed(vectors, "\t"):
        described = (
            (names.curie(item), names.label(item), ("class", "instance")[item >= names.class_count])
            for item in items
        )
        yield from map("{}\t{}\n".format, tsv_text((), described).split("\n")[1:], numbers)


def _printed(vectors: Vectors, separator: str) -> Iterator[tuple[list[int], list[str]]]:
    for start in range(0, len(vectors.present), _ROWS_AT_ONCE):
        items = vectors.present[start : start + _ROWS_AT_ONCE]
        rows = vectors.values[items].astype(np.float64).round(DECIMALS).tolist()
        # JSON is the fastest way to print floats.
        text = msgspec.json.encode(rows).decode()[2:-2]
        yield items.tolist(), text.replace(",", separator).split(f"]{separator}[")


def read_vectors(path: Path, kb: KnowledgeBase) -> Vectors:
    """The vectors of this knowledge base's classes and instances, keyed by IRI or CURIE."""
    names = ItemNames(kb)
    items = range(names.class_count + names.instance_count)
    keys = {token_of(name(item)): item for name in (names.curie, names.iri) for item in items}
    found = read_rows_of(path, keys, "class or instance")
    values = np.full((len(items), len(next(iter(found.values())))), np.nan, np.float32)
    values[[keys[key] for key in found]] = list(found.values())
    lacking = np.flatnonzero(np.isnan(values[:, 0])).tolist()
    notice = Notice(
        kind="skipped",
        message=f"classes and instances that have no vector in {path.name}",
        count=len(lacking),
        examples=tuple(map(names.curie, lacking[:3])),
    )
    return Vectors(kb=kb, names=names, values=values, notices=(notice,) if lacking else ())


def read_rows_of(path: Path, wanted: Collection[str], kind: str) -> dict[str, Rows]:
    """The wanted rows of a file in word2vec's text format, or in its binary one if named .bin."""
    found = (_read_binary if ".bin" in path.suffixes else _read_text)(path, wanted)
    if not found:
        raise InputError(f"has a vector for no {kind} of the input", path)
    return found


def _read_text(path: Path, wanted: Collection[str]) -> dict[str, Rows]:
    rows: Iterator[tuple[int, list[str]]]
    rows = ((n, line.split(maxsplit=1)) for n, line in enumerate(lines(path), 1) if line.strip())
    number, top = next(rows, (1, [""]))
    if top[0].isdecimal() and top[-1].strip().isdecimal():
        promised, width = int(top[0]), int(top[-1])
    else:
        promised, width, rows = 0, len(top[-1].split()), chain([(number, top)], rows)
        _vector(top, width, path, number)
    found, count = {}, 0
    for number, row in rows:
        count += 1
        # Published word vectors run to gigabytes, so only the wanted lines are parsed.
        if row[0] in wanted:
            found[row[0]] = _vector(row, width, path, number)
    if count < promised:
        raise InputError(f"ends after {count:,} of its {promised:,} vectors", path, number)
    return found


def _vector(row: list[str], width: int, path: Path, line: int) -> Rows:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(row[1].split(), np.float32)
        if len(vector) == width and np.isfinite(vector).all():
            return vector
    except (IndexError, ValueError):
        pass
    expected = "a name and then its numbers, as many as on the other lines"
    raise InputError(f"expected {expected} (word2vec's text format, as in vectors.txt)", path, line)


def _read_binary(path: Path, wanted: Collection[str]) -> dict[str, Rows]:
    try:
        # An absolute path, because gensim would fetch anything that looks like an address.
        loaded = gensim_models().KeyedVectors.load_word2vec_format(path.absolute(), binary=True)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read as binary word2vec vectors: {error}", path) from None
    if not np.isfinite(loaded.vectors).all():
        raise InputError("holds vectors that are not finite", path)
    return {key: loaded[key] for key in loaded.index_to_key if key in wanted}
