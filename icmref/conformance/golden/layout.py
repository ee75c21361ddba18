"""Where the golden files are, and how each is laid out."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from icmref.formats import exact_json

VERSION = 1
CASES_FORMAT = "icmref-golden"
SAMPLED_FORMAT = "icmref-golden-sampled"
BOUNDED_FORMAT = "icmref-golden-bounded"
MANIFEST_FORMAT = "icmref-golden-manifest"
MANIFEST = "manifest.json"
SCHEMA = "schema.json"
# The manifest lists these apart from its `files`, whose readers may take every value for exact.
SAMPLED_FILES = "sampled_files"
BOUNDED_FILES = "bounded_files"


def locate() -> Path:
    """The folder of the shipped corpus: that of the checkout, when the package runs from one."""
    package = Path(__file__).resolve().parents[2]
    installed = package / "_golden"
    return installed if installed.is_dir() else package.parent / "golden"


def digest(data: bytes) -> str:
    """A file's hash, as the manifest lists it."""
    return sha256(data).hexdigest()


def document(header: Mapping[str, Any], key: str, items: Sequence[Any]) -> bytes:
    """An object with the header's fields and then a list under `key`: ASCII, in a fixed order, and one item a line."""
    opening = exact_json.dumps(header).removesuffix("}")
    lines = ",\n".join(map(exact_json.dumps, items))
    return f'{opening}, "{key}": [\n{lines}\n]}}\n'.encode("ascii")
