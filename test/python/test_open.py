"""pixreco.open and pixreco.to_parquet, with picked columns and with several parts."""

import sys
from pathlib import Path

import awkward as ak
import pyarrow.parquet
import pytest

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]


def layout(events):
    tables = [field for field in events.fields if field not in ("run", "luminosityBlock", "event")]
    return {table: events[table].fields for table in tables}


def test_picked_columns_have_the_values_of_the_whole_output(data, suffix):
    changes = {"outputs.rntuple": True} if "rntuple" in suffix else {}
    pixreco.run("phase1", changes, data=data, output="out" + suffix, max_events=4)
    whole = pixreco.open("out" + suffix)
    picked = pixreco.open("out" + suffix, columns=["hits.zGlobal", "hits.charge", "nDigis"])
    assert layout(picked) == {"hits": ["zGlobal", "charge"], "counts": ["nDigis"]}
    assert ak.array_equal(picked.hits.zGlobal, whole.hits.zGlobal)
    assert ak.array_equal(picked.hits.charge, whole.hits.charge)
    assert ak.array_equal(picked.counts.nDigis, whole.counts.nDigis)
    assert picked.event.tolist() == [1, 2, 3, 4]
    assert picked.attrs["units"]["hits"] == {"zGlobal": "cm", "charge": "e"}


def test_the_ways_to_name_columns(data):
    pixreco.run("phase1", data=data, output="out.h5", max_events=1)
    counts = ["nModules", "nDigis", "nClusters"]
    for arguments, expected in [
        ({"columns": "charge"}, {"clusters": ["charge"], "hits": ["charge"]}),
        ({"columns": {"hits": ["charge"]}}, {"hits": ["charge"]}),
        ({"tables": ["hits"], "columns": ["event", "charge", "charge"]}, {"hits": ["charge"]}),
        ({"tables": ["hits", "counts"], "columns": ["hits.charge"]}, {"hits": ["charge"], "counts": counts}),
        ({"columns": []}, {}),
    ]:
        assert layout(pixreco.open("out.h5", **arguments)) == expected

    for columns, message in [
        (["hits.chrage"], "hits has no column 'chrage'; it has .*charge"),
        (["hit.charge"], "has no table 'hit'"),
        (["chrage"], "no table has a column 'chrage'"),
    ]:
        with pytest.raises(pixreco.ConfigurationError, match=message):
            pixreco.open("out.h5", columns=columns)


def test_parts_are_read_as_one_output(data):
    pixreco.run("phase1", data=data, output="whole.h5")
    pixreco.run("phase1", data=data, output="parts/out.h5", rollover=5)
    whole = pixreco.open("whole.h5")
    parts = sorted(Path("parts").glob("*.h5"))
    assert len(parts) == 3

    joined = pixreco.open("parts/out*.h5")
    assert ak.array_equal(joined, whole)
    assert list(joined.attrs["parts"]) == [str(part) for part in parts]
    assert pixreco.open(reversed(parts), []).event.tolist() == [11, 12, 6, 7, 8, 9, 10, 1, 2, 3, 4, 5]
    for start, stop in [(3, 11), (5, 10), (-3, None), (7, 7), (9, 2)]:
        assert pixreco.open(parts, ["counts"], start, stop).counts.tolist() == whole.counts[start:stop].tolist()

    pixreco.to_parquet("parts/out*.h5", "out.parquet", columns=["hits.charge"])
    assert ak.from_parquet("out.parquet").hits.tolist() == whole.hits[["charge"]].tolist()


def test_a_pattern_sorts_numbers_by_value_and_a_real_name_is_no_pattern(data):
    for number in (10, 9):
        pixreco.run("phase1", data=data, output=f"out{number}.h5", pick_events=[number])
    assert pixreco.open("out*.h5", []).event.tolist() == [9, 10]
    Path("out10.h5").rename("out[9].h5")
    assert pixreco.open("out[9].h5", []).event.tolist() == [10]


def test_parts_that_do_not_belong_together_are_named(data):
    pixreco.run("phase1", data=data, output="a.h5", max_events=2)
    pixreco.run("phase1", {"outputs.tables.errors": None}, data=data, output="b.h5", skip_events=1, max_events=2)
    with pytest.raises(pixreco.Error, match=r"errors\.\w+ is \w+ in a.h5, but missing in b.h5"):
        pixreco.open("*.h5")
    with pytest.warns(UserWarning, match="event 1:1:2 is in both a.h5 and b.h5"):
        assert pixreco.open("*.h5", ["hits"]).event.tolist() == [1, 2, 2, 3]
    with pytest.raises(pixreco.ConfigurationError, match="a.h5 is named twice"):
        pixreco.open(["./a.h5", "a*.h5"])
    with pytest.raises(pixreco.Error, match="no file matches"):
        pixreco.open("c*.h5")
    with pytest.raises(pixreco.ConfigurationError, match="empty"):
        pixreco.open([])


def test_a_row_group_is_bounded_in_events_too_and_no_input_is_replaced(data, monkeypatch):
    pixreco.run("phase1", data=data, output="out/")
    monkeypatch.setattr(pixreco._export, "_PIECE_EVENTS", 5)
    pixreco.to_parquet("out/", "out.parquet", ["counts"])
    assert pyarrow.parquet.read_metadata("out.parquet").num_row_groups == 3
    with pytest.raises(pixreco.ConfigurationError, match="a file of the input"):
        pixreco.to_parquet("out/", "out/hits.csv", force=True)
