"""Find out from the instances whether an ontology's classes are applied consistently.

The names in `__all__` are the public interface. They load on first use, so that importing the
package, and the verbs that only read results, stay quick.
"""

import importlib
from typing import Any

from ontoloki.base.errors import OntolokiError
from ontoloki.version import __version__

_VERBS = (
    *("evaluate", "check", "diff", "trend", "export", "classify"),
    *("synth", "study", "similarity", "scale", "embed", "load", "feature_table"),
)
_HOMES = {verb: f"ontoloki.api.{verb}" for verb in _VERBS} | {
    "Results": "ontoloki.results.document",
    "load_results": "ontoloki.results.document",
    "Verdict": "ontoloki.results.records",
}

__all__ = ["OntolokiError", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontoloki' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
