"""Memory does not grow with the number of events."""

import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from support import BUILD, arguments

# A process inherits the peak of the one that starts it, so a small one stands in between.
LAUNCHER = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(done.returncode)
"""


def peak_megabytes(*words, status=0):
    done = subprocess.run([sys.executable, "-c", LAUNCHER, *arguments(*words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return int(done.stdout) / 1024


def peaks_for(count):
    """The event numbers have gaps, so that no reader can keep them as one range."""
    folder = Path(str(count))
    folder.mkdir()
    (folder / "geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,99,99,0.002,0.002\n")
    lines = "".join(f"{3 * event},0,1,{event % 99},9\n" for event in range(1, count + 1))
    (folder / "digis.csv").write_text("event,module,row,col,adc\n" + lines)
    stored, merged = folder / "out.h5", folder / "merged.h5"
    (folder / "read.yaml").write_text("source: {type: Hdf5File, file: out.h5}")
    quick = ("--data", folder, "--backend", "cpu", "--threads", 1)
    peaks = {
        "DigiFile": peak_megabytes("run", "phase2", *quick, "--output", stored, "--set", "outputs.tables={h: hits}"),
        "Hdf5File": peak_megabytes("run", folder / "read.yaml", *quick),
        "merge": peak_megabytes("merge", merged, stored),
        "compare": peak_megabytes("compare", merged, stored),
    }
    with h5py.File(merged, "r+") as file:
        file["events/event"][:] = file["events/event"][:][::-1]
    peaks["compare in another order"] = peak_megabytes("compare", merged, stored, status=1)
    (folder / "plain").mkdir()
    (folder / "plain/t.csv").write_text("event,x\n" + "".join(f"{number ^ 1},1\n" for number in range(count)))
    peaks["compare of unsorted CSV"] = peak_megabytes("compare", folder / "plain", folder / "plain")
    return peaks


def test_four_times_the_events_take_no_more_memory():
    if "PIXRECO_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a sanitizer keeps freed memory")
    few, many = peaks_for(150_000), peaks_for(600_000)
    # Even 24 bytes for each event would be 10 MB.
    assert {name: many[name] - few[name] for name in few if many[name] > few[name] + 8} == {}
