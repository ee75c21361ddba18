"""Small changes to the source, and how to put one into a running process.

mutmut leaves decorated functions and constants alone, and a fresh process for each mutant would spend its time loading
numba and the tables. So a mutant replaces one function's code, or one constant, in a fork of a warm process.
"""

import ast
import copy
import gc
import sys
from collections import Counter
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import FunctionType

SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult, ast.Mod: ast.Mult,
    ast.Pow: ast.Mult, ast.LShift: ast.RShift, ast.RShift: ast.LShift, ast.BitAnd: ast.BitOr, ast.And: ast.Or,
    ast.Or: ast.And, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
}  # fmt: skip
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any"}
# Calls and keywords that only report progress, size a cache or assert a length.
IGNORED = {"advance", "progress", "lru_cache", "dataclass", "strict"}


class NotAppliedError(Exception):
    """The mutant could not be put in, which says nothing about the tests."""


@dataclass(frozen=True)
class Mutant:
    name: str  # It quotes its line and does not number it, so it outlasts edits elsewhere in the file.
    path: str
    lines: range
    unit: ast.AST  # The outermost function or the assignment, as changed.
    owner: str | None  # The name in the module that the unit is, or is part of.
    first_line: int


def _changes(node):
    """Each is a function that changes a copy of the node in place, or returns its replacement."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in SWAPS:
        yield lambda new: setattr(new, "op", SWAPS[type(new.op)]())
    elif isinstance(node, ast.Compare):
        for at in range(len(node.ops)):
            yield lambda new, at=at: new.ops.__setitem__(at, SWAPS[type(new.ops[at])]())
    elif isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant):
        yield lambda new: new.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        value = node.value
        yield lambda new: ast.Constant(
            not value if type(value) is bool else value + 1 if type(value) is int else 2 * value or 1.0
        )
    elif isinstance(node, ast.Call):
        for key in ("id", "attr"):
            if (name := getattr(node.func, key, None)) in NAMES:
                yield lambda new, key=key, name=name: setattr(new.func, key, NAMES[name])
        if getattr(node.func, "id", None) == "abs":
            yield lambda new: new.args[0]
    elif isinstance(node, ast.Raise | ast.Continue):
        yield lambda new: ast.Pass()


def _walk(node, route=()):
    """Each node that runs, with the fields and positions that lead to it."""
    called = getattr(node, "func", None)
    if {getattr(called, "attr", None), getattr(called, "id", None), getattr(node, "arg", None)} & IGNORED:
        return
    yield node, route
    for field, value in ast.iter_fields(node):
        for at, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns", "decorator_list", "exc"):
                yield from _walk(child, (*route, (field, at)))


def _changed(unit, route, change):
    parent = node = unit = copy.deepcopy(unit)
    for field, at in route:
        parent, node = node, getattr(node, field) if at is None else getattr(node, field)[at]
    new = change(node) or node
    if at is None:
        setattr(parent, field, new)
    else:
        getattr(parent, field)[at] = new
    return ast.fix_missing_locations(unit), new


def _defined_name(statement):
    """The one name that a statement of a module defines, if there is one."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _is_constant(statement):
    """Whether it assigns a value that may be made afresh. A stored table may not: it would be loaded again."""
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    return is_assignment and _defined_name(statement) is not None and "Stored(" not in ast.unparse(statement)


def _units(statement):
    """The parts of a module's statement that can be replaced in a running process, each with its name."""
    if isinstance(statement, ast.ClassDef):
        return [(each.name, each) for each in statement.body if isinstance(each, ast.FunctionDef)]
    if isinstance(statement, ast.FunctionDef):
        return [(statement.name, statement)]
    if lambdas := [each for each in ast.walk(statement) if isinstance(each, ast.Lambda)]:
        return [("lambda", each) for each in lambdas]
    return [(_defined_name(statement), statement)] if _is_constant(statement) else []


def mutants(path):
    """Every mutant of one file. Where a function has the same change twice, the later ones are numbered."""
    source = path.read_text(encoding="utf-8")
    source_lines = source.splitlines()
    seen = Counter()
    for statement in ast.parse(source).body:
        for title, unit in _units(statement):
            first_line = min(each.lineno for each in (unit, *getattr(unit, "decorator_list", ())))
            for node, route in _walk(unit):
                for change in _changes(node):
                    changed, new = _changed(unit, route, change)
                    name = f"{path.as_posix()} {title}: {ast.unparse(node)[:70]} -> {ast.unparse(new)[:70]}"
                    seen[name] += 1
                    if seen[name] > 1:
                        name += f" #{seen[name]}"
                    yield Mutant(
                        name=f"{name} in `{source_lines[node.lineno - 1].strip()}`",
                        path=str(path.resolve()),
                        lines=range(node.lineno, node.end_lineno + 1),
                        unit=changed,
                        owner=None if isinstance(unit, ast.Lambda) else _defined_name(statement),
                        first_line=first_line,
                    )


def _our_modules():
    return [module for name, module in sys.modules.items() if name.startswith(("icmref", "fem", "tests"))]


def _evaluated(home, expression):
    return eval(compile(ast.Expression(expression), home.__file__, "eval"), vars(home))


def _replace_defaults(home, old, new):
    for function in FUNCTIONS:
        if function.__module__ == home.__name__ and function.__defaults__:
            function.__defaults__ = tuple(new if each is old else each for each in function.__defaults__)
    for record in filter(is_dataclass, vars(home).values()):
        for field in fields(record):
            if field.default is old:
                field.default = new


def _assign(home, statement):
    """Give a constant this statement's value, in its own module and in those that import it."""
    name = _defined_name(statement)
    old = vars(home)[name]
    new = _evaluated(home, statement.value)
    for module in _our_modules():
        if vars(module).get(name) is old:
            setattr(module, name, new)
    # Equal numbers and words may be one object, so only other values can be told apart as a default.
    if not isinstance(old, int | float | str):
        _replace_defaults(home, old, new)


def _replace_code(home, mutant):
    """Change the function itself, so that decorators and importers run the mutant too."""
    if isinstance(mutant.unit, ast.Lambda):
        new = _evaluated(home, mutant.unit)
    else:
        mutant.unit.decorator_list = []
        scope = dict(vars(home))
        exec(compile(ast.Module([mutant.unit], []), mutant.path, "exec"), scope)
        new = scope[mutant.unit.name]
    wanted = (mutant.path, mutant.first_line, new.__name__)
    (function,) = (
        each
        for each in FUNCTIONS
        if (each.__code__.co_filename, each.__code__.co_firstlineno, each.__code__.co_name) == wanted
    )
    function.__code__ = new.__code__
    function.__defaults__ = new.__defaults__
    function.__kwdefaults__ = new.__kwdefaults__


def _derived_constants(home, owner):
    """The assignments of the module that depend on this name, directly or through others, in order."""
    statements = ast.parse(Path(home.__file__).read_text(encoding="utf-8")).body
    affected = {owner}
    while True:
        users = [each for each in statements if not affected.isdisjoint(_names_read(each))]
        names = affected | {_defined_name(each) for each in users}
        if names == affected:
            return [each for each in users if _is_constant(each) and _defined_name(each) != owner]
        affected = names


def _names_read(statement):
    return {each.id for each in ast.walk(statement) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}


def _empty_caches(module):
    for value in vars(module).values():
        if hasattr(value, "cache_clear") and value.__module__ == module.__name__:
            value.cache_clear()


def apply(mutant):
    """Put the mutant into this process. Any error but NotAppliedError is one that its import would raise too."""
    home = next(module for module in _our_modules() if getattr(module, "__file__", None) == mutant.path)
    if isinstance(mutant.unit, ast.FunctionDef | ast.Lambda):
        try:
            _replace_code(home, mutant)
        except (NameError, ValueError) as error:
            raise NotAppliedError(mutant.name) from error
    else:
        _assign(home, mutant.unit)
    # What was worked out before the mutant went in would hide it.
    _empty_caches(home)
    if home.__name__ == "icmref.reference.ranking":
        _empty_caches(import_module("icmref.reference.boards"))
    for statement in _derived_constants(home, mutant.owner):
        _assign(home, statement)


FUNCTIONS = []


def find_functions():
    """Call this once everything is imported."""
    FUNCTIONS[:] = [
        each for each in gc.get_objects() if type(each) is FunctionType and "<locals>" not in each.__qualname__
    ]
