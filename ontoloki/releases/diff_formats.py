"""A diff short enough to read, and a table that leaves nothing out."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from ontoloki.base.files import tsv_text
from ontoloki.base.notices import Notice
from ontoloki.base.outline import Item, Markdown, Outline, Terminal, shortened, with_remainder
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Expression, canonical
from ontoloki.releases.changes import PATTERNS, Change, ClassChange, Diff
from ontoloki.releases.explain import describe, movement, new_context, reasons, scores
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Verdict

TOP = 5
_CLAUSE_WIDTH = 90
_MEMBERS_A_CELL = 200
_MANY_DEPARTED = 0.05
_FAR_FEWER_FEATURES = 0.8


def diff_text(diff: Diff, top: int = TOP) -> str:
    out = Terminal()
    _summarise(diff, out, top)
    return str(out)


def diff_markdown(diff: Diff, top: int = TOP) -> str:
    out = Markdown("ontoloki diff")
    _summarise(diff, out, top)
    return str(out)


def diff_tsv(diff: Diff) -> str:
    header = ["iri", "curie", "label", "change", "replaced_by"]
    fields = ("score", "members", "verdict", "rule")
    header += [f"{side}_{field}" for field in fields for side in ("old", "new")]
    header += ["rule_changed", "gained", "lost", "members_gained", "members_lost"]
    rows = []
    for change in (change for kind in Change for change in diff.of_kind(kind)):
        names, turnover = (diff.new if change.after else diff.old).names, change.turnover
        gained, lost = turnover.gained + turnover.arrived, turnover.lost + turnover.departed
        row: list[object] = [change.iri, names.curie(change.iri), change.latest.label, change.kind]
        row.append(change.successor and diff.new.names.curie(change.successor))
        row += [getattr(side, f, None) for f in fields for side in (change.before, change.after)]
        row += [change.rule_changed, len(gained), len(lost)]
        rows.append([*row, _cell(gained, diff.new), _cell(lost, diff.old)])
    return tsv_text(header, rows)


def _cell(members: Sequence[str], results: Results) -> str:
    listed = "|".join(map(results.names.curie, members[:_MEMBERS_A_CELL]))
    return listed + "|…" * (len(members) > _MEMBERS_A_CELL)


def introduce(diff: Diff, out: Outline) -> None:
    out.text(_verdict(diff))
    out.table(("", "Old", "New"), _totals(diff))
    cautions = list(_cautions(diff))
    if cautions:
        out.heading("Read with care")
        out.items((caution, ()) for caution in cautions)


def _summarise(diff: Diff, out: Outline, top: int) -> None:
    few = math.ceil(top / 2)
    introduce(diff, out)
    for kind in (Change.WORSE, Change.BETTER):
        if changes := diff.of_kind(kind):
            out.heading(f"{kind.capitalize()}: {len(changes):,}")
            out.items(_explained(diff, changes, top))
    steady = diff.of_kind(Change.WITHIN_NOISE)
    edited = sorted((c for c in steady if c.turnover.total), key=_importance, reverse=True)
    reworded = [c for c in steady if c.latest.verdict in PATTERNS and c.rule_changed]
    reworded.sort(key=lambda c: (PATTERNS.index(c.latest.verdict), -_rule_weight(c)))
    lists: list[tuple[str, list[ClassChange], Callable[[Diff, ClassChange], list[str]]]] = [
        ("Members changed; the change of score could be chance", edited, reasons),
        ("Rule changed; the change of score could be chance", reworded, rule_edits),
    ]
    for kind in Change:
        if kind not in (Change.WORSE, Change.BETTER, Change.WITHIN_NOISE):
            largest = sorted(diff.of_kind(kind), key=lambda change: -_size(change))
            lists.append((kind.capitalize(), largest, cause))
    for heading, changes, details in lists:
        if changes:
            out.heading(f"{heading}: {len(changes):,}")
            items = [(_lead(diff, change), details(diff, change)) for change in changes[:few]]
            out.items(with_remainder(items, len(changes)))


def _verdict(diff: Diff) -> str:
    if not diff.changes:
        return "No class changed."
    worse, better = (len(diff.of_kind(kind)) for kind in (Change.WORSE, Change.BETTER))
    both = [
        after.score - (before.score or 0)
        for before in diff.old.scored
        if (after := diff.new.by_iri.get(before.iri)) and after.score is not None
    ]
    if not both:
        return "No class is scored in both releases."
    return (
        f"Of {len(both):,} classes scored in both releases, {worse:,} got worse and {better:,} got "
        f"better, beyond noise. Their mean score changed by {fmean(both):+.3f}."
    )


def _totals(diff: Diff) -> list[tuple[str, ...]]:
    def column(results: Results) -> list[str]:
        summary = results.summary
        consistent = sum(result.verdict is Verdict.CONSISTENT for result in results.scored)
        counts = (summary.classes, summary.classes_scored, consistent, summary.instances)
        mean = "none" if summary.score is None else f"{summary.score:.3f}"
        return [mean, *(f"{n:,}" for n in (*counts, _memberships(results)))]

    names = ["Mean score", "Classes", "Scored", "Consistent", "Instances", "Stated memberships"]
    return list(zip(names, column(diff.old), column(diff.new), strict=True))


def _memberships(results: Results) -> int:
    return sum(map(len, results.asserted.values()))


def _cautions(diff: Diff) -> Iterator[str]:
    """Signs that the releases were prepared differently, which moves scores as curation does."""
    old, new = diff.old, diff.new
    before, after = set(old.instances), set(new.instances)
    if len(before - after) > _MANY_DEPARTED * len(before):
        yield (
            f"{len(before - after):,} instances are only in the old release and "
            f"{len(after - before):,} only in the new. If identifiers or the pipeline changed, "
            "some gains and losses below are not curation."
        )
    features = old.summary.features, new.summary.features
    if min(features) < _FAR_FEWER_FEATURES * max(features):
        yield f"The rules had {features[0]:,} features to draw on, and now have {features[1]:,}."
    was, now = ({file.name for file in one.inputs} for one in (old, new))
    if was != now and len(was) + len(now) > 2:
        gone, fresh = (", ".join(sorted(only)) or "none" for only in (was - now, now - was))
        yield f"Inputs only in the old release: {gone}. Only in the new: {fresh}."
    for age, one, other in (("old", old, new), ("new", new, old)):
        common = {notice.message for notice in _skipped(other)}
        for notice in _skipped(one):
            if notice.message not in common:
                yield f"Only in the {age} release. {notice}."
    if old.method != new.method:
        yield "The method of scoring changed between them. Classes that it bears on are set apart."
    elif old.ontoloki_version != new.ontoloki_version:
        yield f"They were scored by ontoloki {old.ontoloki_version} and {new.ontoloki_version}."


def _skipped(results: Results) -> list[Notice]:
    notices = [*(notice for file in results.inputs for notice in file.notices), *results.notices]
    return [notice for notice in notices if notice.kind == "skipped"]


def _importance(change: ClassChange) -> tuple[bool, float]:
    """Curation outranks a change of data set or of context, and a large class a small one."""
    turnover = change.turnover
    curated = turnover.reassigned >= turnover.total / 2
    curated &= (change.before or change.latest).context == change.latest.context
    return curated, abs(change.score_change) * math.log(_size(change))


def _size(change: ClassChange) -> int:
    return max(result.members for result in (change.before, change.after) if result)


def _lead(diff: Diff, change: ClassChange) -> str:
    successor = f" → {describe(diff, change.successor)}" if change.successor else ""
    return f"{describe(diff, change.iri)}{successor}: {scores(change)}"


def cause(diff: Diff, change: ClassChange) -> list[str]:
    if change.kind is Change.OTHER_CONTEXT:
        return [new_context(diff, change)]
    if change.kind in (Change.NO_LONGER_SCORED, Change.NEWLY_SCORED):
        grew = change.kind is Change.NEWLY_SCORED
        return [line for line, _ in movement(diff, change, gains=grew)]
    return []


def _explained(diff: Diff, changes: Sequence[ClassChange], top: int) -> list[Item]:
    """One story for each edit: relatives that moved with the same members are told once."""
    stories: list[tuple[set[str], list[ClassChange]]] = []
    for change in sorted(changes, key=_importance, reverse=True):
        turnover = change.turnover
        moved = {*turnover.gained, *turnover.lost, *turnover.arrived, *turnover.departed}
        for members, group in stories:
            if len(moved & members) > len(moved | members) / 2:
                group.append(change)
                break
        else:
            if len(stories) < top:
                stories.append((moved, [change]))
    items: list[Item] = []
    for _, (first, *alike) in stories:
        details = [*reasons(diff, first), *rule_edits(diff, first)]
        if alike:
            more = f" and {len(alike) - 1:,} more" * (len(alike) > 1)
            details.append(f"likewise: {describe(diff, alike[0].iri)}{more}")
        items.append((_lead(diff, first), details))
    untold = len(changes) - sum(len(group) for _, group in stories)
    return with_remainder(items, len(items) + untold)


def _only_in(result: ClassResult | None, other: ClassResult | None) -> list[tuple[int, Expression]]:
    assert result and other
    shared = {canonical(clause.tree) for clause in other.clauses}
    return [(c.new_members, c.tree) for c in result.clauses if canonical(c.tree) not in shared]


def _rule_weight(change: ClassChange) -> int:
    """How many members rest on clauses that came or went."""
    edits = _only_in(change.before, change.after) + _only_in(change.after, change.before)
    return sum(members for members, _ in edits)


def rule_edits(diff: Diff, change: ClassChange) -> list[str]:
    edits = []
    for verb, results, clauses in (
        ("drops", diff.old, _only_in(change.before, change.after)),
        ("adds", diff.new, _only_in(change.after, change.before)),
    ):
        if clauses:
            more = f" (+{len(clauses) - 1:,} more)" * (len(clauses) > 1)
            text = shortened(manchester(clauses[0][1], results.names), _CLAUSE_WIDTH)
            edits.append(f"rule {verb}: {text}{more}")
    return edits
