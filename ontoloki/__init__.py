"""Find out from the instances whether an ontology's classes are applied consistently.

The names in `__all__` are the public interface. They load on first use, so that importing the
package, and the verbs that only read results, stay quick.
"""

import importlib
from typing import TYPE_CHECKING

from ontoloki.base.errors import OntolokiError
from ontoloki.version import __version__

__all__ = [
    "OntolokiError",
    "Results",
    "Verdict",
    "__version__",
    "baseline",
    "check",
    "classify",
    "diff",
    "embed",
    "evaluate",
    "explain",
    "export",
    "feature_table",
    "load",
    "load_results",
    "scale",
    "similarity",
    "study",
    "synth",
    "trend",
]

_HOMES = {
    "Results": "results.document",
    "load_results": "results.document",
    "Verdict": "results.records",
}
"""Any other name is a verb, in the module of that name in `api`."""

if TYPE_CHECKING:
    from ontoloki.api.baseline import baseline
    from ontoloki.api.check import check
    from ontoloki.api.classify import classify
    from ontoloki.api.diff import diff
    from ontoloki.api.embed import embed
    from ontoloki.api.evaluate import evaluate
    from ontoloki.api.explain import explain
    from ontoloki.api.export import export
    from ontoloki.api.feature_table import feature_table
    from ontoloki.api.load import load
    from ontoloki.api.scale import scale
    from ontoloki.api.similarity import similarity
    from ontoloki.api.study import study
    from ontoloki.api.synth import synth
    from ontoloki.api.trend import trend
    from ontoloki.results.document import Results, load_results
    from ontoloki.results.records import Verdict
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ontoloki' has no attribute {name!r}")
        home = _HOMES.get(name, f"api.{name}")
        return getattr(importlib.import_module(f"ontoloki.{home}"), name)


def __dir__() -> list[str]:
    return __all__
