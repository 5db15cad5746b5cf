import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import QUIET, assert_same_table, events, failure, pixreco, provenance, reference_data, table

RECLUSTER = ("run", "recluster", "--set", "source.file=../digis.h5")


def test_real_events_give_the_same_from_raw_bin_and_from_a_daq_file():
    data = shutil.copytree(reference_data() / "data/cms-opendata", "data", copy_function=shutil.copyfile)
    Path(data).chmod(0o755)
    pixreco("run", "to-daq", "--data", data)
    for job in ("phase1", "daq"):
        pixreco("run", job, "--data", data, "--output", job + ".h5")
    assert "5 tables and 2 events" in pixreco("compare", "phase1.h5", "daq.h5").stdout


def test_several_files_are_read_in_turn(data):
    folder = data.rename("a [b]*")
    (folder / "raw.bin").rename(folder / "raw10.bin")
    pixreco("run", "simulate", "--data", "other", "--max-events", 2, *QUIET, "--set", "source.seed=5")
    shutil.copy("other/raw.bin", folder / "raw9.bin")
    job = ("run", "phase1", "--data", folder)
    pixreco(*job, "--set", "source.file=*aw*.bin", "--output", "pattern.h5")
    pixreco(*job, "--set", "source.file=[raw9.bin, raw10.bin]", "--output", "list.h5")
    pixreco("compare", "pattern.h5", "list.h5")
    assert events("list.h5") == list(range(1, 15))
    assert "gone.bin: cannot read" in failure(*job, "--set", "source.file=[raw9.bin, gone.bin]")

    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,8,8,0.01,0.01\n")
    Path("digis1.csv").write_text("event,module,row,col,adc\n4,0,1,1,9\n")
    Path("digis2.csv").write_text("adc;col;row;module;event\n9;1;1;0;2\n9;1;1;0;4\n")
    pixreco("run", "phase2", "--data", ".", "--set", "source.file=digis?.csv", "--output", "text.h5")
    assert events("text.h5") == [4, 2, 4]


@pytest.mark.parametrize("job", ["phase1", "daq"])
def test_events_are_skipped_and_picked(data, job):
    def chosen(*flags):
        pixreco("run", job, "--data", data, "--output", "out.h5", "--force", *flags)
        return events("out.h5")

    assert chosen("--skip-events", 9) == [10, 11, 12]
    assert chosen("--skip-events", 3, "--max-events", 2) == [4, 5]
    assert chosen("--skip-events", 99) == []
    assert chosen("--pick-events", "11,1:3,1:1:7") == [3, 7, 11]
    assert "lacks 2 of the picked events: 2:3, 99" in failure("run", job, "--data", data, "--pick-events", "2:3,4,99")


def test_a_pick_ends_an_endless_source():
    assert "2 events in" in pixreco("run", "demo", *QUIET, "--duration", 600, "--pick-events", "5,100000").stdout


def test_stored_digis_are_clustered_again_as_if_from_raw_data(data):
    strict = ("--set", "clusters.clusterThreshold_otherLayers=30000")
    morphing = ("--set", "clusters.morphing=true", "--set", "clusters.morphingRegion=[{layer: 1}]")
    pixreco("run", "phase1", "--data", data, "--output", "digis.h5", *strict)
    pixreco("run", "phase1", "--data", data, "--output", "direct.h5", *morphing)
    region = f"clusters.morphingRegion={list(range(96))}"
    pixreco(*RECLUSTER, "--data", data, "--output", "again.h5", *morphing, "--set", region)
    pixreco("compare", "direct.h5", "again.h5", "--tables", "counts,digis,clusters,hits")
    assert len(table("digis.h5", "hits")["charge"]) < len(table("again.h5", "hits")["charge"])


def test_stored_tables_feed_a_later_job():
    pixreco("run", "demo", *QUIET, "--max-events", 3, "--output", "a1.h5", "--report", "first.json")
    Path("later.yaml").write_text(
        "source: {type: Hdf5File, file: a*.h5}\n"
        "modules: {residuals: {type: Residuals, hits: source, truth: source.truth}}\n"
        "outputs: {tables: {hits: source.hits}}\n"
    )
    pixreco("run", "later.yaml", "--data", ".", "--output", "copy.h5", "--report", "later.json")
    first, later = (json.loads(Path(name).read_text())["results"] for name in ("first.json", "later.json"))
    assert later["residuals"] == first["residuals"]
    assert_same_table(table("copy.h5", "hits"), table("a1.h5", "hits"))
    assert "the job reads this file" in failure(
        "run", "later.yaml", "--data", ".", "--output", "a1.h5", "--force", status=2
    )
    shutil.copy("copy.h5", "a2.h5")
    assert "a2.h5: it has no table truth like that of" in failure("run", "later.yaml", "--data", ".")


def replace(file, name, values):
    del file[name]
    file[name] = values


def set_provenance(file, **changes):
    file.attrs["provenance"] = np.bytes_(json.dumps(json.loads(file.attrs["provenance"]) | changes))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.attrs.pop("provenance"), "this is no output of pixreco"),
        (lambda file: file.attrs.create("provenance", np.bytes_("{")), "the provenance is damaged"),
        (lambda file: set_provenance(file, formatVersion=2), "it has format version 2"),
        (lambda file: file.pop("digis/adc"), "the file is damaged: digis/adc: "),
        (lambda file: replace(file, "digis/adc", np.zeros(3, np.uint16)), "digis/adc: it has 3 values"),
        (lambda file: replace(file, "digis/adc", np.zeros(3)), "digis/adc: its type is not u16"),
        (lambda file: replace(file, "digis/offsets", np.arange(13)[::-1]), "expected 13 numbers that rise from 0"),
        (lambda file: file["events/run"].resize([1 << 50]), "more than the file could hold"),
        (lambda file: replace(file, "digis/xx", file["digis/xx"][:] + 160), "the geometry has no row"),
    ],
)
def test_the_hdf5_source_names_what_is_wrong(data, change, message):
    pixreco("run", "phase1", "--data", data, "--output", "digis.h5")
    with h5py.File("digis.h5", "r+") as file:
        change(file)
    assert message in failure(*RECLUSTER, "--data", data)


def test_a_flipped_bit_in_an_hdf5_file_is_found(data):
    pixreco("run", "phase1", "--data", data, "--output", "digis.h5")
    with h5py.File("digis.h5") as file:
        at = file["digis/adc"].id.get_chunk_info(0).byte_offset
    contents = bytearray(Path("digis.h5").read_bytes())
    contents[at] ^= 1
    Path("digis.h5").write_bytes(contents)
    assert "digis/adc is damaged: data error detected by Fletcher32 checksum" in failure(*RECLUSTER, "--data", data)


def test_each_source_refuses_the_files_of_the_others(data):
    pixreco("run", "phase1", "--data", data, "--output", data / "out.h5", "--max-events", 1)
    (data / "digis.csv").write_text("event,module,row,col,adc\n1,0,1,1,9\n")
    (data / "geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,8,8,0.01,0.01\n")
    files = {"phase1": "raw.bin", "daq": "events.raw", "recluster": "out.h5", "phase2": "digis.csv"}
    for job, own in files.items():
        for name in set(files.values()) - {own}:
            message = failure("run", job, "--data", data, "--set", f"source.file={name}", "--output", "none.h5")
            assert str(data / name) in message
    assert not Path("none.h5").exists()
    assert provenance(data / "out.h5")["complete"]
