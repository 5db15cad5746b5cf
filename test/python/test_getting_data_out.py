"""Conversions, and the manual's joins and recipe, which are run as they are written."""

import json
import re
import shlex
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import support
import uproot
from support import SOURCE

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]


def run_section(title):
    """Runs the commands and the Python of a section of the manual, and gives the variables that they leave."""
    section = (SOURCE / "docs/python.md").read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]
    variables = {}
    for language, code in re.findall(r"```(\w*)\n(.*?)```", section, re.DOTALL):
        if language == "python":
            exec(code, variables)
        else:
            support.pixreco(*shlex.split(code.replace("\\\n", ""))[1:])
    return variables


def test_the_joins_of_the_manual(data):
    data.rename("sample")
    made = run_section("Joining tables")
    event, digis, cluster = made["event"], made["digis"], made["cluster_of_digi"]
    assert ak.all(
        (cluster.detectorIndex == digis.moduleInd) & (cluster.minRow <= digis.xx) & (digis.yy <= cluster.maxCol)
    )
    assert ak.sum(made["share_of_charge"]) == pytest.approx(len(event.clusters))
    assert ak.max(abs(made["module_of_hit"].z - event.hits.zGlobal)) < 3.4
    assert len(event.tracks) > 0
    assert made["innermost_radius"].tolist() == event.hits.rGlobal[event.trackHits.hit[event.tracks.firstHit]].tolist()


def test_the_recipe_plots_charge_against_eta_for_each_layer(data):
    data.rename("sample")
    plt = run_section("Plot charge against eta for each layer")["plt"]
    lines = {line.get_label(): line.get_data() for line in plt.gca().lines}
    plt.close()
    assert list(lines) == [f"layer {layer}" for layer in range(10)]
    eta, charge = map(np.asarray, lines["layer 0"])
    assert np.median(charge[abs(eta) > 1.5]) > 1.5 * np.median(charge[abs(eta) < 0.5])
    assert Path("charge_eta.png").stat().st_size > 0


def test_tables_convert_to_pandas_and_awkward(data):
    batch = next(pixreco.batches("phase1", data=data, batch=3, skip_events=1))
    second = list(batch)[1]["hits"]
    frame = batch["hits"].to_pandas()
    assert list(frame.columns) == list(second) and frame.index.names == ["event", "rowInEvent"]
    assert frame.loc[3].equals(second.to_pandas())
    assert np.array_equal(second.to_pandas().charge, second["charge"])
    assert batch["hits"].to_awkward()[1].tolist() == second.to_awkward().tolist()
    assert second.to_awkward().xLocal.tolist() == second["xLocal"].tolist()


def test_an_output_goes_to_root_without_root(data, monkeypatch):
    pixreco.run("tracks", {"outputs.tables.errors": "clusters.errors"}, data=data, output="out.h5")
    monkeypatch.setattr(pixreco._export, "_PIECE_EVENTS", 5)
    pixreco.to_root("out.h5", "run:1.root")
    Path("run:1.root").rename("out.root")
    for name in ("tracks", "vertices", "errors"):
        support.assert_same_table(support.table("out.root", name), support.table("out.h5", name))
    with uproot.open("out.root") as file:
        assert file["Events"].classname == "TTree"
        assert json.loads(file["provenance"]) == support.provenance("out.h5")

    with pytest.raises(pixreco.ConfigurationError, match="the file exists"):
        pixreco.to_root("out.h5", "out.root")
    pixreco.to_root("out.h5", "out.root", force=True, columns=["tracks.pt"])
    assert uproot.open("out.root")["Events"].keys() == ["run", "luminosityBlock", "event", "ntracks", "tracks_pt"]


def test_a_build_without_root_points_to_it():
    if "RootFormat" in support.pixreco("modules").stdout:
        pytest.skip("this build has ROOT")
    assert "pixreco.to_root" in support.failure("run", "demo", "--output", "out.root", status=2)
