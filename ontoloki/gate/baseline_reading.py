"""Read a baseline: a file from `ontoloki baseline`, or earlier results."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.guard import will_read
from ontoloki.base.memo import Memo
from ontoloki.base.notices import InputFile
from ontoloki.gate import baseline_lines as lines
from ontoloki.gate.baseline import Baseline, baseline_of
from ontoloki.results.document import Results, load_results, require_whole
from ontoloki.results.records import ClassResult, Confusion, Suspect, Unsatisfiable, Verdict
from ontoloki.results.terms import Terms, in_full

_MARK = re.compile(rb'"ontoloki_baseline" *:')
_HEADER_SIZE = 200_000
_REMEDY = "make it again with `ontoloki baseline`"

_Groups = dict[type, list[Any]]


def load_baseline(source: Results | StrPath) -> Baseline:
    if isinstance(source, Results) or not is_baseline_file(Path(source)):
        return baseline_of(load_results(source))
    will_read(source)
    header, groups = read_lines(Path(source))
    results = _results(header, groups)
    require_whole(results, Path(source))
    known = (
        (line.rule, line.id and in_full(line.id), in_full(line.about))
        for line in groups[lines.Known]
    )
    return Baseline(results, frozenset(known))


def is_baseline_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_MARK.search(file.readline(_HEADER_SIZE)))
    except OSError:
        return False


def read_lines(path: Path) -> tuple[lines.Header, _Groups]:
    groups: _Groups = defaultdict(list)
    decode, header, number = msgspec.json.Decoder(lines.Line).decode, None, 0
    try:
        for number, text in enumerate(path.read_bytes().splitlines(), start=1):
            if number == 1:
                header = _header(text.removeprefix(codecs.BOM_UTF8), path)
            elif text.strip():
                line = decode(text)
                groups[type(line)].append(line)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"is damaged ({error}); {_REMEDY}", path, number) from None
    if not header or not groups[lines.End]:
        raise InputError(f"is cut short; {_REMEDY}", path)
    return header, groups


def _header(text: bytes, path: Path) -> lines.Header:
    version = msgspec.json.decode(text, type=lines.Version).ontoloki_baseline
    if version > lines.BASELINE_VERSION:
        raise InputError(f"has format version {version}; upgrade ontoloki to read it", path)
    return msgspec.json.decode(text, type=lines.Header)


def _results(header: lines.Header, groups: _Groups) -> Results:
    full = Memo(in_full)
    classes = {full[line.id]: line for line in groups[lines.Class]}
    retired = {full[line.id]: line for line in groups[lines.Obsolete]}
    stated = {full[line.id]: line.classes for line in groups[lines.Instance]}
    stated = stated or {iri: line.parents for iri, line in classes.items()}
    asserted = defaultdict(list)
    for position, names in enumerate(stated.values()):
        for name in names:
            asserted[full[name]].append(position)
    labelled = (*classes.values(), *retired.values(), *groups[lines.Instance])
    labels = {full[line.id]: line.label for line in labelled if line.label}
    scores = {full[line.id]: line for line in groups[lines.Score]}

    def linked(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(full.__getitem__, names))

    return Results(
        ontoloki_version=header.ontoloki_version,
        method=header.method,
        summary=groups[lines.End][0].summary,
        settings=header.settings,
        inputs=tuple(
            InputFile(name=line.name, format="", sha256=line.sha256, read={})
            for line in groups[lines.Input]
        ),
        notices=(),
        classes=tuple(
            _class(iri, labels.get(iri, ""), scores.get(iri))
            for iri, line in classes.items()
            if line.in_scope
        ),
        suspects=tuple(_suspects(groups[lines.Known])),
        parents={iri: linked(line.parents) for iri, line in classes.items() if line.parents},
        stated={i: linked(line.stated) for i, line in classes.items() if line.stated is not None},
        unsatisfiable=tuple(
            Unsatisfiable(class_=iri) for iri, line in classes.items() if line.unsatisfiable
        ),
        obsolete={i: line.replaced_by and full[line.replaced_by] for i, line in retired.items()},
        instances=tuple(stated),
        asserted={iri: tuple(members) for iri, members in asserted.items()},
        terms=_terms(classes, retired, groups[lines.Name]),
        labels=labels,
        prefixes=header.prefixes,
    )


def _terms(
    classes: dict[str, lines.Class], retired: dict[str, lines.Obsolete], others: list[lines.Name]
) -> Terms:
    every: dict[str, lines.Class | lines.Obsolete] = {**classes, **retired}
    return Terms(
        axioms={iri: line.axioms for iri, line in every.items() if line.axioms},
        labels={in_full(line.id): line.label for line in others},
        annotations={iri: line.annotations for iri, line in every.items() if line.annotations},
        borrowed=tuple(iri for iri, line in classes.items() if line.borrowed),
    )


def _class(iri: str, label: str, line: lines.Score | None) -> ClassResult:
    line = line or lines.Score(iri, Verdict.TOO_FEW_MEMBERS, 0)
    counts = dict(zip(Confusion.__struct_fields__, line.held_out or (), strict=False))
    return ClassResult(
        iri=iri,
        label=label,
        members=line.members,
        verdict=line.verdict,
        score=line.score,
        f1=None,
        accuracy=None,
        significant=line.significant,
        rule=None,
        conditions=None,
        interval=line.interval,
        context=line.context and in_full(line.context),
        held_out=Confusion(**counts) if counts else None,
    )


def _suspects(known: list[lines.Known]) -> Iterator[Suspect]:
    for line in known:
        if line.id and line.rule in ("doubtful_member", "missing_member"):
            yield Suspect(
                instance=in_full(line.about),
                class_=in_full(line.id),
                kind="doubtful" if line.rule == "doubtful_member" else "missing",
                confidence=0,
            )
