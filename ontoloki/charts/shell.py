"""The frame of every page: styles, scripts and data, all inside one file."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from ontoloki.base.packing import gzipped

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets"
_SHARED = ("base", "theme", "address", "lists")

MOST_PLAIN_BYTES = 2_000_000
"""More data than this is compressed."""


def render(template: Path, **values: Any) -> Markup:
    """Fill a template, in which every value is escaped."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return Markup(environment.from_string(template.read_text("utf-8")).render(values))


def document(title: str, body: Markup, data: object, assets: Sequence[Path]) -> str:
    """A whole page, whose body must have a button `#theme`. Its scripts find `data` as `DATA`."""
    files = [ASSETS / "base.css", *(ASSETS / f"{name}.js" for name in _SHARED), *assets]
    encoded = msgspec.json.encode(data)
    is_large = len(encoded) > MOST_PLAIN_BYTES
    # Without "<", no label can close the element that holds the data.
    inert = b64encode(gzipped(encoded)) if is_large else encoded.replace(b"<", rb"\u003c")
    return str(
        render(
            ASSETS / "shell.html",
            title=title,
            body=body,
            form="gzip" if is_large else "json",
            data=Markup(inert.decode()),
            styles=[_verbatim(file) for file in files if file.suffix == ".css"],
            scripts=[_verbatim(file) for file in files if file.suffix == ".js"],
            charts=_verbatim(_HERE / "echarts" / "echarts.common.min.js"),
            start=_verbatim(ASSETS / "start.js"),
        )
    )


def _verbatim(file: Path) -> Markup:
    return Markup(file.read_text("utf-8"))
