"""The geometry that outputs hold, and what Python says of the detector."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import support
from small_jobs import tiny_job
from support import SOURCE

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]


def assert_same(got, want):
    pd.testing.assert_frame_equal(got.to_pandas(), want.to_pandas(), check_exact=True)


def test_every_format_holds_the_geometry_beside_a_table_of_that_name(data, suffix):
    tables = ("--set", "outputs.tables.geometry=clusters.counts")
    support.pixreco("run", "phase1", "--data", data, "--max-events", 2, "--output", "out" + suffix, *tables)
    assert_same(pixreco.geometry("out" + suffix), pixreco.geometry(data))
    assert len(pixreco.open("out" + suffix).geometry.nDigis) == 2

    support.pixreco("merge", "again.h5", "out" + suffix)
    assert_same(pixreco.geometry("again.h5"), pixreco.geometry(data))


def test_the_geometry_puts_the_hits_where_they_are(data):
    pixreco.run("phase1", data=data, max_events=2, output="out.h5")
    hits = support.table("out.h5", "hits")
    module = pixreco.geometry("out.h5").to_pandas().iloc[hits["detectorIndex"]]
    for number, axis in enumerate("xyz", 1):
        place = module[f"r1{number}"] * hits["xLocal"] + module[f"r2{number}"] * hits["yLocal"] + module[axis]
        np.testing.assert_allclose(place, hits[axis + "Global"], atol=1e-5)
    stored = {entry["name"]: entry["lines"] for entry in support.provenance("out.h5")["storedConditions"]}
    assert stored["beamSpot"] == ["x,y,z", "0,0,0"]


def test_phase1_modules_have_their_places_and_names():
    modules = pixreco.geometry("phase1").to_pandas()
    barrel = modules[modules.barrel == 1]
    assert list(barrel.groupby("layer").ladder.max()) == [12, 28, 44, 64]
    assert list(barrel.moduleInLadder) == list((barrel.detId.to_numpy() >> 2) & 1023)
    assert set(barrel.disk) == {0} and set(modules.blade) == set(range(57))
    assert list(modules.side == 2) == list(modules.z > 0)
    assert modules.onlineName.is_unique and barrel.onlineName.str.startswith("BPix").all()
    assert "onlineName" not in pixreco.geometry("phase2")


def test_a_table_comes_back_with_its_defaults_and_can_be_used_again():
    Path("planes.csv").write_text(f"module,detId,rows,cols,pitchX,pitchY,z\n0,{2**64 - 1},9,8,0.1,0.3,-2.5\n")
    job = tiny_job("tiny", 1)
    support.pixreco(*job, "--set", f"conditions.file={Path('planes.csv').absolute()}", "--output", "out/")
    modules = pixreco.geometry("out")
    assert (modules["detId"][0], modules["pitchY"][0], modules["r22"][0]) == (2**64 - 1, np.float32(0.3), 1)
    assert modules.units["z"] == "cm"
    assert_same(pixreco.geometry("planes.csv"), modules)
    assert_same(pixreco.geometry(modules), modules)
    assert_same(pixreco.geometry(modules.to_pandas()), modules)


def test_runs_may_have_geometries_of_their_own():
    job = tiny_job("tiny", 1)
    Path("tiny/later.csv").write_text("module,rows,cols,pitchX,pitchY\n0,50,50,0.002,0.002\n")
    ranges = [{"type": "GeometryFile", "runs": [1, 4]}, {"type": "GeometryFile", "file": "later.csv", "runs": [5, 9]}]
    Path("job.yaml").write_text(json.dumps({"include": "phase2", "conditions": ranges}))
    support.pixreco("run", "job.yaml", *job[2:], "--output", "out.h5")
    assert [pixreco.geometry("out.h5", run=run)["rows"][0] for run in (4, 5)] == [99, 50]
    for run in (None, 10):
        with pytest.raises(pixreco.ConfigurationError, match="for the runs 1 to 4, 5 to 9"):
            pixreco.geometry("out.h5", run=run)


def test_an_old_output_says_that_it_has_none():
    with pytest.raises(pixreco.Error, match="holds no geometry"):
        pixreco.geometry(SOURCE / "test/python/version1/out.h5")


def test_a_pixel_has_the_chip_whose_mask_removes_it(data):
    def digis(changes):
        (event,) = pixreco.events("phase1", changes, data=data, max_events=1)
        return event["digis"].to_pandas()

    before = digis({}).query("clus >= 0")
    found = pixreco.readout(data, before.moduleInd, before.xx, before.yy).to_pandas()
    chips = pd.DataFrame({"module": before.moduleInd.to_numpy(), "chip": found.chip}).drop_duplicates()
    chips.to_csv(data / "chips.csv", index=False)
    assert len(before) > 100 and (digis({"clusters.badChipsFile": "chips.csv"}).clus < 0).all()
    # FEDs are unpacked in turn, and a chip has one address.
    assert found.fed.is_monotonic_increasing and found.fed.nunique() > 10 and found.link.between(1, 48).all()
    assert len(found.drop_duplicates(["fed", "link", "roc"])) == len(chips)

    assert pixreco.readout("phase1", 0, 0, [0, 52])["chip"].tolist() == [15, 14]
    with pytest.raises(ValueError, match="no row 160, col 0 in module 0"):
        pixreco.readout(data, 0, 160, 0)
    with pytest.raises(pixreco.ConfigurationError, match="has no cabling"):
        pixreco.readout("phase2", 0, 0, 0)
