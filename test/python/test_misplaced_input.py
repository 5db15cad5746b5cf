from pathlib import Path

from small_jobs import tiny_job
from support import failure, pixreco


def test_a_file_in_the_current_folder_is_pointed_out_with_a_name_that_works():
    job = tiny_job("tiny", 3)
    Path("mask.csv").write_text("module,row,col\n0,1,1\n")
    Path("run1.csv").write_text(Path("tiny/digis.csv").read_text())
    for key, name in [
        ("clusters.noisyPixelsFile", "mask.csv"),
        ("source.file", "run1.csv"),
        ("source.file", "run*.csv"),
    ]:
        message = failure(*job, "--set", f"{key}={name}")
        assert f"tiny/{name}: " in message and f"; {name} is in the current folder" in message
        pixreco(*job, "--set", f"{key}={message.split('name it as ')[1].strip()}")
    assert "current folder" not in failure(*job, "--set", "source.file=nowhere.csv")
    assert "--data . finds it" in failure("run", "phase2", "--set", "source.file=run1.csv", status=2)
