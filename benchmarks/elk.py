"""Run the real ELK, through the OWL API. ONTOLOKI_ELK names a folder with the jars of both."""

import gzip
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.read.catalogs import CATALOG_NAME, read_catalog

Pairs = set[tuple[str, str]]


class Classified(NamedTuple):
    below: Pairs
    same: Pairs
    unsatisfiable: set[str]
    cpu: float = 0.0
    """The seconds from starting Java until this was written."""


def elk(jobs: Sequence[Sequence[Path]], folder: Path) -> list[Classified]:
    """Classify each group of files, merged. The catalog beside the first finds the imports."""
    outputs = [folder / f"classified-{number}.tsv" for number in range(len(jobs))]
    seconds = _java("Elk", outputs, jobs, folder).split()[-len(jobs) :]
    return [_read(output, float(cpu)) for output, cpu in zip(outputs, seconds, strict=True)]


def templates_as_owl(jobs: Sequence[tuple[Path, Path]], folder: Path) -> list[Path]:
    """For each ontology and ROBOT template, a file with the axioms that the template stands for."""
    outputs = [folder / f"template-{number}.ofn" for number in range(len(jobs))]
    _java("Template", outputs, jobs, folder)
    return outputs


def java(program: str, folder: Path, *arguments: str, text: str = "") -> str:
    """Compile one of the programs beside this file, run it, and return what it prints."""
    jars = Path(os.environ["ONTOLOKI_ELK"]).glob("*.jar")
    # The bundles repeat the other jars, in older versions.
    wanted = (jar for jar in jars if not any(s in jar.name for s in ("standalone", "distribution")))
    path = os.pathsep.join(map(str, (folder, *sorted(wanted))))
    if not (folder / f"{program}.class").exists():
        sources = sorted({Path(__file__).with_name(f"{name}.java") for name in ("Elk", program)})
        subprocess.run(["javac", "-nowarn", "-cp", path, "-d", folder, *sources], check=True)
    # The OWL API's caches need reflection that Java has closed off since.
    command = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", path, program]
    run = subprocess.run([*command, *arguments], input=text, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr[:3000])
    return run.stdout


def _java(program: str, outputs: list[Path], jobs: Sequence[Sequence[Path]], folder: Path) -> str:
    catalog = jobs[0][0].with_name(CATALOG_NAME)
    imports = read_catalog(catalog) if catalog.exists() else {}
    lines = (
        "\t".join(map(str, (output, *(_unpacked(file, folder) for file in job)))) + "\n"
        for output, job in zip(outputs, jobs, strict=True)
    )
    located = (f"{iri}={file}" for iri, file in imports.items())
    return java(program, folder, *located, text="".join(lines))


def as_we_have_it(classified: Classified, kb: KnowledgeBase) -> Classified:
    """Without obsolete classes, and with each group of equivalent ones known by its first."""
    live, first = kb.taxonomy.numbers, {b: a for a, b in sorted(classified.same)[::-1] if a < b}
    below = {(first.get(a, a), first.get(b, b)) for a, b in classified.below}
    return Classified(
        below={(a, b) for a, b in below if a in live and b in live},
        same={(a, b) for a, b in classified.same if a in live and b in live},
        unsatisfiable=classified.unsatisfiable & live.keys(),
    )


def ours(kb: KnowledgeBase) -> Classified:
    iris, numbers, empty = kb.taxonomy.iris, kb.taxonomy.numbers, set(kb.unsatisfiable)
    links = zip(*(side.tolist() for side in pairs_of(kb.taxonomy.is_a)), strict=True)
    groups = (group for group in kb.equivalent if numbers[group[0]] not in empty)
    return Classified(
        below={(iris[child], iris[parent]) for child, parent in links if child not in empty},
        same={(a, b) for group in groups for a in group for b in group if a != b},
        unsatisfiable={iri for iri, number in numbers.items() if number in empty},
    )


def _unpacked(path: Path, folder: Path) -> Path:
    if path.suffix != ".gz":
        return path
    (plain := folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return plain


def _read(path: Path, cpu: float) -> Classified:
    found: dict[str, Pairs] = {"below": set(), "same": set(), "unsatisfiable": set()}
    for line in path.read_text().splitlines():
        kind, one, other = line.split("\t")
        found[kind].add((one, other))
    return Classified(
        found["below"], found["same"], {iri for iri, _ in found["unsatisfiable"]}, cpu
    )
