"""OBO flat files, as the triples that the OWL release would have.

Axiom annotations and editors' bookkeeping are left out. A file is read in three steps, since
the prefixes and Typedefs that give its names their IRIs may stand in any other input.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import OBO, OWL, SUBCLASS_OF, TYPE, XSD, Literal, Term
from ontoloki.read.collector import Collector, Tally, plain_literal
from ontoloki.read.curies import escaped
from ontoloki.read.obo import tags as obo
from ontoloki.read.owl.axioms import MalformedError, Ontology
from ontoloki.read.owl.functional import read_document
from ontoloki.read.owl.tokens import Tokens
from ontoloki.read.streams import lines

_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"\s*(\S*)')
_QUALIFIER = re.compile(r'(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^",}\s]*))')
_TRAILER = re.compile(r"\s(?:\{[^\s={}]+=[^{]*\}\s*(?:!|$)|!)")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}
_NOUNS = {"term": "terms", "typedef": "relations", "instance": "instances"}
_SOME = OWL + "someValuesFrom"
_RELATED = obo.SYNONYMS["RELATED"]
_RELATIONAL = {"relationship", "intersection_of", "union_of", "property_value"}

Clause = tuple[str, str, int]
"""Tag, value and line."""


class Stanza(NamedTuple):
    kind: str
    id: str
    clauses: list[Clause]


@dataclass
class Relations:
    """What the headers and Typedefs of all files say."""

    xrefs: dict[str, str] = field(default_factory=dict)
    metadata: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    prefixes: dict[str, str] = field(default_factory=dict)
    """The user's, and those of `idspace` lines. No other syntax can rename an OBO term."""


class OboFile:
    def __init__(self, path: Path, into: Collector, tally: Tally) -> None:
        self._path, self._into, self._tally = path, into, tally
        self._unfinished_line: int | None = None
        self._stanzas = self._split()
        self._header = defaultdict(list)
        for tag, value, _ in next(self._stanzas).clauses:
            self._header[tag].append(value)
            if tag == "owl-axioms":
                self._read_owl(_unescape(value))
        pairs = (value.split()[:2] for value in self._header["idspace"])
        self.idspaces = {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
        into.declare(self.idspaces.items())
        name = self._setting("ontology") or "TEMP"
        self._stem = f"{name}#" if "://" in name else f"{OBO}{name}#"
        ontology = name if "://" in name else f"{OBO}{name}.owl"
        into.add(ontology, TYPE, OWL + "Ontology")
        for target in self._header["import"]:
            into.add(ontology, OWL + "imports", _plain(target))
        for annotation in obo.ANNOTATION_PROPERTIES:
            into.add(annotation, TYPE, OWL + "AnnotationProperty")
        tally.version = self._setting("data-version") or self._setting("date")
        self._default_namespace = self._setting("default-namespace")
        self._waiting: list[Stanza] = []

    def read_stanzas(self, relations: Relations) -> None:
        """Read all but the clauses that name a relation."""
        self._relations = relations
        self._names = Names({}, relations.prefixes | self.idspaces)
        self._iris = Memo(self._iri)
        counts: Counter[str] = Counter()
        defined, start = [], len(self._into.triples)
        for stanza in self._stanzas:
            if stanza.kind not in _NOUNS:
                self._tally.note("skipped", "stanzas of unknown kinds", stanza.kind)
                continue
            counts[_NOUNS[stanza.kind]] += 1
            if stanza.kind == "typedef":
                self._announce(stanza)
                self._waiting.append(stanza)
                continue
            subject = self._iris[stanza.id]
            defined.append(stanza.id)
            kind = "Class" if stanza.kind == "term" else "NamedIndividual"
            self._into.add(subject, TYPE, OWL + kind)
            if rest := self._describe(subject, stanza.clauses, obo.CLASS_LINKS):
                self._waiting.append(Stanza(stanza.kind, stanza.id, rest))
        self._tally.read |= dict(sorted(counts.items()))
        self._into.end_document(start)
        for space in {name.partition(":")[0] for name in defined} - self._names.prefixes.keys():
            self._into.prefixes.pop(space, None)
        if not self._header["import"]:
            self._check_parents(defined, start)

    def read_relations(self) -> None:
        self._iris = Memo(self._iri)
        for stanza in self._waiting:
            if stanza.kind == "typedef":
                self._typedef(stanza)
            else:
                self._relate(stanza)
        self._waiting.clear()

    def _check_parents(self, defined: list[str], start: int) -> None:
        """The format has no end mark, so missing terms are all that shows a file cut short."""
        numbers, rows = self._into.numbers, self._into.rows(start)
        parents = set(rows[rows[:, 1] == numbers.get(SUBCLASS_OF, -1), 2].tolist())
        spaces = {name.partition(":")[0] for name in defined}
        own = (name for name in self._iris.keys() - defined if name.partition(":")[0] in spaces)
        missing = sorted(name for name in own if numbers.get(self._iris[name]) in parents)
        if missing and self._unfinished_line:
            reason = (
                f"the file stops in mid-line and lacks the term {missing[0]}; it looks truncated"
            )
            raise self._error(reason, self._unfinished_line)
        self._tally.note(
            "info", "parents that the file does not define", *missing, count=len(missing)
        )

    def _read_owl(self, text: str) -> None:
        """The axioms that OBO has no tag for, which editors keep in the header."""
        tokens = Tokens(self._path, text, self._into)
        try:
            read_document(tokens, Ontology(self._into, self._tally))
        except MalformedError as error:
            self._tally.note("skipped", "owl-axioms lines, from a fault in them on", str(error))

    def _setting(self, tag: str) -> str | None:
        return _plain(self._header[tag][0]) if self._header[tag] else None

    def _split(self) -> Iterator[Stanza]:
        kind, name, start = "header", "header", 0
        clauses: list[Clause] = []
        tags: Memo[str, str] = Memo(lambda tag: tag.strip().lower())
        for number, line in enumerate(lines(self._path), 1):
            if not (line := line.strip()) or line[0] == "!":
                continue
            if line[0] == "[" and "]" in line:
                yield self._stanza(kind, name, clauses, start)
                kind, name, start, clauses = line[1 : line.index("]")].lower(), "", number, []
                continue
            tag, colon, value = line.partition(":")
            if not colon:
                raise self._error(f"expected 'tag: value', found {line[:60]!r}", number)
            if (tag := tags[tag]) != "id":
                clauses.append((tag, value.lstrip(), number))
            elif name:
                raise self._error("an id with no [Term] line of its own above it", number)
            else:
                name = self._words(value, 1, number)[0]
        self._unfinished_line = number if line else None
        yield self._stanza(kind, name, clauses, start)

    def _stanza(self, kind: str, name: str, clauses: list[Clause], line: int) -> Stanza:
        if not name and kind in _NOUNS:
            raise self._error("the stanza has no id", line)
        return Stanza(kind, name, clauses)

    def _describe(self, subject: str, clauses: list[Clause], links: dict[str, str]) -> list[Clause]:
        """Add the clauses that name no relation, and return the others."""
        numbers, add, rest = self._into.numbers, self._into.triples.fromlist, []
        number, namespace = numbers[subject], self._default_namespace
        term: Term
        for tag, value, line in clauses:
            if tag == "synonym":
                text, scope = self._quoted(value, line)
                predicate, term = obo.SYNONYMS.get(scope, _RELATED), plain_literal(text)
            elif tag in obo.TEXTS:
                predicate, term = obo.TEXTS[tag], plain_literal(_plain(value))
                if tag == "namespace":
                    namespace = None
            elif tag in links:
                if _is_general(value):
                    rest.append((tag, value, line))
                    continue
                predicate, term = links[tag], self._iris[self._words(value, 1, line)[0]]
            elif tag == "def":
                predicate, term = obo.DEFINITION, plain_literal(self._quoted(value, line)[0])
            elif tag in obo.BOOKKEEPING:
                continue
            elif tag == "xref":
                predicate, term = obo.XREF, plain_literal(_plain(value.partition(' "')[0]))
            elif tag == "subset":
                predicate, term = obo.SUBSET, self._iris[self._words(value, 1, line)[0]]
            elif tag not in obo.FLAGS:
                rest.append((tag, value, line))
                continue
            elif self._is_true(value, line):
                predicate, term = obo.FLAGS[tag]
            else:
                continue
            add([number, numbers[predicate], numbers[term]])
        if namespace:
            self._into.add(subject, obo.NAMESPACE, Literal(namespace))
        return rest

    def _announce(self, typedef: Stanza) -> None:
        self._relations.declared.add(typedef.id)
        xrefs = []
        for tag, value, line in typedef.clauses:
            if tag == "xref":
                xrefs += self._words(value, 1, line)
            elif tag == "is_metadata_tag" and self._is_true(value, line):
                self._relations.metadata.add(typedef.id)
        if (xrefs := [xref for xref in xrefs if ":" in xref]) and ":" not in typedef.id:
            best = min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:")))
            self._relations.xrefs.setdefault(typedef.id, self._names.expand(best))

    def _typedef(self, typedef: Stanza) -> None:
        add, subject = self._into.add, self._iris[typedef.id]
        metadata = typedef.id in self._relations.metadata
        add(subject, TYPE, OWL + ("AnnotationProperty" if metadata else "ObjectProperty"))
        if ":" not in typedef.id and not subject.startswith(self._stem):
            add(subject, obo.SHORTHAND, Literal(typedef.id))
        for tag, value, line in self._describe(subject, typedef.clauses, obo.PROPERTY_LINKS):
            if tag == "transitive_over":
                steps = [typedef.id, *self._words(value, 1, line)]
            elif tag in ("holds_over_chain", "equivalent_to_chain"):
                steps = self._words(value, 2, line)
            else:
                if tag not in _RELATIONAL:
                    self._tally.note("skipped", "lines with unknown tags", tag)
                continue
            chain = self._into.chain([self._iris[step] for step in steps])
            add(subject, OWL + "propertyChainAxiom", chain)

    def _relate(self, stanza: Stanza) -> None:
        add, subject = self._into.add, self._iris[stanza.id]
        operands: dict[str, list[str]] = {"intersectionOf": [], "unionOf": []}
        for tag, value, line in stanza.clauses:
            if tag == "relationship":
                relation, filler = self._words(value, 2, line)
                if stanza.kind == "instance" or relation in self._relations.metadata:
                    add(subject, self._iris[relation], self._iris[filler])
                else:
                    add(self._narrowed(subject, value), SUBCLASS_OF, self._expression(value, line))
            elif tag in obo.CLASS_LINKS:
                other = self._iris[self._words(value, 1, line)[0]]
                add(self._narrowed(subject, value), obo.CLASS_LINKS[tag], other)
            elif tag == "intersection_of":
                operands["intersectionOf"].append(self._expression(value, line))
            elif tag == "union_of":
                operands["unionOf"].append(self._expression(value, line))
            elif tag == "property_value":
                self._property_value(stanza, value, line)
            else:
                self._tally.note("skipped", "lines with unknown tags", tag)
        for operator, parts in operands.items():
            if len(parts) > 1:
                add(subject, OWL + "equivalentClass", self._into.combination(operator, parts))
            elif parts:
                self._tally.note("skipped", "logical definitions with only one part", stanza.id)

    def _property_value(self, stanza: Stanza, value: str, line: int) -> None:
        name = self._words(value, 2, line)[0]
        relation, value = self._iris[name.rstrip(":")], value[len(name) :].lstrip()
        if stanza.kind == "term" and name not in self._relations.declared:
            self._into.add(relation, TYPE, OWL + "AnnotationProperty")
        if value.startswith('"'):
            text, datatype = self._quoted(value, line)
        else:
            text, datatype, *_ = [*_plain(value).split(), ""]
            if ":" not in datatype:
                self._into.add(self._iris[stanza.id], relation, self._iris[text])
                return
        literal = Literal(text, self._iris[datatype]) if ":" in datatype else Literal(text)
        self._into.add(self._iris[stanza.id], relation, literal)

    def _expression(self, value: str, line: int) -> str:
        relation, *fillers = map(self._iris.__getitem__, self._words(value, 1, line, most=2))
        if not fillers:
            return relation
        if "{" not in value:
            return self._into.restriction(relation, (_SOME, fillers[0]))
        qualifiers, filler = _qualifiers(value), fillers[0]
        shapes: list[tuple] = [
            (
                (predicate, Literal(qualifiers[name], XSD + "nonNegativeInteger")),
                (OWL + "onClass", filler),
            )
            for name, predicate in obo.CARDINALITIES.items()
            if name in qualifiers
        ]
        if qualifiers.get("all_only") == "true":
            shapes.append(((OWL + "allValuesFrom", filler),))
        if not shapes or qualifiers.get("all_some") == "true":
            shapes.append(((_SOME, filler),))
        parts = [self._into.restriction(relation, *shape) for shape in shapes]
        return parts[0] if len(parts) == 1 else self._into.combination("intersectionOf", parts)

    def _narrowed(self, subject: str, value: str) -> str:
        """The term, or as much of it as a clause with a `gci_relation` is about."""
        if not _is_general(value):
            return subject
        qualifiers = _qualifiers(value)
        filler = self._iris[qualifiers.get("gci_filler", "owl:Thing")]
        condition = self._into.restriction(self._iris[qualifiers["gci_relation"]], (_SOME, filler))
        return self._into.combination("intersectionOf", [subject, condition])

    def _iri(self, name: str) -> str:
        if ":" in name:
            prefix, _, local = (name := _unescape(name)).partition(":")
            iri = self._names.expand(name)
            # The OWL release sets off an identifier that has an underscore of its own.
            if (
                "_" in local
                and iri == f"{OBO}{prefix}_{local}"
                and prefix not in self._names.prefixes
            ):
                iri = f"{OBO}{prefix}#_{local}"
            return escaped(iri)
        known = self._relations.xrefs.get(name) or obo.STANDARD_RELATIONS.get(name)
        return known or escaped(self._stem + name)

    def _words(self, value: str, least: int, line: int, most: int | None = None) -> list[str]:
        words = value.partition("!")[0].partition("{")[0].split()
        if len(words) < least:
            wanted = "an identifier" if least == 1 else "a relation and its value"
            raise self._error(f"expected {wanted}, found {value[:60]!r}", line)
        return words[: most or least]

    def _quoted(self, value: str, line: int) -> tuple[str, str]:
        """The text in quotes, and the word after it."""
        if match := _QUOTED.match(value):
            return _unescape(match[1]), match[2]
        if line == self._unfinished_line and value.startswith('"'):
            raise self._error("the file stops inside quotation marks; it looks truncated", line)
        self._tally.note("info", "texts that lack quotation marks, kept whole", f"line {line}")
        return _plain(value).strip('"'), ""

    def _is_true(self, value: str, line: int) -> bool:
        word = self._words(value, 1, line)[0].lower()
        if word not in ("true", "false"):
            raise self._error(f"expected true or false, found {word!r}", line)
        return word == "true"

    def _error(self, reason: str, line: int) -> InputError:
        return InputError(f"not valid OBO: {reason}", self._path, line)


def _plain(value: str) -> str:
    if ("!" in value or "{" in value) and (trailer := _TRAILER.search(value)):
        value = value[: trailer.start()].rstrip()
    return _unescape(value)


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text)


def _is_general(value: str) -> bool:
    return "{" in value and "gci_relation" in _qualifiers(value)


def _qualifiers(value: str) -> dict[str, str]:
    before, _, rest = value.partition("{")
    found = () if "!" in before else _QUALIFIER.findall(rest.rpartition("}")[0])
    return {name: quoted or bare for name, quoted, bare in found}
