"""What to call releases that the user has not named."""

import os
from collections.abc import Sequence
from pathlib import Path

from ontoloki.base.files import StrPath
from ontoloki.results.document import Results


def release_names(releases: Sequence[Results | StrPath]) -> list[str]:
    """The part of their paths that differs, or else their numbers."""
    paths = [Path(one).resolve() for one in releases if not isinstance(one, Results)]
    places = [path.parent if path.name == "results.json" else path for path in paths]
    if len(set(places)) < len(releases):
        return [f"release {number}" for number in range(1, len(releases) + 1)]
    shared = os.path.commonpath([place.parent for place in places])
    return [place.relative_to(shared).as_posix().removesuffix(".json") for place in places]
