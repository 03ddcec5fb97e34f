"""A test's set-up in one process, since starting one takes longer than most commands."""

import json

_SCRIPT = """
from django.core.management import call_command
for line in {lines!r}:
    call_command(*line, "--json")
"""


def run_together(project, *lines):
    """What each command line prints."""
    script = _SCRIPT.format(lines=[[*map(str, line)] for line in lines])
    result = project.attempt("shell", "--no-imports", "--verbosity=0", "--command", script)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]
