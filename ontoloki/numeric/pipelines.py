"""Optimise each piece of code once, and keep it small.

Numba optimises a function and makes machine code of it, and does both again in each of its
callers, and in theirs. That would be most of a first run. Here a helper stays a draft, which is
only linked into the function that Python calls.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Whole(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        """The passes over the final module include these."""
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        # Most loops here are too short to fill several vectors at a time.
        tuning.loop_vectorization, tuning.loop_interleaving = True, False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _Draft(_Whole):
    # Numba would note the function's Python objects in its machine code, and it has neither.
    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class WholePipeline(Compiler):
    library_class = _Whole

    def compile_extra(self, func: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)


class DraftPipeline(WholePipeline):
    library_class = _Draft
