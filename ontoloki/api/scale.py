"""`ontoloki.scale`: peel a hierarchy layer by layer, and see what is lost."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from msgspec.structs import replace

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath, check_folder, spares_inputs, tsv_text, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.notices import Notice
from ontoloki.base.settings import LoadKeywords, LoadSettings, Settings
from ontoloki.exports.scaled import memberships_tsv, ontology_turtle
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.sources import Source
from ontoloki.scaling.fluctuation import Drift, Peeled, Remainder, drifts, scaling_page
from ontoloki.scaling.levels import at_level
from ontoloki.scaling.slims import Slim, find_slim, on_slim
from ontoloki.semantic.hierarchy import links_of
from ontoloki.semantic.options import (
    CONTENT_MEASURES,
    USUAL_COMBINERS,
    Combiner,
    InformationSource,
    MeasureSettings,
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Scaling:
    levels: tuple[Remainder, ...]
    similarities: tuple[Drift, ...]
    """For each pair of slims, measure, combiner and level."""
    scaled: dict[str, KnowledgeBase]
    """Each slim, or else the whole "ontology", at the level asked for. Any verb takes these."""
    notices: tuple[Notice, ...]

    def files(self) -> dict[str, str]:
        contents = {
            "levels.tsv": _table(Remainder, self.levels),
            "similarity.tsv": _table(Drift, self.similarities),
            "scaling.html": scaling_page(self.levels, self.similarities),
        }
        for name, kb in self.scaled.items():
            contents[f"{name}-scaled.ttl"] = ontology_turtle(kb)
            if kb.instance_count:
                contents[f"{name}-memberships.tsv"] = memberships_tsv(kb)
        return contents


@seldom_collecting()
@spares_inputs
@spelled_out(LoadSettings, instances="individuals")
def scale(
    *sources: Source,
    out: StrPath | None = None,
    level: int = 1,
    slims: StrPath | Sequence[StrPath] = (),
    measures: str | Sequence[str] = CONTENT_MEASURES,
    combiners: Combiner | Sequence[Combiner] = USUAL_COMBINERS,
    information: InformationSource = "auto",
    part_of: bool | None = None,
    catalog: StrPath | None = None,
    **options: Unpack[LoadKeywords],
) -> Scaling:
    """Measure every level of the ontology, or of each of its slims, and scale it to one level.

    Args:
        *sources: As for `load`, or a knowledge base from it.
        out: A folder for the tables, the page and each scaled ontology.
        level: How many layers to peel off.
        slims: Subset names or files. Two or more are compared with each other, level by level.
        measures, combiners: The similarity measures for that, and the ways to combine them.
        information, part_of: As for `similarity`.
        **options: As for `load`.

    Example:
        >>> scaling = ontoloki.scale("fixtures/phosphatases.ttl", level=1)
        >>> scaling.levels[0].classes
        181
    """
    level = Settings.from_options(level=level).level
    chosen = [
        MeasureSettings.from_options(measure=name, information=information, part_of=part_of)
        for name in _listed(measures)
    ]
    ways = [MeasureSettings.from_options(combine=way).combine for way in _listed(combiners)]
    if out is not None:
        check_folder(out, "levels.tsv", "similarity.tsv", "scaling.html")
    loading = LoadSettings.from_options(**{"instances": "individuals", **options})
    kb = load_with(sources, loading, catalog)
    if not len(kb.taxonomy):
        raise OntolokiError("the input has no classes to scale")
    found = [find_slim(kb, slim) for slim in _listed(slims)]
    if len({slim.name for slim in found}) < len(found):
        raise SettingsError("two slims have the same name, which their output files would share")
    links = links_of(kb.taxonomy, part_of)
    whole = Slim("ontology", np.arange(len(kb.taxonomy), dtype=np.int32))
    peeled = [Peeled(slim, links) for slim in found or [whole]]
    bases = {slim.name: on_slim(kb, slim) for slim in found} or {whole.name: kb}
    files = (*kb.files, *(file for slim in found for file in slim.files))
    notices = [
        replace(notice, message=f"{notice.message}, in {file.name}")
        for file in files
        for notice in file.notices
    ]
    notices += kb.notices

    similarities: list[Drift] = []
    if len(peeled) > 1:
        from ontoloki.semantic.catalogue import class_measure

        named = {}
        for settings in chosen:
            named[settings.measure], remarks = class_measure(kb, settings)
            notices += remarks
        for first, second in combinations(peeled, 2):
            similarities += drifts(first, second, named, ways, len(kb.taxonomy))
    scaling = Scaling(
        levels=tuple(row for ontology in peeled for row in ontology.remainders()),
        similarities=tuple(similarities),
        scaled={name: at_level(base, level, part_of) for name, base in bases.items()},
        notices=tuple(dict.fromkeys(notices)),
    )
    if out is not None:
        write_files({Path(out, name): text for name, text in scaling.files().items()})
    return scaling


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike) else list(dict.fromkeys(given))


def _table(record: type, rows: Sequence[Any]) -> str:
    return tsv_text([field.name for field in fields(record)], map(astuple, rows))
