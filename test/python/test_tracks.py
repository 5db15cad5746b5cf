"""Tracks and vertices go through outputs, shards, MPI, regions and Python as the other tables do."""

from pathlib import Path

import numpy as np
import pytest
from support import assert_same_table, pixreco, table

JOB = """
include: tracks
source: {type: Simulation, pileUp: 4}
conditions: {type: IdealConditions}
outputs: {tables: {hits: hits}}
options: {maxEvents: 4}
"""
TABLES = ("tracks", "trackHits", "vertices", "trackCounts")


@pytest.fixture
def job():
    Path("job.yaml").write_text(JOB)
    pixreco("run", "job.yaml", "--output", "whole.h5")
    assert len(table("whole.h5", "vertices")["z"]) > 4
    return "job.yaml"


def test_every_format_stores_the_same_tracks(job, suffix):
    pixreco("run", job, "--output", "out" + suffix)
    for name in TABLES:
        assert_same_table(table("out" + suffix, name), table("whole.h5", name))


def test_shards_merge_into_the_whole(job):
    for shard in (0, 1):
        pixreco("run", job, "--shard", f"{shard}/2", "--output", f"shard{shard}.h5")
    pixreco("merge", "merged.h5", "shard0.h5", "shard1.h5")
    pixreco("compare", "merged.h5", "whole.h5")


def test_ranks_give_the_same_tracks(job, mpirun):
    pixreco("run", job, "--output", "ranks.h5", prefix=mpirun)
    pixreco("compare", "ranks.h5", "whole.h5")


def test_a_region_keeps_the_tracks_inside_it(job):
    Path("regional.yaml").write_text(
        "include: job.yaml\n"
        "modules: {region: {type: RegionFromDirections, directions: source}, clusters: {region: region}}"
    )
    pixreco("run", "regional.yaml", "--output", "regional.h5")
    regional, whole = table("regional.h5", "tracks")["pt"], table("whole.h5", "tracks")["pt"]
    assert 0 < len(regional) < len(whole) / 2
    assert np.isin(regional, whole).mean() > 0.5


def test_python_can_follow_a_track_to_its_hits_and_its_vertex(job):
    package = pytest.importorskip("pixreco", reason="this build has no Python package")
    momenta = []
    for event in package.events(job):
        tracks, hits, vertices = event["tracks"], event["hits"], event["vertices"]
        first_hits = event["trackHits"]["hit"][tracks["firstHit"]]
        expected_z = tracks["zip"] + tracks["cotTheta"] * hits["rGlobal"][first_hits]
        assert np.median(abs(hits["zGlobal"][first_hits] - expected_z)) < 0.02

        linked = tracks["vertex"][tracks["vertex"] >= 0]
        assert np.array_equal(np.bincount(linked), vertices["nTracks"])
        momenta.extend(tracks["pt"])
    assert np.array_equal(momenta, table("whole.h5", "tracks")["pt"])
