"""Scores across releases."""

import os
from collections.abc import Sequence
from pathlib import Path

from ontoloki.base.errors import SettingsError
from ontoloki.base.files import StrPath, spares_inputs
from ontoloki.base.formats import Destinations, write_formats
from ontoloki.base.garbage import seldom_collecting
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.trend import TREND_FORMATS, Trend, TrendBuilder
from ontoloki.results.document import Results, load_results


@seldom_collecting()
@spares_inputs
def trend(
    *releases: Results | StrPath,
    names: Sequence[str] = (),
    classes: str | Sequence[str] = (),
    out: Destinations = (),
) -> Trend:
    """Follow scores through results made with the same settings, given oldest first.

    Releases go by `names`, or else by the part of their paths that differs. `classes` are shown
    whether or not they moved. Each file in `out` ends in .html (with plots), .md or .tsv.
    """
    if not releases:
        raise SettingsError("name the results of at least one release")
    if names and not len(names) == len(set(names)) == len(releases):
        raise SettingsError(f"give each of the {len(releases)} releases a name of its own")
    names = names or _default_names(releases)
    builder, last = TrendBuilder(), load_results(releases[-1])
    followed = [last[name].iri for name in ([classes] if isinstance(classes, str) else classes)]
    for name, release in zip(names, releases[:-1], strict=False):
        results = load_results(release)
        require_comparable(results, last, name, names[-1])
        builder.add(results)
    builder.add(last, followed)
    found = builder.build(names, followed)
    write_formats(found, out, TREND_FORMATS)
    return found


def _default_names(releases: Sequence[Results | StrPath]) -> list[str]:
    paths = [Path(one).resolve() for one in releases if not isinstance(one, Results)]
    places = [path.parent if path.name == "results.json" else path for path in paths]
    if len(set(places)) < len(releases):
        return [f"release {number}" for number in range(1, len(releases) + 1)]
    shared = os.path.commonpath([place.parent for place in places])
    return [place.relative_to(shared).as_posix().removesuffix(".json") for place in places]
