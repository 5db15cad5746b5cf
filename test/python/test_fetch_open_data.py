import hashlib
import io
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import SOURCE, pixreco, reference_data

NAMES = ["raw.bin", "cablingMap.bin", "fedIds.bin", "gain.bin", "cpefast.bin", "beamspot.bin", "digicluster.bin"]


def pack(members):
    with tarfile.open("data set.tar.gz", "w:gz") as archive:
        for name, contents in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))


def fetch(*flags):
    url = Path("data set.tar.gz").absolute().as_uri()
    return subprocess.run(
        [SOURCE / "scripts/fetch-open-data", "--url", url, *flags, "fetched"], capture_output=True, text=True
    )


@pytest.fixture
def files(data):
    contents = {name: (data / name).read_bytes() for name in NAMES}
    Path("sums").write_text("".join(f"{hashlib.md5(contents[name]).hexdigest()}  {name}\n" for name in NAMES))
    return contents


@pytest.mark.parametrize("inside", ["", "data/v2/", "../"])
def test_an_archive_of_any_layout_is_checked_and_unpacked(files, inside):
    pack({inside + name: contents for name, contents in (files | {"tracks.bin": b"other"}).items()})
    assert fetch("--sums", "sums").returncode == 0
    assert sorted(path.name for path in Path("fetched").iterdir()) == sorted(NAMES)
    assert "events that match: 12" in pixreco("run", "validate", "--data", "fetched").stdout
    Path("data set.tar.gz").unlink()
    assert fetch("--sums", "sums").returncode == 0  # nothing is left to fetch

    Path("fetched/raw.bin").write_text("precious")
    assert "raw.bin exists" in fetch("--sums", "sums").stderr


def test_a_wrong_or_missing_file_leaves_nothing(files):
    for members, message in [(files | {"gain.bin": b"x"}, "gain.bin has the MD5 sum"), ({"a": b""}, "lacks raw.bin")]:
        pack(members)
        done = fetch("--sums", "sums")
        assert done.returncode == 1 and message in done.stderr
    Path("data set.tar.gz").write_text("<html>")
    assert fetch("--sums", "sums").stderr.startswith("error: ")
    assert list(Path("fetched").iterdir()) == []


def test_the_published_sums_fit_the_real_conditions():
    real = reference_data() / "data/cms-opendata"
    pack({name: (real / name).read_bytes() for name in ["cablingMap.bin", "fedIds.bin", "cpefast.bin", "beamspot.bin"]})
    assert "lacks raw.bin, gain.bin, digicluster.bin" in fetch().stderr
