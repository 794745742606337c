"""A TensorFlow that is installed but does not work, or cannot reach the GPU."""

import os
import platform
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import InputError, descend, least_squares, tensorflow_problem
from core.fast import backends
from core.fast.backends import faults


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise AttributeError('no names')", "AttributeError: no names"),
        ("import a_missing_part", "ModuleNotFoundError: No module named 'a_missing_part'"),
        ("raise MemoryError", "MemoryError"),
        ("raise SystemExit('no AVX')", "SystemExit: no AVX"),
    ],
)
def test_a_failed_import_is_explained_and_tried_once(break_tensorflow, source, cause):
    tries = break_tensorflow(source)
    assert tensorflow_problem() is None

    def refusal(work):
        with pytest.raises(InputError) as caught:
            work([1, 2], [3, 5], backend="tensorflow")
        return str(caught.value)

    with ThreadPoolExecutor(4) as pool:
        said = set(pool.map(refusal, [least_squares, descend] * 2))
    assert said == {f"TensorFlow is installed but could not be loaded: {cause}", str(tensorflow_problem())}
    assert len(said) == tries() == 1
    assert least_squares([1, 2], [3, 5]).coefficients == pytest.approx([1, 2])


def test_one_that_imports_but_cannot_run_a_program_counts_as_broken(tf, monkeypatch):
    def fail(*arguments):
        raise tf.errors.InternalError(None, None, "libdevice not found")

    backends.get_backend("tensorflow")
    monkeypatch.delitem(backends._loaded, "tensorflow")
    monkeypatch.delitem(sys.modules, "core.fast.backends.tensorflow_backend")
    monkeypatch.setattr(backends, "_failure", None)
    monkeypatch.setattr(type(tf.function(fail)), "__call__", fail)
    with pytest.raises(InputError, match="could not be loaded: InternalError: libdevice not found"):
        least_squares([1, 2], [3, 5], backend="tensorflow")


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ('Traceback (most recent call last):\n  File "a.py"\nImportError: no DLL\n\nSee the site.', "no DLL"),
        (
            "Graph execution error:\n\nDetected at node Exp:\n  File a.py\n\nno libdevice\n\t [[Exp]]",
            "no libdevice",
        ),
        ("  indented", "indented"),
        ("x" * 999, "x" * 186 + "…"),
    ],
    ids=["import", "graph", "indented", "long"],
)
def test_the_cause_is_one_short_line(said, cause):
    assert faults.cause_of(ImportError(said)) == f"ImportError: {cause}"


@pytest.mark.parametrize(
    ("system", "machine", "visible", "card", "words"),
    [
        (
            "linux",
            "x86_64",
            "0",
            "Card 9",
            "cannot use this machine's Card 9. Check that `tensorflow[and-cuda]`",
        ),
        ("linux", "x86_64", "-1", "Card 9", "CUDA_VISIBLE_DEVICES hides this machine's Card 9"),
        ("win32", "AMD64", "0", "Card 9", "Card 9 only inside WSL 2"),
        ("darwin", "arm64", "0", "", "this Mac's GPU"),
        ("linux", "x86_64", "-1", "", "None"),
    ],
)
def test_an_idle_gpu_is_explained(monkeypatch, system, machine, visible, card, words):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.setattr(faults, "_nvidia_card", lambda: card)
    assert words in str(faults.idle_gpu())


@pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("script", "card"), [(None, ""), ("echo Card 9; echo Card 10", "Card 9"), ("echo No driver; exit 9", "")]
)
def test_the_card_is_named_by_the_drivers_tool(tmp_path, monkeypatch, script, card):
    if script:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert faults._nvidia_card.__wrapped__() == card
