"""`ontoloki.toml`: inputs, settings, thresholds and exceptions, so that CI needs no arguments."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.guard import CONFIG_NAME, will_read
from ontoloki.base.settings import Settings
from ontoloki.base.wording import suggestion
from ontoloki.gate.rules import RULES, failing_level

_Given = TypeVar("_Given")


class Threshold(Struct, frozen=True, kw_only=True, rename={"class_": "class"}):
    """The least score of a class, or the least mean score of a branch or of the ontology."""

    min_score: Annotated[float, Meta(ge=-1, le=1)]
    class_: str | None = None
    branch: str | None = None

    def __post_init__(self) -> None:
        if self.class_ is not None and self.branch is not None:
            raise ValueError("a threshold is for a class or for a branch, not for both")


class Exemption(Struct, frozen=True, kw_only=True, rename={"class_": "class"}):
    """A finding that the project has looked at and accepts."""

    rule: str
    reason: str
    class_: str | None = None
    instance: str | None = None

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise ValueError(f"no rule named {self.rule!r}{suggestion(self.rule, RULES)}")
        if not self.reason.strip():
            raise ValueError("an exception needs a reason")


class CheckOptions(Struct, frozen=True, kw_only=True):
    baseline: Path | None = None
    fail_on: str = "ERROR"
    profile: Path | None = None


class Config(Struct, frozen=True, kw_only=True):
    """A project's file. Paths in it start from its folder, and are already joined to that."""

    inputs: tuple[Path, ...] = ()
    catalog: Path | None = None
    evidence: Path | None = None
    decisions: Path | None = None
    out: Path | None = None
    settings: dict[str, Any] = {}
    """Valid options for `Settings.from_options`; only those that the file names."""
    check: CheckOptions = CheckOptions()
    thresholds: tuple[Threshold, ...] = ()
    exceptions: tuple[Exemption, ...] = ()

    def results(self, given: _Given | None) -> _Given | Path:
        """The results that a verb was given, or else the project's."""
        if not (found := given or self.out):
            raise SettingsError(f"name a results.json or its folder, or set `out` in {CONFIG_NAME}")
        return found


_KEYS = {
    table: struct.__struct_encode_fields__
    for table, struct in (
        ("", Config),
        ("settings", Settings),
        ("check", CheckOptions),
        ("thresholds", Threshold),
        ("exceptions", Exemption),
    )
}
_HEADINGS = {
    "": "at the top, before any table",
    "settings": "under [settings]",
    "check": "under [check]",
    "thresholds": "under [[thresholds]]",
    "exceptions": "under [[exceptions]]",
}


def read_config(path: StrPath | None = None) -> Config:
    """The named file, or else `ontoloki.toml` in the working folder, or else an empty one."""
    if path is None and not Path(CONFIG_NAME).exists():
        return Config()
    file = Path(CONFIG_NAME if path is None else path)
    text = read_text(file)

    def located(kind: type, value: object) -> Path:
        if not isinstance(value, str):
            raise TypeError("Expected a path in quotes")
        return file.parent / value

    try:
        document = tomllib.loads(text)
        _refuse_unknown_keys(document, text, file)
        if isinstance(document.get("inputs"), str):
            document["inputs"] = [document["inputs"]]
        config = msgspec.convert(document, Config, dec_hook=located)
        Settings.from_options(**config.settings)
        failing_level(config.check.fail_on)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, SettingsError) as error:
        raise InputError(str(error).replace("`$.", "`"), file) from None
    slim = config.settings.get("slim")
    if slim and (file.parent / slim).is_file():
        # Otherwise it names a subset.
        config.settings["slim"] = str(file.parent / slim)
    return config


def read_text(file: Path) -> str:
    will_read(file)
    try:
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or str(error), file) from error
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text", file) from None


def _refuse_unknown_keys(document: dict[str, Any], text: str, file: Path) -> None:
    for table, known in _KEYS.items():
        content = document.get(table) if table else document
        for entry in content if isinstance(content, list) else [content]:
            for key in entry if isinstance(entry, dict) else ():
                if key not in known:
                    message = f"unknown key {key!r}{_advice(key, table)}"
                    raise InputError(message, file, _line_of(key, text))


def _advice(key: str, table: str) -> str:
    # Options as the command line spells them, and keys in the wrong table, are the likely slips.
    spelt = key.lower().replace("-", "_")
    home = next((other for other in (table, *_KEYS) if spelt in _KEYS[other]), table)
    if home == table or (spelt == "class" and table == "settings"):
        return suggestion(spelt, _KEYS[table])
    return f"; {spelt!r} belongs {_HEADINGS[home]}"


def _line_of(key: str, text: str) -> int | None:
    found = re.search(rf"^[ \t\[]*{re.escape(key)}\s*[=\]]", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else None
