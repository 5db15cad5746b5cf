"""Jobs that take a few milliseconds, for tests of what happens around the reconstruction."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support import QUIET, arguments

ENDLESS = ("run", "demo", *QUIET, "--duration", 600, "--threads", 1)


def tiny_job(folder: str, count: int, failing: int | None = None) -> tuple[object, ...]:
    """Writes events of one pixel, and gives the command's words. The event `failing` has a wrong module."""
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "geometry.csv").write_text("module,rows,cols,pitchX,pitchY\n0,99,99,0.002,0.002\n")
    lines = [f"{event},{7 if event == failing else 0},1,{event % 99},9\n" for event in range(1, count + 1)]
    Path(folder, "digis.csv").write_text("event,module,row,col,adc\n" + "".join(lines))
    return ("run", "phase2", "--data", folder)


def contents(folder: str = ".") -> dict[str, bytes]:
    """Every file below a folder, hidden ones too."""
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def wait_until(condition: Callable[[], object], job: "subprocess.Popen[str]") -> None:
    while not condition():
        assert job.poll() is None, "the job has ended too early"
        time.sleep(0.002)


@contextmanager
def running(*words: object) -> Iterator["subprocess.Popen[str]"]:
    """A job that has opened its files. It is killed at the end, if it still runs."""
    with subprocess.Popen(arguments(*words), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        try:
            assert job.stderr is not None and "Back end" in job.stderr.readline()
            yield job
        finally:
            job.kill()
