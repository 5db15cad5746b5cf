"""The simulation's settings do what they say, and its truth can be stored and read again."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import QUIET, assert_same_table, failure, pixreco, table

GUN_ONLY = {"pileUp": 0, "density": 0}
TRUTH = ("truth", "collisions", "particles", "crossings")
DETECTORS = {
    "phase1": ("Simulation", "IdealConditions"),
    "phase2": ("Phase2Simulation", "IdealPhase2Conditions"),
}


def simulate(events=1, detector="phase1", conditions=None, **source):
    """Gives the tables of a job from the simulation to the hits' links, by name."""
    source_type, conditions_type = DETECTORS[detector]
    stored = {name: f"source.{name}" for name in TRUTH} | {"links": "links.hits"}
    job = {
        "include": detector,
        "source": {"type": source_type, **source},
        "conditions": {"type": conditions_type, **(conditions or {})},
        "modules": {"links": {"type": "TruthLinker", "truth": "source", "hits": "hits"}},
        "outputs": {"tables": stored},
    }
    Path("job.yaml").write_text(json.dumps(job))
    pixreco("run", "job.yaml", "--max-events", events, "--output", "out.h5", "--force", "--data", ".")
    return {name: table("out.h5", name) for name in (*stored, "hits", "digis")}


def width(values):
    low, high = np.quantile(values, [0.1587, 0.8413])
    return (high - low) / 2


def distances_from_helix(tables, tesla):
    """How far each hit of one event is from its particle's unscattered path, in the transverse plane."""
    hits, particle = tables["hits"], tables["links"]["particle"]
    assert particle.min() >= 0
    phi, pt, charge = (tables["particles"][name][particle].astype(float) for name in ("phi", "pt", "charge"))
    x, y = hits["xGlobal"] - tables["collisions"]["x"], hits["yGlobal"] - tables["collisions"]["y"]
    curvature = -charge * 0.00299792458 * tesla / pt
    return y * np.cos(phi) - x * np.sin(phi) - curvature * (x**2 + y**2) / 2


@pytest.mark.parametrize("detector", DETECTORS)
def test_the_truth_tables_refer_to_one_another(detector):
    tables = simulate(detector=detector, pileUp=8)
    collisions, particles, crossings = tables["collisions"], tables["particles"], tables["crossings"]
    assert set(particles["collision"]) == set(range(len(collisions["z"]))) and len(collisions["z"]) > 2
    np.testing.assert_array_equal(particles["z"], collisions["z"][particles["collision"]])
    assert set(particles["charge"]) == {-1, 1}
    assert 0.40 < particles["pt"].mean() < 0.48
    np.testing.assert_array_equal(tables["truth"]["pt"], particles["pt"][crossings["particle"]])
    for name in ("detectorIndex", "particle", "charge", "xLocal", "yLocal"):
        np.testing.assert_array_equal(tables["truth"][name], crossings[name])

    # The charge goes with the length of the path in the silicon.
    path = np.sqrt(1 + crossings["cotAlpha"] ** 2 + crossings["cotBeta"] ** 2)
    thickness = {"phase1": 0.0285, "phase2": 0.015}[detector]
    assert 70e4 < np.median(crossings["charge"] / path) / thickness < 90e4


@pytest.mark.parametrize(
    ("source", "conditions", "tesla"), [({}, {}, 3.811202), ({}, {"field": -2}, -2), ({"field": 0}, {}, 0)]
)
def test_without_material_hits_lie_on_the_helix_of_the_field(source, conditions, tesla):
    gun = {**GUN_ONLY, "gunParticles": 300, "gunPt": [0.5, 2], "beamX": 0.1}
    distances = distances_from_helix(simulate(conditions=conditions, radiationLengthsPerCm=0, **gun, **source), tesla)
    assert len(distances) > 1000
    assert 5e-4 < width(distances) < 20e-4


def test_particles_scatter_by_highlands_formula():
    tables = simulate(**GUN_ONLY, field=0, gunParticles=2000, gunPt=0.2, gunEta=[-0.3, 0.3])
    first, second = 2.9, 6.8
    material = first * 0.00375
    angle = 0.0136 / 0.2 * np.sqrt(material) * (1 + 0.038 * np.log(material))
    in_second_layer = distances_from_helix(tables, 0)[tables["links"]["layer"] == 1]
    assert width(in_second_layer) == pytest.approx(angle * (second - first), rel=0.1)


def test_the_luminous_region_is_where_it_is_put_and_counts_from_the_beam_spot():
    Path("spot.csv").write_text("x,y,z\n0.02,-0.01,1\n")
    empty = {"conditions": {"beamSpotFile": "spot.csv"}, "pileUp": 2000, "density": 0}
    usual = simulate(**empty)["collisions"]
    assert usual["x"].mean() == pytest.approx(0, abs=2e-4) and usual["z"].mean() == pytest.approx(0, abs=0.4)
    assert (usual["y"].std(), usual["z"].std()) == pytest.approx((0.0015, 4), rel=0.07)

    place = {"beamX": 0.07, "beamY": 0.04, "beamZ": -2, "beamSlopeX": 1e-3, "beamSlopeY": -2e-3}
    moved = simulate(**empty, **place, beamWidth=0.0005, beamLength=2)["collisions"]
    assert (moved["z"].mean(), moved["z"].std()) == pytest.approx((-3, 2), abs=0.2)
    assert np.polyfit(moved["z"] + 3, moved["x"], 1) == pytest.approx([1e-3, 0.05], abs=5e-5)
    assert np.polyfit(moved["z"] + 3, moved["y"], 1) == pytest.approx([-2e-3, 0.05], abs=5e-5)


def test_the_gun_keeps_to_its_ranges():
    gun = {"gunParticles": 400, "gunPt": [1, 100], "gunEta": 0.5, "gunPhi": [3, 3.5], "gunCharge": -1}
    particles = simulate(**GUN_ONLY, **gun)["particles"]
    assert len(particles["pt"]) == 400 and set(particles["charge"]) == {-1} and set(particles["eta"]) == {0.5}
    assert 1 <= particles["pt"].min() < 7 < np.median(particles["pt"]) < 14 < particles["pt"].max() <= 100
    assert np.abs(particles["phi"]).max() <= np.pi
    assert np.quantile(particles["phi"] % (2 * np.pi), [0, 1]) == pytest.approx([3, 3.5], abs=0.01)


def test_a_jet_is_a_narrow_spray_with_the_charged_share_of_its_momentum():
    particles = simulate(events=20, **GUN_ONLY, jets=1, jetPt=200, jetEta=1)["particles"]
    assert 12 < len(particles["pt"]) / 20 < 18
    for event in range(1, 21):
        pt, phi = (particles[name][particles["event"] == event] for name in ("pt", "phi"))
        assert abs(np.sum(pt * np.exp(1j * phi))) == pytest.approx(120, rel=0.05)
    assert 0.005 < np.average(np.abs(particles["eta"] - 1), weights=particles["pt"]) < 0.06


def test_noise_widens_the_residuals_and_fires_pixels():
    def residuals(noise):
        return width(simulate(pileUp=3, noise=noise)["links"]["residualY"])

    assert residuals(1500) > 1.1 * residuals(0)
    noisy = simulate(**GUN_ONLY, noiseOccupancy=1e-5)
    assert (noisy["digis"]["pdigi"] > 0).sum() == pytest.approx(1e-5 * 1856 * 160 * 416, rel=0.12)
    assert len(noisy["links"]["particle"]) > 300 and set(noisy["links"]["particle"]) == {-1}


def test_dead_chips_are_whole_and_the_same_for_every_seed():
    def chips(**source):
        digis = simulate(pileUp=20, **source)["digis"]
        digis = {name: column[digis["clus"] >= 0] for name, column in digis.items()}
        return set(zip(digis["moduleInd"], digis["xx"] // 80, digis["yy"] // 52, strict=True))

    whole = chips()
    dead = whole - chips(deadChips=0.2)
    assert 0.17 < len(dead) / len(whole) < 0.23
    # A live chip can also lose its only cluster, to the charge cut, if the rest of that was in a dead one.
    assert len(dead & chips(deadChips=0.2, seed=2)) < 0.01 * len(dead) < 0.1 * len(dead & chips(seed=2))


@pytest.mark.parametrize("change", ["gunPt=[5,1]", "jetEta=[]", "gunEta=[0,1,2]"])
def test_a_wrong_range_is_refused(change):
    message = failure("run", "demo", "--set", "source." + change, status=2)
    assert f"source.{change.split('=')[0]}: expected one value, or [lowest, highest]" in message


def read_truth(data, *flags):
    stored = "{" + ", ".join(f"{name}: truth.{name}" for name in TRUTH) + "}"
    pixreco(
        "run", "truth", "--data", data, "--set", f"outputs.tables={stored}", "--output", "read.h5", "--force", *flags
    )
    return {name: table("read.h5", name) for name in TRUTH}


def test_a_later_job_reads_the_truth_of_a_data_set(data):
    made = simulate(events=12, pileUp=1)
    whole, shard = read_truth(data), read_truth(data, "--shard", "1/3")
    for name in TRUTH:
        assert_same_table(whole[name], made[name])
        in_shard = made[name]["event"] % 3 == 2
        assert_same_table(shard[name], {key: column[in_shard] for key, column in made[name].items()})

    twice = read_truth(data, "--set", "source.file=[raw.bin,raw.bin]", "--set", "truth.file=[truth.bin,truth.bin]")
    np.testing.assert_array_equal(twice["particles"]["pt"], np.tile(made["particles"]["pt"], 2))

    (data / "spot.csv").write_text("x,y,z\n0.01,0,2\n")
    moved = read_truth(data, "--set", "conditions.beamSpotFile=spot.csv")
    assert moved["collisions"]["x"] == pytest.approx(made["collisions"]["x"] - 0.01, abs=1e-6)
    assert moved["particles"]["z"] == pytest.approx(made["particles"]["z"] - 2, abs=1e-5)


def test_truth_that_is_damaged_or_of_other_events_is_refused(data):
    path = data / "truth.bin"
    good = path.read_bytes()

    def refusal(contents):
        path.write_bytes(contents)
        return failure("run", "truth", "--data", data)

    assert "but the file ends" in refusal(good[:-5])
    assert "this is no file of truth" in refusal(b"PXTRUTH9" + good[8:])
    assert "there is truth only for the events 1 to 0" in refusal(good[:20])

    collisions, particles = np.frombuffer(good, "<u4", 2, 24).tolist()
    first_collision = 36 + 12 * collisions + 17 * particles
    assert "particle 0 refers to collision 99" in refusal(
        good[:first_collision] + b"\x63" + good[first_collision + 1 :]
    )

    pixreco("run", "simulate", "--data", "other", "--max-events", 12, *QUIET, "--set", "source.seed=2")
    assert "this is the truth of other raw data" in refusal(Path("other/truth.bin").read_bytes())
