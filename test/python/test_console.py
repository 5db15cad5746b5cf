"""The summary, the report, and what a job does when it is signalled or cannot print."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from small_jobs import ENDLESS, running, tiny_job, wait_until
from support import arguments, events, pixreco, table


def test_the_summary_leads_with_counts_and_says_what_was_stored(data):
    job = ("run", "phase1", "--data", data)
    first, second, *_ = pixreco(*job, "--output", "out.h5", "--batch", 5).stdout.splitlines()
    rows = {name: len(table("out.h5", name)["event"]) for name in ("digis", "clusters", "hits")}
    assert sorted(first.split(", ")) == sorted(["12 events", *(f"{count} {name}" for name, count in rows.items())])
    assert second == "Output: out.h5"

    summary = pixreco(*job, "--warmup", 2).stdout
    assert summary.startswith(first + "\nNothing was stored")
    assert "\n  reading the input " in summary and "\nLimited by: " in summary

    pixreco(*job, "--output", "parts.h5", "--rollover", 4, "--max-events", 7)
    resumed = pixreco(*job, "--output", "parts.h5", "--rollover", 4, "--resume").stdout
    assert resumed.startswith(first + "\nOutput: parts-00000.h5 and 2 more parts\n")


def test_a_dash_sends_the_report_to_standard_output():
    done = pixreco(*tiny_job("data", 4), "--report", "-")
    report = json.loads(done.stdout)
    assert report["counts"]["events"] == report["counts"]["hits"] == 4
    assert report["outputs"] == [] and report["sourceSecondsPerEvent"] > 0
    assert "4 events in" in done.stderr and not Path("-").exists()


def test_the_peak_memory_is_not_that_of_the_program_that_started_the_job():
    words = (*tiny_job("data", 1), "--threads", 1, "--backend", "cpu", "--report", "-")
    alone = json.loads(pixreco(*words).stdout)["peakHostBytes"]
    ballast = alone + 100_000_000
    launcher = f"import os, sys; ballast = b'x' * {ballast}; os.execv(sys.argv[1], sys.argv[1:])"
    launched = json.loads(pixreco(*words, prefix=(sys.executable, "-c", launcher)).stdout)["peakHostBytes"]
    assert 1_000_000 < launched < ballast


def is_pending(job, number):
    lines = Path(f"/proc/{job.pid}/status").read_text().splitlines()
    mask = next(int(line.split()[1], 16) for line in lines if line.startswith("ShdPnd"))
    return mask >> (number - 1) & 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_two_signals_in_quick_succession_count_as_one(number):
    with running(*ENDLESS, "--output", "out.h5") as job:
        wait_until(lambda: any(path.stat().st_size > 100_000 for path in Path().glob(".out.h5.*")), job)
        job.send_signal(number)
        while is_pending(job, number):  # The system itself joins two signals that are pending at once.
            pass
        job.send_signal(number)
        assert job.wait() == 1
    assert events("out.h5")[0] == 1


def test_a_later_signal_kills_a_job_that_is_stuck():
    reading, writing = os.pipe()
    os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))  # The job's first message finds no room.
    with subprocess.Popen(arguments(*tiny_job("data", 1), "--output", "out.h5"), stderr=writing) as job:
        try:
            wait_until(lambda: list(Path().glob(".out.h5.*")), job)
            job.terminate()
            time.sleep(1.2)
            assert job.poll() is None
            job.terminate()
            assert job.wait(timeout=20) == -signal.SIGTERM
        finally:
            job.kill()
    os.close(reading)
    os.close(writing)


def test_a_closed_pipe_loses_no_file():
    reading, writing = os.pipe()
    os.close(reading)
    words = arguments(*tiny_job("data", 4), "--output", "out.h5", "--report", "r.json")
    assert subprocess.run(words, stdout=writing, stderr=writing).returncode == 1
    os.close(writing)
    assert json.loads(Path("r.json").read_text())["events"] == len(events("out.h5")) == 4


def test_a_summary_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run(arguments(*tiny_job("data", 4)), stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "cannot write the summary: No space left" in done.stderr


def test_messages_do_not_end_up_in_an_output_if_the_standard_streams_are_closed():
    pixreco(*tiny_job("data", 4), "--output", "out/", prefix=("sh", "-c", '"$@" <&- >&- 2>&-', "sh"))
    assert events("out") == [1, 2, 3, 4]
