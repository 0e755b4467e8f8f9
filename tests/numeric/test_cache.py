"""The cache of compiled code survives damage, and a new installation of the same source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import ontoloki

MODULE = """
from ontoloki.numeric.compiled import compiled

@compiled
def double(number):
    return 2 * number
"""
SCRIPT = "from ontoloki.numeric.trial import double as d; print(d(21), len(d.stats.cache_hits))"


def test_a_damaged_cache_is_made_again_and_a_sound_one_is_used(tmp_path):
    home, package = Path(ontoloki.__file__).parent, tmp_path / "ontoloki"
    shutil.copytree(home / "numeric", package / "numeric", ignore=lambda *_: ["__pycache__"])
    (package / "numeric" / "trial.py").write_text(MODULE)
    (package / "__init__.py").touch()
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}

    def answer_and_hits():
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).split()

    assert answer_and_hits() == ["42", "0"]
    (index,), (code,) = (list(tmp_path.rglob(kind)) for kind in ("*.nbi", "*.nbc"))
    index.write_bytes(index.read_bytes()[:40])
    assert answer_and_hits() == ["42", "0"]
    data = bytearray(code.read_bytes())
    data[len(data) // 4] ^= 1
    code.write_bytes(data)
    assert answer_and_hits() == ["42", "0"]
    os.utime(package / "numeric" / "trial.py", (1, 1))
    assert answer_and_hits() == ["42", "1"]
