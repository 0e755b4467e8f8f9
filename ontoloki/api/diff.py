"""What changed between two releases, and why."""

from ontoloki.base.files import StrPath, spares_inputs
from ontoloki.base.formats import Destinations, write_formats
from ontoloki.base.garbage import seldom_collecting
from ontoloki.releases.changes import Diff, compare
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.diff_formats import TOP, diff_formats
from ontoloki.results.document import Results, load_results


@seldom_collecting()
@spares_inputs
def diff(
    old: Results | StrPath, new: Results | StrPath, *, top: int = TOP, out: Destinations = ()
) -> Diff:
    """Compare two results that were made with the same settings.

    Each file in `out` ends in .md or .html (the `top` of each list), or .tsv (every class).
    """
    before, after = load_results(old), load_results(new)
    require_comparable(before, after, "the old results", "the new")
    found = compare(before, after)
    write_formats(found, out, diff_formats(top))
    return found
