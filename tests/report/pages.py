"""Reading what a report shows: the rows of a terminal's table, and a page in a browser."""

import html
import json
import re
import shutil
import subprocess

import pytest

needs_a_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

# For a test's script: the texts of the rows that a table shows.
_ROWS = """
const rowsOf = (id) => [...document.getElementById(id).rows]
  .filter((row) => row.offsetHeight)
  .map((row) => [...row.cells].filter((cell) => cell.offsetWidth).map((cell) => cell.textContent));
"""


def table_after(printed, header):
    """The cells of each row beneath the first line that holds `header`, up to a blank line."""
    lines = printed[printed.index(header) :].split("\n\n")[0].splitlines()[1:]
    return [re.split(r" {2,}", line.strip()) for line in lines if "  " in line.strip()]


def in_a_browser(page, script):
    """What this body of a function returns when it runs in the page, in a window 1366 px wide."""
    probed = page.with_name("probed.html")
    probe = f"<script>{_ROWS}document.title = JSON.stringify((() => {{{script}}})());</script>"
    probed.write_text(page.read_text(encoding="utf-8") + probe, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", f"--user-data-dir={page.parent}", "--window-size=1366,768", "--dump-dom"]
    run = subprocess.run(["chromium", *flags, probed.as_uri()], capture_output=True, text=True, timeout=120, check=True)
    return json.loads(html.unescape(re.search(r"<title>(.*?)</title>", run.stdout)[1]))
