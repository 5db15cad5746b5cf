"""Monitor's search for dead and hot chips and hot pixels, on simulated events with planted faults."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import COMMAND, QUIET, SOURCE, failure, pixreco, reference_data, table

EVENTS = 60
DEAD_CHIP, HOT_CHIP = (43, 5), (900, 12)
# Each is a module, a chip, and a pixel's address in that chip. The second is in the hot chip.
HOT_PIXELS = [(1000, 3, 7 << 8 | 20), (*HOT_CHIP, 9 << 8 | 30)]
# Chip 3 of module 1000 has the lower rows and the columns from 259 down to 208.
HOT_PIXEL_LINE = "1000,70,245"
ADDRESSES = np.array([column << 8 | pixel for column in range(26) for pixel in range(2, 162)])


def plant_faults(folder):
    """Changes the words in raw.bin. One more chip fires in all its pixels, but only once."""
    fed, link, roc, detector, chip, module = np.fromfile(folder / "cablingMap.bin", "<u4", 6 * 57600).reshape(6, -1)

    def readout(wanted_module, wanted_chip):
        slot = np.flatnonzero((module == wanted_module) & (chip == wanted_chip) & (detector > 1 << 28))[0]
        return fed[slot], int(link[slot]) << 26 | int(roc[slot]) << 21

    random = np.random.default_rng(1)
    dead_fed, dead_bits = readout(*DEAD_CHIP)
    raw, at, changed = (folder / "raw.bin").read_bytes(), 0, bytearray()
    for event in range(EVENTS):
        noise = [(readout(*HOT_CHIP), random.choice(ADDRESSES, 10, replace=False))]
        noise += [(readout(*place), np.array([address])) for *place, address in HOT_PIXELS]
        noise += [(readout(700, 0), ADDRESSES)] if event == 7 else []
        (fragments,) = struct.unpack_from("<I", raw, at)
        changed += raw[at : at + 4]
        at += 4
        for _ in range(fragments):
            number, size = struct.unpack_from("<II", raw, at)
            words = np.frombuffer(raw, "<u4", size // 4 - 4, at + 16)
            if number == dead_fed:
                words = words[words >> 21 != dead_bits >> 21]
            added = [bits | addresses << 8 | 100 for (its_fed, bits), addresses in noise if its_fed == number]
            payload = np.concatenate([words, *added]).astype("<u4").tobytes()
            payload += bytes(len(payload) % 8)
            trailer = struct.pack("<Q", 0xA << 60 | (len(payload) // 8 + 2) << 32)
            changed += struct.pack("<II", number, len(payload) + 16) + raw[at + 8 : at + 16] + payload + trailer
            at += 8 + size
    (folder / "raw.bin").write_bytes(changed)


@pytest.fixture(scope="module")
def sick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sick")
    pixreco("run", "simulate", "--data", folder, "--max-events", EVENTS)
    plant_faults(folder)
    return folder


def results(*words):
    pixreco("run", *words, "--report", "report.json")
    return json.loads(Path("report.json").read_text())["results"]["monitor"]


def lines(path):
    return Path(path).read_text().splitlines()


def test_the_manuals_recipe_finds_and_masks_the_planted_faults(sick):
    Path("DIR").symlink_to(sick)
    recipe = (SOURCE / "docs/monitoring.md").read_text().split("## Find and mask bad channels")[1]
    path = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
    finding, masking = (
        subprocess.run(["bash", "-ec", block], env=os.environ | path, capture_output=True, text=True, check=True)
        for block in re.findall(r"```\n(.*?)```", recipe, re.S)[:2]
    )
    assert lines("masks/badChips.csv") == ["module,chip", "43,5", "900,12"]
    assert lines("masks/noisyPixels.csv") == ["module,row,col", HOT_PIXEL_LINE]
    assert "too few events to tell whether" in finding.stdout + finding.stderr
    for text in ("dead chips: 1", "hot chips: 1", "hot pixels: 1", "hot modules: 0"):
        assert text in finding.stdout
    for text in ("dead chips: 0", "hot chips: 0", "masked chips: 2", "hot pixels: 0"):
        assert text in masking.stdout
    assert "ignor" not in masking.stderr


def test_new_masks_keep_those_of_the_job(sick):
    listed = ("--set", "clusters.badChips={module: 5, chip: 1}", "--set", "clusters.noisyPixels.module=1500")
    job = ("monitor", "--data", sick, "--set", "monitor.masks=masks", *listed, "--max-events", 2)
    found = results(*job)
    assert (found["masked modules"], found["masked chips"], found["chips with too few events"]) == (1, 17, 29696 - 17)
    assert lines("masks/badChips.csv") == ["module,chip", "5,1"]
    assert lines("masks/noisyPixels.csv") == ["module,row,col", "1500,,"]
    assert "badChips.csv: the file exists" in failure("run", *job, status=2)


def test_masked_is_not_dead(sick):
    folder = shutil.copytree(sick, "data", ignore=shutil.ignore_patterns("raw.bin"))
    (Path(folder) / "raw.bin").symlink_to(sick / "raw.bin")
    job = ("monitor", "--data", folder, "--max-events", 3)
    found = results(*job, "--set", "clusters.badChips.module=10", "--output", "masked.h5")
    assert (found["dead modules"], found["masked modules"]) == (0, 1)

    # A job that is not told of the mask sees a dead module.
    again = ("--set", f"source.file={Path('masked.h5').absolute()}")
    Path("again.yaml").write_text(
        "include: recluster\nmodules: {monitor: {type: Monitor, clusters: clusters, hits: hits}}"
    )
    found = results("again.yaml", "--data", folder, *again, "--set", "clusters.badChips.module=11")
    assert (found["dead modules"], found["masked modules"]) == (1, 1)

    cabling = bytearray((sick / "cablingMap.bin").read_bytes())
    modules = np.frombuffer(cabling, "<u4", 57600, 5 * 4 * 57600)
    np.frombuffer(cabling, "u1", 57600, 24 * 57600)[modules == 12] = 1
    (Path(folder) / "cablingMap.bin").write_bytes(cabling)
    assert results(*job)["masked modules"] == 1
    assert "masked modules" not in results(*job, "--set", "clusters.useQuality=false")

    region = ("--set", "region.type=FixedRegion", "--set", "region.modules=[0]", "--set", "clusters.region=region")
    found = results(*job, *region)
    assert (found["dead modules"], found["hot modules"]) == (0, 0)


def test_chips_are_counted_by_their_numbers(sick):
    job = ("run", "monitor", "--data", sick, "--max-events", 2)
    pixreco(*job, "--output", "plain.h5", "--set", "outputs.tables={}")
    pixreco(*job, "--output", "chips.h5", "--set", "monitor.chips=true")
    digis = table("chips.h5", "digis")
    in_chip = (digis["rawIdArr"] == 304091140) & (digis["xx"] >= 80) & (digis["yy"] < 52)  # chip 8 of module 96
    each_event = np.bincount(digis["event"][in_chip].astype(int))
    with h5py.File("plain.h5") as plain, h5py.File("chips.h5") as chips:
        counts = {name: chips[f"histograms/monitor.{name}/counts"][1:-1] for name in ("chipDigis", "chipSquares")}
        assert np.array_equal(chips["histograms/monitor.digis/counts"], plain["histograms/monitor.digis/counts"])
        assert np.array_equal(
            counts["chipDigis"].reshape(-1, 16).sum(1), plain["histograms/monitor.digis/counts"][1:-1]
        )
    assert counts["chipDigis"][16 * 96 + 8] == each_event.sum()
    assert counts["chipSquares"][16 * 96 + 8] == (each_event**2).sum()
    assert counts["chipDigis"][16 * DEAD_CHIP[0] + DEAD_CHIP[1]] == 0
    assert counts["chipSquares"][16 * HOT_CHIP[0] + HOT_CHIP[1]] >= 2 * 10**2


def test_a_good_detector_with_few_hits_has_no_faults():
    found = results("demo", *QUIET, "--max-events", 40, "--set", "monitor.masks=masks")
    assert found["chips with too few events"] > 20000
    assert (lines("masks/badChips.csv"), lines("masks/noisyPixels.csv")) == (["module,chip"], ["module,row,col"])


@pytest.fixture
def plane():
    """600 events in one plane. One pixel fires in all, and would hide the one that fires in every 25th."""
    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,40,30,0.002,0.002\n")
    digis = [f"{event},0,39,29,9\n" + f"{event},0,3,4,9\n" * (event % 25 == 0) for event in range(1, 601)]
    Path("digis.csv").write_text("event,module,row,col,adc\n" + "".join(digis))
    Path("job.yaml").write_text("include: phase2\nmodules: {monitor: {type: Monitor, clusters: clusters, hits: hits}}")
    return ("run", "job.yaml", "--data", ".", "--set", "monitor.masks=masks", "--set", "monitor.trends=true")


def counted_pixels(page="monitor.html"):
    return re.findall(r"<td>(\d+)</td><td>(\d+)</td><td>(\d+)</td><td>[\d.]+</td></tr>", Path(page).read_text())


def test_pixel_counts_add_up_over_streams_and_shards(plane):
    whole = [("3", "4", "24"), ("39", "29", "600")]
    pixreco(*plane, "--threads", 2, "--streams", 3)
    assert counted_pixels() == whole
    assert lines("masks/noisyPixels.csv") == ["module,row,col", "0,3,4", "0,39,29"]
    page = Path("monitor.html").read_text()
    shutil.rmtree("masks")

    for shard in (0, 1):
        pixreco(*plane, "--shard", f"{shard}/2", "--output", f"part{shard}.h5")
    assert counted_pixels("monitor-shard0of2.html")[-1] == ("39", "29", "300")
    assert "0,39,29" in lines("masks/shard0of2/noisyPixels.csv")
    pixreco("merge", "all.h5", *sorted(Path().glob("part*.h5")))
    pixreco(*plane, "--output", "all.h5", "--resume")
    assert Path("monitor.html").read_text() == page
    assert lines("masks/noisyPixels.csv") == ["module,row,col", "0,3,4", "0,39,29"]


def test_pixel_counts_add_up_over_ranks(plane, mpirun):
    pixreco(*plane, prefix=mpirun)
    assert counted_pixels() == [("3", "4", "24"), ("39", "29", "600")]


def test_a_detector_with_too_many_pixels_is_refused(plane):
    modules = "".join(f"{module},2000,2000,0.002,0.002\n" for module in range(1001))
    Path("geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n" + modules)
    assert "at most 4000000000 pixels can be counted" in failure(*plane, status=2)


def test_the_faults_of_the_reference_script_are_named():
    script = reference_data() / "scripts/make_sick_detector.py"
    subprocess.run([sys.executable, "-B", script, "sick", "--seed", "7"], check=True)
    pixreco("run", "monitor", "--data", "sick", "--set", "monitor.masks=masks")
    faults = [line.split(",", 1) for line in lines("sick/faults.csv")[1:]]
    assert sorted(lines("masks/noisyPixels.csv")[1:]) == sorted(place for kind, place in faults if kind == "hot pixel")

    # The script names a chip by a pixel, and a mask can too. The next masks then have the chips' numbers.
    chips = [place for kind, place in faults if kind != "hot pixel"]
    Path("sick/planted.csv").write_text("\n".join(["module,row,col", *chips]))
    planted = ("--set", "clusters.badChipsFile=planted.csv", "--set", "monitor.masks=planted")
    pixreco("run", "monitor", "--data", "sick", "--max-events", 1, *planted)
    assert lines("masks/badChips.csv") == lines("planted/badChips.csv")
