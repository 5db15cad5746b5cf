from pathlib import Path

import h5py
import numpy as np
import pytest
from support import pixreco, table
from test_monitor import browser, texts  # noqa: F401

# Where the modules of each layer of the Phase-1 detector begin.
LAYER_STARTS = [0, 96, 320, 672, 1184, 1296, 1408, 1520, 1632, 1744, 1856]


def histogram_names(path):
    with h5py.File(path) as file:
        return set(file["histograms"])


def test_the_page_shows_tracks_vertices_eta_and_layers(browser, data):  # noqa: F811
    pixreco("run", "monitor-tracks", "--data", data, "--output", "out.h5", "--set", "outputs.tables.hits=hits")
    browser.get(Path("monitor.html").absolute().as_uri())
    hits, tracks, vertices = (table("out.h5", name) for name in ("hits", "tracks", "vertices"))

    assert texts(browser, "#tracks .key")[0] == f"tracks: {len(tracks['pt'])}, {(tracks['pt'] >= 6).sum()} out of range"
    assert texts(browser, "#vertices .key")[:2] == [
        "events: 12, 0 out of range",
        f"vertices: {len(vertices['z'])}, 0 out of range",
    ]

    soft = tracks["pt"] < 10
    bins = np.floor(tracks["eta"][soft] / 0.2)
    means = [tracks["pt"][soft][bins == i].mean() for i in np.unique(bins)]
    shown = texts(browser, "#eta figure:nth-child(3) path title")
    assert [float(text.split()[0]) for text in shown] == pytest.approx(means, rel=1e-3)

    layer = np.digitize(hits["detectorIndex"], LAYER_STARTS) - 1
    assert [int(text) for text in texts(browser, "#layers td:nth-child(3)")] == np.bincount(layer).tolist()
    medians = [float(text) for text in texts(browser, "#layers td:nth-child(4)")]
    assert medians == pytest.approx([np.median(hits["charge"][layer == i]) for i in range(10)], abs=2000)

    eta = np.arcsinh(hits["zGlobal"] / hits["rGlobal"])
    bins = np.floor(eta[layer < 4] / 0.2)
    means = [hits["charge"][layer < 4][bins == i].mean() for i in np.unique(bins)]
    shown = texts(browser, "#eta figure:nth-child(4) path title")
    assert [float(text.split()[0]) for text in shown] == pytest.approx(means, rel=1e-3)
    assert browser.get_log("browser") == []


def test_without_tracks_the_output_has_none_of_their_histograms(data):
    pixreco("run", "monitor", "--data", data, "--output", "hits.h5", "--max-events", 1)
    assert 'id="tracks"' not in Path("monitor.html").read_text()
    pixreco("run", "monitor-tracks", "--data", data, "--output", "tracks.h5", "--max-events", 1)
    added = histogram_names("tracks.h5") - histogram_names("hits.h5")
    assert len(added) == 17 and {"monitor.trackPt", "monitor.vertexZ", "monitor.layerEta"} < added
