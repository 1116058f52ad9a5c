import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DATA, command, sample

import spvmod
from spvmod import Manifest, passes
from spvmod.files import write_results


def test_two_threads_leave_a_module_with_its_own_manifest(tmp_path, monkeypatch):
    modules = [sample("kernels/saxpy"), sample("kernels/matmul")]
    for module in modules:
        module.apply(passes.CheckBounds())
    pauses, replace = iter([0.1, 0, 0, 0]), os.replace

    def slow_replace(*paths):
        """The first thread stalls between its two files, long enough for the other to write both."""
        replace(*paths)
        time.sleep(next(pauses))

    monkeypatch.setattr(os, "replace", slow_replace)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda module: module.save(tmp_path / "out.spv", validate=False), modules))
    (winner,) = [module for module in modules if module.to_bytes() == (tmp_path / "out.spv").read_bytes()]
    (manifest,) = tmp_path.glob("*.json")
    assert Manifest.load(manifest) == spvmod.Instrumenter(winner).manifest()


def test_a_read_only_file_is_not_replaced(tmp_path):
    path, original = tmp_path / "kept.spv", (DATA / "kernels/saxpy.spv").read_bytes()
    path.write_bytes(original)
    path.chmod(0o444)
    with pytest.raises(spvmod.FileError, match="read-only"):
        sample("kernels/matmul").save(path)
    result = command("rewrite", path, "-p", "strip", "-o", path)
    assert result.returncode and "read-only" in result.stderr
    assert path.read_bytes() == original and list(tmp_path.iterdir()) == [path]


def test_a_read_only_manifest_keeps_its_module_too(tmp_path):
    first, second = sample("kernels/saxpy"), sample("kernels/matmul")
    for module in first, second:
        module.apply(passes.CheckBounds())
    first.save(tmp_path / "out.spv")
    next(tmp_path.glob("*.json")).chmod(0o444)
    with pytest.raises(spvmod.FileError, match="read-only"):
        second.save(tmp_path / "out.spv")
    assert (tmp_path / "out.spv").read_bytes() == first.to_bytes()


def test_a_result_that_cannot_be_written_is_kept_elsewhere_and_stops_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(spvmod.FileError, match="json: its folder does not exist; it was saved as ") as caught:
        write_results({str(tmp_path / "gone/report.json"): b"first", str(tmp_path / "lines.info"): b"second"})
    (kept,) = tmp_path.glob("spvmod-*/report.json")
    assert (kept.read_bytes(), (tmp_path / "lines.info").read_bytes()) == (b"first", b"second")
    assert str(kept) in str(caught.value)
