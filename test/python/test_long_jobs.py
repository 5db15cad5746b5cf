import glob
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from small_jobs import tiny_job
from support import BUILD, QUIET, SOURCE, arguments, damage_daq_event, events, failure, pixreco, provenance

DEMO = ("run", "demo", *QUIET, "--max-events", 30)


@pytest.fixture
def tiny():
    return tiny_job("tiny", 20)


def results(*words, **options):
    pixreco(*words, "--report", "report.json", **options)
    return json.loads(Path("report.json").read_text())["results"], Path("demo.html").read_text()


def parts(suffix):
    return sorted(glob.glob("out/part-*/" if suffix == "/" else "out*-0*" + Path("a" + suffix).suffix))


def signal_when(words, pattern, number, size=0):
    """Signals the job as soon as a file matches, and has more than `size` bytes if that is given."""

    def is_ready():
        matches = glob.glob(pattern, include_hidden=True)
        return any(size == 0 or os.path.getsize(name) > size for name in matches)

    with subprocess.Popen(arguments(*words), stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as job:
        while not is_ready():
            assert job.poll() is None, job.stderr.read()
            time.sleep(0.002)
        job.send_signal(number)
        return job.wait(), job.stderr.read()


def test_a_failure_leaves_an_output_that_is_marked_and_can_be_redone(data, suffix):
    job = ("run", "daq", "--data", data, "--output", "out" + suffix, "--rollover", 4, "--batch", 3)
    damage_daq_event(data, 7)
    assert "module 'source' (DaqFile) failed on event 7 of run 1: " in failure(*job)
    assert [(events(part), provenance(part)["complete"]) for part in parts(suffix)] == [
        ([1, 2, 3, 4], True),
        ([5, 6], False),
    ]
    assert "is incomplete" in failure("merge", "all.h5", *parts(suffix))
    assert "failed on event 7" in failure(*job, "--resume")
    assert events(*parts(suffix)) == [1, 2, 3, 4, 5, 6]


def test_skipped_events_are_recorded_and_the_rest_of_their_batch_is_kept(data):
    for number in (2, 7):
        damage_daq_event(data, number)
    done = pixreco(
        "run", "daq", "--data", data, "--output", "out.h5", "--batch", 12, "--on-error", "skip", "--report", "r.json"
    )
    assert "Skipped after an error: 2 events" in done.stdout
    assert events("out.h5") == [1, 3, 4, 5, 6, 8, 9, 10, 11, 12]
    for record in (provenance("out.h5"), json.loads(Path("r.json").read_text())):
        assert [(entry["event"], "checksum" in entry["error"]) for entry in record["skipped"]] == [(2, True), (7, True)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_output_and_resume_goes_on_from_it(number):
    endless = ("run", "demo", *QUIET, "--duration", 600, "--output", "out.h5")
    # The file is this large only once it holds events.
    status, message = signal_when(endless, ".out.h5.*.partial", number, size=100_000)
    assert status == 1 and "stopped before the end" in message
    done = len(events("out.h5"))
    assert done > 0 and not provenance("out.h5")["complete"]

    job = ("run", "demo", *QUIET, "--max-events", done + 3)
    assert results(*job, "--output", "out.h5", "--resume") == results(*job, "--output", "whole.h5")
    pixreco("compare", "out.h5", "whole.h5")
    assert provenance("out.h5")["complete"]


def test_a_job_that_is_killed_again_and_again_has_each_event_once(suffix):
    job = ("run", "demo", *QUIET, "--output", "out" + suffix, "--rollover", 4, "--resume")
    for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGKILL):
        ahead = f"{len(parts(suffix)) + 1:05}"
        signal_when((*job, "--duration", 600), f"out/part-{ahead}" if suffix == "/" else f"*out*-{ahead}.*", number)
        closed = [part for part in parts(suffix) if suffix != "/" or Path(part, "provenance.json").exists()]
        assert events(*closed) == list(range(1, len(events(*closed)) + 1))

    total = 4 * len(parts(suffix)) + 6
    resumed = results(*job, "--max-events", total)
    assert resumed == results("run", "demo", *QUIET, "--max-events", total, "--output", "whole.h5")
    assert [len(events(part)) for part in parts(suffix)] == [4] * (total // 4) + [2]
    assert glob.glob("**/.*.partial", recursive=True, include_hidden=True) == []
    pixreco("merge", "all.h5", *parts(suffix))
    pixreco("compare", "all.h5", "whole.h5")


def test_resuming_a_finished_job_changes_nothing_and_another_job_is_refused(data, suffix):
    job = ("run", "phase1", "--data", data, "--output", "out" + suffix, "--rollover", 6)
    pixreco(*job)
    before = {part: os.stat(part).st_mtime_ns for part in parts(suffix)}
    assert len(before) == 2
    assert "0 events in" in pixreco(*job, "--resume", "--threads", 3).stdout
    assert "morphing is not set in the one and true" in failure(
        *job, "--resume", "--set", "clusters.morphing=true", status=2
    )
    assert "--force" in failure(*job, status=2)
    assert {part: os.stat(part).st_mtime_ns for part in parts(suffix)} == before
    pixreco(*job, "--force", "--max-events", 3)
    assert events(*parts(suffix)) == [1, 2, 3]


def test_resume_refuses_another_rollover_and_an_earlier_end(data):
    job = ("run", "phase1", "--data", data, "--output", "out.h5", "--resume")
    pixreco(*job, "--rollover", 2, "--max-events", 6)
    assert "it has --rollover 2" in failure(*job, "--rollover", 3, status=2)
    assert "another --rollover" in failure(*job, status=2)
    assert "has done 6 events already" in failure(*job, "--rollover", 2, "--max-events", 5, status=2)
    pixreco(*job, "--rollover", 2, "--on-error", "skip", "--skip-events", 0)
    assert events(*parts(".h5")) == list(range(1, 13))


def test_files_that_are_not_the_jobs_own_are_left_alone(data):
    job = ("run", "phase1", "--data", data, "--output")
    others = ["out-20240101.h5", "out/part-00007/notes.txt", "o/hits.csv", "o/.other.h5.0123abcd.partial", "notes.txt"]
    for name in others:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("precious")
    pixreco(*job, "out.h5", "--rollover", 6, "--force")
    pixreco(*job, "out/", "--rollover", 6, "--force")
    assert "hits.csv: the file exists" in failure(*job, "o/", "--resume", status=2)
    assert "notes.txt: the file exists" in failure(*job, "x.h5", "--report", "notes.txt", status=2)
    assert [Path(name).read_text() for name in others] == ["precious"] * len(others)


def test_an_incomplete_input_is_named_downstream(data):
    damage_daq_event(data, 4)
    failure("run", "daq", "--data", data, "--output", data / "cut.h5")
    (data / "raw.bin.incomplete").touch()
    for job in (("recluster", "--set", "source.file=cut.h5"), ("phase1",)):
        assert "marked as incomplete" in pixreco("run", *job, "--data", data, "--output", "out.h5", "--force").stdout
        assert provenance("out.h5")["inputs"][0]["complete"] is False


def test_merged_shards_equal_one_job_and_keep_the_analysers_sums(suffix):
    whole = results(*DEMO, "--output", "whole.h5")
    for shard in range(3):
        pixreco(*DEMO, "--shard", f"{shard}/3", "--output", f"s{shard}{suffix}", "--streams", shard + 1)
    assert events("s1" + suffix) == list(range(2, 31, 3))
    assert Path("demo-shard1of3.html").exists()
    pixreco("merge", "all" + suffix, *(f"s{shard}{suffix}" for shard in (2, 0, 1)))
    pixreco("compare", "all" + suffix, "whole.h5")
    assert results(*DEMO, "--output", "all" + suffix, "--resume") == whole


def test_merge_refuses_what_does_not_make_one_whole_job(data):
    def shard(name, which, *flags):
        pixreco("run", "phase1", "--data", data, "--shard", which, "--output", name, *flags)
        return name

    first, second = shard("0.h5", "0/2"), shard("1.h5", "1/2")
    shard("out.h5", "1/2", "--rollover", 2)
    a, b, c = parts(".h5")
    for inputs, message in [
        ([first], "shard 1/2: its output is missing"),
        ([first, second, shutil.copy(second, "again.h5")], "overlap"),
        ([first, second, b], "overlap"),
        ([first, a, c], f"a part is missing before {c}"),
        ([first, a, b], f"{b} ends before the input does"),
        ([first, shard("2.h5", "1/3")], "they are shards 0/2 and 1/3"),
        ([first, shard("3.h5", "1/2", "--set", "clusters.morphing=true")], "configuration.modules.clusters.morphing"),
        ([first, shard("4.h5", "1/2", "--max-events", 6)], "the one has 12 events and the other 6"),
    ]:
        assert message in failure("merge", "all.h5", *inputs)
    (data / "beamspot.bin").write_bytes(b"\1" * 44)
    assert "conditions.0.sha256" in failure("merge", "all.h5", first, shard("5.h5", "1/2"))
    assert not Path("all.h5").exists()
    pixreco("merge", "all/", c, first, b, a)
    assert events("all") == list(range(1, 13))


def test_ranks_give_what_one_process_gives(mpirun):
    assert results(*DEMO, "--output", "ranks.h5", prefix=mpirun) == (results(*DEMO, "--output", "one.h5"))
    pixreco("compare", "ranks.h5", "one.h5")
    done = pixreco(*DEMO, "--shard", "1/2", "--output", "half.h5", "--report", "r.json", prefix=mpirun)
    assert done.stdout.count("15 events in") == 1
    assert json.loads(Path("r.json").read_text())["ranks"] == 3
    assert events("half.h5") == list(range(2, 31, 2))


def test_a_failing_rank_ends_the_job_with_its_message(data, mpirun):
    damage_daq_event(data, 8)
    (data / "job.yaml").write_text("include: daq\nsource: {file: [events.raw" + ", good.raw" * 20000 + "]}")
    pixreco("run", "to-daq", "--data", data, "--set", "daq.file=good.raw")
    message = failure("run", data / "job.yaml", "--data", data, "--report", "r.json", prefix=mpirun)
    assert message.count("error: rank 1: module 'source' (DaqFile) failed on event 8") == 1
    assert json.loads(Path("r.json").read_text())["events"] < 12 * 20000 * 2 / 3

    failure("run", "daq", "--data", data, "--output", "out.h5", prefix=mpirun)
    assert events("out.h5") == list(range(1, 8)) and not provenance("out.h5")["complete"]
    assert "rank 0: out.h5: the file exists" in failure(
        "run", "daq", "--data", data, "--output", "out.h5", status=2, prefix=mpirun
    )
    assert "DaqWriter writes files of its own" in failure("run", "to-daq", "--data", data, status=2, prefix=mpirun)


def test_ranks_with_different_jobs_are_refused(tiny, mpirun):
    words = (*tiny, "--output", "out.h5")
    first_rank = (*mpirun[:-1], "1", *arguments(*words), ":", "-n", "1")
    for change, message in [
        (("--set", "clusters.morphing=true"), "configuration.modules.clusters.morphing"),
        (("--max-events", 3), "options.maxEvents"),
    ]:
        assert f"ranks 0 and 1 have different jobs: {message}" in failure(*words, *change, status=2, prefix=first_rank)
    assert not Path("out.h5").exists()


def test_each_rank_can_write_and_resume_its_own_output(tiny, mpirun):
    job = (*tiny, "--output", "out.h5", "--output-per-rank", "--rollover", 4, "--resume")
    pixreco(*job, "--max-events", 7, prefix=mpirun)
    assert pixreco(*job, prefix=mpirun).stdout.startswith("20 events")
    assert events("out-shard1of3-00000.h5") == [2, 5, 8, 11]
    pixreco("merge", "all.h5", *glob.glob("out-shard*.h5"))
    pixreco(*tiny, "--output", "whole.h5")
    pixreco("compare", "all.h5", "whole.h5")


def test_ranks_share_several_outputs_with_picked_columns(tiny, mpirun):
    extra = "outputs.extra.small={{path: {}, tables: {{hits: {{from: hits, columns: [charge, zGlobal]}}}}}}"
    pixreco(*tiny, "--output", "ranks.h5", "--set", extra.format("ranks-small.h5"), prefix=mpirun)
    pixreco(*tiny, "--output", "one.h5", "--set", extra.format("one-small.h5"))
    pixreco("compare", "ranks.h5", "one.h5")
    pixreco("compare", "ranks-small.h5", "one-small.h5")


@pytest.mark.parametrize("variable", ["PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"])
def test_tasks_of_another_launcher_are_warned_unless_they_are_shards(tiny, variable):
    environment = os.environ | {variable: "2"}
    assert "each will do the whole job" in pixreco(*tiny, env=environment).stderr
    assert "warning" not in pixreco(*tiny, "--shard", "1/2", env=environment).stderr
    assert "warning" not in pixreco(*tiny, env=os.environ | {"SLURM_NTASKS": "2", "SLURM_PROCID": "0"}).stderr


def test_one_task_of_the_slurm_example_can_be_submitted_again(data):
    slurm = {"SLURM_ARRAY_TASK_ID": "2", "SLURM_ARRAY_TASK_COUNT": "1", "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    script = SOURCE / "examples/batch/reconstruct.slurm"
    subprocess.run(["bash", script, data], env=os.environ | slurm, check=True, capture_output=True)
    assert events("shard2-00000.h5") == [3, 7, 11]


def test_a_signal_to_a_rank_closes_the_output(mpirun):
    words = (*mpirun, *arguments("run", "demo", *QUIET, "--max-events", 10**9, "--output", "out.h5"))
    with subprocess.Popen(words, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as job:
        while sum(path.stat().st_size for path in Path().glob(".out.h5.*")) < 100_000:
            assert job.poll() is None
            time.sleep(0.01)
        ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGTERM)  # as a batch system would; mpirun itself allows only a second
    assert job.returncode == 1
    assert events("out.h5") == list(range(1, len(events("out.h5")) + 1)) and not provenance("out.h5")["complete"]


def test_mpirun_without_mpi_says_so():
    if (BUILD / "lib/pixreco/mpi").exists():
        pytest.skip("this build has MPI")
    assert "built without MPI" in failure(*DEMO, status=2, env=os.environ | {"OMPI_COMM_WORLD_SIZE": "2"})
