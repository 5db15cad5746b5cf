"""Storing only some columns, and several outputs of one job."""

import glob
import shutil
from pathlib import Path

import pytest
from small_jobs import tiny_job
from support import BUILD, assert_same_table, events, failure, pixreco, table

WITH_SKIM = """
plugins: %s
include: phase1
modules:
  busy: {type: BusyEvents, hits: hits, minHits: %d}
outputs:
  extra:
    skim:
      path: skim.h5
      when: busy
      tables:
        counts: clusters.counts
        hits: {from: hits, columns: [charge]}
"""


def test_only_the_picked_columns_are_stored(data, suffix):
    job = ("run", "phase1", "--data", data, "--batch", 5)
    pixreco(*job, "--output", "all.h5")
    pixreco(*job, "--output", "few" + suffix, "--set", "outputs.tables.hits={from: hits, columns: [zGlobal, charge]}")
    whole = table("all.h5", "hits")
    assert_same_table(table("few" + suffix, "hits"), {name: whole[name] for name in ("event", "charge", "zGlobal")})
    pixreco("merge", "copy.h5", "few" + suffix)
    pixreco("compare", "copy.h5", "few" + suffix)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("tables.hits={from: hits, columns: [chrage]}", "unknown column 'chrage'; did you mean 'charge'?"),
        ("tables.hits={from: hits, columns: [charge, charge]}", "listed twice"),
        ("tables.hits={from: hits, columns: []}", "at least one column"),
        ("tables.hits={columns: [charge]}", "'from' is missing"),
        ("tables.hits={from: hits, column: [charge]}", "did you mean 'columns'?"),
        ("extra.skim={tables: {hits: hits}}", "'path' is missing"),
        ("extra.skim={path: skim.h5}", "no outputs.extra.skim.tables"),
    ],
)
def test_a_mistake_in_an_output_is_named(change, message):
    assert message in failure(*tiny_job("data", 1), "--set", "outputs." + change, status=2)


@pytest.fixture
def with_skim(data):
    """A job whose skim has about half of the events, and those events."""
    pixreco("run", "phase1", "--data", data, "--output", "whole.h5")
    counts = table("whole.h5", "counts")
    cut = sorted(counts["nClusters"])[6]
    Path("job.yaml").write_text(WITH_SKIM % (BUILD / "examples/Examples.so", cut))
    return ("run", "job.yaml", "--data", data), list(counts["event"][counts["nClusters"] >= cut])


def test_each_output_has_its_own_tables_and_filter(with_skim):
    job, busy = with_skim
    summary = pixreco(*job, "--output", "out.h5").stdout
    assert "Output: out.h5\nOutput: skim.h5\n" in summary
    pixreco("compare", "out.h5", "whole.h5")
    assert events("skim.h5") == busy and len(busy) < 12
    assert list(table("skim.h5", "hits")) == ["event", "charge"]

    for shard in ("0/2", "1/2"):
        pixreco(*job, "--shard", shard)
    pixreco("merge", "joined.h5", "skim-shard0of2.h5", "skim-shard1of2.h5")
    pixreco("compare", "joined.h5", "skim.h5")


def test_outputs_that_a_kill_left_at_different_parts_are_resumed(with_skim):
    job, busy = with_skim
    job = (*job, "--output", "out/", "--rollover", 3, "--resume")
    pixreco(*job, "--max-events", 8)
    for part in ("out/part-00001", "out/part-00002"):
        shutil.rmtree(part)
    assert pixreco(*job).stdout.startswith("12 events")
    assert events(*sorted(glob.glob("out/part-*"))) == list(range(1, 13))
    assert events(*sorted(glob.glob("skim-*"))) == busy
    pixreco("merge", "skim.h5", *glob.glob("skim-*"))
