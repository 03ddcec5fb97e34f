import gc
import os
import signal
import sys

from django.core.management import execute_from_command_line

_INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(50_000)  # Large studies make many objects and few cycles.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dsre_app.settings")
    # `kill` and a closed terminal stop a command as cleanly as Ctrl-C does, unless under nohup.
    for stop in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    try:
        execute_from_command_line(sys.argv)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
