"""Outputs under odd names, beside other jobs and libraries, and with damaged indices."""

import ctypes
import fcntl
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import arguments, events, failure, pixreco


def tiny_events(folder: str, count: int) -> tuple[str, ...]:
    """Makes events of one pixel, with gaps in their numbers, and gives the job that reads them."""
    Path(folder).mkdir()
    Path(folder, "geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,99,99,0.002,0.002\n")
    rows = "".join(f"{3 * i + 1},0,{i % 99},1,9\n" for i in range(count))
    Path(folder, "digis.csv").write_text("event,module,row,col,adc\n" + rows)
    return ("run", "phase2", "--data", folder)


@pytest.mark.parametrize("name", ["run#1/out", "run?a=1", "$HOME"])
def test_a_path_is_no_url(suffix: str, name: str) -> None:
    job = tiny_events("data", 3)
    Path("run").write_text("precious")
    pixreco(*job, "--output", name + suffix)
    pixreco("merge", "copy.h5", name + suffix)
    assert events("copy.h5") == [1, 4, 7]
    assert Path("run").read_text() == "precious"
    assert set(os.listdir()) == {"data", "run", "copy.h5", Path(name + suffix).parts[0]}


def test_hdf5_is_read_while_the_same_library_has_it_open() -> None:
    package = pytest.importorskip("pixreco")
    pixreco(*tiny_events("data", 3), "--output", "out.h5")
    pixreco("merge", "first.h5", "out.h5")
    package.open("first.h5")
    # The h5py of pip brings its own copy of HDF5, so ours is called directly, as the h5py of conda would.
    plugin = re.search(r"/\S*/Hdf5\.so", Path("/proc/self/maps").read_text())
    assert plugin
    library = ctypes.CDLL(plugin[0])
    library.H5Fopen.restype = ctypes.c_int64
    file = library.H5Fopen(b"out.h5", 0, ctypes.c_int64(0))
    assert file >= 0
    assert len(package.open("out.h5")) == 3
    assert library.H5Fclose(ctypes.c_int64(file)) >= 0


def test_hdf5_is_read_where_it_cannot_be_locked() -> None:
    pixreco(*tiny_events("data", 3), "--output", "out.h5")
    with open("out.h5") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        pixreco("merge", "copy.h5", "out.h5")
    assert events("copy.h5") == [1, 4, 7]


def test_the_second_job_on_a_folder_spoils_nothing_and_keeps_its_output(data: Path) -> None:
    longer = ("run", "phase1", "--data", data, "--set", "source.cycle=true", "--duration", 2, "--threads", 1)
    with subprocess.Popen(arguments(*longer, "--output", "out/"), stderr=subprocess.PIPE, text=True) as slow:
        try:
            while not any(path.stat().st_size > 0 for path in Path("out").glob(".hits.csv.*")):
                assert slow.poll() is None
                time.sleep(0.01)
            slow.send_signal(signal.SIGSTOP)
            pixreco(*tiny_events("tiny", 3), "--output", "out/")
        finally:
            slow.send_signal(signal.SIGCONT)
        message = slow.communicate()[1]
    kept = re.search(r"meanwhile; this job's output is kept as (\S+)", message)
    assert kept and slow.returncode != 0, message
    pixreco("merge", "winner.h5", "out/")
    assert events("winner.h5") == [1, 4, 7]
    assert events(kept[1])[0] == 1
    assert sorted(os.listdir(kept[1])) == sorted(set(os.listdir("out")) - {Path(kept[1]).name})


def test_a_key_of_another_format_is_not_ignored_in_silence() -> None:
    done = pixreco(*tiny_events("data", 1), "--output", "out/", "--set", "outputs.compression=1")
    assert "has no effect" in done.stderr


@pytest.mark.parametrize("offsets", [[0, 2, 1, 3], [1, 1, 2, 3], [0, -1, 2, 3], [0, 1, 2, 2**40], [0, 1, 3]])
def test_wrong_offsets_are_refused(offsets: list[int]) -> None:
    pixreco(*tiny_events("data", 3), "--output", "out.h5")
    with h5py.File("out.h5", "r+") as file:
        del file["hits/offsets"]
        file["hits/offsets"] = np.array(offsets, np.int64)
    assert "out.h5: the file is damaged: hits/" in failure("merge", "copy.h5", "out.h5")


@pytest.mark.parametrize(("rows", "cause"), [(0, "more"), (2, "fewer"), (4_000_000_000, "fewer")])
def test_wrong_row_counts_are_refused(rows: int, cause: str) -> None:
    pixreco(*tiny_events("data", 3), "--output", "out/")
    lines = Path("out/events.csv").read_text().splitlines()
    lines[2] = f"{lines[2].rpartition(',')[0]},{rows}"
    Path("out/events.csv").write_text("\n".join(lines) + "\n")
    assert f"event 4 has {cause} rows than events.csv lists" in failure("merge", "copy.h5", "out/")


def test_an_output_is_replaced_without_reading_its_rows() -> None:
    job = (*tiny_events("data", 3), "--output", "out/")
    pixreco(*job, "--set", "outputs.tables.extra=hits")
    Path("out/extra.csv").write_text(Path("out/extra.csv").read_text() + "not a row\n")
    pixreco(*job, "--force")
    assert not Path("out/extra.csv").exists()


def test_whole_numbers_may_be_saved_with_a_point() -> None:
    pixreco(*tiny_events("data", 3), "--output", "out/")
    pixreco("merge", "before.h5", "out/")
    text = Path("out/hits.csv").read_text()
    Path("out/hits.csv").write_text(re.sub(r",(-?\d+)(?=[,\n])", r",\1.0", text))
    assert pixreco("compare", "before.h5", "out/").stdout.startswith("Equal")


def test_plain_files_may_have_their_events_in_any_order() -> None:
    numbers = np.arange(10_000) * 2
    for folder, order in (("rising", numbers), ("mixed", np.random.default_rng(1).permutation(numbers))):
        Path(folder).mkdir()
        Path(folder, "a.csv").write_text("event,x\n" + "".join(f"{n},{n}\n{n},1\n" for n in order))
        Path(folder, "b.csv").write_text("event,y\n" + "".join(f"{n + n % 3},{n}\n" for n in order if n % 3 < 2))
    assert pixreco("compare", "rising", "mixed").stdout.startswith("Equal")
    Path("mixed/b.csv").write_text("event,y\n2,1\n1,1\n2,1\n")
    assert "event 2 comes back after other events" in failure("compare", "rising", "mixed")
