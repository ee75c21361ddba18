"""The golden files whose answers are sampled, or bounded in doubles.

Their last digits depend on the platform's maths library. So a stored answer stays for as long as fresh ones confirm it,
and the file keeps its bytes.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from icmref.conformance.golden import bounded, corpus, layout, sampled
from icmref.conformance.golden.corpus.case import Case
from icmref.protocol.messages import Result
from icmref.support.progress import tracked


class Kind(NamedTuple):
    """One kind of such files. `key` is where the manifest lists them, and `files` makes each one's questions."""

    key: str
    format: str
    generator: str
    files: Mapping[str, Callable[[], Iterable[Case]]]
    fresh_result: Callable[[Case], Result]
    confirms: Callable[[Result, object], bool]

    def render(self, questions: Sequence[Case], stored: Sequence[Case], afresh: bool = True) -> bytes:
        """The file of these cases. Each keeps its `stored` result, unless it has none or a fresh one refutes that."""
        stored_results = {case["id"]: case.get("result") for case in stored}
        cases = []
        for question in tracked("Answering golden cases", questions):
            result = stored_results.get(question["id"])
            if afresh or result is None:
                fresh = self.fresh_result(question)
                if not self.confirms(fresh, result):
                    result = fresh
            cases.append(question | {"result": result})
        header = {"format": self.format, "version": layout.VERSION, "generator": self.generator}
        return layout.document(header, "cases", cases)


SAMPLED = Kind(
    layout.SAMPLED_FILES, layout.SAMPLED_FORMAT, "fem", corpus.SAMPLED_FILES, sampled.fresh_result, sampled.confirms
)
BOUNDED = Kind(
    layout.BOUNDED_FILES,
    layout.BOUNDED_FORMAT,
    "reference",
    corpus.BOUNDED_FILES,
    bounded.fresh_result,
    bounded.confirms,
)
KINDS = (SAMPLED, BOUNDED)
