"""The wrapper file: JSON with a format version, and no code."""

from importlib import import_module
from typing import Any

import msgspec

from unweave import limits
from unweave.errors import InputError
from unweave.wrapper.field import Field, Stored
from unweave.wrapper.template import Template

FORMAT = 1
_INDENT, _WIDTH = b"  ", 110

# Imported when a file has them, so that a wrapper pays only for the kinds that it uses.
RULE_KINDS = {
    "select": ("select", "Select"),
    "union": ("select", "Union"),
    "json": ("jsonpath", "Json"),
    "rows": ("rows", "Rows"),
    "commented": ("commented", "Commented"),
    "flag": ("wordless", "Flag"),
    "count": ("wordless", "Count"),
    "joined": ("joined", "Joined"),
    "delimiters": ("delimiters", "Delimiters"),
    "conditions": ("conditions", "Conditions"),
    "forest": ("forest", "Forest"),
}


class WrapperFile(Stored, frozen=True):
    format: int
    fields: tuple[Field, ...]
    templates: tuple[Template, ...] = ()
    about: dict[str, str] = {}

    def __post_init__(self) -> None:
        _check_names(self.fields)


def _check_names(fields: tuple[Field, ...]) -> None:
    names = [field.name for field in fields]
    if not names or not all(names):
        raise ValueError("it needs at least one field, and each field needs a name")
    if len(set(names)) < len(names):
        raise ValueError(f"two fields have the same name, among {', '.join(names)}")
    for field in fields:
        if field.columns:
            _check_names(field.columns)


def encode(content: WrapperFile) -> bytes:
    """Made for a diff: what is short stays on one line, and so does a profile, which changes at every learning."""
    return _written(msgspec.to_builtins(content), 0, is_open=True) + b"\n"


def _written(value: Any, depth: int, is_open: bool = False) -> bytes:
    line = msgspec.json.format(msgspec.json.encode(value), indent=0)
    if not isinstance(value, (dict, list, tuple)) or not value:
        return line
    is_short = len(line) + len(_INDENT) * depth <= _WIDTH and not is_open
    if is_short or (not isinstance(value, dict) and not any(isinstance(item, (dict, str)) for item in value)):
        return line
    if isinstance(value, dict):
        parts = [msgspec.json.encode(key) + b": " + _member(key, item, depth + 1) for key, item in value.items()]
    else:
        parts = [_written(item, depth + 1, is_open) for item in value]
    inner = b",".join(b"\n" + _INDENT * (depth + 1) + part for part in parts)
    return line[:1] + inner + b"\n" + _INDENT * depth + line[-1:]


def _member(key: str, value: Any, depth: int) -> bytes:
    if key == "profile" and isinstance(value, dict):
        return msgspec.json.format(msgspec.json.encode(value), indent=0)
    return _written(value, depth, is_open=key == "fields")


def decode(data: bytes, name: str) -> WrapperFile:
    if len(data) > limits.WRAPPER_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {limits.WRAPPER_BYTES // limits.MEGABYTE} MB for a wrapper.",
            "Give the file that `unweave learn -o` wrote.",
        )
    try:
        raw = msgspec.json.decode(data.decode("utf-8-sig"))
        version = raw.get("format") if isinstance(raw, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(f"{name} has format {version}, and this unweave reads up to {FORMAT}. Upgrade unweave.")
        if version != FORMAT:
            raise ValueError('it has no "format" number')
        return _converted(raw)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not a valid wrapper: {error}. Correct it.", "Or give a file that `unweave learn -o` wrote."
        ) from None


def _converted(raw: dict[str, Any]) -> WrapperFile:
    try:
        return msgspec.convert(raw, WrapperFile, dec_hook=_rule)
    except ValueError:
        for field in raw["fields"] if isinstance(raw.get("fields"), list) else ():
            _name_fault(field)
        raise


def _name_fault(field: Any) -> None:
    """Raise a field's fault with its name, and with its column's if it is in one's rules."""
    if not isinstance(field, dict) or not isinstance(name := field.get("name"), str):
        return
    rules = field["rules"] if isinstance(field.get("rules"), list) else []
    for cells in (rule.get("cells") for rule in rules if isinstance(rule, dict) and rule.get("kind") == "rows"):
        for column, its_rules in cells.items() if isinstance(cells, dict) else ():
            _name_fault({"name": f"{name}.{column}", "rules": its_rules})
    try:
        msgspec.convert(field, Field, dec_hook=_rule)
    except ValueError as error:
        raise ValueError(f"in the field {name}, {error}") from None


def _rule(_: type, raw: Any) -> Any:
    kind = raw.get("kind") if isinstance(raw, dict) else None
    if not isinstance(kind, str) or kind not in RULE_KINDS:
        raise ValueError(f'a rule needs a "kind", one of {", ".join(RULE_KINDS)}')
    module, name = RULE_KINDS[kind]
    if kind == "select":
        raw = _reading_xpath_end(raw)
    return msgspec.convert(raw, getattr(import_module(f"unweave.wrapper.{module}"), name), dec_hook=_rule)


def _reading_xpath_end(rule: dict[str, Any]) -> dict[str, Any]:
    """An XPath that was written by hand may end in `text()` or an attribute, which is what the rule is then to read."""
    match rule.get("find"):
        case [*steps, {"go": "xpath", "xpath": str(xpath)} as last] if xpath.endswith("text()") or "@" in xpath:
            from unweave.wrapper.selectors import from_xpath

            read = msgspec.to_builtins(from_xpath(xpath))
            how = {key: read[key] for key in ("attribute", "skip") if key in read}
            return how | rule | {"find": [*steps, last | read["find"][0]]}
    return rule
