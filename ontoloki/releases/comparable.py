"""Refuse to compare scores that answer different questions."""

import msgspec

from ontoloki.base.errors import OntolokiError
from ontoloki.results.document import Results

_ONLY_NAMING = ("language", "prefixes")


def require_comparable(old: Results, new: Results, old_name: str, new_name: str) -> None:
    before, after = _decisive_settings(old), _decisive_settings(new)
    differences = [
        f"{name} is {_shown(value)} in {old_name} but {_shown(after[name])} in {new_name}"
        for name, value in before.items()
        if value != after[name]
    ]
    if differences:
        raise OntolokiError(
            f"cannot compare results made with different settings: {'; '.join(differences)}. "
            "Evaluate both with the same settings."
        )


def _decisive_settings(results: Results) -> dict[str, object]:
    settings = {
        name: sorted(set(value)) if isinstance(value, tuple) else value
        for name, value in msgspec.structs.asdict(results.settings).items()
        if name not in _ONLY_NAMING
    }
    # Only the first learner gives the score, and "auto" means whichever mode it chose.
    return settings | {"learner": results.settings.learner[0], "instances": results.summary.mode}


def _shown(value: object) -> str:
    return "not set" if value is None or value == [] else msgspec.json.encode(value).decode()
