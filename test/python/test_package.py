import gc
import runpy
import subprocess
import sys
import threading
import time
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow.parquet
import pytest
import support
from support import SOURCE, assert_same_table, damage_daq_event, provenance, reference_data, table

pixreco = pytest.importorskip("pixreco._native", reason="this build has no Python package") and sys.modules["pixreco"]
QUIET = {"source.pileUp": 1}


def joined(items, name):
    """As support.table gives it."""
    columns = {key: np.concatenate([item[name][key] for item in items]) for key in items[0][name]}
    return {"event": np.concatenate([np.repeat(item.event, np.diff(item[name].offsets)) for item in items]), **columns}


def test_real_hits_equal_those_of_the_command(suffix):
    data = reference_data() / "data/cms-opendata"
    support.pixreco("run", "phase1", "--data", data, "--output", "out" + suffix)
    hits = joined(list(pixreco.events("phase1", data=data)), "hits")
    assert len(hits["charge"]) == 21880
    assert_same_table(table("out" + suffix, "hits"), hits)
    assert np.array_equal(ak.flatten(pixreco.open("out" + suffix).hits.xGlobal), hits["xGlobal"])


@pytest.mark.parametrize("iterate", ["events", "batches"])
def test_kept_arrays_stay_valid_and_are_no_copies(data, iterate):
    changes = {"source.cycle": True, "outputs.tables.raw": "source.bytes"}
    job = getattr(pixreco, iterate)(
        "phase1", changes, data=data, max_events=60, batch=5, poison_memory=True, output="out.h5"
    )
    kept = list(job)
    assert job.report["events"] == 60
    del job
    gc.collect()
    for name in ("hits", "digis", "raw"):
        assert_same_table(joined(kept, name), table("out.h5", name))
    charge = kept[0]["hits"]["charge"]
    assert not charge.flags.owndata and not charge.flags.writeable and kept[0]["hits"].units["charge"] == "e"
    assert len(kept) == (60 if iterate == "events" else 16)  # a batch falls in two where the borrowed bytes begin anew


def test_a_filter_and_a_dict_and_empty_tables():
    configuration = {
        "plugins": support.BUILD / "examples",
        "include": "demo",
        "modules": {"busy": {"type": "BusyEvents", "hits": "hits", "minHits": 600}},
    }
    everything = list(pixreco.events(configuration, QUIET, max_events=12))
    busy = list(pixreco.batches(configuration, QUIET | {"outputs.when": "busy"}, max_events=12, batch=6))
    expected = [event for event in everything if len(event["hits"]["charge"]) >= 600]
    assert 0 < len(expected) < 12
    assert_same_table(joined(busy, "hits"), joined(expected, "hits"))
    assert "hits" in busy[0] and "hits" in list(everything[0]) and expected[0]["hits"].rows >= 600
    assert everything[0]["errors"]["word"].shape == (0,)


def test_other_threads_run_while_it_works():
    ticks, done = [], threading.Event()

    def tick():
        while not done.wait(0.001):
            ticks.append(Path("demo.html").exists())

    with pixreco.events("demo", {"source.pileUp": 200}, max_events=1) as job:
        ticker = threading.Thread(target=tick)
        ticker.start()
        next(job)
        done.set()
    ticker.join()
    assert ticks.count(False) > 10  # the page is written before the last event is handed over


def test_jobs_run_side_by_side(data):
    jobs = [pixreco.events("phase1", data=data, threads=1) for _ in range(4)]
    for same in zip(*jobs, strict=True):
        assert len({event.event for event in same}) == 1
        assert len(pixreco.cluster([0], [1], [1], [15])["hits"]["charge"]) == 1


def test_leaving_the_loop_stops_the_job():
    with pixreco.events("demo", QUIET, duration=600, output="out.h5") as job:
        assert next(job).event == 1
    assert not provenance("out.h5")["complete"]
    with pytest.warns(UserWarning, match="incomplete"):
        pixreco.open("out.h5")
    script = "import pixreco; job = pixreco.events('demo', {'source.pileUp': 1}, duration=600); event = next(job)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_ctrl_c_interrupts_a_job():
    script = (
        "import signal; signal.signal(2, signal.default_int_handler);"  # a shell's background job ignores it
        "import pixreco; pixreco.run('demo', {'source.pileUp': 1}, duration=100, output='out.h5')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as job:
        while not list(Path().glob(".out.h5.*")):
            assert job.poll() is None
            time.sleep(0.01)
        job.send_signal(2)
        assert "KeyboardInterrupt" in job.stderr.read()
    assert list(Path().glob(".out.h5.*")) == []


def test_errors_are_exceptions(data):
    with pytest.raises(pixreco.ConfigurationError, match="did you mean 'morphing'"):
        pixreco.events("demo", {"clusters.morfing": True})
    with pytest.raises(pixreco.ConfigurationError, match="did you mean 'maxEvents'"):
        pixreco.run("demo", max_event=1)
    with pytest.raises(pixreco.Error, match="raw.bin: cannot read"):
        pixreco.run("phase1", data="nowhere")
    with pytest.raises(pixreco.Error, match="cannot read"):
        pixreco.open("nothing.h5")
    damage_daq_event(data, 4)
    seen = []
    with pytest.raises(pixreco.Error, match="failed on event 4"):
        seen.extend(event.event for event in pixreco.events("daq", data=data))
    assert seen == [1, 2, 3]


def test_arrays_are_clustered():
    electrons = {"phase2ReadoutMode": -1, "electronPerADCGain": 1}
    found = pixreco.cluster(
        [3, 3, 3, 0], [10, 11, 50, 1], [7, 8, 7, 1], [3000, 2000, 100, 9000], offsets=[0, 3, 3, 4], **electrons
    )
    assert list(found["hits"]["charge"]) == [5000, 9000]
    assert list(found["hits"].offsets) == [0, 1, 1, 2]
    assert list(found["digis"]["clus"]) == [0, 0, -9999, 0]
    assert [event.event for event in found] == [1, 2, 3]
    assert len(pixreco.cluster([], [], [], [])["hits"]["charge"]) == 0
    with pytest.raises(ValueError, match="Phase-1 gains are not applied"):
        pixreco.cluster([0], [1], [1], [100], geometry="phase1")
    for arguments, message in [
        (([0], [-1], [0], [1]), r"row\[0\] is -1"),
        (([0], [1], [0.5], [1]), r"col\[0\] is 0.5"),
        (([65536], [1], [0], [1]), r"module\[0\] is 65536"),
        (([0], [1, 2], [0], [1]), "one length"),
        (([0], [700], [2], [1]), "no row 700, col 2 in module 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            pixreco.cluster(*arguments)


def test_real_arrays_are_clustered_as_the_command_does():
    data = reference_data() / "data/phase2-endcap"
    pixreco.run("phase2", data=data, output="out.h5")
    digis = table(data, "digis")
    offsets = np.flatnonzero(np.diff(digis["event"], prepend=-1, append=-1))
    columns = (digis[name] for name in ("module", "row", "col", "adc"))
    found = pixreco.cluster(*columns, offsets=offsets, geometry=data / "geometry.csv")
    for name, values in found["hits"].items():
        assert np.array_equal(values, table("out.h5", "hits")[name])


def test_an_output_opens_as_awkward_and_goes_to_parquet(data, monkeypatch):
    pixreco.run("phase1", data=data, output="out.h5")
    events = pixreco.open("out.h5")
    assert events.event.tolist() == list(range(1, 13))
    assert ak.num(events.hits).tolist() == ak.flatten(events.counts.nClusters).tolist()
    assert events.attrs["units"]["hits"]["xLocal"] == "cm"
    assert events.attrs["provenance"] == provenance("out.h5")
    assert pixreco.open("out.h5", ["hits"], -3, -1).hits.tolist() == events.hits[9:11].tolist()

    monkeypatch.setattr(pixreco._export, "_PIECE_BYTES", events.nbytes // 3)
    pixreco.to_parquet("out.h5", "out.parquet")
    assert ak.from_parquet("out.parquet").tolist() == events.tolist()
    assert pyarrow.parquet.read_metadata("out.parquet").num_row_groups > 2
    with pytest.raises(pixreco.ConfigurationError, match="the file exists"):
        pixreco.to_parquet("out.h5", "out.parquet")
    with pytest.raises(pixreco.ConfigurationError, match="this is the input"):
        pixreco.to_parquet("out.h5", "out.h5", force=True)


def test_the_worked_example_makes_its_plot():
    runpy.run_path(SOURCE / "examples/charge_plot.py")
    assert Path("charge.png").read_bytes().startswith(b"\x89PNG")


def test_a_job_gives_its_picked_columns_and_only_stores_its_other_outputs(data):
    changes = {
        "outputs.tables": {"hits": {"from": "hits", "columns": ["charge", "zGlobal"]}},
        "outputs.extra.small": {"path": "small.h5", "tables": {"counts": "clusters.counts"}},
    }
    picked = list(pixreco.batches("phase1", changes, data=data, batch=5))
    whole = joined(list(pixreco.events("phase1", data=data)), "hits")
    assert list(picked[0].tables) == ["hits"]
    assert_same_table(joined(picked, "hits"), {name: whole[name] for name in ("event", "charge", "zGlobal")})
    assert table("small.h5", "counts")["nClusters"].sum() == len(whole["charge"])


def test_a_warning_of_the_summary_is_a_python_warning(data):
    with pytest.warns(UserWarning, match="cut") as caught:
        report = pixreco.run("run3", data=data)
    assert [str(warning.message) for warning in caught] == report["warnings"]
