"""What changed between two releases, and why."""

from ontoloki.files import StrPath, spares_inputs
from ontoloki.gate.changes import Diff, compare
from ontoloki.gate.comparable import require_comparable
from ontoloki.gate.diff_formats import TOP, diff_formats
from ontoloki.gate.output import Destinations, write_formats
from ontoloki.memory import seldom_collecting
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
