"""Changing a wrapper's fields by hand. Each function returns a new wrapper.

A column is named by its path, as `"rows.price"` or `("rows", "price")`, or by its own name if nothing else has it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.page.page import Page
from unweave.page.responses import each_page
from unweave.wrapper.field import Field, Rule, check_name
from unweave.wrapper.wrapper import Wrapper

Name = str | Sequence[str]
Fields = tuple[Field, ...]
Renaming = dict[str, str]
"""The fields of one level that stay, in their new order: each old name with its new one."""


def rename(wrapper: Wrapper, name: Name, new_name: str) -> Wrapper:
    *table, old = _path(wrapper, name)
    new_name = new_name.strip()
    try:
        check_name(new_name)
    except ValueError as error:
        raise InputError(f"{error}.") from None
    names = _names_in(wrapper, table)
    if new_name != old and new_name in names:
        raise InputError(f"There is already a field {new_name!r}. Rename or drop that one first.")
    return _edited(wrapper, table, {each: new_name if each == old else each for each in names})


def drop(wrapper: Wrapper, *names: Name) -> Wrapper:
    for *table, gone in sorted({_path(wrapper, name) for name in names}, key=lambda path: (-len(path), path)):
        kept = {each: each for each in _names_in(wrapper, table) if each != gone}
        if not kept:
            remedy = f"Drop {'.'.join(table)} itself instead." if table else "Keep at least one."
            raise InputError(f"Dropping {gone!r} would leave {'.'.join(table) or 'the wrapper'} no field. {remedy}")
        wrapper = _edited(wrapper, table, kept)
    return wrapper


def reorder(wrapper: Wrapper, names: Sequence[Name]) -> Wrapper:
    """Put these fields first, in this order, each at its own level. The others follow as they were."""
    paths = [_path(wrapper, name) for name in names]
    for table in dict.fromkeys(path[:-1] for path in paths):
        first = [path[-1] for path in paths if path[:-1] == table]
        wrapper = _edited(wrapper, table, {each: each for each in [*first, *_names_in(wrapper, table)]})
    return wrapper


def set_rule(wrapper: Wrapper, name: Name, selector: str) -> Wrapper:
    """Read a field by CSS or XPath as Scrapy has them, or in JSON and XML by a path. A new name adds a field.

    A column's selector starts from its row. A table's own selects the rows. Setting a column makes a field a table.
    """
    from unweave.wrapper.by_hand import with_selector

    path = _path_or_new(wrapper, name)
    try:
        check_name(path[-1])
        fields = with_selector(wrapper.fields, path, selector, wrapper.kind != "html")
    except ValueError as error:
        raise InputError(f"{'.'.join(path)} cannot be set to {selector!r}: {str(error).rstrip('.')}.") from None
    # A rule by hand was never tried on windows, and may match on any page.
    templates = (
        replace(
            template,
            telling=tuple(name for name in template.telling if (name,) != path),
            windows=False,
        )
        for template in wrapper.templates
    )
    return Wrapper(fields, templates, wrapper.about)


def set_type(wrapper: Wrapper, name: Name, type: str, pages: Iterable[Any] = ()) -> Wrapper:
    """Give a field a type as `learn` takes them; or "list" for all of its values, or "single" for the first.

    The pages show its format, such as the decimal mark. Without them, a text with two meanings does not convert.
    """
    from unweave.learning.converting import add_conversions, declared_types
    from unweave.learning.rewriting import with_each_rule
    from unweave.wrapper.by_hand import reading_as

    path = _path(wrapper, name)
    dotted = ".".join(path)
    if _names_in(wrapper, path):
        raise InputError(f"{dotted} has rows, which have no type. Give one to a column, as in {dotted}.price=money.")
    if type in ("list", "single"):
        return _changed(wrapper, path, lambda field: replace(field, many=type == "list", profile=None))
    try:
        types = declared_types({dotted: type}, wrapper.fields)
    except InputError as error:
        raise InputError(f"{dotted}: {error}") from None
    wrapper = _changed(wrapper, path, lambda field: replace(field, convert=None, profile=None))
    shown = list(each_page(pages)) or [Page("<p>")]

    def typed(field: Field) -> Field:
        return add_conversions(with_each_rule(field, path, partial(reading_as, type)), [], shown, types)[0]

    return _changed(wrapper, path[:1], typed)


def require(wrapper: Wrapper, *names: Name) -> Wrapper:
    """Drop each row that has no value in one of these columns."""
    for path in (_path(wrapper, name) for name in names):
        if len(path) == 1:
            columns = ", ".join(".".join(path) for path in _paths(wrapper.fields) if path[1:])
            remedy = f"Choose one of {columns}." if columns else "This wrapper has no rows."
            raise InputError(f"{path[0]} is not a column, and only rows are dropped. {remedy}")
        wrapper = _changed(wrapper, path, lambda field: replace(field, required=True))
    return wrapper


def _changed(wrapper: Wrapper, path: FieldPath, change: Callable[[Field], Field]) -> Wrapper:
    def within(fields: Fields, path: FieldPath) -> Fields:
        return _change(
            fields, path[0], lambda f: replace(f, columns=within(f.columns, path[1:])) if path[1:] else change(f)
        )

    return Wrapper(within(wrapper.fields, path), wrapper.templates, wrapper.about)


def _path_or_new(wrapper: Wrapper, name: Name) -> FieldPath:
    if not isinstance(name, str):
        return tuple(name)
    if any(name in (".".join(path), path[-1]) for path in _paths(wrapper.fields)):
        return _path(wrapper, name)
    table, dot, column = name.rpartition(".")
    return (*_path(wrapper, table), column) if dot else (name,)


def _paths(fields: Fields, table: FieldPath = ()) -> Iterator[FieldPath]:
    for field in fields:
        yield (*table, field.name)
        yield from _paths(field.columns, (*table, field.name))


def _path(wrapper: Wrapper, name: Name) -> FieldPath:
    paths = list(_paths(wrapper.fields))
    if isinstance(name, str):
        found = [path for path in paths if ".".join(path) == name] or [path for path in paths if path[-1] == name]
    else:
        found = [path for path in paths if path == tuple(name)]
    if len(found) == 1:
        return found[0]
    asked = name if isinstance(name, str) else ".".join(name)
    choices = ", ".join(".".join(path) for path in found or paths)
    problem = "several fields" if found else "no field"
    raise InputError(f"The wrapper has {problem} named {asked!r}. Choose one of {choices}.")


def _names_in(wrapper: Wrapper, table: Sequence[str]) -> list[str]:
    return [path[-1] for path in _paths(wrapper.fields) if path[:-1] == tuple(table)]


def _edited(wrapper: Wrapper, table: Sequence[str], renaming: Renaming) -> Wrapper:
    fields = _edit_fields(wrapper.fields, table, renaming)
    if table:
        fields = _change(fields, table[0], lambda f: replace(f, rules=_edit_rules(f.rules, table[1:], renaming)))
        return Wrapper(fields, wrapper.templates, wrapper.about)
    templates = (
        replace(
            template,
            telling=tuple(renaming[old] for old in template.telling if old in renaming),
        )
        for template in wrapper.templates
    )
    return Wrapper(fields, templates, wrapper.about)


def _change(fields: Fields, name: str, change: Callable[[Field], Field]) -> Fields:
    return tuple(change(field) if field.name == name else field for field in fields)


def _edit_fields(fields: Fields, table: Sequence[str], renaming: Renaming) -> Fields:
    if table:
        return _change(fields, table[0], lambda f: replace(f, columns=_edit_fields(f.columns, table[1:], renaming)))
    by_name = {field.name: field for field in fields}
    return tuple(_renamed(by_name[old], new) for old, new in renaming.items())


def _renamed(field: Field, name: str) -> Field:
    if name == field.name:
        return field
    return replace(field, name=name, about=field.about | {"named": "user"} if "named" in field.about else field.about)


def _edit_rules(rules: Sequence[Rule], table: Sequence[str], renaming: Renaming) -> tuple[Rule, ...]:
    return tuple(_edit_rule(rule, table, renaming) for rule in rules)


def _edit_rule(rule: Any, table: Sequence[str], renaming: Renaming) -> Any:
    if hasattr(rule, "rules"):
        return replace(rule, rules=_edit_rules(rule.rules, table, renaming))
    if not hasattr(rule, "cells"):
        return rule
    if table:
        inner = rule.cells.get(table[0], ())
        edit = _edit_rules if isinstance(inner, tuple) else _edit_rule
        return replace(rule, cells=rule.cells | {table[0]: edit(inner, table[1:], renaming)})
    changes: dict[str, Any] = {"cells": {renaming[old]: cell for old, cell in rule.cells.items() if old in renaming}}
    if hasattr(rule, "needs"):
        # Without one of the columns that told a row, the others alone would lose rows.
        changes["needs"] = tuple(map(renaming.get, rule.needs)) if renaming.keys() >= set(rule.needs) else ()
    return replace(rule, **changes)
