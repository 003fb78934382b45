"""Our readers never crash: on the inputs that once made them, and under coverage-guided fuzzing."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from fuzz import fuzz_targets
from slowness import slow

CRASHES = sorted(Path(__file__).with_name("crashes").glob("*/*"))
RUNS = {"exports": 8000, "graphs": 1000, "archives": 8000, "records": 50_000, "case_files": 8000}


@pytest.mark.parametrize("path", CRASHES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_input_that_once_crashed_a_reader_no_longer_does(path, oracle):
    assert fuzz_targets.TARGETS[path.parent.name](path.read_bytes()) is None


@slow
@pytest.mark.skipif(not importlib.util.find_spec("atheris"), reason="atheris has no build here")
@pytest.mark.parametrize("target", fuzz_targets.TARGETS)
def test_fuzzing_finds_no_crash(target, oracle, tmp_path):
    command = [sys.executable, fuzz_targets.__file__, target, f"-runs={RUNS[target]}", "-seed=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert f"Done {RUNS[target]} runs" in done.stderr, done.stdout + done.stderr[-3000:]
