"""All that the results say about one instance or class."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ontoloki.base.names import LOCAL, Names, Resolver
from ontoloki.base.outline import Item, Terminal, with_remainder
from ontoloki.base.wording import counted
from ontoloki.report.wording import Claim, chance_text, grounds, score_text, sentence
from ontoloki.results.brief import brief_rule
from ontoloki.results.details import DETAILS_NAME, Details, short_name
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Proposal, Suspect

TOP = 15


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation:
    """Printing it gives what the command prints. Other things go by label and CURIE."""

    results: Results
    iri: str
    name: str
    is_instance: bool
    result: ClassResult | None
    """If it is a class in scope."""
    classes: dict[str, str]
    """The classes directly above it, each with its evidence codes or "inferred", if any."""
    suspects: tuple[Suspect, ...]
    proposals: tuple[Proposal, ...]
    texts: tuple[tuple[str, str], ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    mentions: tuple[tuple[str, str], ...] = ()
    """The subject and the predicate of each fact that leads to it."""
    neighbours: tuple[tuple[str, float], ...] = ()
    lacking: str = ""
    """Why it has no texts, facts or neighbours to show, if that is not for want of them."""

    def __repr__(self) -> str:
        return f"<Explanation of {self.name}>"

    def __str__(self) -> str:
        return self.text()

    def text(self, top: int = TOP) -> str:
        out = Terminal()
        out.text(self.name)
        if not self.iri.startswith((LOCAL, "_:")):
            out.text(self.iri)
        for heading, entries in _sections(self):
            if items := list(entries):
                out.heading(heading)
                out.items(with_remainder(items[:top], len(items)))
        if self.lacking:
            out.heading(self.lacking)
        return str(out)


def explanation_of(name: str, results: Results, details: Details | None) -> Explanation:
    names = _names_of(results, details)
    known = {*results.instances, *results.by_iri, *results.parents, *results.children}
    among = known.union(names.labels).difference(results.obsolete)
    resolver = Resolver(names, among, "class or instance", results.obsolete)
    meant = resolver.find(name) or [i for i in _by_synonym(name, details, names) if i in among]
    iri = resolver.one_of(meant, name)
    at = results.instances.index(iri) if iri in results.instances else None
    above = [c for c, members in results.asserted.items() if at in members]
    found = Explanation(
        results=results,
        iri=iri,
        name=names.describe(iri),
        is_instance=at is not None,
        result=results.by_iri.get(iri),
        classes=dict.fromkeys(map(names.describe, above or results.parents.get(iri, ())), ""),
        suspects=tuple(
            s for s in results.suspects if iri in (s.instance, s.class_, s.rule_of, s.better_class)
        ),
        proposals=tuple(proposal for proposal in results.proposals if proposal.class_ == iri),
    )
    if details is None:
        lacking = f"Its facts and texts are in {DETAILS_NAME}, which is not beside these results."
        return replace(found, lacking=lacking)
    return _with_details(found, details, names)


def _by_synonym(name: str, details: Details | None, names: Names) -> list[str]:
    if details is None:
        return []
    strings, wanted = details.strings, name.strip().casefold()
    terms = {
        term
        for term, kind, text in details.texts
        if strings[kind].endswith("synonym") and strings[text].casefold() == wanted
    }
    return sorted(_iri_of(details.curies[term], names) for term in terms)


def _iri_of(curie: str, names: Names) -> str:
    return curie[1:-1] if curie.startswith("<") else names.expand(curie)


def _names_of(results: Results, details: Details | None) -> Names:
    """The details also name things that no rule mentions."""
    if details is None:
        return results.names
    iris = (_iri_of(curie, results.names) for curie in details.curies)
    return Names(dict(zip(iris, details.labels, strict=True)) | results.labels, results.prefixes)


def _with_details(found: Explanation, details: Details, names: Names) -> Explanation:
    def named(term: int) -> str:
        return names.describe(_iri_of(details.curies[term], names))

    curie, strings = short_name(found.iri, names), details.strings
    term = details.curies.index(curie) if curie in details.curies else len(details.curies)
    is_left_out = details.left_out and term >= len(details.facts.counts)
    remarks = {named(c): strings[remark] for c, remark, _ in details.memberships.of(term)}
    return replace(
        found,
        classes=found.classes | remarks,
        texts=tuple((strings[kind], strings[text]) for kind, text in details.texts.of(term)),
        facts=tuple(
            (strings[verb], named(value) if value >= 0 else strings[~value])
            for verb, value in details.facts.of(term)
        ),
        mentions=tuple((named(s), strings[verb]) for s, verb, o in details.facts if o == term),
        neighbours=tuple((named(other), near / 100) for other, near in details.neighbours.of(term)),
        lacking="The input is so large that its facts were left out." if is_left_out else "",
    )


def _sections(found: Explanation) -> Iterator[tuple[str, Iterable[Item]]]:
    results, result = found.results, found.result
    claims: list[Claim] = [*found.suspects, *found.proposals]
    claims.sort(key=lambda claim: -claim.confidence)
    yield "Text", _grouped(found.texts)
    yield "Score", _score(found)
    yield "Likely", (_claim(c, results) for c in claims if c.confidence >= LIKELY)
    yield (
        "Leads, more often wrong than right",
        (_claim(claim, results) for claim in claims if claim.confidence < LIKELY),
    )
    if found.is_instance and not claims:
        yield "Suspects", _lines([_nothing_suspected(results)])
    above = _lines(f"{c}: {remark}" if remark else c for c, remark in found.classes.items())
    yield "Parents" if result else "Classes", above
    yield "Facts", _lines(f"{verb} {value}" for verb, value in found.facts)
    yield "Mentioned by", _lines(f"{subject} {verb} it" for subject, verb in found.mentions)
    describe = results.names.describe
    similar = [(describe(iri), score) for iri, score in result.similar] if result else []
    yield "Nearest", _lines(f"{score:.2f} {name}" for name, score in found.neighbours or similar)
    if result:
        for heading, positions in (
            ("Members that the rule misses", result.missed),
            ("Others that the rule matches", result.extra),
        ):
            yield heading, _lines(describe(results.instances[at]) for at in positions)
        yield "Members", _lines(sorted(map(describe, results.members_of(found.iri))))


def _nothing_suspected(results: Results) -> str:
    settings = results.settings
    is_limited = settings.root or settings.classes or settings.base_iris
    return "None among the classes that this run was limited to." if is_limited else "None."


def _lines(lines: Iterable[str]) -> Iterator[Item]:
    return ((line, ()) for line in lines)


def _grouped(texts: Iterable[tuple[str, str]]) -> Iterator[Item]:
    by_kind: dict[str, list[str]] = {}
    for kind, text in texts:
        by_kind.setdefault(kind, []).append(text)
    return _lines(f"{kind}: {'; '.join(each)}" for kind, each in by_kind.items())


def _claim(claim: Claim, results: Results) -> Item:
    lead = f"{chance_text(claim.confidence)} {sentence(claim, results)}"
    return lead, list(grounds(claim, results.names))


def _score(found: Explanation) -> Iterator[Item]:
    for empty in found.results.unsatisfiable:
        if empty.class_ == found.iri:
            through = empty.through and f"through {found.results.names.describe(empty.through)}"
            yield "It can have no instance", [through] if through else empty.why
    if (result := found.result) is None:
        return
    score = "not scored" if result.score is None else score_text(result.score)
    yield f"{score}: {result.verdict}, with {counted(result.members, 'member')}", ()
    if (tried := result.held_out) and result.rule:
        outcome = (
            f"on unseen instances it found {tried.members_matched:,} of {tried.members:,} members,"
            f" and matched {tried.others_matched:,} of {tried.others:,} others"
        )
        kind = "Rule" if result.verdict.has_pattern else "Unreliable rule"
        rule = f"{kind}: {brief_rule(result, found.results.names)}"
        yield ("No rule was found", ()) if result.rule == "Nothing" else (rule, [outcome])
    yield from _lines(caveat.message for caveat in result.caveats)
