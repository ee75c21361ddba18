"""Sphinx's settings for the site: sphinx-build --fail-on-warning docs docs/_build

The pages are plain Markdown that reads on GitHub too. Only index.md and api.md hold directives.
"""

import re

from sphinx.util import logging

import icmref
from icmref import engine, reference, ruin, verify
from icmref.conformance import testing

project = "icmref"
author = "The icmref contributors"
release = icmref.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]

# Headings get the anchors that GitHub gives them, and a link to a missing one is a warning.
myst_heading_anchors = 4

# Quotes and dashes stay as typed, since readers copy them into commands.
smartquotes = False

# A docstring's `name` is code, as it is in Markdown.
default_role = "code"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
# The annotations name private aliases, which would tell a reader less than the docstrings do.
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

# autodoc lists only what a module already holds, and these load some of their names on first use.
for module in (icmref, reference, ruin, verify):
    vars(module).update({name: getattr(module, name) for name in module.__all__})

html_theme = "furo"
html_title = f"icmref {release}"
html_show_copyright = False
html_copy_source = False

_SCRIPT_LINK = re.compile(r"^Script: \[.*\]\((?P<path>gallery/\w+\.py)\)$", re.MULTILINE)


def _show_scripts(app, page, source):
    """On the site, the gallery's link to a script is followed by the script."""
    source[0] = _SCRIPT_LINK.sub(r"\g<0>\n\n```{literalinclude} \g<path>\n```", source[0])


def _require_every_public_name(app, environment):
    """Warn of a public name that the API reference lacks, as it does one without a docstring."""
    documented = environment.domains["py"].objects
    for module in (icmref, engine, reference, ruin, verify, testing):
        for name in module.__all__:
            if f"{module.__name__}.{name}" not in documented:
                logging.getLogger(__name__).warning("%s.%s is not in the API reference", module.__name__, name)


def setup(app):
    app.connect("env-check-consistency", _require_every_public_name)
    app.connect("source-read", _show_scripts)
