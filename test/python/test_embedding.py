"""The Python package among the other things that a Python program does: forks, other libraries, and any text."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow
import pytest
from support import provenance

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]


def run_script(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


FORKS = """
import os, sys, pixreco

def in_child(action):
    sys.stdout.flush()
    if os.fork() == 0:
        try:
            print(action())
        except pixreco.Error as error:
            print(error)
        sys.exit()  # This runs the destructors, as the end of a script does.
    assert os.wait()[1] == 0

def new_job():
    return pixreco.run("demo", {"source.pileUp": 1}, max_events=2, threads=2)["events"]

job = pixreco.events("demo", {"source.pileUp": 1}, max_events=20, threads=2, output="out.h5")
next(job)
in_child(new_job)
in_child(lambda: len(list(job)))
print(len(list(job)))
in_child(new_job)
"""


def test_a_fork_during_a_job_gives_errors_and_leaves_the_job_unharmed():
    new_job, inherited_job, in_parent, after_the_end = run_script(FORKS)
    assert "forked while a job was running" in new_job and "spawn" in new_job
    assert "this job belongs to the process that this one was forked from" in inherited_job
    assert in_parent == "19"
    assert after_the_end == "2"
    assert pixreco.open("out.h5").event.tolist() == list(range(1, 21))


MANY_SMALL_EVENTS = """
import numpy as np, pixreco

def peak_megabytes():
    (line,) = [line for line in open("/proc/self/status") if line.startswith("VmHWM")]
    return int(line.split()[1]) // 1024

for events in (10, 3000):
    rows = np.arange(events) % 600
    ones = np.ones(events, int)
    hits = pixreco.cluster(ones, rows, ones, 15 * ones, offsets=np.arange(events + 1), backend="cpu")["hits"]
    assert np.array_equal(hits.offsets, np.arange(events + 1))
    assert np.array_equal(hits["xLocal"][600:], hits["xLocal"][:-600])
    print(peak_megabytes())
"""


def test_clustering_keeps_only_the_results_of_each_event():
    """The job's own tables take 70 kB an event, which would be 200 MB here."""
    few, many = (int(line) for line in run_script(MANY_SMALL_EVENTS))
    assert many - few < 40


def test_other_libraries_take_a_table_as_its_columns():
    hits = pixreco.cluster([3, 3, 4], [10, 50, 10], [7, 7, 7], [9, 10, 11])["hits"]
    charges = hits["charge"].tolist()
    assert len(charges) == 3
    assert pd.DataFrame(hits).shape == (3, len(hits.columns))
    assert pd.DataFrame(hits)["charge"].tolist() == charges
    assert pyarrow.table(hits)["charge"].to_pylist() == charges
    assert ak.zip(hits).charge.tolist() == charges
    assert ak.Array(hits).charge.tolist() == charges

    copy = pickle.loads(pickle.dumps(hits))
    assert np.array_equal(copy["charge"], hits["charge"]) and copy.rows == 3 and copy.units == hits.units
    with pytest.raises(KeyError, match="'chrage' is not among .*charge"):
        hits["chrage"]


TEXTS = ["Run #5: a, b", "!f", "*", "null", "[1, 2]", " 1.0 ", "'a' \"b\" \\n", "a\nb\tc\x7f\x85\u2028", "µ 😀", "a=b"]


@pytest.mark.parametrize("in_dict", [False, True])
def test_text_reaches_the_job_as_it_is(in_dict):
    """The message that refuses a value quotes it."""
    for text in TEXTS:
        with pytest.raises(pixreco.ConfigurationError) as refusal:
            if in_dict:
                pixreco.run({"include": "demo", "source": {"seed": text + "x"}})
            else:
                pixreco.run("demo", {"source.seed": text + "x"})
        assert f"found '{text}x'" in str(refusal.value)


def test_a_path_that_is_no_utf8_is_kept(data):
    folder = Path(os.fsdecode(b"m\xfcon #1"))
    data.rename(folder)
    pixreco.run("phase1", data=folder, output=folder / "out.h5", pick_events=range(2, 4))
    assert provenance(folder / "out.h5")["complete"]
    assert pixreco.open(folder / "out*.h5").event.tolist() == [2, 3]
