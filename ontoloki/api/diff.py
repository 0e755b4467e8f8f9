"""What changed between two releases, and why."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ontoloki.base.files import StrPath, spares_inputs
from ontoloki.base.formats import Destinations, write_formats
from ontoloki.base.garbage import seldom_collecting
from ontoloki.releases.changes import Diff, compare
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.diff_formats import TOP, diff_markdown, diff_tsv
from ontoloki.releases.naming import release_names
from ontoloki.results.document import Results, load_results


@seldom_collecting()
@spares_inputs
def diff(
    old: Results | StrPath, new: Results | StrPath, *, top: int = TOP, out: Destinations = ()
) -> Diff:
    """Compare two results that were made with the same settings.

    Args:
        old, new: What `evaluate` returned, a results.json, or the folder with that.
        top: How many of each list the Markdown shows.
        out: Files that end in .md, or in .html or .tsv, which have every class.

    Example:
        >>> ontoloki.diff("fixtures/results-format-1.json", "fixtures/results-format-1.json")
        <Diff: no change>
    """
    before, after = load_results(old), load_results(new)
    require_comparable(before, after, "the old results", "the new")
    first, second = release_names([old, new])
    found = replace(compare(before, after), names=(first, second))
    formats: dict[str, Callable[[Diff], str]] = {
        ".md": partial(diff_markdown, top=top),
        ".html": _page,
        ".tsv": diff_tsv,
    }
    write_formats(found, out, formats)
    return found


def _page(found: Diff) -> str:
    # The templates take a while to import, and most runs write no page.
    from ontoloki.releases.diff_page import diff_html

    return diff_html(found)
