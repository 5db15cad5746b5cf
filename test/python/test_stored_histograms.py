"""Each format's histograms, read by libraries that know nothing of pixreco, against numpy's from the stored hits."""

import csv
from pathlib import Path

import h5py
import numpy as np
import uproot
from support import pixreco, table

JOB = """
include: phase1
modules:
  line: {type: ColumnHistogram, table: hits, x: {column: zGlobal, edges: [-20, -1, 0, 30]}}
  plane:
    type: ColumnHistogram
    table: hits
    x: {column: zGlobal, bins: 2, low: -16, high: 16}
    y: {column: rGlobal, bins: 3, low: 4, high: 16}
  profile: {type: ColumnHistogram, table: hits, x: {column: zGlobal, bins: 2, low: -16, high: 16}, mean: clusterSizeX}
"""


def stored(path: Path, label: str) -> tuple[list[float], np.ndarray, np.ndarray | None]:
    """The x edges, the counts of all cells, and a profile's sums."""
    if path.is_dir():
        with open(path / "histograms.cells.csv") as text:
            cells = [cell for cell in csv.DictReader(text) if cell["histogram"].startswith(label)]
        edges = sorted({float(cell["xLow"]) for cell in cells})[1:]
        sums = np.array([float(cell["sum"]) for cell in cells]) if cells[0]["sum"] else None
        return edges, np.array([int(cell["count"]) for cell in cells]), sums
    if path.suffix == ".root":
        (found,) = uproot.open(path)["histograms"].values(filter_name=label + "*")
        counts = found.counts(flow=True)
        sums = found.values(flow=True) * counts if found.classname == "TProfile" else None
        return list(found.axis(0).edges()), counts.ravel(), sums
    with h5py.File(path) as file:
        (group,) = (group for name, group in file["histograms"].items() if name.startswith(label))
        return list(group["xEdges"]), group["counts"][:].ravel(), group["sums"][:] if "sums" in group else None


def with_flow(*edges: float) -> list[float]:
    return [-np.inf, *edges, np.inf]


def test_histograms_are_stored_for_other_tools_to_read(data: Path, suffix: str) -> None:
    Path("job.yaml").write_text(JOB)
    output = Path("out" + suffix)
    pixreco("run", "job.yaml", "--data", data, "--output", "out" + suffix)
    hits = table(output, "hits")
    z, r = hits["zGlobal"], hits["rGlobal"]

    edges, counts, _ = stored(output, "line")
    assert edges == [-20, -1, 0, 30]
    assert list(counts) == list(np.histogram(z, with_flow(*edges))[0])

    edges, counts, _ = stored(output, "plane")
    assert edges == [-16, 0, 16]
    assert list(counts) == list(np.histogram2d(z, r, (with_flow(*edges), with_flow(4, 8, 12, 16)))[0].ravel())

    edges, counts, sums = stored(output, "profile")
    assert list(counts) == list(np.histogram(z, with_flow(*edges))[0])
    assert sums is not None
    np.testing.assert_allclose(sums, np.histogram(z, with_flow(*edges), weights=hits["clusterSizeX"].astype(float))[0])


def test_a_folder_that_is_replaced_keeps_no_earlier_histograms(data: Path) -> None:
    Path("job.yaml").write_text(JOB)
    pixreco("run", "job.yaml", "--data", data, "--output", "out/")
    assert Path("out/histograms.cells.csv").exists()
    pixreco("run", "phase1", "--data", data, "--output", "out/", "--force")
    assert not Path("out/histograms.cells.csv").exists()


def test_a_table_may_be_called_histograms(data: Path) -> None:
    Path("job.yaml").write_text(JOB)
    pixreco("run", "job.yaml", "--data", data, "--output", "out.h5", "--set", "outputs.tables.histograms=hits")
    with h5py.File("out.h5") as file:
        assert "offsets" in file["histograms"]
        assert len(file["histograms_"]) == 3
