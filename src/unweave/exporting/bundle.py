"""The source of the functions that exported code calls, with all that they need, so that it stands alone."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

_HOMES = [f"unweave.exporting.parsel_{part}" for part in ("text", "places", "aside", "rows", "json", "values", "fit")]
_HOMES += ["unweave.values.converters", "unweave.values.booleans", "unweave.page.payloads", "unweave.page.replies"]
_HOMES += ["unweave.wrapper.template"]
_STAND_INS = "unweave.exporting.stand_ins"
_STOOD_IN_FOR = ("Match", "Page", "Stored", "compile_pattern", "find", "month_numbers", "rfind", "unescape")
_UNUSED_METHOD = re.compile(r"\n\n    def (?:describe|__post_init__)\(.*(?:\n+        .*)+")
"""They serve only to explain a rule, and to check a wrapper's file."""


class PastedCode:
    def __init__(self, names: Iterable[str]) -> None:
        self._imports: dict[str, set[str]] = {}
        self._definitions: dict[tuple[str, int], str] = {}
        self._owners: dict[str, str] = {}
        for name in sorted(names):
            self._add(next(home for home in _HOMES if name in _module(home)[1]), name)

    def imports(self) -> str:
        lines = [
            f"from {module} import {', '.join(sorted(names))}" if names else f"import {module}"
            for module, names in self._imports.items()
        ]
        return "\n".join(sorted(lines, key=lambda line: (line.startswith("from"), line)))

    def definitions(self) -> list[str]:
        """Each after those that it needs."""
        return list(filter(None, self._definitions.values()))

    def _add(self, module: str, name: str) -> None:
        source, statements = _module(module)
        statement = statements.get(name)
        if isinstance(statement, ast.Import):
            self._imports[name] = set()
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            if statement.module.startswith(("unweave.", "stringzilla")):
                self._add(_STAND_INS if name in _STOOD_IN_FOR else statement.module, name)
            else:
                self._imports.setdefault(statement.module, set()).add(name)
        elif statement is not None and (key := (module, statement.lineno)) not in self._definitions:
            self._definitions[key] = ""  # marks it as begun, for functions that call themselves
            for needed in _global_names(statement):
                self._add(module, needed)
            del self._definitions[key]
            start = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
            self._definitions[key] = self._set_apart(module, "\n".join(source[start - 1 : statement.end_lineno]))

    def _set_apart(self, module: str, code: str) -> str:
        """Two modules may each have a private constant of one name. The later one gets its module's name too."""

        def spelled(name: re.Match[str]) -> str:
            is_own = isinstance(_module(module)[1].get(name[0]), ast.Assign)
            is_taken = is_own and self._owners.setdefault(name[0], module) != module
            return f"{name[0]}_{module.rpartition('.')[2].upper()}" if is_taken else name[0]

        return re.sub(r"\b_[A-Z_]+\b", spelled, code)


@cache
def _module(name: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """A module's lines, and its top-level statements by the names that they bind."""
    package, _, last = name.rpartition(".")
    source = _UNUSED_METHOD.sub("", files(package).joinpath(f"{last}.py").read_text("utf-8"))
    return source.split("\n"), {bound: statement for statement in ast.parse(source).body for bound in _bound(statement)}


def _bound(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name
    if isinstance(statement, ast.AnnAssign):
        yield ast.unparse(statement.target)
    for target in statement.targets if isinstance(statement, ast.Assign) else ():
        yield ast.unparse(target)


def _global_names(statement: ast.stmt) -> list[str]:
    nodes = list(ast.walk(statement))
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return sorted({node.id for node in nodes if isinstance(node, ast.Name)} - local)
