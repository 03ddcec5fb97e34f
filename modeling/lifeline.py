"""Child processes that cannot outlive their parent, however it dies."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any


def spawn(module: str, *arguments: str, **options: Any) -> subprocess.Popen[str]:
    """Run a module with a pipe on its standard input, which closes when this process ends."""
    # -P keeps the working folder off the child's path, and a checkout need not be installed.
    roots = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, roots))},
        stdin=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # Ctrl-C is the parent's to handle, and no failure of the child.
        **options,
    )


def exit_with_parent() -> None:
    """Call first in a process started by `spawn`."""

    def wait_for_end_of_input() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        os._exit(1)

    threading.Thread(target=wait_for_end_of_input, daemon=True).start()
