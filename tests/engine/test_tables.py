"""The cache, with a small stand-in for a table."""

from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from multiprocessing import get_context

import numpy as np
import pytest

from icmref.support import progress
from icmref.support.cache import Stored

TRUE = np.arange(1_000_000, dtype="<u4").reshape(-1, 4)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ICMREF_CACHE", str(tmp_path / "cache"))


def table(make=TRUE.copy):
    return Stored("small", sha256(TRUE.tobytes()).hexdigest(), TRUE.shape, make, 1)


def never():
    raise AssertionError("it was built again")


def is_right(_=None):
    return (table().counts() == TRUE).all()


def test_a_table_is_built_once():
    assert (table().at_hand(), is_right(), table().at_hand()) == (False, True, True)
    assert (table(never).counts() == TRUE).all()


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data + b"x", lambda data: b"\1" + data[1:]])
def test_a_damaged_file_is_rebuilt_and_replaced(damage):
    table().counts()
    table().path.write_bytes(damage(TRUE.tobytes()))
    assert is_right()
    assert table().path.read_bytes() == TRUE.tobytes()


def test_an_interrupted_build_leaves_nothing(monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", interrupt)
        with pytest.raises(KeyboardInterrupt):
            table().counts()
    assert list(table().path.parent.iterdir()) == []
    assert is_right()


def test_a_wrong_build_is_never_used_or_kept():
    with pytest.raises(ArithmeticError, match="digest"):
        table(lambda: TRUE + 1).counts()
    assert not table().at_hand()


def test_a_cache_that_cannot_be_written_still_gives_the_answer(tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    said = []
    with progress.heard_by(progress.Listener(remark=said.append)):
        assert is_right()
    assert "set ICMREF_CACHE" in said[0]


def test_two_processes_at_once():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert all(pool.map(is_right, range(4)))
    assert list(table().path.parent.iterdir()) == [table().path]
