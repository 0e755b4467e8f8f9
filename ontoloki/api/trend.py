"""Scores across releases."""

from collections.abc import Sequence

from ontoloki.base.errors import SettingsError
from ontoloki.base.files import StrPath, spares_inputs
from ontoloki.base.formats import Destinations, write_formats
from ontoloki.base.garbage import seldom_collecting
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.naming import release_names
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
    """Follow scores through results that were made with the same settings.

    Args:
        *releases: Results, or their files or folders, the oldest first.
        names: One for each release. By default, the part of their paths that differs.
        classes: Show these whether or not they moved.
        out: Files that end in .html (with plots), .md or .tsv.

    Example:
        >>> results = ontoloki.evaluate("fixtures/phosphatases.ttl")
        >>> ontoloki.trend(results, results, names=["spring", "autumn"]).releases
        ('spring', 'autumn')
    """
    if not releases:
        raise SettingsError("name the results of at least one release")
    if names and not len(names) == len(set(names)) == len(releases):
        raise SettingsError(f"give each of the {len(releases)} releases a name of its own")
    names = names or release_names(releases)
    builder = TrendBuilder([classes] if isinstance(classes, str) else classes)
    last = load_results(releases[-1])
    for name, release in zip(names, releases[:-1], strict=False):
        results = load_results(release)
        require_comparable(results, last, name, names[-1])
        builder.add(results)
    builder.add(last)
    found = builder.build(names)
    write_formats(found, out, TREND_FORMATS)
    return found
