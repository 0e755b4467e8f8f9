"""`ontoloki.baseline`: what `check` needs of a result, as a file to commit."""

from contextlib import suppress
from pathlib import Path

from ontoloki.base.errors import InputError, OntolokiError
from ontoloki.base.files import StrPath, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.guard import spares_inputs
from ontoloki.gate import baseline_lines as lines
from ontoloki.gate.baseline import baseline_text
from ontoloki.gate.baseline_reading import is_baseline_file, read_lines
from ontoloki.gate.config import read_config
from ontoloki.results.document import Results, load_results

BASELINE_NAME = "ontoloki-baseline.jsonl"


@seldom_collecting()
@spares_inputs
def baseline(
    results: Results | StrPath | None = None,
    *,
    out: StrPath | None = None,
    config: StrPath | None = None,
) -> Path:
    """Write a baseline for `check`, with one line for each term, and return its path.

    Args:
        results: A results.json or its folder. By default, the `out` folder of the config.
        out: The file. By default the config's `baseline`, or else ontoloki-baseline.jsonl. If a
            baseline is there already, the scores that have hardly moved keep their lines.
        config: By default, ontoloki.toml in the working folder.

    Raises:
        OntolokiError: If the results cannot be read, or the file cannot be written.

    Example:
        >>> results = ontoloki.evaluate("fixtures/phosphatases.ttl", min_members=10)
        >>> ontoloki.check(results, baseline=ontoloki.baseline(results)).passed
        True
    """
    project = read_config(config)
    loaded = load_results(project.results(results))
    path = Path(out or project.check.baseline or BASELINE_NAME)
    if loaded.terms is None:
        raise OntolokiError(
            f"these results are from ontoloki {loaded.ontoloki_version}, which"
            " kept too little for a baseline file; evaluate again"
        )
    write_files({path: baseline_text(loaded, _earlier_scores(path, loaded))})
    return path


def _earlier_scores(path: Path, results: Results) -> dict[str, lines.Score]:
    # To make it again is the remedy for a damaged file, so that must work.
    with suppress(InputError):
        if is_baseline_file(path):
            header, groups = read_lines(path)
            if (header.method, header.settings) == (results.method, results.settings):
                return {line.id: line for line in groups[lines.Score]}
    return {}
