"""The command `pixreco` that pip installs. It only starts the real one."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    command = _native.prefix() / "bin" / "pixreco"
    os.execv(command, [str(command), *sys.argv[1:]])
