"""Tracks and vertices of seeded events are as good as the manual says, and the validation's figures are right."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import QUIET, failure, pixreco, table
from test_simulation import width

STORED = {
    **{f"{name}Links": f"links.{name}s" for name in ("hit", "track", "particle", "collision")},
    "vertexLinks": "links.vertices",
    "tracks": "vertices.tracks",
    "particles": "source.particles",
}


def validate(folder, configuration, events, **source):
    """Runs a demo without its pages, and gives the validation's results. The tables are in the folder's out.h5."""
    job = {
        "include": configuration,
        "remove": ["modules.monitor", "modules.display", "modules.residuals", "outputs.tables"],
        "source": source,
        "outputs": {"tables": STORED},
    }
    Path(folder, "job.yaml").write_text(json.dumps(job))
    flags = ("--max-events", events, "--output", "out.h5", "--force", "--report", "-")
    return json.loads(pixreco("run", "job.yaml", *flags, cwd=folder).stdout)["results"]["validation"]


@pytest.fixture(scope="module")
def phase1(tmp_path_factory):
    """The results and the output for 20 events at pile-up 50."""
    folder = tmp_path_factory.mktemp("validation")
    return validate(folder, "demo-tracks", 20), folder / "out.h5"


def outside(results, bounds):
    return {name: results[name] for name, (low, high) in bounds.items() if not low < results[name] < high}


def test_phase1_tracks_and_vertices_are_within_their_bounds(phase1):
    bounds = {
        "efficiency": (0.82, 0.87),
        "central efficiency": (0.83, 0.90),
        "central, too few layers": (0.09, 0.15),
        "central, lost in tracking": (0.003, 0.025),
        "fake rate": (0.007, 0.017),
        "phi resolution (mrad)": (1.8, 2.3),
        "tip resolution (um)": (52, 65),
        "qOverPt resolution (%)": (3.3, 4),
        "cotTheta resolution (0.001)": (2.7, 3.4),
        "zip resolution (um)": (88, 112),
        "phi pull width": (0.88, 1.03),
        "tip pull width": (0.87, 1.02),
        "qOverPt pull width": (0.8, 0.92),
        "cotTheta pull width": (0.95, 1.1),
        "zip pull width": (0.94, 1.09),
        "vertex efficiency": (0.75, 0.86),
        "vertex fake rate": (0.03, 0.09),
        "vertex duplicate rate": (0.002, 0.025),
        "vertexZ resolution (um)": (29, 40),
        "vertexZ pull width": (1.15, 1.5),
    }
    assert outside(phase1[0], bounds) == {}


def test_phase2_tracks_and_vertices_are_within_their_bounds():
    bounds = {
        "efficiency": (0.83, 0.91),
        "central efficiency": (0.84, 0.93),
        "fake rate": (0.001, 0.03),
        "qOverPt resolution (%)": (3.1, 4),
        "tip resolution (um)": (44, 58),
        "phi pull width": (0.78, 0.95),
        "tip pull width": (0.74, 0.91),
        "qOverPt pull width": (0.69, 0.85),
        "cotTheta pull width": (0.98, 1.22),
        "zip pull width": (0.88, 1.1),
        "vertex efficiency": (0.5, 0.8),
    }
    assert outside(validate(".", "demo-phase2-tracks", 5, pileUp=50), bounds) == {}


def test_triplets_find_what_the_gaps_hide_from_quadruplets():
    bounds = {"central efficiency": (0.9, 0.99), "fake rate": (0.05, 0.5)}
    results = validate(".", ["demo-tracks", "triplets"], 10)
    assert outside(results, bounds) == {}
    assert results["duplicate rate"] < 0.002


def test_the_results_follow_from_the_stored_links(phase1):
    results, output = phase1
    particles, links, tracks = (table(output, name) for name in ("particleLinks", "trackLinks", "tracks"))
    is_selected = (particles["pt"] > 1) & (np.abs(particles["eta"]) < 2.5)
    assert results["efficiency"] == pytest.approx((particles["track"][is_selected] >= 0).mean())
    assert results["fake rate"] == pytest.approx((links["particle"] < 0).mean())
    assert results["duplicate rate"] == pytest.approx(links["duplicate"].mean())
    assert results["duplicate rate"] < 0.001

    is_found = is_selected & (particles["track"] >= 0)
    rows = np.searchsorted(tracks["event"], particles["event"][is_found]) + particles["track"][is_found]
    for name in ("Phi", "Tip", "QOverPt", "CotTheta", "Zip"):
        pulls = links["pull" + name][rows]
        assert results[f"{name[0].lower()}{name[1:]} pull width"] == pytest.approx(width(pulls), abs=0.01)
        assert abs(np.median(pulls)) < 0.1

    charge = table(output, "particles")["charge"][is_found]
    relative = tracks["qOverPt"][rows] * particles["pt"][is_found] - charge
    assert results["qOverPt resolution (%)"] == pytest.approx(100 * np.quantile(np.abs(relative), 0.6827), rel=0.02)


def test_rates_depend_on_pt_eta_and_pile_up_as_they_should(phase1):
    with h5py.File(phase1[1]) as file:
        for name in ("Efficiency", "Fakes", "Duplicates"):
            for variable in ("Pt", "Eta", "PileUp"):
                assert f"validation.track{name}By{variable}" in file["histograms"]

    particles = table(phase1[1], "particleLinks")
    pt, eta, is_found = particles["pt"], np.abs(particles["eta"]), particles["track"] >= 0
    assert is_found[(pt < 0.3) & (eta < 1)].mean() < 0.01
    assert 0.78 < is_found[(pt > 1) & (eta > 1) & (eta < 2.5)].mean() < 0.87
    assert is_found[(pt > 1) & (eta > 3.2)].mean() < 0.01

    alone = validate(".", "demo-tracks", 200, pileUp=0)
    assert alone["fake rate"] < 0.002 and alone["vertex efficiency"] > 0.97
    assert 0.9 < alone["vertexZ pull width"] < 1.25


def test_hit_residuals_are_a_fraction_of_the_pitch_in_every_layer(phase1):
    hits = table(phase1[1], "hitLinks")
    assert (hits["crossing"] >= 0).mean() > 0.999
    for layer in range(10):
        x, y = (1e4 * hits[name][hits["layer"] == layer] for name in ("residualX", "residualY"))
        assert 5 < width(x) < 20 and 10 < width(y) < 35
        assert abs(np.median(x)) < 2 and abs(np.median(y)) < 2


def test_a_worse_detector_gives_worse_results():
    gun = {"pileUp": 0, "density": 0, "gunParticles": 50, "gunPt": 2, "gunEta": [-0.9, 0.9]}
    # Each of the four hits has a chance of one in ten to be lost, unless an overlap saves it.
    assert 0.2 < validate(".", "demo-tracks", 20, **gun, deadChips=0.1)["central, too few hits"] < 0.35
    assert 1.4 < validate(".", "demo-tracks", 20, **gun, radiationLengthsPerCm=0.015)["qOverPt pull width"] < 1.9


def test_a_stored_data_set_gives_the_results_of_the_simulation(data):
    report = json.loads(pixreco("run", "truth", "--data", data, "--report", "-").stdout)
    assert report["results"]["validation"] == validate(".", "demo-tracks", 12, pileUp=1)


def test_tracks_that_do_not_know_their_vertices_are_refused():
    assert "no track has a vertex" in failure("run", "demo", *QUIET, "--set", "links.tracks=tracks")
    assert "give both of the inputs" in failure("run", "demo", "--set", "links.trackHits=", status=2)
