"""The files in a folder, a zip or tar archive, or a pipe. Each is then read like any other."""

import os
import re
import shutil
import stat
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, cast

from ontoloki.base.errors import InputError
from ontoloki.base.files import STANDARD_STREAM, StrPath
from ontoloki.read.catalogs import CATALOG_NAME
from ontoloki.read.streams import BlockFile, byte_blocks, check_expansion, plain_name
from ontoloki.read.syntaxes import is_recognised

MAX_MEMBERS = 100_000
_SUFFIXES = {
    *("ttl", "nt", "nq", "n3", "trig", "rdf", "rdfs", "xml", "owl", "owx", "ofn", "omn", "obo"),
    *("json", "jsonld", "gaf", "gpad", "gpa", "gpi", "hpoa", "gmt", "annotations"),
    *("tsv", "tab", "csv", "txt", "xlsx"),
}
_PAPERS = re.compile(
    r"(?:read_?me|licen[cs]e|copying|notice|change(?:s|log)|authors|citation|manifest|version"
    r"|makefile|dockerfile|requirements|checksums?|(?:md5|sha\d*)sums?|datapackage)\b"
    r"|catalog.*\.xml$|~\$",
    re.IGNORECASE,
)
_EDIT_FILE = re.compile(r".+-edit\.(?:owl|obo|ofn)")
_CONTROL = ("kb.ttl", "key.json", "scrambled.tsv")


@dataclass(slots=True)
class Bundle:
    files: list[Path]
    others: list[str] = field(default_factory=list)
    """The names of what was passed over."""
    why: str = ""
    archive: Path | None = None


class Bundles(ExitStack):
    """Keeps what it unpacks until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self._origins: dict[Path, StrPath] = {}

    def open(self, source: StrPath) -> Bundle:
        path = self._from_pipe(source) or _existing(source)
        if path.is_dir():
            return _listed(path)
        start = next(byte_blocks(path), b"")
        if start[257:262] == b"ustar":
            members = _tar_members(path)
        elif start.startswith(b"PK\x03\x04") and _is_plain_zip(path):
            members = _zip_members(path)
        else:
            return Bundle([path])
        folder = self._scratch(path)
        _unpack(members, path, folder)
        bundle = _listed(folder)
        bundle.archive = path
        return bundle

    def as_given(self, path: StrPath | None) -> StrPath | None:
        """A path as the user would know it: ``dump.zip/a.ttl``, not the unpacked copy."""
        for copy, origin in reversed(self._origins.items()):
            if path is not None and Path(path).is_relative_to(copy):
                path = Path(origin, Path(path).relative_to(copy))
        return path

    def _scratch(self, origin: StrPath) -> Path:
        folder = Path(self.enter_context(TemporaryDirectory(prefix="ontoloki-")))
        self._origins[folder] = origin
        return folder

    def _from_pipe(self, source: StrPath) -> Path | None:
        """Readers look at a file more than once, so a pipe is copied first."""
        is_stdin = str(source) == STANDARD_STREAM
        if not is_stdin and not _is_pipe(source):
            return None
        # The shell numbers its pipes as it pleases, and results must not depend on that.
        name = "stdin" if is_stdin or Path(source).name.isdecimal() else Path(source).name
        copy = self._scratch(source) / name
        self._origins[copy] = "standard input" if is_stdin else source
        with ExitStack() as stack, copy.open("wb") as file:
            pipe = sys.stdin.buffer if is_stdin else stack.enter_context(Path(source).open("rb"))
            shutil.copyfileobj(pipe, file)
        return copy


def _is_pipe(source: StrPath) -> bool:
    with suppress(OSError, ValueError):
        return Path(source).is_fifo()
    return False


def _existing(source: StrPath) -> Path:
    # Unlike pathlib, these take a name that is too long.
    if os.path.isfile(source) or os.path.isdir(source):  # noqa: PTH112, PTH113
        return Path(source)
    if "://" in str(source):
        raise InputError("nothing is fetched from the network; download the file first", source)
    raise InputError("not a regular file" if os.path.lexists(source) else "no such file", source)


def _listed(folder: Path) -> Bundle:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_aside(Path(parent, name))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    aside, why = set(_answers_among(found)), "which seem to hold no input"
    if edited := _left_to_edit_file(found):
        aside, why = aside | edited[1], f"unless {edited[0].name} imports them"
    files = [path for path in sorted(found) if path not in aside and _holds_data(path)]
    if not files and len(found) == 1 and not _PAPERS.match(found[0].name):
        files = found
    if not files:
        raise InputError("holds no ontology, annotation file or table", folder)
    return Bundle(files, sorted(path.name for path in set(found) - set(files)), why)


def _left_to_edit_file(found: list[Path]) -> tuple[Path, set[Path]] | None:
    """An edit file, and what is read only if that imports it, lest it pass for the ontology's own.

    In a repository with the ODK's layout that is all the rest: patterns, tooling and releases.
    """
    edited = [
        path
        for path in found
        if _EDIT_FILE.fullmatch(path.name) and path.with_name(CATALOG_NAME).is_file()
    ]
    if len(edited) != 1:
        return None
    (main,) = edited
    if main.absolute().parent.name == "ontology":
        return main, set(found) - {main}
    modules = main.with_name("imports"), main.with_name("components")
    return main, {path for path in found if path.parent in modules}


def _answers_among(found: list[Path]) -> Iterator[Path]:
    """What `synth` writes beside a control. Read as facts, it would give the mistakes away."""
    for path in found:
        if path.name in _CONTROL[1:] and all(path.with_name(name).exists() for name in _CONTROL):
            yield path


def _is_aside(folder: Path) -> bool:
    """Whether it is hidden, or holds the output of an earlier run."""
    return folder.name.startswith((".", "__")) or (folder / "results.json").exists()


def _holds_data(path: Path) -> bool:
    if _PAPERS.match(path.name) or not path.is_file() or not path.stat().st_size:
        return False
    suffix = Path(plain_name(path)).suffix[1:].lower()
    return suffix in _SUFFIXES if suffix else is_recognised(path)


Members = Iterator[tuple[str, int, IO[bytes]]]
"""The name, size and content of each regular file. Links are never followed."""


def _is_plain_zip(path: Path) -> bool:
    """Workbooks are zip archives too. The reader of those says what is wrong with a damaged one."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "xl/workbook.xml", "mimetype"} & {
                *archive.namelist()
            }
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def _zip_members(path: Path) -> Members:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16):
                with archive.open(member) as content:
                    yield member.filename, member.file_size, content


def _tar_members(path: Path) -> Members:
    stream = BlockFile(byte_blocks(path))
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, member.size, content
    # A checksum comes last.
    while stream.read():
        pass


def _unpack(members: Members, archive: Path, folder: Path) -> None:
    packed, total = archive.stat().st_size, 0
    try:
        for count, (name, size, content) in enumerate(members):
            check_expansion(archive, packed, total := total + size)
            if count >= MAX_MEMBERS:
                raise InputError(f"holds more than the limit of {MAX_MEMBERS:,} files", archive)
            parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
            copy = folder.joinpath(*(part for part in parts if part.strip("/.")))
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("wb") as file:
                shutil.copyfileobj(content, file)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"the archive is truncated or damaged ({error})", archive) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot be unpacked: {error}", archive) from None
