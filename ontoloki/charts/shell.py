"""The frame of every page: styles, scripts and data, all inside one file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets"


def render(template: Path, **values: Any) -> Markup:
    """Fill a template, in which every value is escaped."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return Markup(environment.from_string(template.read_text("utf-8")).render(values))


def document(title: str, body: Markup, data: object, assets: Sequence[Path]) -> str:
    """A whole page, whose body must have a button `#theme`. Its scripts find `data` as `DATA`."""
    files = [ASSETS / "base.css", _HERE / "echarts" / "echarts.common.min.js"]
    files += [*(ASSETS / f"{name}.js" for name in ("base", "theme", "address", "lists")), *assets]
    return str(
        render(
            ASSETS / "shell.html",
            title=title,
            body=body,
            # Without "<", no label can close the element that holds the data.
            data=Markup(msgspec.json.encode(data).replace(b"<", rb"\u003c").decode()),
            styles=[Markup(file.read_text("utf-8")) for file in files if file.suffix == ".css"],
            scripts=[Markup(file.read_text("utf-8")) for file in files if file.suffix == ".js"],
        )
    )
