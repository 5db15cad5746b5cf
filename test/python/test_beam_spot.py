import csv
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import failure, pixreco, table

MICROMETRE = 1e-4
EVENTS = 40
# The simulation's beam is at 0, so this is wrong by 0.5 mm across the beam, and by 1 cm along it.
WRONG = "x,y,z\n0.04,-0.03,1\n"
FROM_STORED = """
source: {type: Hdf5File, file: tracks.h5}
conditions: {type: IdealConditions}
modules:
  beamSpot: {type: BeamSpotFit, tracks: source, vertices: source}
"""


@pytest.fixture(scope="module")
def collisions(tmp_path_factory):
    """A data set, with its tracks in tracks.h5."""
    folder = tmp_path_factory.mktemp("collisions")
    pixreco("run", "simulate", "--data", folder, "--max-events", EVENTS, "--set", "source.pileUp=15")
    pixreco("run", "tracks", "--data", folder, "--output", folder / "tracks.h5")
    return folder


def rows(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def fitted(path="beamspot.csv"):
    (row,) = rows(path)
    return {name: float(value) for name, value in row.items()}


def starting_from(path):
    return ("--set", f"conditions.beamSpotFile={Path(path).absolute()}")


def test_a_wrong_beam_spot_is_recovered_and_the_next_job_takes_it(collisions):
    def mean_position(output):
        tracks = table(output, "tracks")
        directions = np.column_stack([np.sin(tracks["phi"]), -np.cos(tracks["phi"])])
        return np.linalg.lstsq(directions, tracks["tip"], rcond=None)[0]

    Path("wrong.csv").write_text(WRONG)
    done = pixreco("run", "beamspot", "--data", collisions, *starting_from("wrong.csv"), "--output", "wrong.h5")
    np.testing.assert_allclose(mean_position("wrong.h5"), [-0.04, 0.03], atol=30 * MICROMETRE)
    assert str(Path("beamspot.csv").absolute()) in done.stdout

    spot = fitted()
    assert np.hypot(spot["x"], spot["y"]) < 10 * MICROMETRE
    for name, truth in {"x": 0, "y": 0, "z": 0, "dxdz": 0, "dydz": 0, "sigmaZ": 4}.items():
        assert abs(spot[name] - truth) < 4 * spot[name + "Error"]
    assert 0.5 * MICROMETRE < spot["xError"] < 4 * MICROMETRE
    assert 0.1 < spot["zError"] < 0.3 and 0.1 < spot["sigmaZError"] < 0.3

    pixreco("run", "tracks", "--data", collisions, *starting_from("beamspot.csv"), "--output", "right.h5")
    assert np.hypot(*mean_position("right.h5")) < 10 * MICROMETRE


def test_each_block_has_its_own_beam_and_fakes_do_not_pull_it(collisions):
    """The stored tracks are moved to where a tilted beam would have put them. A tenth stay at the old beam spot."""
    beams = {1: (0.05, 0.0, 1e-3, 0.0), 2: (-0.02, 0.04, 0.0, -2e-3), 3: (0, 0, 0, 0)}
    blocks = np.array([1] * 20 + [2] * (EVENTS - 21) + [3])
    shutil.copy(collisions / "tracks.h5", ".")
    with h5py.File("tracks.h5", "r+") as file:
        tracks = {name: column[:] for name, column in file["tracks"].items()}
        x, y, dxdz, dydz = np.array([beams[block] for block in np.repeat(blocks, np.diff(tracks["offsets"]))]).T
        shift = (x + dxdz * tracks["zip"]) * np.sin(tracks["phi"]) - (y + dydz * tracks["zip"]) * np.cos(tracks["phi"])
        shift[::10] = 0
        file["tracks/tip"][:] = tracks["tip"] + shift
        file["events/luminosityBlock"][:] = blocks
    Path("job.yaml").write_text(FROM_STORED)
    assert "blocks fitted: 2 of 3" in pixreco("run", "job.yaml", "--data", ".").stdout

    *full, short = rows("beamspot-blocks.csv")
    assert [row["luminosityBlock"] for row in full] == ["1", "2"]
    for row in full:
        x, y, dxdz, dydz = beams[int(row["luminosityBlock"])]
        z = float(row["z"])
        assert float(row["x"]) == pytest.approx(x + dxdz * z, abs=15 * MICROMETRE)
        assert float(row["y"]) == pytest.approx(y + dydz * z, abs=15 * MICROMETRE)
        assert [float(row["dxdz"]), float(row["dydz"])] == pytest.approx([dxdz, dydz], abs=3e-4)
    assert short["x"] == short["sigmaZ"] == "" and short["problem"].startswith("too few tracks")


def test_the_length_allows_for_the_vertices_outside_the_window(collisions):
    shutil.copy(collisions / "tracks.h5", ".")
    Path("job.yaml").write_text(FROM_STORED)
    pixreco("run", "job.yaml", "--data", ".", "--set", "beamSpot.maxZ=6")
    z = table("tracks.h5", "vertices")["z"]
    assert z[abs(z) < 6].std() < 3.2
    assert 3.4 < fitted()["sigmaZ"] < 5.2


def results():
    return [Path(name).read_text() for name in ("beamspot.csv", "beamspot-blocks.csv")]


def test_threads_shards_and_resuming_give_the_same_files(collisions):
    job = ("run", "beamspot", "--data", collisions, "--max-events", 16)
    pixreco(*job, "--threads", 1)
    whole = results()
    pixreco(*job, "--threads", 3, "--batch", 2)
    assert results() == whole

    in_parts = ("--output", "parts.h5", "--rollover", 4, "--resume")
    pixreco(*job[:-1], 8, *in_parts)
    assert results() != whole
    pixreco(*job, *in_parts)
    assert results() == whole

    for shard in (0, 1):
        pixreco(*job, "--shard", f"{shard}/2", "--output", f"shard{shard}.h5")
    pixreco("merge", "all.h5", "shard0.h5", "shard1.h5")
    Path("beamspot.csv").unlink()
    pixreco(*job, "--output", "all.h5", "--resume")
    assert results() == whole


def test_too_few_tracks_give_a_message_and_no_number(collisions):
    done = pixreco("run", "beamspot", "--data", collisions, "--max-events", 1)
    assert "no beam spot, so beamspot.csv is not written: too few tracks" in done.stdout + done.stderr
    assert "+-" not in done.stdout and not Path("beamspot.csv").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,z\n", "there is no row with a beam spot"),
        ("x,y,z\n0,0,0\n1,1,1\n", "there is a second row"),
        ("x,y\n0,0\n", "z"),
        ("x,y,z\n0,nan,0\n", "nan"),
        ("x,y,z\n0,1e9,0\n", "y is more than"),
    ],
)
def test_a_bad_file_is_refused_by_name(collisions, text, message):
    Path("bad.csv").write_text(text)
    error = failure("run", "phase1", "--data", collisions, *starting_from("bad.csv"))
    assert message in error.split("bad.csv")[1]
