"""The configurations of release 0.1.0 still run, and its report still has its keys.

test_installation.py builds the released plugins, since they need an installation.
"""

import json
import shutil
from pathlib import Path

import pytest
from small_jobs import contents
from support import QUIET, SOURCE, failure, pixreco, provenance

CONFIGURATIONS = sorted((SOURCE / "test/released/configs").glob("*.yaml"))

BOTH_ON_CPU = ("--set", "clusters.backend=cpu", "--set", "hits.backend=cpu")
FLAGS = {
    "compare-backends": BOTH_ON_CPU,
    "demo": QUIET,
    "demo-phase2": QUIET,
    "demo-regional": QUIET,
    "recluster": ("--set", "source.file=earlier.h5"),
    "simulate": (*QUIET, "--force"),
    "soak-corrupt": BOTH_ON_CPU,
    "throughput-phase2": QUIET,
    "to-daq": ("--force",),
}

REPORT_KEYS = {
    *("version", "error", "events", "seconds", "eventsPerSecond", "backend", "device", "devices", "ranks", "threads"),
    *("streams", "batch", "warmupEvents", "reruns", "startupSeconds", "busyCores", "peakHostBytes", "peakDeviceBytes"),
    *("batchLatencySeconds", "steps", "results", "skipped"),
}
STEP_KEYS = {"name", "type", "backend", "hostSecondsPerEvent", "gpuSecondsPerEvent"}


@pytest.mark.parametrize("configuration", CONFIGURATIONS, ids=lambda path: path.stem)
def test_a_released_configuration_runs(configuration, data):
    if configuration.stem == "phase2":
        shutil.copy(SOURCE / "test/python/version1/geometry.csv", data)
        shutil.copy(SOURCE / "test/python/version1/digis.csv", data)
    if configuration.stem == "recluster":
        pixreco("run", "phase1", "--data", data, "--max-events", 2, "--output", data / "earlier.h5")

    flags = FLAGS.get(configuration.stem, ())
    pixreco("run", configuration, "--data", data, "--max-events", 2, "--warmup", 0, "--report", "report.json", *flags)

    report = json.loads(Path("report.json").read_text())
    assert report["events"] == 2
    assert report["error"] is None
    assert set(report) >= REPORT_KEYS
    assert set(report["steps"][0]) >= STEP_KEYS


PHASE2 = """
source: {type: Phase2Simulation}
conditions: {type: IdealPhase2Conditions}
modules: {clusters: {type: DigiToCluster, pixels: source}}
"""


@pytest.mark.parametrize("configuration", ["include: demo", "include: demo" + PHASE2, "include: demo-phase2"])
def test_an_included_demo_stops_at_the_hits(configuration):
    Path("job.yaml").write_text(configuration)
    pixreco("run", "job.yaml", *QUIET, "--max-events", 1, "--output", "out/")
    stored = {file.stem for file in Path("out").glob("*.csv")}
    assert stored >= {"digis", "clusters", "hits", "truth"}
    assert "tracks" not in stored
    assert [page.name for page in Path().glob("*.html")] == ["demo.html"]


def test_resuming_an_output_of_the_released_monitor_is_refused_and_changes_nothing():
    """The released Monitor saved its sums in another form, so the job must be finished with its own version."""
    for name in ("version1/geometry.csv", "version1/digis.csv", "version1-monitor/shard0.h5"):
        shutil.copy(SOURCE / "test/python" / name, ".")
    written = provenance("shard0.h5")["configuration"]
    Path("job.yaml").write_text(json.dumps(written | {"options": {}}))
    before = contents()
    flags = ("--data", ".", "--output", "shard0.h5", "--shard", "0/2", "--resume")
    message = failure("run", "job.yaml", *flags, status=2)
    assert "pixrecoVersion is 0.1.0 in the one" in message
    assert contents() == before
