"""What was read from each input, and what was skipped or remapped."""

from typing import Literal

from msgspec import Struct

from ontoloki.base.wording import printable

NoticeKind = Literal["skipped", "remapped", "bounded", "info", "warning"]


class Notice(Struct, frozen=True, kw_only=True):
    """Something done to the input that the user should know, such as rows left out."""

    kind: NoticeKind
    message: str
    """With a count, a plural noun phrase: "annotations to unknown terms"."""
    count: int | None = None
    examples: tuple[str, ...] = ()
    rule: str | None = None
    uses: dict[str, int] = {}
    """If it is about classes that should not be used: the gate's rule, and how often each is."""

    def __hash__(self) -> int:
        return hash((self.kind, self.message, self.count))

    @property
    def text(self) -> str:
        """The message with its count. A plural cannot follow 1, so 1 follows the plural."""
        if self.count is None:
            return self.message
        return f"{self.message}: 1" if self.count == 1 else f"{self.count:,} {self.message}"

    def __str__(self) -> str:
        kind = "Note" if self.kind == "info" else self.kind.capitalize()
        shown = self.examples[: 5 if self.kind == "warning" else 1]
        some = "" if len(shown) == (len(self.uses) or self.count) else "such as "
        example = f" ({some}{'; '.join(shown)})" if shown else ""
        return printable(f"{kind}: {self.text}{example}")


class ColumnType(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How the values of one property were read from a table."""

    datatype: str
    """The local name in XSD: integer, double, date, dateTime, boolean or string."""
    convention: int | None = None
    """0 for a decimal point or the day first, 1 for a comma or the month; None if none showed."""
    unit: str = ""


class InputFile(Struct, frozen=True, kw_only=True):
    """One input. Its name has no folder, so that results do not depend on where it lay."""

    name: str
    format: str
    sha256: str
    read: dict[str, int]
    """Counts by plural noun: ``{"triples": 1296}``."""
    notices: tuple[Notice, ...] = ()
    version: str | None = None
    """The release that the file declares: owl:versionInfo, data-version or a date."""
    columns: dict[str, ColumnType] = {}
    """For a table, by property: so that new rows can be read in the same way."""
