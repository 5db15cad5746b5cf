import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import failure, pixreco, table

MICROMETRE = 1e-4
BARREL_LAYERS = 4
SIMULATED = """
include: track-residuals
source: {type: Simulation, pileUp: 10}
conditions: {type: IdealConditions}
outputs: {tables: {crossings: source.crossings}}
options: {maxEvents: 10}
"""
FROM_STORED = """
source: {type: Hdf5File, file: changed.h5}
conditions: {type: IdealConditions}
modules:
  residuals: {type: TrackResiduals, hits: source, tracks: source}
outputs: {tables: {residuals: residuals}}
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("residuals")
    (folder / "job.yaml").write_text(SIMULATED)
    pixreco("run", folder / "job.yaml", "--output", folder / "out.h5")
    return folder / "out.h5"


def rows_in_file(path, name, events, rows):
    """Rows that count from 0 in each event, as rows of the whole table."""
    return np.searchsorted(table(path, name)["event"], events) + rows


def change(stored, changes):
    """Adds to columns of a copy of the output, and gives the command that takes the residuals again from it."""
    shutil.copy(stored, "changed.h5")
    with h5py.File("changed.h5", "r+") as file:
        for column, added in changes.items():
            file[column][:] = file[column][:] + added
    Path("job.yaml").write_text(FROM_STORED)
    return ("run", "job.yaml", "--data", ".", "--output", "again.h5", "--force")


def width(values):
    """The standard deviation of a Gaussian with the same central 68 %."""
    return np.diff(np.quantile(values, [0.16, 0.84]))[0] / 2


def direction_of_local_y(hits):
    """For each module, +1 if its hits' z grows with their yLocal, and -1 if it falls."""
    modules = hits["detectorIndex"]
    mean_y = np.bincount(modules, hits["yLocal"]) / np.maximum(np.bincount(modules), 1)
    return np.sign(np.bincount(modules, (hits["yLocal"] - mean_y[modules]) * hits["zGlobal"]))


def test_the_angles_are_the_true_ones_and_the_charge_is_flat(stored):
    found, hits, truth = (table(stored, name) for name in ("residuals", "hits", "crossings"))
    np.testing.assert_array_equal(found["hit"], table(stored, "trackHits")["hit"])
    rows = rows_in_file(stored, "hits", found["event"], found["hit"])

    differences = []
    for i in range(0, len(rows), 5):
        (near,) = np.nonzero(
            (truth["event"] == found["event"][i]) & (truth["detectorIndex"] == found["detectorIndex"][i])
        )
        distances = np.hypot(*(truth[name][near] - hits[name][rows[i]] for name in ("xLocal", "yLocal")))
        crossing = near[np.argmin(distances)]
        differences.append(
            [np.arctan(found[name][i]) - np.arctan(truth[name][crossing]) for name in ("cotAlpha", "cotBeta")]
        )
    assert len(differences) > 500
    assert np.quantile(np.abs(differences), 0.9, axis=0).max() < 0.02

    barrel = found["layer"] < BARREL_LAYERS
    steep, shallow = barrel & (abs(found["eta"]) < 0.5), barrel & (abs(found["eta"]) > 1.8)
    assert np.median(hits["charge"][rows][shallow]) > 3 * np.median(hits["charge"][rows][steep])
    assert np.median(found["normalCharge"][shallow]) == pytest.approx(np.median(found["normalCharge"][steep]), rel=0.2)


def test_the_residuals_have_the_expected_spread_in_every_layer(stored):
    # A kink of the fit has 0.7 times the variance of both its neighbouring segments, and a simulated one that of one.
    expected = 1 / np.sqrt(2 * 0.7)
    found = table(stored, "residuals")
    for axis in "XY":
        pulls = found["residual" + axis] / np.sqrt(found["variance" + axis])
        assert width(pulls[found["layer"] < BARREL_LAYERS]) == pytest.approx(expected, abs=0.07)
        for layer in range(10):
            assert abs(np.median(pulls[found["layer"] == layer])) < 0.3
            assert 0.55 < width(pulls[found["layer"] == layer]) < 1.1


def test_a_hit_has_no_part_in_the_fit_that_it_is_compared_with(stored):
    before, hits = table(stored, "residuals"), table(stored, "hits")
    rows = rows_in_file(stored, "hits", before["event"], before["hit"])
    shift = 200 * MICROMETRE
    in_second_layer = (hits["detectorIndex"] >= 96) & (hits["detectorIndex"] < 320)
    pixreco(*change(stored, {"hits/zGlobal": shift * in_second_layer}))
    after = table("again.h5", "residuals")

    # A barrel module's y is along z, or against it. A fit that included the hit would follow it part of the way.
    moved = in_second_layer[rows]
    assert moved.sum() > 500
    expected = shift * direction_of_local_y(hits)[before["detectorIndex"][moved]]
    np.testing.assert_allclose((after["residualY"] - before["residualY"])[moved], expected, rtol=1e-3)
    np.testing.assert_allclose(after["residualX"][moved], before["residualX"][moved], atol=0.1 * MICROMETRE)

    # The track's own fit, which has all the hits, is only the point from which the fits start.
    pixreco(*change(stored, {"tracks/tip": shift, "tracks/zip": shift}))
    after = table("again.h5", "residuals")
    for name in ("residualX", "residualY"):
        assert np.quantile(abs(after[name] - before[name]), 0.99) < 5 * MICROMETRE


def test_a_triplet_has_angles_but_no_residuals(stored):
    pixreco(*change(stored, {"tracks/nHits": 3 - table(stored, "tracks")["nHits"].astype(int)}))
    found = table("again.h5", "residuals")
    assert np.isnan(found["residualX"]).all() and np.isfinite(found["cotBeta"]).all()
    assert len(found["hit"]) == 3 * len(table(stored, "tracks")["pt"])


def test_tables_that_do_not_belong_together_are_refused(stored):
    assert "which the hits lack" in failure(*change(stored, {"trackHits/hit": 100000}))
    assert "track 0 has hits that the track hits lack" in failure(*change(stored, {"tracks/firstHit": 100000}))
    assert "a module that the geometry does not have" in failure(*change(stored, {"hits/detectorIndex": 5000}))
