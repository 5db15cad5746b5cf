"""No job destroys a good file: not by failing, not by a clash of paths, and not by meeting another job."""

import glob
import json
import signal
from pathlib import Path

import pytest
from small_jobs import ENDLESS, contents, running, tiny_job, wait_until
from support import QUIET, damage_daq_event, events, failure, pixreco, provenance


@pytest.mark.parametrize("rollover", [(), ("--rollover", 5)])
def test_a_forced_job_replaces_the_old_output_only_when_it_is_complete(suffix, rollover):
    flags = ("--output", "o/out" + suffix, *rollover)
    pixreco(*tiny_job("good", 20), *flags)
    old = contents("o")

    failure(*tiny_job("bad", 20, failing=1), *flags, "--force")
    assert contents("o") == old

    failed = pixreco(*tiny_job("late", 20, failing=13), *flags, "--force", "--report", "r.json", status=1)
    assert old.items() < contents("o").items()
    (beside,) = json.loads(Path("r.json").read_text())["outputs"]
    assert "unfinished" in beside["path"] and "is unchanged" in failed.stdout
    assert events(beside["path"]) == list(range(1, 6 if rollover else 13))

    pixreco(*tiny_job("short", 7), *flags, "--force")
    assert glob.glob("o/**/*unfinished*", recursive=True) == []
    found = glob.glob("o/out/part-*/" if rollover and suffix == "/" else "o/out*")
    assert events(*sorted(found)) == list(range(1, 8))


def test_a_forced_job_that_was_killed_is_resumed_beside_the_old_output():
    flags = ("--output", "out.h5", "--rollover", 2)
    pixreco(*tiny_job("old", 14), *flags)
    old = {name: Path(name).read_bytes() for name in glob.glob("out-*")}
    with running(*ENDLESS, *flags, "--force") as job:
        wait_until(Path("out.unfinished-00001.h5").exists, job)
    assert {name: Path(name).read_bytes() for name in glob.glob("out-*")} == old

    total = 2 * len(glob.glob("out.unfinished-*")) + 3
    again = ("run", "demo", *QUIET, "--max-events", total, *flags, "--resume")
    assert "add --force" in failure(*again, status=2)
    assert "\n3 events in" in pixreco(*again, "--force").stdout
    assert events(*sorted(glob.glob("out-*"))) == list(range(1, total + 1))
    assert glob.glob("*unfinished*", include_hidden=True) + glob.glob(".out*") == []


def test_replacing_drops_old_tables_and_writes_through_a_link():
    job = tiny_job("data", 3)
    pixreco(*job, "--output", "out/")
    pixreco(*job, "--output", "out/", "--force", "--set", "outputs.tables.digis=")
    assert not Path("out/digis.csv").exists() and Path("out/hits.csv").exists()

    pixreco(*job, "--output", "disk/real.h5")
    Path("link.h5").symlink_to("disk/real.h5")
    pixreco(*job, "--output", "link.h5", "--force", "--max-events", 2)
    assert Path("link.h5").is_symlink() and events("disk/real.h5") == [1, 2]

    Path("disk/real.unfinished.h5").write_text("precious")
    assert "move the file away" in failure(*job, "--output", "disk/real.h5", "--force", status=2)


def test_a_failing_job_leaves_a_writers_old_file_whole(data):
    job = ("run", "to-daq", "--data", data, "--set", "daq.file=copy.raw")
    pixreco(*job)
    old = (data / "copy.raw").read_bytes()
    damage_daq_event(data, 4)
    done = pixreco(*job, "--force", "--set", "source.type=DaqFile", "--set", "source.file=events.raw", status=1)
    assert (data / "copy.raw").read_bytes() == old and not (data / "copy.raw.incomplete").exists()
    assert 0 < (data / "copy.raw.unfinished").stat().st_size < len(old)
    assert "copy.raw is unchanged" in done.stdout

    # That name may be needed again, so a job that reads the file cannot also replace copy.raw.
    salvaged = ("--set", "source.type=DaqFile", "--set", "source.file=copy.raw.unfinished")
    assert "copy.raw.unfinished" in failure(*job, "--force", *salvaged, status=2)


@pytest.mark.parametrize(
    "flags",
    [
        ("--output", "x.h5", "--report", "x.h5"),
        ("--output", "x.h5", "--trace", "here/x.h5"),
        ("--report", "x.json", "--trace", "./x.json"),
        ("--output", "x/", "--report", "x/hits.csv"),
        ("--output", "x.h5", "--rollover", 1, "--report", "x-00003.h5"),
        ("--output", "x/", "--rollover", 1, "--report", "x/part-00002/provenance.json"),
        ("--report", "x.html", "--set", "monitor.page=x.html"),
        ("--output", "x.h5", "--set", "outputs.extra.skim={path: x.h5, tables: {hits: hits}}"),
    ],
)
def test_two_files_of_a_job_cannot_have_one_path(flags):
    Path("here").symlink_to(".")
    message = failure("run", "demo", *QUIET, "--max-events", 5, "--force", *flags, status=2)
    assert "give each its own path" in message
    assert [name for name in glob.glob("*", include_hidden=True) if name != "here"] == []


def test_a_report_or_trace_replaces_only_an_earlier_one():
    job = tiny_job("data", 3)
    for _ in range(2):
        pixreco(*job, "--report", "r.json", "--trace", "t.json")
    for flag, text in [
        ("--report", '{\n  "version": "1.0.0",\n  "name": "mine"\n}\n'),
        ("--trace", '{"traceEvents":[{"ph":"M","name":"of another program"}]}'),
    ]:
        Path("mine.json").write_text(text)
        assert "the file exists" in failure(*job, flag, "mine.json", status=2)
        assert Path("mine.json").read_text() == text
    Path("mine.svg").write_text("<svg></svg>")
    assert "the file exists" in failure("scan", *job[1:], "--plot", "mine.svg", status=2)


def test_a_shard_does_not_replace_another_of_the_same_job():
    job = (*tiny_job("data", 6), "--output", "out.h5", "--force")
    pixreco(*job, "--shard", "0/2")
    assert "this is shard 0/2 of the same job" in failure(*job, "--shard", "1/2", status=2)
    assert events("out.h5") == [1, 3, 5]
    pixreco(*job, "--shard", "0/2")
    pixreco(*job, "--shard", "1/3")


def test_force_does_not_cover_a_file_that_appears_meanwhile():
    with running(*ENDLESS, "--output", "out.h5", "--force") as job:
        pixreco(*tiny_job("data", 3), "--output", "out.h5")
        wait_until(lambda: any(path.stat().st_size > 100_000 for path in Path().glob(".out.h5.*")), job)
        job.terminate()
        assert job.wait() == 1
        assert "this job's is kept as" in job.stderr.read()
    assert events("out.h5") == [1, 2, 3] and provenance("out.h5")["complete"]


def test_resume_leaves_the_files_of_a_running_job_alone(suffix):
    words = (*ENDLESS, "--output", "out" + suffix, "--resume")
    with running(*words) as job:
        before = set(glob.glob("**/.*.partial", recursive=True, include_hidden=True))
        assert "another job is writing this output" in failure(*words, status=2)
        assert before and all(Path(name).exists() for name in before)
        job.send_signal(signal.SIGKILL)
    pixreco("run", "demo", *QUIET, "--max-events", 1, "--output", "out" + suffix, "--resume")
    assert [name for name in contents() if name.endswith((".partial", ".lock"))] == []
