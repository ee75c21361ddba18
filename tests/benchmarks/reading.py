"""Reading is linear in the rows."""

from icmref.formats import reading
from tests.benchmarks.harness import cost, seconds

FORMS = {"CSV": ("player,chips,prize\n", 'Ada {0},"{1:,}",$5.50\n'), "a pasted list": ("", "Ada {0} – {1:,}\n")}


def rows():
    for name, (header, row) in FORMS.items():
        texts = [header + "".join(row.format(n, 7919 * n) for n in range(1, size + 1)) for size in (10_000, 100_000)]
        few, many = (seconds(lambda text=text: reading.parse(text), repeats=3) for text in texts)
        yield cost(f"100,000 rows of {name}", many, "10,000 rows", few, 12)
