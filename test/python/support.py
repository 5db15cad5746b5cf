import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import uproot

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PIXRECO_BUILD", SOURCE / "build")).resolve()
COMMAND = BUILD / "bin" / "pixreco"
QUIET = ("--set", "source.pileUp=1")


def arguments(*words):
    """The command line, with the key that a name ending in .rntuple.root stands for."""
    words = [str(word) for word in words]
    output = words[1] if words[0] == "merge" else words[words.index("--output") + 1] if "--output" in words else ""
    return [str(COMMAND), *words, *(["--set", "outputs.rntuple=true"] if output.endswith(".rntuple.root") else [])]


def pixreco(*words, status=0, prefix=(), **options):
    done = subprocess.run([*prefix, *arguments(*words)], capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def failure(*words, status=1, **options):
    return pixreco(*words, status=status, **options).stderr


def reference_data():
    if not os.environ.get("PIXRECO_REFERENCE_DATA"):
        pytest.skip("PIXRECO_REFERENCE_DATA is not set")
    return Path(os.environ["PIXRECO_REFERENCE_DATA"])


def provenance(path):
    path = Path(path)
    if path.is_dir():
        return json.loads((path / "provenance.json").read_text())
    if path.suffix == ".root":
        return json.loads(uproot.open(path)["provenance"])
    with h5py.File(path) as file:
        return json.loads(file.attrs["provenance"])


def table(path, name):
    """The columns of a table, and `event` for each row, read by libraries that know nothing of pixreco."""
    path = Path(path)
    if path.is_dir():
        return dict(zip(*csv_columns(path / f"{name}.csv"), strict=True))
    if path.suffix == ".root":
        events = uproot.open(path)["Events"].arrays()
        columns = {field.split("_", 1)[1]: events[field] for field in events.fields if field.startswith(name + "_")}
        flat = {key: np.concatenate([np.asarray(row) for row in values]) for key, values in columns.items()}
        return {"event": np.repeat(np.asarray(events["event"]), np.asarray(events["n" + name])), **flat}
    with h5py.File(path) as file:
        columns = {key: values[:] for key, values in file[name].items()}
        return {"event": np.repeat(file["events/event"][:], np.diff(columns.pop("offsets"))), **columns}


def csv_columns(path):
    header, *lines = Path(path).read_text().splitlines()
    names = header.split(",")
    return names, np.array([line.split(",") for line in lines], float).reshape(-1, len(names)).T


def events(*paths):
    return [int(number) for path in paths for number in table(path, "counts")["event"]]


def assert_same_table(got, want):
    assert list(got) == list(want)
    for name, values in want.items():
        np.testing.assert_array_equal(got[name].astype(values.dtype), values, name)


def damage_daq_event(data, number):
    """Flips a bit in the payload of an event of events.raw."""
    path = data / "events.raw"
    contents, at = bytearray(path.read_bytes()), 32
    for _ in range(number - 1):
        at += 24 + int.from_bytes(contents[at + 16 : at + 20], "little")
    contents[at + 40] ^= 1
    path.write_bytes(contents)
