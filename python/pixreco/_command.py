import os
import signal
import sys

from . import _native


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    command = _native.prefix() / "bin" / "pixreco"
    os.execv(command, [str(command), *sys.argv[1:]])
