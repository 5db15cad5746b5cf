"""pixreco.cluster on tables, as people have them."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import BUILD, reference_data

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]

PLANE = {"rows": 576, "cols": 1152, "pitchX": 0.00184, "pitchY": 0.00184}
MAPPING = {"event": "event_number", "col": "column", "adc": "charge"}
SAVED = {"event_number": [7, 7, 7, 3], "column": [1, 2, 9, 1152], "row": [1, 1, 9, 576], "charge": [1, 3, 5, 6]}


def cluster(table, **arguments):
    usual = {"columns": MAPPING, "firstIndex": 1, "geometry": PLANE, "preset": "telescope"}
    return pixreco.cluster(table, **usual | arguments)


def centres(hits):
    """In rows and columns from 0."""
    return hits["xLocal"].astype(float) / 0.00184 + 287.5, hits["yLocal"].astype(float) / 0.00184 + 575.5


@pytest.mark.parametrize("form", [dict, pd.DataFrame, lambda table: pd.DataFrame(table, dtype=">f4").to_records(False)])
def test_a_table_is_clustered_as_it_was_saved(form):
    found = cluster(form(SAVED))
    assert list(found.event) == [7, 3]
    assert list(found["hits"].offsets) == [0, 2, 3]
    assert list(found["hits"]["charge"]) == [4, 5, 6]
    np.testing.assert_allclose(centres(found["hits"]), [[0, 8, 575], [0.75, 8, 1151]], atol=1e-4)
    found["hits"]["charge"][0] = 1  # The result is the caller's to change.


def test_without_charges_each_pixel_counts_once_and_nothing_is_cut():
    found = pixreco.cluster(module=3, row=[1, 2, 9], col=[1, 1, 9], event=[5, 5, 2**63 + 1])
    assert list(found["hits"]["charge"]) == [2, 1]
    assert list(found["hits"]["detectorIndex"]) == [3, 3]
    assert [event.event for event in found] == [5, 2**63 + 1]
    with pytest.warns(UserWarning, match="no column 'adc'; it has event_number, column, row, charge"):
        found = cluster(SAVED, columns={"event": "event_number", "col": "column"})
    assert list(found["hits"]["charge"]) == [2, 1, 1]


def test_no_pixels_are_no_events():
    found = cluster(pd.DataFrame(SAVED)[:0])
    assert len(found) == 0 and len(found["hits"].to_pandas()) == 0 and len(found["hits"].to_awkward()) == 0


def test_fractional_charges_need_a_scale():
    table = SAVED | {"charge": [0.25, 0.31, 1.5, 2]}
    assert list(cluster(table, chargeScale=10)["digis"]["adc"]) == [3, 3, 15, 20]
    with pytest.raises(ValueError, match=r"adc\[0\] is 0.25.*chargeScale"):
        cluster(table)


def test_modules_are_named_by_index_or_by_detector_id():
    ids = np.array([2**63 + 5, 2**63 + 4], np.uint64)
    geometry = pd.DataFrame(PLANE | {"detId": ids, "z": [np.nan, 15]})
    by_id = cluster(SAVED | {"sensor": ids[[1, 1, 0, 1]]}, columns=MAPPING | {"detId": "sensor"}, geometry=geometry)
    assert list(by_id["hits"]["detectorIndex"]) == [0, 1, 1]
    assert list(by_id["hits"]["zGlobal"]) == [0, 15, 15]
    assert list(cluster(SAVED, module=1, geometry=geometry)["hits"]["detectorIndex"]) == [1, 1, 1]
    with pytest.raises(ValueError, match="the geometry has 2 modules"):
        cluster(SAVED, geometry=geometry)
    with pytest.raises(ValueError, match=r"detId\[0\] is 9"):
        cluster(SAVED | {"detId": [9, 9, 9, 9]}, geometry=geometry)


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({}, {"columns": {"event": "event_number"}}, "no column 'col'; it has event_number, column, row, charge"),
        ({}, {"columns": {"col": "column", "adc": "charge"}}, "no column 'event'"),
        ({}, {"columns": MAPPING | {"adc": "tot"}}, "no column 'tot'"),
        ({}, {"columns": {"column": "col"}}, "columns has the key 'column'"),
        ({}, {"firstIndex": 0}, "no row 576, col 1152 in module 0; they count from firstIndex=0"),
        ({}, {"preset": "beam"}, "one of phase2, telescope"),
        ({}, {"geometry": PLANE | {"z": [1, 2], "x": [1, 2, 3]}}, "'z' must have one value"),
        ({"row": [0, 1, 1, 1]}, {}, r"row\[0\] is 0, not a whole number from 1"),
        ({"event_number": [7, 3, 7, 3]}, {}, "event 7 comes back at pixel 2"),
        ({"event_number": [7]}, {}, "a number for each of the 4 pixels"),
    ],
)
def test_a_wrong_table_is_refused(changes, arguments, message):
    with pytest.raises(ValueError, match=message):
        cluster(SAVED | changes, **arguments)


def test_a_wrong_geometry_is_refused():
    with pytest.raises(pixreco.Error, match="the geometry, as a CSV file.*pitchY"):
        cluster(SAVED, module=0, geometry={"rows": 5, "cols": 5, "pitchX": 1})


def test_many_small_events_give_what_one_large_event_gives():
    """As modules of one event, the same pixels go through the vector code and in one batch."""
    random = np.random.default_rng(1)
    events = np.sort(random.integers(0, 900, 5000))
    rows, cols, adc = random.integers(0, [[6], [6], [15]], (3, 5000))
    geometry = PLANE | {"z": np.zeros(900)}
    small = pixreco.cluster(0, rows, cols, adc, event=events, geometry=geometry)
    large = pixreco.cluster(events, rows, cols, adc, geometry=geometry)
    assert np.array_equal(small["hits"].to_pandas().index.get_level_values("event"), large["hits"]["detectorIndex"])
    assert np.array_equal(small["digis"]["clus"], large["digis"]["clus"])
    for name in set(large["hits"]) - {"detectorIndex"}:
        assert np.array_equal(small["hits"][name], large["hits"][name])


MEASURE_MEMORY = """
import numpy as np, pixreco

def bytes_of(key):
    (line,) = (line for line in open("/proc/self/status") if line.startswith(key))
    return 1024 * int(line.split()[1])

row, col = np.random.default_rng(1).integers(0, 200, (2, 1_000_000), np.uint16)
offsets = np.arange(0, len(row) + 1, 20)
before = bytes_of("VmRSS")
found = pixreco.cluster(0, row, col, offsets=offsets, backend="cpu")
result = sum(values.nbytes for table in found.tables.values() for values in table.values())
print((bytes_of("VmHWM") - before) / result)
"""


def test_many_small_events_take_little_more_memory_than_their_result():
    if "PIXRECO_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a sanitizer keeps freed memory")
    assert 1 <= float(subprocess.check_output([sys.executable, "-c", MEASURE_MEMORY])) < 3


def test_a_real_plane_gives_the_clusters_of_its_own_project():
    data = reference_data() / "data/mimosa26"
    mask = json.loads(pd.read_csv(data / "noisy.csv").to_json(orient="records"))
    found = cluster(pd.read_csv(data / "hits.csv"), geometry=data, distance={"rows": 2, "cols": 2}, noisyPixels=mask)
    ours = found["clusters"].to_pandas().reset_index()
    ours["meanRow"], ours["meanCol"] = centres(found["hits"])
    theirs = pd.read_csv(data / "reference.csv")

    def in_order(clusters):
        return np.array(
            sorted(clusters[theirs.columns].to_numpy(float).tolist(), key=lambda row: list(np.round(row, 2)))
        )

    assert len(ours) == 3312
    np.testing.assert_allclose(in_order(ours), in_order(theirs), rtol=0, atol=2e-4)
