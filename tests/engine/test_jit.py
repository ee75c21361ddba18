"""Stored machine code only saves time: a kernel runs whatever has become of it."""

import errno

import pytest

import fem.jit
import icmref.engine.jit


def doubled(number):
    return 2 * number


@pytest.fixture(params=[icmref.engine.jit.kernel(), fem.jit.kernel], ids=["engine", "fem"])
def fresh_kernel(request, tmp_path, monkeypatch):
    """Makes the kernel anew, as another process would, with its cache in `tmp_path`."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    return lambda: request.param(doubled)


@pytest.mark.parametrize("share_left", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"], ids=["index", "code"])
def test_a_damaged_file_is_compiled_again_and_mended(fresh_kernel, tmp_path, pattern, share_left):
    fresh_kernel()(1)
    (path,) = tmp_path.rglob(pattern)
    stored = path.read_bytes()
    path.write_bytes(stored[: int(share_left * len(stored))])

    assert fresh_kernel()(21) == 42
    later = fresh_kernel()
    assert later(4) == 8
    assert later.stats.cache_hits.total() == 1


def test_a_full_disk_leaves_no_index_that_points_to_other_code(fresh_kernel, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    fresh_kernel()(1)
    (index,) = tmp_path.rglob("*.nbi")
    index.unlink()  # The code for whole numbers stays, under the name that the next code is given.
    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile._save_data", full_disk)
    assert fresh_kernel()(0.75) == 1.5
    assert fresh_kernel()(0.75) == 1.5
