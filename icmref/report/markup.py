"""What the HTML pages share: text made safe, data for a script, and the filling of a template."""

import json
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

# A range has no spaces, so a line may break after its commas. It may not break after the comma of 4,000.
_COMMA_IN_RANGE = re.compile(
    r"""
    ,
    (?=
        [^ ]{2}     # two ranks,
        [so+,:-]    # and what follows them in a range, where a number has a third digit
    )
    """,
    re.VERBOSE,
)


def paragraphs(lines: Sequence[str]) -> str:
    """The markup for these lines of plain text."""
    marked_up = []
    for line in lines:
        breakable = _COMMA_IN_RANGE.sub(",<wbr>", escape(line))
        marked_up.append(f"<p>{breakable}</p>")
    return "".join(marked_up)


def _embedded_json(data: object) -> str:
    """A script's data, without any `<`, since `</script>` inside a string would end the element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _resource(name: str) -> str:
    return files("icmref.report").joinpath(name).read_text(encoding="utf-8")


def filled(template: str, title: str, data: object, **markup: str) -> bytes:
    """The page from the template with this name. `title` is plain text, and `data` is for its script."""
    page = Template(_resource(template)).substitute(
        markup,
        title=escape(title),
        data=_embedded_json(data),
        shared_style=_resource("shared.css"),
        shared_script=_resource("shared.js"),
    )
    return page.encode()
