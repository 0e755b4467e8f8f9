"""Say in plain words why an axiom is proposed. Each reason reads on from the class's name."""

from collections.abc import Iterator, Mapping, Sequence

from ontoloki.base.names import Names
from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.proposals.arrays import Tally
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.mentions import ANALOGY, EXACT, LABEL
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.results.records import ClassResult, Pattern
from ontoloki.text.stems import telling_words

_PLACES = {
    LABEL: "mentions {} in its name",
    EXACT: "mentions {} in a synonym",
    ANALOGY: "is named much like {}",
}
_IN_TEXT = "mentions {} in its text definition"


class Reasons:
    def __init__(
        self,
        stock: Stock,
        wording: Wording,
        leads: Leads,
        names: Names,
        rules: Mapping[str, ClassResult],
    ) -> None:
        self._stock, self._wording, self._leads, self._rules = stock, wording, leads, rules
        self._names = names
        self.text = ManchesterWriter(names).text

    def for_definition(
        self, rows: Sequence[int], pattern: Pattern | None, rest: int
    ) -> Iterator[str]:
        leads, owner = self._leads, int(self._leads.key[rows[0]]) // self._stock.span
        label, followers = (pattern.label, len(pattern.defined)) if pattern else ("", 0)
        if follows := label and followers > 1:
            yield f'is named "{label}", like {counted(followers, "class")} defined in this way'
        for row in rows:
            if not follows:
                yield from self.for_restriction(row)
            if leads.is_stated[row]:
                yield f"is stated to have {self._restriction(row)}"
            if leads.is_shared[row]:
                rule = self._rules[self._stock.taxonomy.iris[owner]]
                marked = f"{self._restriction(row)} marks them (score {rule.score:.2f})"
                yield f"has {counted(rule.members, 'subclass')}, and {marked}"
        if rest:
            yield f'has "{self._words(owner, rest)}" in its name, which this leaves unsaid'

    def for_restriction(self, row: int) -> Iterator[str]:
        leads = self._leads
        owner, restriction = divmod(int(leads.key[row]), self._stock.span)
        if (mention := leads.mention[row]) >= 0:
            filler = self._names.describe(self._stock.named(restriction % self._stock.size).iri)
            says = _PLACES.get(self._wording.mentions.place[mention], _IN_TEXT).format(filler)
            like = _like(leads.framed, row, "worded alike") or _like(leads.kindred, row, "nearby")
            yield says + (like and f", and {like} such a restriction")
        elif like := _like(leads.worded, row, "so named"):
            words = self._words(owner, int(leads.word[row]))
            yield f'has "{words}" in its name, and {like} {self._restriction(row)}'
        elif leads.is_implied[row]:
            yield f"has {self._restriction(row)} through a parent"
        if like := _like(leads.siblings, row, "below its parent"):
            yield f"is like its siblings: {like} {self._restriction(row)}"

    def _restriction(self, row: int) -> str:
        return self.text(self._stock.expression(int(self._leads.key[row])))

    def _words(self, owner: int, mask: int) -> str:
        chunks = self._wording.label_texts[owner].split()
        words = [word for chunk in chunks for word in telling_words(chunk)]
        return " ".join(word for place, word in enumerate(words) if mask >> place & 1)


def _like(tally: Tally, row: int, which: str) -> str:
    """The count of like cases, up to its verb, if it speaks for the proposal."""
    wins, trials = int(tally.wins[row]), int(tally.trials[row])
    if not wins or 4 * wins < trials:
        return ""
    if trials == 1:
        return f"the one other class {which} has"
    return f"{wins:,} of the {trials:,} other classes {which} {'has' if wins == 1 else 'have'}"
