"""Histograms from the configuration, and their way through outputs, parts, shards and Python."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import uproot
from support import SOURCE, failure, pixreco, table

pytest.importorskip("pixreco._native", reason="this build has no Python package")
package = sys.modules["pixreco"]


JOB = """
include: monitor
modules:
  charge: {type: ColumnHistogram, table: hits, x: {column: charge, bins: 50, low: 10000, high: 60000}}
  place:
    type: ColumnHistogram
    table: hits
    x: {column: iphi, bins: 8, low: -30000, high: 30000}
    y: {column: rGlobal, edges: [3, 5, 9, 13]}
  meanZ: {type: ColumnHistogram, table: hits, x: {column: rGlobal, bins: 3, low: 0, high: 15}, mean: zGlobal}
"""


@pytest.fixture
def job(data):
    Path("job.yaml").write_text(JOB)
    return ("run", "job.yaml", "--data", data)


def contents(path):
    """All that an output's histograms hold, in a form that == compares."""
    return {
        name: [part(flow=True).tobytes() for part in (histogram.counts, histogram.values, histogram.variances)]
        for name, histogram in package.histograms(path).items()
    }


def events_counted(path):
    return package.histograms(path)["monitor.events"].values()[0]


def test_histograms_agree_with_numpy(job):
    summary = pixreco(*job, "--output", "out.h5").stdout
    hits, found = table("out.h5", "hits"), package.histograms("out.h5")

    edges = [-np.inf, *range(10000, 60001, 1000), np.inf]
    wanted = np.histogram(hits["charge"], edges)[0]
    np.testing.assert_array_equal(found["charge"].values(flow=True), wanted)
    assert found["charge"].axes[0].label == "charge (e)"
    assert f"entries outside the range: {wanted[0] + wanted[-1]}\n" in summary

    values, x_edges, y_edges = found["place"].to_numpy()
    assert values.sum() > 100 and list(y_edges) == [3, 5, 9, 13]
    wanted = np.histogram2d(hits["iphi"], hits["rGlobal"], [[*x_edges, np.inf], y_edges])[0][:-1]
    np.testing.assert_array_equal(values, wanted)

    for index, (low, high) in enumerate(found["meanZ"].axes[0]):
        z = hits["zGlobal"][(low <= hits["rGlobal"]) & (hits["rGlobal"] < high)].astype(float)
        assert found["meanZ"].values()[index] == pytest.approx(z.mean(), abs=1e-9)
        assert found["meanZ"].variances()[index] == pytest.approx(z.var(ddof=1) / len(z))

    np.testing.assert_array_equal(found["monitor.hits"].values(), np.bincount(hits["detectorIndex"], minlength=1856))


def test_hist_takes_them(job):
    hist = pytest.importorskip("hist")
    pixreco(*job, "--output", "out.h5")
    found = package.histograms("out.h5")
    for name in ("charge", "place", "meanZ"):
        converted = hist.Hist(found[name])
        assert [axis.label for axis in converted.axes] == [axis.label for axis in found[name].axes]
        np.testing.assert_allclose(converted.axes[-1].edges, found[name].axes[-1].edges)
        np.testing.assert_allclose(converted.values(), found[name].values())
        np.testing.assert_allclose(converted.variances(), found[name].variances())


def test_every_format_stores_them_for_other_programs(job, suffix):
    path = "out" + suffix
    pixreco(*job, "--output", "plain.h5")
    pixreco(*job, "--output", path, "--set", "outputs.tables={}")
    assert contents(path) == contents("plain.h5")

    found = package.histograms(path)
    for name in ("charge", "place", "meanZ", "monitor.rz"):
        if suffix == ".h5":
            with h5py.File(path) as file:
                counts = file["histograms"][name]["counts"][:]
        elif suffix == "/":
            cells = csv.DictReader(Path("out/histograms.cells.csv").read_text().splitlines())
            counts = np.array([int(cell["count"]) for cell in cells if cell["histogram"] == name])
        else:
            stored = uproot.open(path)["histograms"][name]
            counts = stored.counts(flow=True)
            np.testing.assert_allclose(stored.values(), found[name].values())
        np.testing.assert_array_equal(counts.ravel(), found[name].counts(flow=True).ravel())


def test_each_part_has_its_own_events_and_merge_adds_them(job):
    pixreco(*job, "--output", "whole.h5", "--threads", 1)
    for shard in (0, 1):
        pixreco(*job, "--output", f"shard{shard}.h5", "--shard", f"{shard}/2", "--rollover", 4)
    parts = sorted(Path().glob("shard*.h5"))
    assert [events_counted(part) for part in parts] == [4, 2, 4, 2]
    assert contents("shard*.h5") == contents("whole.h5")
    pixreco("merge", "merged.h5", *parts)
    assert contents("merged.h5") == contents("whole.h5")


@pytest.mark.parametrize("rollover", [(), ("--rollover", 3)])
def test_a_resumed_job_counts_each_event_once(job, rollover):
    pixreco(*job, "--output", "whole.h5")
    page = Path("monitor.html").read_bytes()
    for events in (4, 6, 12):
        pixreco(*job, "--output", "out.h5", "--resume", "--max-events", events, *rollover)
    assert contents("out*.h5") == contents("whole.h5")
    assert Path("monitor.html").read_bytes() == page


def test_mpi_ranks_add_them_up(job, mpirun):
    pixreco(*job, "--output", "one.h5")
    page = Path("monitor.html").read_bytes()
    pixreco(*job, "--output", "ranks.h5", prefix=mpirun)
    assert contents("ranks.h5") == contents("one.h5")
    assert Path("monitor.html").read_bytes() == page


def test_compare_names_the_histogram_that_differs(job):
    counts_only = ("--set", "outputs.tables={counts: clusters.counts}")
    pixreco(*job, *counts_only, "--output", "a.h5")
    pixreco(*job, *counts_only, "--output", "same/")
    pixreco(*job, *counts_only, "--output", "b.h5", "--set", "meanZ.mean=xGlobal")
    pixreco("run", "phase1", *job[2:], *counts_only, "--output", "none.h5")
    pixreco("compare", "a.h5", "same/")
    assert "histogram meanZ: 4 of 5 bins differ" in pixreco("compare", "a.h5", "b.h5", status=1).stdout
    pixreco("compare", "a.h5", "b.h5", "--tables", "counts")
    assert "only a.h5 has histograms" in pixreco("compare", "a.h5", "none.h5").stdout
    with pytest.raises(package.Error, match="none.h5: only one of this and a.h5 has histograms"):
        package.histograms(["a.h5", "none.h5"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("charge.x.column=chrage", "charge.x: the table has no column 'chrage'; it has detectorIndex,"),
        ("charge.x.bins=0", "charge.x: an axis has from 1 to 4000000 bins, not 0"),
        ("charge.x.high=5", "charge.x: the range from 10000 to 5 is empty"),
        ("charge.x.edges=[1, 2]", "charge.x.bins: give either edges, or bins, low and high"),
        ("place.y.edges=[1, 3, 2]", "place.y: the edges of an axis must rise, but 3 is followed by 2"),
        ("place.x.bins=2000000", "place.y: a histogram has at most 4000000 bins, not 6000000"),
        ("place.mean=charge", "place.mean: a profile has one axis"),
    ],
)
def test_wrong_bins_are_refused_with_their_place(job, change, message):
    assert message in failure(*job, "--set", change, status=2)


def test_outputs_with_the_released_monitors_state_open_and_merge():
    shards = [SOURCE / f"test/python/version1-monitor/shard{index}.h5" for index in (0, 1)]
    pixreco("merge", "merged.h5", *shards)
    assert list(package.open("merged.h5").event) == [4, 7, 9]
    assert package.histograms("merged.h5") == {}


def test_the_manuals_recipe_works(data):
    pytest.importorskip("matplotlib")
    manual = (SOURCE / "docs/monitoring.md").read_text()
    Path("plots.yaml").write_text(re.search(r"```yaml\n(include: .*?)```", manual, re.S)[1])
    pixreco("run", "plots.yaml", "--data", data, "--output", "plots.h5", "--set", "outputs.tables={}")
    assert list(package.histograms("plots.h5")) == ["charge", "chargeAlongZ", "position"]
    subprocess.run([sys.executable, "-c", re.search(r"```python\n(.*?)```", manual, re.S)[1]], check=True)
    assert Path("charge.png").stat().st_size > 1000
