import gzip
import hashlib
import os
import resource
from pathlib import Path

import h5py
import numpy as np
import pytest
import uproot
from support import (
    BUILD,
    QUIET,
    SOURCE,
    assert_same_table,
    csv_columns,
    failure,
    pixreco,
    provenance,
    reference_data,
    table,
)


def test_real_hits_come_back_as_expected(suffix):
    reference = reference_data()
    pixreco("run", "phase1", "--data", reference / "data/cms-opendata", "--output", "out" + suffix)
    Path("expected.csv").write_bytes(gzip.decompress((reference / "expected/cms-opendata/hits.csv.gz").read_bytes()))
    hits = table("out" + suffix, "hits")
    for name, values in zip(*csv_columns("expected.csv"), strict=True):
        difference = hits[name].astype(np.float32) - values.astype(np.float32)
        if name == "iphi":  # the reference has another approximation of the arc tangent
            assert abs((difference + 32768) % 65536 - 32768).max() <= 3
        else:
            assert abs(difference).max() <= (2e-5 if name.endswith(("Local", "Global")) else 0), name


def test_every_table_is_stored_alike_and_a_users_own_too(suffix):
    job = ("run", SOURCE / "examples/pairs.yaml", *QUIET, "--max-events", 3, "--set", "outputs.tables.busy=busy")
    plugins = os.environ | {"PIXRECO_PLUGIN_PATH": str(BUILD / "examples")}
    pixreco(*job, "--output", "plain.h5", env=plugins)
    pixreco(*job, "--output", "out" + suffix, "--set", "outputs.compression=5", env=plugins)
    for name in ("hits", "pairs", "bright", "busy"):
        assert_same_table(table("out" + suffix, name), table("plain.h5", name))
    assert len(table("plain.h5", "pairs")["z0"]) > 0
    assert pixreco("compare", "plain.h5", "out" + suffix).stdout.startswith("Equal")


def test_the_files_of_format_version_1_are_read_whole(suffix):
    """They are kept as that version wrote them, and are never to be renewed."""
    folder = SOURCE / "test/python/version1"
    pixreco("merge", "copy.h5", folder / ("out" + suffix))
    assert list(table("copy.h5", "counts")["event"]) == [4, 7, 9]
    assert_same_table(table(folder / "out", "hits"), table("copy.h5", "hits"))


def test_provenance_names_the_job_and_its_inputs(data, suffix):
    pixreco("run", "run3", "--data", data, "--output", "out" + suffix, "--set", "source.run=7")
    found = provenance("out" + suffix)
    assert (found["formatVersion"], found["complete"]) == (1, True)
    assert found["pixrecoVersion"] in pixreco("--version").stdout
    assert found["configuration"]["source"] == {"type": "RawFile", "run": 7}
    assert found["configuration"]["modules"]["clusters"]["keepAtThreshold"] is True
    assert [entry["path"] for entry in found["inputs"]] == [str(data / "raw.bin")]
    assert len(found["conditions"]) == 5
    for entry in found["conditions"]:
        assert entry["sha256"] == hashlib.sha256(Path(entry["path"]).read_bytes()).hexdigest()
    assert {"name": "xLocal", "type": "f32", "unit": "cm"}.items() < found["tables"][-1]["columns"][5].items()


def test_hdf5_is_the_default_and_has_ids_and_units(data):
    pixreco("run", "phase1", "--data", data, "--output", "out", "--set", "source.eventsPerRun=10")
    pixreco("run", "phase1", "--data", data, "--output", "small.h5", "--set", "outputs.compression=4")
    with h5py.File("out.h5") as file, h5py.File("small.h5") as small:
        assert file.attrs["complete"] and file.attrs["formatVersion"] == 1
        assert list(file["events/run"]) == [1] * 10 + [2] * 2
        assert list(file["events/luminosityBlock"]) == [1] * 12
        assert file["hits/charge"].attrs["unit"] == "e"
        assert file["hits/charge"].dtype == np.uint32
        assert list(np.diff(file["hits/offsets"])) == list(file["counts/nClusters"])
        assert small["digis/rawIdArr"].id.get_storage_size() < file["digis/rawIdArr"].id.get_storage_size() / 2


def test_hdf5_accepts_the_checksums_of_whole_chunks():
    """The columns are all zeros, all ones, and varied."""
    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,2048,2048,0.01,0.01\n")
    Path("digis.csv").write_text(
        "event,module,row,col,adc\n" + "".join(f"1,0,{i % 700 * 2},{i // 700 * 2},65535\n" for i in range(140_000))
    )
    pixreco("run", "phase2", "--data", ".", "--output", "out.h5")
    digis = table("out.h5", "digis")
    assert (set(digis["moduleInd"]), set(digis["adc"])) == ({0}, {65535})
    assert np.array_equal(digis["xx"], np.arange(140_000) % 700 * 2)


def test_root_is_like_nanoaod_or_says_how_to_get_it(data):
    job = ("run", "phase1", "--data", data, "--output")
    if "RootFormat" not in pixreco("modules").stdout:
        assert "environment.yml" in failure(*job, "out.root", status=2)
        return
    pixreco(*job, "out.root")
    pixreco(*job, "out.rntuple.root")
    assert uproot.open("out.rntuple.root").classname_of("Events") == "ROOT::RNTuple"
    branch = uproot.open("out.root")["Events"]["hits_xLocal"]
    assert (branch.typename, branch.count_branch.name) == ("float[]", "nhits")
    assert branch.title.endswith("[cm]")


def test_no_file_is_replaced_unless_forced(data, suffix):
    job = ("run", "phase1", "--data", data, "--output", "out" + suffix)
    pixreco(*job, "--max-events", 2)
    assert "--force replaces it" in failure(*job, status=2)
    assert provenance("out" + suffix)["covers"]["end"] == 2
    pixreco(*job, "--force")
    assert provenance("out" + suffix)["covers"]["end"] == 12
    assert "the job reads this file" in failure("merge", "out" + suffix, "out" + suffix, "--force", status=2)


def test_a_folder_that_is_replaced_keeps_no_earlier_table(data):
    job = ("run", "phase1", "--data", data, "--output")
    pixreco(*job, "out/")
    Path("out/mine.csv").touch()
    assert "Output: out/" in pixreco(*job, "out", "--force", "--set", "outputs.tables.digis=").stdout
    assert not Path("out/digis.csv").exists() and Path("out/hits.csv").exists() and Path("out/mine.csv").exists()


@pytest.mark.parametrize("limit", [0, 3000, 100_000])
@pytest.mark.parametrize("count", [12, 200])
def test_a_write_that_fails_is_reported_and_leaves_nothing(data, suffix, limit, count):
    job = ("run", "phase1", "--data", data, "--set", "source.cycle=true", "--max-events", count)
    message = failure(
        *job, "--output", "out" + suffix, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "cannot write" in message and ("File too large" in message or "size limit" in message)
    assert os.listdir() == ["data"]


@pytest.mark.parametrize("suffix", [".h5", ".root", ".rntuple.root"], indirect=True)
def test_a_damaged_or_foreign_output_is_refused(data, suffix):
    name = "out" + suffix
    pixreco("run", "phase1", "--data", data, "--output", name)
    whole = Path(name).read_bytes()
    middle = len(whole) // 2
    damages = [b"", b"event,a\n" * 100, whole[:middle]]
    if suffix != ".root":  # A TTree has no checksums, so only luck would show that its values were overwritten.
        damages.append(whole[:middle] + b"\xff" * 4000 + whole[middle + 4000 :])
    for damaged in damages:
        Path("bad" + suffix).write_bytes(damaged)
        assert f"error: bad{suffix}: " in failure("compare", name, "bad" + suffix)
