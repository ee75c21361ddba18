"""From the corpus's questions to the bytes of the golden files. The engine has no part in it."""

from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from icmref.conformance.golden import corpus, inexact, layout
from icmref.conformance.golden.comparison import COMPARISON
from icmref.conformance.golden.corpus.case import Case
from icmref.conformance.golden.flags import FLAGS
from icmref.conformance.golden.reading import read_cases
from icmref.formats import files
from icmref.protocol.messages import Result
from icmref.protocol.operation import Operation
from icmref.protocol.registry import operation_named
from icmref.support.errors import InputError, UnsupportedError

# Enough to give any double correctly rounded.
_TWENTY_DIGITS = Context(prec=20)
# The fields of a case that are computed from the others.
_GENERATED_KEYS = ("result", "decimal", "rejected")


def _decimal(value: Any) -> Any:
    """The same shape, with each number as a decimal string."""
    if value is None:
        return None
    if isinstance(value, list):
        return [_decimal(item) for item in value]
    if isinstance(value, dict):
        return {key: _decimal(item) for key, item in value.items()}
    exact = Fraction(value)
    quotient = _TWENTY_DIGITS.divide(Decimal(exact.numerator), Decimal(exact.denominator))
    return f"{quotient.normalize(_TWENTY_DIGITS):f}"


def decimals(operation: Operation[Any], result: Result) -> Result:
    """A result's values to 20 significant digits, as a case's `decimal` holds them."""
    return {key: _decimal(values) for key, values in result.items() if key in operation.decimal_keys()}


def _answered(question: Case) -> Case:
    """The case with the reference's answer, or with its refusal."""
    case = {key: value for key, value in question.items() if key not in _GENERATED_KEYS}
    operation = operation_named(case["op"])
    try:
        if "digits" in case:
            result = operation.golden_result_to_digits(case["input"], case["digits"])
        else:
            result = operation.golden_result(case["input"])
    except UnsupportedError:  # The input may be valid, so it must not be recorded as one to refuse.
        raise
    except InputError as error:
        return case | {"rejected": str(error)}
    return case | {"result": result, "decimal": decimals(operation, result)}


def _generator(questions: Sequence[Case]) -> str:
    """The code that computes a file's answers: the reference, unless an operation in it names another."""
    for question in questions:
        generator = operation_named(question["op"]).generator
        if generator != Operation.generator:
            return generator
    return Operation.generator


def render(questions: Sequence[Case]) -> bytes:
    """The file that holds these cases, with answers computed afresh."""
    header = {"format": layout.CASES_FORMAT, "version": layout.VERSION, "generator": _generator(questions)}
    return layout.document(header, "cases", [_answered(question) for question in questions])


def _inexact_files(kind: inexact.Kind, afresh: bool) -> dict[str, bytes]:
    """Each file of this kind by name, with the shipped answers wherever they stand."""
    contents = {}
    for name, questions in kind.files.items():
        path = layout.locate() / name
        shipped = read_cases(path) if path.is_file() else []
        contents[name] = kind.render(list(questions()), shipped, afresh)
    return contents


def _entries(contents: Mapping[str, bytes]) -> list[dict[str, str]]:
    """The files as the manifest lists them."""
    return [{"name": name, "sha256": layout.digest(data)} for name, data in contents.items()]


def generate(resample: bool = True) -> dict[str, bytes]:
    """Every file of the corpus by name, computed afresh.

    The schema is copied. So are the answers of sampled and bounded cases, without `resample`.
    """
    contents = {name: render(questions) for name, questions in corpus.questions().items()}
    contents[layout.SCHEMA] = files.read_bytes(layout.locate() / layout.SCHEMA)
    exact_entries = _entries(contents)
    header = {"format": layout.MANIFEST_FORMAT, "version": layout.VERSION, "flags": FLAGS, "comparison": COMPARISON}
    for kind in inexact.KINDS:
        of_kind = _inexact_files(kind, resample)
        header[kind.key] = _entries(of_kind)
        contents |= of_kind
    return contents | {layout.MANIFEST: layout.document(header, "files", exact_entries)}
