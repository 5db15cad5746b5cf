import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from small_jobs import tiny_job
from support import COMMAND, SOURCE, events, pixreco, provenance, table


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (SOURCE / "docs/trigger.md").read_text())


def test_the_recipe_for_a_skim_works_as_written():
    Path("skim.yaml").write_text(blocks("yaml")[0])
    path = f"{COMMAND.parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", blocks("sh")[0]], env=os.environ | {"PATH": path}, check=True)
    rates = subprocess.check_output([sys.executable, "-c", blocks("python")[0]], text=True)

    # The page's other snippets extend that job. It is run without a filter on its output.
    Path("cuts.yaml").write_text("include: skim.yaml\n" + blocks("yaml")[1] + blocks("yaml")[2])
    pixreco("graph", "cuts.yaml")
    report = pixreco("run", "cuts.yaml", "--data", "sample", "--output", "all.h5", "--set=outputs.when=", "--report=-")

    vertices = table("all.h5", "vertices")
    hard = set(vertices["event"][vertices["sumPt2"] >= 20].tolist())
    assert 0 < len(hard) < 40
    assert table("skim.h5", "trackCounts")["event"].tolist() == sorted(hard | {20, 40})
    assert f"hard: {len(hard) * 2500} Hz\nunbiased: 5000 Hz\n" in rates

    tracks = table("all.h5", "tracks")
    chosen = tracks["event"][(tracks["pt"] >= 2) & (abs(tracks["eta"]) <= 2.4)]
    _, tracks_an_event = np.unique(chosen, return_counts=True)
    assert json.loads(report.stdout)["filters"]["twoTracks"] == {"seen": 40, "passed": sum(tracks_an_event >= 2)}


COUNTS = {
    "even": {"seen": 60, "passed": 30},
    "sixth": {"seen": 30, "passed": 10},
    "even and not sixth": {"seen": 60, "passed": 20},
    "outputs": {"seen": 60, "passed": 20},
    "outputs.extra.rest": {"seen": 60, "passed": 60},
}


def paths_job():
    tiny_job("tiny", 60)
    Path("paths.yaml").write_text(
        "include: phase2\n"
        "modules: {even: {type: Prescale, every: 2}, sixth: {type: Prescale, every: 3, when: even}}\n"
        "outputs: {when: even and not sixth, extra: {rest: {path: rest.h5, tables: {hits: hits}}}}\n"
    )
    return ("run", "paths.yaml", "--data", "tiny")


def counts_of(*words, **options):
    pixreco(*words, "--report", "report.json", **options)
    return json.loads(Path("report.json").read_text())["filters"]


def test_the_summary_has_the_counts_only_if_there_is_a_filter():
    summary = pixreco(*paths_job(), "--output", "out.h5").stdout
    assert re.search(r"\n  sixth +30 +10 +33.33 %\n  even and not sixth +60 +20 +33.33 %\n  outputs +60 +20 ", summary)
    assert events("out.h5") == [number for number in range(1, 61) if number % 6 in (2, 4)]
    assert "filter or output" not in pixreco("run", "phase2", "--data", "tiny", "--output", "all.h5").stdout


def test_the_counts_cover_a_resumed_job():
    job = (*paths_job(), "--output", "out.h5", "--rollover", 7, "--resume")
    assert counts_of(*job, "--max-events", 25)["even"] == {"seen": 25, "passed": 12}
    assert counts_of(*job) == COUNTS


def test_the_counts_are_summed_over_shards():
    job = paths_job()
    for shard in range(3):
        pixreco(*job, "--shard", f"{shard}/3", "--output", f"shard{shard}.h5")
    summary = pixreco("merge", "all.h5", *Path().glob("shard*.h5")).stdout
    rows = re.findall(r"(?m)^  (\S.*?) +(\d+) +(\d+) +\S+ %$", summary)
    assert {name: {"seen": int(seen), "passed": int(passed)} for name, seen, passed in rows} == COUNTS
    pixreco("merge", "rest.h5", *Path().glob("rest-*.h5"))
    assert counts_of(*job, "--output", "all.h5", "--resume") == COUNTS
    assert json.loads(Path("report.json").read_text())["events"] == 0


def test_the_counts_are_summed_over_ranks(mpirun):
    assert counts_of(*paths_job(), "--output", "out.h5", "--backend", "cpu", prefix=mpirun) == COUNTS


def test_an_expression_belongs_to_the_jobs_identity_but_its_spelling_does_not():
    job = (*paths_job(), "--output", "out.h5", "--resume")
    pixreco(*job, "--max-events", 10)
    assert "even and not sixth" in provenance("out.h5")["resolved"]["configuration"]["outputs"]["when"]
    assert "another job" in pixreco(*job, "--set", "outputs.when=even or not sixth", status=2).stderr
    assert counts_of(*job, "--set", "outputs.when=(even.accept) and  not(sixth)") == COUNTS
