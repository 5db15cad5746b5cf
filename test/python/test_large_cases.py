"""Inputs so large that a quadratic cost would run away. Each job has several times the processor time that it needs."""

import json
import resource
from pathlib import Path

import pytest
from small_jobs import tiny_job
from support import BUILD, pixreco


@pytest.fixture(autouse=True)
def without_sanitizers():
    if "PIXRECO_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a sanitizer takes too long for these")


def bounded(seconds, *words):
    return pixreco(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))).stdout


def test_plain_files_in_opposite_orders_are_compared():
    numbers = range(1, 40_001)
    for folder, order in (("a", numbers), ("b", reversed(numbers))):
        Path(folder).mkdir()
        Path(folder, "t.csv").write_text("event,x\n" + "".join(f"{number},{number % 7}\n" for number in order))
    assert bounded(10, "compare", "a", "b") == "Equal: 40000 values compared, in 1 tables and 40000 events.\n"


def test_the_most_modules_in_one_row_are_monitored():
    job = tiny_job("long", 5)
    modules = "".join(f"{index},99,99,0.002,0.002,10,{index / 2}\n" for index in range(65_000))
    Path("long/geometry.csv").write_text("module,rows,cols,pitchX,pitchY,x,z\n" + modules)
    monitor = ("--set", "m.type=Monitor", "--set", "m.clusters=clusters", "--set", "m.hits=hits")
    bounded(6, *job, *monitor, "--set", "m.page=page.html", "--backend", "cpu", "--threads", 1)
    assert Path("page.html").read_text().rstrip().endswith("</html>")


def test_conditions_for_many_ranges_of_runs_are_found():
    tiny_job("tiny", 5)
    entries = "".join(f"  - {{type: GeometryFile, runs: {run}}}\n" for run in range(1, 20_001))
    Path("many.yaml").write_text("include: phase2\nconditions:\n" + entries)
    report = bounded(15, "run", "many.yaml", "--data", "tiny", "--backend", "cpu", "--threads", 1, "--report", "-")
    assert json.loads(report)["counts"]["events"] == 5
