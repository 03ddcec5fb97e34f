import gc
import os
import signal
import sys

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

_INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(50_000)  # Large studies make many objects and few cycles.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dsre_app.settings")
    # `kill` and a closed terminal stop a command as cleanly as Ctrl-C does, unless under nohup.
    for stop in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        _list_commands()
        return
    try:
        execute_from_command_line(sys.argv)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _list_commands() -> None:
    """Django's own list puts `flush` and thirty others first, and says what none of them does."""
    django.setup()
    own = sorted(name for name, app in get_commands().items() if app == "dsre_app")
    purposes = {name: load_command_class("dsre_app", name).help for name in own}
    lines = (f"  {name:<21}{text.split('. ')[0].rstrip('.')}" for name, text in purposes.items())
    print("\n".join(["Usage: dsre COMMAND [--help]", "", *lines]))
