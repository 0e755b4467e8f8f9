"""Compiled code on disk. A cache only saves time, so no fault in it may stop a run.

`python -m ontoloki.numeric.cache` prints the key under which CI can keep the cache.
"""

import hashlib
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps


class SturdyCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        # The function's name follows its source. Numba goes by the file's date, which is new in
        # every installation.
        self._cache_file._source_stamp = None
        self._impl: Any = _Checked(self._impl)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _Checked:
    """Packs machine code with a checksum, since to run damaged code would crash."""

    def __init__(self, packer: Any) -> None:
        self._packer = packer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packer, name)

    def reduce(self, result: Any) -> tuple[int, bytes]:
        data = dumps(self._packer.reduce(result))
        return zlib.crc32(data), data

    def rebuild(self, target_context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, data = stored
        if zlib.crc32(data) != checksum:
            raise ValueError("the compiled code is damaged")
        return self._packer.rebuild(target_context, pickle.loads(data))


def cache_key() -> str:
    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    versions = sys.version, numba.__version__, np.__version__
    digest = hashlib.sha256(repr((processor, versions)).encode())
    for path in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return f"ontoloki-{sys.platform}-{digest.hexdigest()[:32]}"


if __name__ == "__main__":
    print(f"key={cache_key()}")
