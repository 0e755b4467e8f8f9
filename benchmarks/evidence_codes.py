"""Print the table of `ontoloki/read/annotations/evidence.py` from a release of ECO.

python -m benchmarks.evidence_codes eco.obo
"""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

AUTOMATIC_ASSERTION = 203
"""ECO gives this term no code, though it is what makes evidence IEA."""


def numbers_by_code(obo: str) -> dict[str, list[int]]:
    """A term that is given several codes has the last."""
    numbers = defaultdict(list, IEA=[AUTOMATIC_ASSERTION])
    for stanza in obo.split("\n[Term]\n"):
        term = re.match(r"id: ECO:(\d{7})", stanza)
        codes = re.findall(r'^property_value: ECO:9000002 "(\w+)"', stanza, re.MULTILINE)
        if term and codes:
            numbers[codes[-1]].append(int(term[1]))
    return numbers


def ranges(numbers: list[int]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def table(obo: str) -> str:
    lines = (" ".join([code, *ranges(own)]) for code, own in sorted(numbers_by_code(obo).items()))
    return "\n".join(
        textwrap.fill(line, 96, subsequent_indent="    ", break_on_hyphens=False) for line in lines
    )


if __name__ == "__main__":
    print(table(Path(sys.argv[1]).read_text(encoding="utf-8")))
